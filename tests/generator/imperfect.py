"""A parallel loop around a random tree of serial loops and statements.

An iteration reads and writes only its own rows, but in any order, so its inner loops depend on each
other in every way. The passes that move or merge loops must tell which of them they may touch.
"""

from dataclasses import dataclass

from generator.body import Body, Lines, block
from generator.idioms import from_zero, plain_array

DEEPEST = 3


@dataclass(frozen=True)
class Variable:
    """Its element is `pattern` with `rank` subscripts, each from 0 to one past the row's length."""

    pattern: str
    rank: int


class Tree:
    def __init__(self, body: Body):
        self.body, self.dice, self.nest = body, body.dice, body.nest
        self.nest.index_types = [self.dice.mostly("int", "long")]
        body.number, body.writes_rows = "unsigned", True
        row, self.length = from_zero(body, "j", self.dice.choice([3, 8, 17, 40]))
        self.side = row.trips + 2
        levels = self.dice.mostly(1, 2)
        trips = min(max(body.work / self.side**2, 16), 10_000) ** (1 / levels)
        grid = [from_zero(body, "i", body.trips(trips)) for _ in range(levels)]
        body.grid, self.limits = [loop for loop, _ in grid], [limit for _, limit in grid]
        self.inputs = [self.array("in", rank, self.dice.chance(60)) for rank in (1, 1, 2)]
        self.outputs = [self.array("out", self.dice.choice([0, 1, 1, 1, 2]), True) for _ in "abc"]

    def array(self, stem: str, rank: int, follows_grid: bool) -> Variable:
        offset, length = "0", self.side**rank
        for loop, limit in zip(self.body.grid, self.limits) if follows_grid else ():
            offset, length = f"({offset}) * {limit} + {loop.index}", length * loop.trips
        for _ in range(rank):
            offset = f"({offset}) * ({self.length} + 2) + {{}}"
        return Variable(f"{plain_array(self.body, stem, length)}[{offset}]", rank)

    def element(self, variable: Variable, indices: list[str]) -> str:
        """Mostly the one that the innermost loops name."""
        dice = self.dice
        usual = (["0"] * variable.rank + indices)[len(indices):]
        if self.body.odd(2):
            usual = [dice.choice([*indices, "0", self.length]) for _ in usual]
        return variable.pattern.format(*(f"{at} + {int(not self.body.odd())}" for at in usual))

    def value(self, indices: list[str], own: list[Variable]) -> str:
        dice = self.dice
        terms = [self.element(dice.choice(dice.mostly(self.inputs, own)), indices) for _ in "ab"]
        return dice.choice(["{} * {}", "{} + 3 * {}", "{}"]).format(*terms)

    def border_test(self, indices: list[str]) -> str:
        dice = self.dice
        bounded = [(loop.index, limit) for loop, limit in zip(self.body.grid, self.limits)]
        index, limit = dice.choice(bounded + [(index, self.length) for index in indices])
        tests = [f"{index} > 0", f"{index} < {limit} - 1"]
        return dice.choice([*tests, " && ".join(tests), f"{index} == 0"])

    def header(self, index: str, indices: list[str]) -> str:
        end, outer = self.length, self.dice.choice(indices or ["1"])
        others = [("1", f"< {end}"), ("0", f"< {end} - 1"), ("0", f"<= {outer}"),
                  (f"{outer} + 1", f"< {end}"), ("0", "< 3"), (f"{end} - 1", ">= 0")]
        first, test = self.dice.choice(others) if self.body.odd(2) else ("0", f"< {end}")
        step = "--" if ">" in test else "++"
        return f"for ({self.nest.index_types[0]} {index} = {first}; {index} {test}; {index}{step})"

    def loop(self, indices: list[str], own: list[Variable]) -> Lines:
        index = self.nest.name("j")
        header, inner = self.header(index, indices), [*indices, index]
        rows = [variable for variable in self.outputs if variable.rank == 1]
        if rows and self.dice.chance(15):
            target = self.dice.choice(rows).pattern.format(index)
            step = f"{target} += {self.value(inner, self.inputs)};"
            return ["#pragma mc parallel for", *block(header, [step])]
        return block(header, self.statements(inner, own))

    def private_row(self, indices: list[str], own: list[Variable]) -> tuple[Lines, Variable]:
        name, index = self.nest.name("row"), self.nest.name("j")
        header = f"for (int {index} = 0; {index} < {self.length} + 2; {index}++)"
        source = self.dice.choice([each for each in self.inputs + own if each.rank == 1])
        fill = f"{name}[{index}] = {source.pattern.format(index)} + {self.value(indices, own)};"
        lines = [f"unsigned {name}[{self.side}];", *block(header, [fill])]
        return lines, Variable(name + "[{}]", 1)

    def statements(self, indices: list[str], own: list[Variable]) -> Lines:
        dice, lines = self.dice, []
        deepest = DEEPEST if self.side < 12 else DEEPEST - 1
        for _ in range(dice.choice([1, 1, 2, 2, 3])):
            if dice.chance(15):
                name = self.nest.name("s")
                lines.append(f"unsigned {name} = {dice.mostly('0', self.value(indices, own))};")
                own = [*own, *[Variable(name, 0)] * 2]
            elif not indices and dice.chance(12):
                fill, row = self.private_row(indices, own)
                lines, own = lines + fill, [*own, row, row]
            if len(indices) < deepest and dice.chance([80, 45, 25][len(indices)]):
                step = self.loop(indices, own)
            else:
                target = self.element(dice.choice(own), indices)
                step = [f"{target} {dice.choice(['=', '+=', '+='])} {self.value(indices, own)};"]
            lines += block(f"if ({self.border_test(indices)})", step) if dice.chance(15) else step
        if own[-1] not in self.outputs:
            target = self.element(dice.choice(self.outputs), indices)
            lines.append(f"{target} += {self.element(own[-1], indices)};")
        return lines


def imperfect_nest(body: Body) -> Lines:
    tree = Tree(body)
    return body.annotated(tree.statements([], tree.outputs))
