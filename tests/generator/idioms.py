"""Loops of the shapes that one pass waits for, and that chance alone would seldom make. Their
sizes, types, terms and oddities are still random."""

from collections.abc import Callable

from generator.body import Body, Lines, block, nested
from generator.nest import Array, Loop


def from_zero(body: Body, stem: str, trips: int) -> tuple[Loop, str]:
    """A loop that counts up by one, and its limit."""
    index, limit = body.nest.name(stem), body.nest.name("n")
    body.nest.sizes[limit] = trips
    header = f"{body.nest.index_types[0]} {index} = 0; {index} < {limit}; {index}++"
    return Loop(index, header, 0, trips - 1, trips), limit


def plain_array(body: Body, stem: str, length: int, element: str = "") -> str:
    body.nest.arrays.append(Array(body.nest.name(stem), element or body.number, length=length))
    return body.nest.arrays[-1].name


def plane(body: Body, work: float) -> tuple[Loop, str, Loop, str]:
    side = max(work, 16) ** 0.5
    rows, height = from_zero(body, "i", body.trips(side * 0.7))
    columns, width = from_zero(body, "i", body.trips(side * 1.4))
    body.grid = [rows, columns]
    return rows, height, columns, width


def store(body: Body, value: str) -> Lines:
    return body.guarded([f"{body.output(body.grid).at()} = {value};"], [])


def product(body: Body) -> Lines:
    body.number = body.dice.mostly("double", "float", "int", percent=85)
    body.oddness //= 2
    depth = body.dice.choice([17, 20, 37])
    body.choose_grid(2, depth)
    (k,) = inner = [body.nest.loop("k", body.trips(depth))]
    left, right = body.read([body.grid[0], k]), body.read([k, body.grid[1]])
    lines = [f"{body.number} sum = 0;", *nested(inner, [f"sum += {left} * {right};"])]
    return body.annotated(lines + store(body, "sum"))


def triangular_product(body: Body) -> Lines:
    """The range of the sum follows the row or the column."""
    body.nest.index_types, body.oddness = ["int"], body.oddness // 4
    side = max(body.work ** (1 / 3), 20)
    rows, columns = body.grid = [from_zero(body, "i", body.trips(side))[0] for _ in range(2)]
    k = body.nest.loop_after("k", body.dice.choice(body.grid), may_be_band=False)
    step = f"sum += {body.read([rows, k])} * {body.read([k, columns])};"
    return body.annotated([f"{body.number} sum = 0;", *nested([k], [step]), *store(body, "sum")])


def symmetric(body: Body) -> Lines:
    """A matrix times its own transpose, with the diagonal set beside the loop over a row."""
    nest, dice = body.nest, body.dice
    nest.index_types, body.writes_rows = [dice.mostly("int", "long")], True
    depth, width = from_zero(body, "k", dice.choice([3, 9, 20]))
    rows, order = from_zero(body, "i", body.trips((2 * body.work / depth.trips) ** 0.5))
    body.grid, i, j, k = [rows], rows.index, nest.name("j"), depth.index
    data = plain_array(body, "in", rows.trips * depth.trips)
    out = plain_array(body, "out", rows.trips**2)
    step = f"sum += {data}[{i} * {width} + {k}] * {data}[{j} * {width} + {k}];"
    each = [f"{body.number} sum = 0;", *nested([depth], [step]),
            f"{out}[{i} * {order} + {j}] = sum;"]
    each += [f"{out}[{j} * {order} + {i}] = sum + 1;"] * dice.chance(40)
    span = dice.choice([f"{i} + 1; {j} < {order}", f"0; {j} < {i}"])
    row = block(f"for ({nest.index_types[0]} {j} = {span}; {j}++)", each)
    diagonal = [f"{out}[{i} * {order} + {i}] = {data}[{i} * {width}] + 1;"]
    return body.annotated(dice.choice([diagonal + row, row + diagonal]))


def private_row(body: Body) -> Lines:
    """One inner loop fills a private array, and the next reads it as a stencil."""
    nest, dice = body.nest, body.dice
    nest.index_types, body.writes_rows = [dice.mostly("int", "long")], True
    body.oddness //= 4
    fill, length = from_zero(body, "k", dice.choice([5, 33, 64, 130]))
    body.choose_grid(dice.choice([1, 2]), fill.trips * 2)
    left, right = dice.randint(0, 2), dice.randint(0, 2)
    k, kind = nest.name("k"), nest.index_types[0]
    header = f"{kind} {k} = {left}; {k} < {length} - {right}; {k}++"
    use = Loop(k, header, left, fill.trips - right - 1, fill.trips - left - right)
    value = f"{body.read([*body.grid, fill])} + {body.read([*body.some_of_grid(), fill])}"
    step = f"{body.output([*body.grid, use]).at()} = row[{k} - {left}] + 3 * row[{k} + {right}];"
    declaration = [f"{body.number} row[{dice.mostly(str(fill.trips), length)}];"]
    lines = nested([fill], [f"row[{fill.index}] = {value};"]) + nested([use], [step])
    if dice.chance(70):
        return body.annotated(declaration + lines)
    return declaration + body.annotated(lines)


def triangle(body: Body) -> Lines:
    body.inner_trips = body.dice.choice([1, 18])
    outer, _ = from_zero(body, "i", body.trips((body.work / max(body.inner_trips, 4)) ** 0.5))
    body.grid = [outer, body.nest.loop_after("i", outer)]
    return body.annotated(body.statements())


def search(body: Body) -> Lines:
    """Passes of a serial loop, whose inner loops all read one row."""
    nest, dice = body.nest, body.dice
    passes, _ = from_zero(body, "p", dice.randint(7, 19))
    depth, _ = from_zero(body, "k", dice.randint(3, 17))
    body.oddness //= 2
    body.choose_grid(1, passes.trips * depth.trips)
    term = f"{body.read([*body.grid, depth])} * {body.read([passes, depth])}"
    each = [f"{body.number} sum = 0;", *nested([depth], [f"sum += {term};"])]
    trail = nest.name("s")
    each.append(f"{trail} = {trail} * 5 + (unsigned)sum;")
    return body.annotated([f"unsigned short {trail} = 1;", *nested([passes], each),
                           *store(body, trail)])


def column_sums(body: Body) -> Lines:
    columns, width = from_zero(body, "i", body.trips(body.dice.choice([200, 400, 500, 700, 900])))
    rows = body.nest.loop("i", body.trips(max(body.work / 8 / columns.trips, 2)))
    body.grid = body.dice.mostly([rows, columns], [columns, rows])
    kind = body.dice.choice(["double", "long", "unsigned"])
    bins = plain_array(body, "bins", columns.trips, kind)
    body.clauses.append(f"reduction(+: {bins}[0:{width}])")
    return body.annotated(body.update("+", f"{bins}[{columns.index}]", kind, body.term([])))


def flattened(body: Body) -> Lines:
    rows, height, columns, width = plane(body, body.work / 4)
    kind = body.nest.index_types[0]
    lines = [f"{kind} {rows.index} = t / {width}, {columns.index} = t % {width};"]
    head = f"for ({kind} t = 0; t < {height} * {width}; t++)"
    return ["#pragma mc parallel for", *block(head, lines + store(body, body.term([])))]


def bordered(body: Body) -> Lines:
    """A stencil that clamps, wraps or skips at the border."""
    dice = body.dice
    body.nest.index_types = [dice.choice(["int", "long"])]
    rows, height, columns, width = plane(body, body.work / 4)
    source = plain_array(body, "in", rows.trips * columns.trips)
    lines = [f"{body.number} sum = 0;"]
    style = dice.choice(["clamp", "wrap", "skip"])

    def moved(loop: Loop, limit: str) -> tuple[str, str]:
        shift = dice.randint(-2, 2)
        at = f"{loop.index} + {shift}"
        inside = f"{at} >= 0" if shift < 0 else f"{at} < {limit}"
        edge = "0" if shift < 0 else f"{limit} - 1"
        ways = {"clamp": f"{inside} ? {at} : {edge}", "wrap": f"({at} + {limit}) % {limit}"}
        return f"({ways.get(style, at)})", inside

    for weight in range(1, dice.randint(3, 7)):
        (y, has_row), (x, has_column) = moved(rows, height), moved(columns, width)
        test = f"if ({has_row} && {has_column}) " if style == "skip" else ""
        lines.append(f"{test}sum += {weight} * {source}[{y} * {width} + {x}];")
    return body.annotated(lines + store(body, "sum"))


def roots(body: Body) -> Lines:
    """Each root is a power of two, and the quotient is rounded to a whole number."""
    body.choose_grid(body.dice.choice([1, 2]), 9)
    inner = body.inner_loops(9)
    square = f"(float)(1 << 2 * ((long){body.read(inner)} & 3))"
    step = [f"sum += (int)(8.0f * (float){body.read(body.grid)} / sqrtf({square}) + 0.5f);"]
    return body.annotated(["int sum = 0;", *nested(inner, step), *store(body, "sum")])


def indirect(body: Body) -> Lines:
    """Gathers through an index array, and scatters through a permutation."""
    dice, nest = body.dice, body.nest
    loop, limit = from_zero(body, "i", body.trips(body.work / 16))
    body.grid, body.inner_trips = [loop], 5
    table = plain_array(body, "in", 8 * 3 + 1)
    inner = body.inner_loops(dice.choice([3, 12]))
    key = nest.view("in", "int", [[(1, loop)], *([(1, k)] for k in inner)]).at()
    lines = [f"{body.number} sum = 0;", *nested(inner, [f"sum += {table}[{key} * 3];"])]
    order = plain_array(body, "order", loop.trips, "int")
    target = plain_array(body, "out", loop.trips)
    shuffle = [f"for (long at = 0; at < {limit}; at++)",
               f"    {order}[at] = (at * 2147483647 + {dice.randrange(99)}) % {limit};"]
    return shuffle + body.annotated([*lines, f"{target}[{order}[{loop.index}]] += sum;"])


IDIOMS: list[Callable[[Body], Lines]] = [
    product, product, triangular_product, triangular_product, symmetric, symmetric, private_row,
    private_row, triangle, search, column_sums, column_sums, flattened, bordered, roots, indirect,
]
