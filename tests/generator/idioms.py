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
    body.number = body.dice.mostly("double", "float", "int")
    depth = body.dice.choice([9, 20, 37])
    body.choose_grid(2, depth)
    (k,) = inner = [body.nest.loop("k", body.trips(depth))]
    left, right = body.read([body.grid[0], k]), body.read([k, body.grid[1]])
    lines = [f"{body.number} sum = 0;", *nested(inner, [f"sum += {left} * {right};"])]
    return body.annotated(lines + store(body, "sum"))


def triangle(body: Body) -> Lines:
    body.inner_trips = body.dice.choice([1, 18])
    outer, _ = from_zero(body, "i", body.trips((body.work / max(body.inner_trips, 4)) ** 0.5))
    body.grid = [outer, body.nest.loop_after("i", outer)]
    return body.annotated(body.statements())


def search(body: Body) -> Lines:
    """Passes of a serial loop, whose inner loops all read one row."""
    nest, dice = body.nest, body.dice
    passes, _ = from_zero(body, "p", dice.randint(5, 19))
    depth, _ = from_zero(body, "k", dice.randint(3, 17))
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
    product, product, triangle, search, column_sums, column_sums, flattened, bordered, roots,
    indirect,
]
