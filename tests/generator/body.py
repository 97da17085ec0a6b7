"""A random parallel loop. Its iterations are independent, since each writes elements of its own.
Its arithmetic is exact in any order, since all numbers are small integers or unsigned."""

import math
import re
from dataclasses import replace

from generator.nest import Array, Dice, Dimension, Loop, Nest, View

Lines = list[str]

NUMBERS = ["float", "double", "int", "long", "unsigned", "short", "unsigned char"]
UPDATES = {
    "+": "{0} += {1};",
    "max": "if ({1} > {0}) {0} = {1};",
    "min": "{0} = {1} < {0} ? {1} : {0};",
    "^": "{0} ^= {1};",
    "|": "{0} |= {1};",
    "*": "{0} *= 2 * {1} + 1;",
}


def block(head: str, lines: Lines) -> Lines:
    return [f"{head} {{", *(f"    {line}" for line in lines), "}"]


def nested(loops: list[Loop], lines: Lines) -> Lines:
    for loop in reversed(loops):
        lines = block(f"for ({loop.header})", lines)
    return lines


class Body:
    def __init__(self, nest: Nest, work: int):
        self.nest, self.dice, self.work = nest, nest.dice, work
        self.number = self.dice.choice(["float", "float", "double", "double", *NUMBERS[2:5]])
        self.oddness = self.dice.choice([0, 8, 8, 25])  # The percentage of each unusual thing.
        self.grid: list[Loop] = []
        self.inner_trips = 1  # What each iteration of the grid may spend.
        self.locals: list[str] = []  # Numbers that later statements may use.
        self.outside: dict[str, str] = {}  # Variables that are printed afterwards, with types.
        self.clauses: list[str] = []
        self.writes_rows = False

    def odd(self, times: float = 1) -> bool:
        return self.dice.chance(self.oddness * times)

    # ---- Loops

    def trips(self, about: float) -> int:
        trips = max(1, round(about * self.dice.uniform(0.7, 1.3)))
        return trips + -trips % 4 if self.nest.is_aligned and trips > 8 else trips

    def choose_grid(self, levels: int, inner_trips: int) -> None:
        self.inner_trips = inner_trips
        left = min(self.work / inner_trips, self.work / 4)
        for level in range(levels, 0, -1):
            is_tile = level <= 2 and levels > 2
            about = left ** (1 / level if level <= 2 else 0.4 / level) if level > 1 else left
            loop = self.nest.loop("i", self.trips(about))
            if self.grid and self.grid[-1].high < 3 * about and not is_tile and self.odd(2):
                loop = self.nest.loop_after("i", self.grid[-1])
            self.grid.append(loop)
            left /= max(loop.trips, 1)

    def inner_loops(self, trips: float) -> list[Loop]:
        nest, dice = self.nest, self.dice
        if trips >= 9 and dice.chance(20):
            short = nest.loop("k", dice.randint(2, 5), is_constant=dice.chance(70))
            other = nest.loop("k", self.trips(trips / max(short.trips, 1)), trips < 30)
            return dice.mostly([other, short], [short, other])
        outer = dice.choice(self.grid)
        if outer.high < 3 * trips and self.odd():
            return [nest.loop_after("k", outer)]
        return [nest.loop("k", 0 if self.odd(0.1) else self.trips(trips), trips < 8)]

    # ---- Arrays and values

    def multiple(self) -> int:
        return self.dice.choice([-1, -1, 2, -2, 3, 5]) if self.odd() else 1

    def read(self, loops: list[Loop], is_windowed: bool = False) -> str:
        """Elements of a new input, which moves with these loops."""
        dice = self.dice
        dimensions: list[Dimension] = []
        order = dice.sample(loops, len(loops)) if dice.chance(40) else loops
        for loop in order:
            if dimensions and loop not in self.grid and (is_windowed or self.odd()):
                dice.choice(dimensions).append((self.multiple(), loop))
            else:
                dimensions.append([(self.multiple(), loop)])
        element = dice.choice(NUMBERS) if self.odd(2) else self.number
        halo = dice.randint(1, 2) if dice.chance(15 if len(loops) > len(self.grid) else 25) else 0
        view = self.nest.view("in", element, dimensions, halo)
        places = [view.at()]
        for _ in range(halo and dice.randint(1, 4)):
            places.append(view.at([dice.mostly(0, -halo, halo, 1, percent=40) for _ in dimensions]))
        if self.odd(0.3) and dimensions and not view.array.member:
            places.append(f"*(&{view.at()} + {halo})")
        cast = "" if element == self.number else f"({self.number})"
        text = " + ".join(cast + place for place in places)
        return f"({text})" if len(places) > 1 else text

    def some_of_grid(self) -> list[Loop]:
        return [loop for loop in self.grid if self.dice.chance(60)]

    def term(self, inner: list[Loop]) -> str:
        """A number below 2000."""
        dice, grid = self.dice, self.grid
        shape = dice.choice(["product", "product", "window", "rows", "any"])
        if shape == "product" and inner:
            left = self.read(grid[:-1] + inner)
            right = self.read(grid[:-2] + inner + grid[-1:])
        elif shape == "window":
            left, right = self.read(grid + inner, is_windowed=True), self.read(inner)
        elif shape == "rows" or not inner:
            left, right = self.read(grid + inner), self.read(inner or self.some_of_grid())
        else:
            left, right = (self.read(self.some_of_grid() + inner) for _ in range(2))
        if self.odd():
            return f"({self.number})clamped({left} * {right}, {dice.randint(3, 30)})"
        if self.odd():
            return f"({self.condition(inner)} ? {left} : {right})"
        if self.odd():
            return f"({left} + ({self.number})({dice.choice(grid + inner).index} & 7))"
        if self.locals and self.odd(2):
            return f"({left} + ((long){dice.choice(self.locals)} & 3))"
        return f"{left} * {right}" if dice.chance(85) else f"({left} + {right})"

    def condition(self, inner: list[Loop]) -> str:
        dice, loop = self.dice, self.dice.choice(self.grid + inner * 2)
        kind = dice.randrange(4)
        if kind == 0:
            return f"{loop.index} % {dice.randint(2, 5)} == 1"
        if kind == 1:
            return f"{loop.index} > {self.nest.size(max(dice.randint(loop.low, loop.high), 0))}"
        if kind == 2:
            return f"{self.nest.size(dice.randint(0, 3))} > 0"
        return f"{self.read(self.some_of_grid() + inner)} > {dice.choice([3, 6])}"

    def output(self, loops: list[Loop]) -> View:
        order = self.dice.sample(loops, len(loops)) if self.odd(2) else loops
        others = ["float", "double"] if self.number in ("float", "double") else NUMBERS[2:]
        element = self.dice.choice(others) if self.odd(2) else self.number
        return self.nest.view("out", element, [[(self.multiple(), loop)] for loop in order])

    # ---- Statements

    def guarded(self, lines: Lines, inner: list[Loop]) -> Lines:
        return block(f"if ({self.condition(inner)})", lines) if self.odd() else lines

    def loops_around(self, loops: list[Loop], lines: Lines, outer: list[Loop]) -> Lines:
        inner = outer + loops
        lines = self.guarded(lines, inner)
        if self.odd():
            jump = f"if ({self.condition(inner)}) {self.dice.choice(['continue', 'break'])};"
            lines = self.dice.choice([[jump, *lines], [*lines, jump]])
        if self.odd(0.7):
            lines = lines + self.reduction(inner)
        return nested(loops, lines)

    def update(self, operator: str, target: str, kind: str, value: str) -> Lines:
        if operator == "+":
            return [f"{target} += ({kind})({value});"]
        name = self.nest.name("t")
        value = f"({kind})(long)({value})"
        return [f"{kind} {name} = {value};", UPDATES[operator].format(target, name)]

    def fold(self, trips: float, outer: list[Loop]) -> tuple[Lines, str]:
        """Statements that leave a number in a new local."""
        dice, name, loops = self.dice, self.nest.name("s"), self.inner_loops(trips)
        kind, term = self.number, self.term(outer + loops)
        start = self.read(self.grid + outer) if self.odd(2) else str(dice.randint(0, 3))
        if self.odd():  # Its result shows any change of order.
            kind, step = "unsigned short", [f"{name} = {name} * 3 + (int)({term});"]
        elif dice.chance(20):
            step = self.update(dice.choice(["max", "min"]), name, kind, term)
        else:
            step = [f"{name} += {term};"]
        lines = self.guarded(self.loops_around(loops, step, outer), outer)
        return [f"{kind} {name} = {start};", *lines], name

    def local(self) -> Lines:
        lines, name = self.fold(self.inner_trips, [])
        self.locals.append(name)
        return lines

    def repeated_fold(self) -> Lines:
        """A fold inside a loop of a few passes."""
        name, passes = self.nest.name("s"), self.nest.loop("p", self.dice.randint(2, 3))
        lines, part = self.fold(self.inner_trips / 2, [passes])
        self.locals.append(name)
        step = f"{name} = {name} * 5 + (unsigned){part};"
        return [f"unsigned short {name} = 1;", *nested([passes], [*lines, step])]

    def branches(self) -> Lines:
        """A local that a `switch`, a `while` or a `goto` decides."""
        name, start = self.nest.name("s"), self.term([])
        cases = [f"case 0: {name} += (int)({self.term([])});", f"case 3: {name} ^= 9; break;"]
        ways = [
            block(f"switch ({name} % 5)", [*cases, f"default: {name}++;"]),
            [f"while ({name} > 4 && {name} % 7 != 0) {name} = {name} * 2 / 3;"],
            [f"again_{name}: {name} /= 2;", f"if ({name} % 3 == 1) goto again_{name};"],
        ]
        self.locals.append(name)
        return [f"int {name} = (int)({start});", *self.dice.choice(ways)]

    def in_place(self) -> Lines:
        target, loops = self.output(self.grid).at(), self.inner_loops(self.inner_trips)
        start = self.dice.sample([f"{target} = 0;", f"{target} *= 2;"], self.dice.randint(0, 1))
        lines = self.loops_around(loops, [f"{target} += {self.term(loops)};"], [])
        return self.guarded(start + lines, [])

    def rows(self) -> Lines:
        """Inner loops that write a row, one after another."""
        dice, nest = self.dice, self.nest
        self.writes_rows = True
        depth = dice.choice([1, 1, math.isqrt(self.inner_trips)])
        model = self.inner_loops(self.inner_trips / depth)[0]
        row, lines = self.output([*self.grid, model]), []
        for _ in range(dice.choice([1, 2, 2, 3])):
            j = nest.again(model)
            renamed = [re.sub(rf"{model.index}\b", j.index, text) for text in row.subscripts]
            target = replace(row, subscripts=renamed).at()
            loops = [j] if depth == 1 else [nest.loop("k", self.trips(depth)), j]
            self.grid.append(j)
            step = [f"{target} {dice.choice(['=', '+=', '+='])} {self.term(loops[:-1])};"]
            self.grid.pop()
            if dice.chance(25):
                total = nest.name("s")
                lines.append(f"long {total} = 0;")
                step.append(f"{total} += (long){target};")
                loop = self.loops_around(loops, step, [])
                self.locals.append(total)
            else:
                loop = self.loops_around(dice.mostly(loops, loops[::-1], percent=50), step, [])
            lines += loop
        return lines

    def reduction(self, inner: list[Loop]) -> Lines:
        dice, nest = self.dice, self.nest
        operator = dice.mostly("+", *UPDATES, percent=40)
        kinds = ["unsigned", "unsigned long", "unsigned char"]
        kind = dice.choice(kinds + ["double", "long"] * (operator in ("+", "min", "max")))
        if dice.chance(55):
            target = name = nest.name("r")
            self.outside[name] = kind
        else:
            first, length = dice.mostly(0, 2), dice.choice([1, 5, 8, 37, 300])
            array = Array(nest.name("bins"), kind, length=first + length)
            nest.arrays.append(array)
            name = f"{array.name}[{first}:{nest.size(length)}]"
            key = dice.choice([self.read(self.grid + inner), dice.choice(self.grid + inner).index])
            target = f"{array.name}[{first} + (unsigned)(long){key} * 7 % {length}]"
            if operator in ("+", "^", "|") and dice.chance(25):
                return ["#pragma mc atomic", f"{target} {operator}= (long)({self.value(inner)});"]
        self.clauses.append(f"reduction({operator}: {name})")
        return self.update(operator, target, kind, self.value(inner))

    def value(self, inner: list[Loop]) -> str:
        if inner or not self.locals:
            return self.term(inner)
        return " + ".join(f"((long){name} & 1023)" if self.odd() else name for name in self.locals)

    def live_private(self) -> Lines:
        name = self.nest.name("last")
        self.outside[name] = self.dice.choice(["long", "double"])
        indices = " + ".join(f"{7**at}L * {loop.index}" for at, loop in enumerate(self.grid))
        line = f"{name} = (long)({indices}) + (long)({self.value([])});"
        return block(f"if ({self.condition([])})", [line]) if self.dice.chance(60) else [line]

    def statements(self) -> Lines:
        dice, lines = self.dice, []
        if self.odd():
            lines.append(f"if ({self.condition([])}) continue;")
        if self.odd(2):
            name = self.nest.name("v")
            lines.append(f"{self.number} {name} = {self.read(self.some_of_grid())};")
            self.locals.append(name)
        if self.odd():
            lines += self.branches()
        parts = [self.local] * 5 + [self.in_place] * 2 + [self.rows] * 2 + [self.repeated_fold]
        for _ in range(dice.mostly(1, 2, 2, 3) if self.inner_trips > 1 else 0):
            lines += dice.choice(parts)()
        reduces = dice.chance(25 if self.locals or not lines else 5)
        if reduces:
            lines += self.guarded(self.reduction([]), [])
        if self.odd(2):
            lines += self.live_private()
        if not lines or (self.locals and not (reduces and dice.chance(50))):
            target = self.output(self.grid).at()
            lines += self.guarded([f"{target} {dice.choice(['=', '+='])} {self.value([])};"], [])
        return lines

    def parallel_loop(self) -> Lines:
        dice = self.dice
        levels = dice.choice([1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4, 5])
        longest = 700 if levels == 1 else 40
        inner_trips = dice.choice([1, 1, 5, 18, 18, 40, longest, longest])
        self.choose_grid(levels, inner_trips)
        return self.annotated(self.statements())

    def annotated(self, statements: Lines) -> Lines:
        dice, levels = self.dice, len(self.grid)
        lines = nested(self.grid, statements)
        annotated = dice.randint(1, levels) if dice.chance(25) else levels
        self.writes_rows |= annotated < levels
        if annotated > 1:
            self.clauses.append(f"collapse({annotated})")
        if self.odd(0.7):
            shape = dice.choice([(64, 1), (16, 16), (8, 4, 2), (7, 3), (32, 2, 2), (1, 1)])
            self.clauses.append(f"block({', '.join(map(str, shape[:annotated]))})")
        return [" ".join(["#pragma mc parallel for", *self.clauses]), *lines]


def new_body(dice: Dice, work: int) -> Body:
    others = [["long"], ["size_t"], ["unsigned"], ["int", "long"], ["int", "unsigned", "size_t"]]
    types = dice.mostly(["int"], *others, percent=50)
    constant_sizes, nested_arrays = dice.choice([0, 0, 30, 100]), dice.mostly(0, 50, 100)
    return Body(Nest(dice, types, constant_sizes, dice.chance(45), nested_arrays), work)
