"""A random function in which parallel loops alternate with host code that reads, writes, aliases,
swaps and reallocates their arrays.

Its pointers always lead to different arrays of at least `n` elements, whatever has been swapped,
so no loop has a race. All numbers are unsigned, so any order gives the same sums.
"""

from generator.body import Lines, block
from generator.nest import Dice

HEAP = ["a", "b", "grid.now", "grid.next"]
FIXED = ["c", "d"]  # A static array and a local one.
MOST_LOOPS = 3

HELPERS = """\
struct grid { int n; unsigned *now, *next; };

static unsigned peek(const unsigned *array, int at) { return array[at]; }
static void poke(unsigned *array, int at, unsigned value) { array[at] += value; }
static unsigned mixed(unsigned x, unsigned y) { return x * 2654435761u + (y >> 3); }
static void flip(struct grid *grid)
{
    unsigned *old = grid->now;
    grid->now = grid->next, grid->next = old;
}
static int ascending(const void *x, const void *y)
{
    return (*(unsigned *)x > *(unsigned *)y) - (*(unsigned *)x < *(unsigned *)y);
}
"""


class Story:
    def __init__(self, name: str, work: int):
        self.name, self.dice = name, Dice(name)
        self.length = self.dice.choice([40, 700, 3001, 4096]) * max(1, min(work // 50_000, 100))
        self.functions: list[Lines] = []
        self.calls: list[str] = []  # Of those, with places for two arrays.

    def arrays(self, count: int) -> list[str]:
        return self.dice.sample(HEAP + FIXED, count)

    def place(self) -> str:
        return self.dice.choice(["0", "n - 1", "n / 2", "digest % n", "step * 7 % n"])

    def part(self) -> tuple[str, str]:
        """The start and the end of a range."""
        dice = self.dice
        return dice.choice(["0", "0", "1", "n / 3"]), dice.choice(["n", "n - 2", "n / 2"])

    # ---- Parallel loops, over `to` and `from`

    def loop(self) -> Lines:
        first, end = self.part()
        clause, header, line = self.dice.choice(
            [
                ("", f"i = {first}; i < {end}; i++", "to[i] = mixed(from[i], i);"),
                ("", f"i = {first}; i < {end}; i += 3", "to[i] += from[n - 1 - i];"),
                ("", "i = 2; i < n - 1; i++", "to[i] = from[i - 2] + 3 * from[i] + from[i + 1];"),
                ("", "i = 0; i < n; i++", "to[i] ^= from[from[i] % n];"),
                ("", f"i = {end} - 1; i >= 0; i--", "if (from[i] & 4) to[i] = i;"),
                (" reduction(+: total)", f"i = 1; i < {end}; i++", "total += to[i] ^ from[i];"),
                (" reduction(+: to[0:8])", "i = 0; i < n; i++", "to[from[i] & 7] += i;"),
            ]
        )
        return [f"#pragma mc parallel for{clause}", f"for (int {header})", f"    {line}"]

    def launch(self) -> Lines:
        to, source = self.arrays(2)
        if len(self.calls) < MOST_LOOPS and (not self.calls or self.dice.chance(40)):
            name = f"{self.name}_{len(self.calls)}"
            head = f"static unsigned {name}(int n, unsigned *to, const unsigned *from)"
            lines = ["unsigned total = 1;", *self.loop(), "return total;"]
            self.functions.append(block(head, lines))
            self.calls.append(name)
        call = self.dice.choice(self.calls)
        return self.dice.mostly(
            [f"digest += {call}(n, {to}, {source});"],
            [f"digest += {call}(n - 9, {to} + 9, {source} + 2);"],
            [f"digest += {call}(n / 2, {to}, {source} + n / 2);"],
            percent=60,
        )

    # ---- Host code

    def read(self) -> Lines:
        (array,), (first, end) = self.arrays(1), self.part()
        return self.dice.choice(
            [
                [f"digest = digest * 31 + {array}[{self.place()}];"],
                [f"digest += peek({array}, {self.place()});"],
                [f"for (int i = {first}; i < {end}; i += {self.dice.choice([1, 1, 97])})",
                 f"    digest = digest * 31 + {array}[i];"],
                [f"for (const unsigned *p = {array} + {first}; p < {array} + {end}; p++)",
                 "    digest = digest * 31 + *p;"],
                [f"for (int i = 0; i < 5; i++) digest += {array}[{array}[i] % n];"],
                [f"digest += memcmp({array}, {array} + 3, 40) > 0;"],
            ]
        )

    def write(self) -> Lines:
        (array, other), (first, end) = self.arrays(2), self.part()
        size = f"({end} - {first}) * sizeof(unsigned)"
        return self.dice.choice(
            [
                [f"{array}[{self.place()}] = {other}[{self.place()}] + 1;"],
                [f"poke({array}, {self.place()}, digest);"],
                [f"for (int i = {first}; i < {end}; i++) {array}[i] += {other}[i] >> 1;"],
                [f"memcpy({array} + {first}, {other}, {size});"],
                [f"memmove({array}, {array} + {first}, {size});"],
                [f"memset({array} + {first}, step + 1, 12);"],
                [f"qsort({array} + {first}, 9, sizeof(unsigned), ascending);"],
                block("", [f"unsigned *alias = {array} + {first};",
                           f"for (int i = 0; i < 9; i++) alias[i] ^= {array}[n - 1 - i];"]),
                [f"((unsigned char *){array})[{self.place()}]++;"],
            ]
        )

    def swap(self) -> Lines:
        x, y = self.dice.sample(self.dice.mostly(HEAP, FIXED), 2)
        return self.dice.mostly(
            block("", [f"unsigned *old = {x};", f"{x} = {y}, {y} = old;"]), ["flip(&grid);"]
        )

    def reallocate(self) -> Lines:
        array, more = self.dice.choice(HEAP), self.dice.choice([0, 5, 50_000])
        size = f"(n + {more}) * sizeof(unsigned)"
        return self.dice.choice(
            [
                [f"{array} = realloc({array}, {size});"],
                [f"free({array});", f"{array} = malloc({size});", f"FILL({array}, n, , step);"],
                [f"free({array});", f"{array} = calloc(1, {size});"],
            ]
        )

    def steps(self, count: int, depth: int) -> Lines:
        dice, lines = self.dice, []
        acts = [self.launch] * 4 + [self.read, self.write] * 2 + [self.swap, self.reallocate]
        for _ in range(count):
            if depth < 2 and dice.chance(15):
                head = dice.choice(["for (int step = 0; step < 3; step++)", "if (step % 2 == 0)",
                                    f"if ({self.arrays(1)[0]}[{self.place()}] & 1)"])
                lines += block(head, self.steps(dice.randint(1, 5), depth + 1))
            else:
                lines += dice.choice(acts)()
        return lines

    def text(self) -> str:
        middle = self.launch() + self.steps(self.dice.randint(8, 24), 0)
        new = "malloc(n * sizeof(unsigned))"
        lines = [
            f"static unsigned kept[{self.length}];",
            f"unsigned local[{self.length}], *c = kept, *d = local, *a = {new}, *b = {new};",
            f"struct grid grid = {{n, {new}, {new}}};",
            "unsigned long digest = 0;",
            "const int step = 0;",
            *(f"FILL({array}, n, , {salt});" for salt, array in enumerate(HEAP + FIXED)),
            *middle,
            *(f"DIGEST({array}, n, );" for array in HEAP + FIXED),
            *(f"free({array});" for array in HEAP),
            f'printf("{self.name} %lu\\n", digest);',
        ]
        functions = [*self.functions, block(f"void {self.name}(int n)", lines)]
        return "\n\n".join("\n".join(function) for function in functions)
