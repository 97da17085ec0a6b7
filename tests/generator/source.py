"""From seeds to the text of a program, which prints one line for each of its loops."""

import math
from dataclasses import dataclass

from generator.body import NUMBERS, block, new_body
from generator.nest import Dice

WORK = 50_000  # Passes through the innermost loop, at scale 1.

PRELUDE = """\
#include <stdio.h>
#include <stdlib.h>

#define FILL(array, length, member, salt)  \\
    for (long at = 0; at < length; at++)   \\
        array[at] member = (at * 2654435761u + salt * 40503u) >> 13 & 7
#define DIGEST(array, length, member)      \\
    for (long at = 0; at < length; at++)   \\
        digest = digest * 1000003 + (unsigned long)(long)array[at] member

static inline int clamped(int value, int most)
{
    for (int limit = most; limit < most + 2; limit++)
        if (value == limit)
            return 0;
    return value < most ? value : most;
}
"""


@dataclass(frozen=True)
class Case:
    name: str
    function: str
    call: str
    iterations: int  # Of the grid's bounding box.
    has_block_clause: bool
    may_deepen: bool  # Inner loops may join the grid.


def options_for(seed: int) -> list[str]:
    dice = Dice(f"options {seed}")
    options = ["--stage=always"] if dice.chance(60) else []
    if dice.chance(45):
        options.append(f"--shared-mem={dice.choice([0, 64, 256, 1024, 4096, 4096, 16384])}")
    return options


def make_case(seed: int, number: int, scale: float) -> Case:
    name = f"loop_{seed}_{number}"
    dice, work = Dice(name), round(WORK * scale)
    while True:
        body = new_body(dice, work)
        loop, nest = body.parallel_loop(), body.nest
        if sum(array.length for array in nest.arrays) < 2 * work + 1_400_000:
            break
    before, after = [], ["unsigned long digest = 0;"]
    for salt, array in enumerate(nest.arrays):
        whole, length = f"{array.name}_all", array.length
        members = [".x", ".y"] if array.member else [""]
        before.append(f"{array.type} *{whole} = malloc({length} * sizeof *{whole});")
        before += [f"FILL({whole}, {length}, {member}, {salt});" for member in members]
        before.append(f"{array.type} *{array.name} = {whole} + {array.origin};")
        if not array.name.startswith("in"):
            after += [f"DIGEST({whole}, {length}, {member});" for member in members]
        after.append(f"free({whole});")
    for variable, kind in body.outside.items():
        before.append(f"{kind} {variable} = 5;")
        after.append(f"digest = digest * 31 + (unsigned long)(long){variable};")
    after.append(f'printf("{name} %lu\\n", digest);')
    parameters = ", ".join(f"{nest.index_types[0]} {size}" for size in nest.sizes) or "void"
    return Case(
        name,
        "\n".join(block(f"void {name}({parameters})", before + loop + after)),
        f"{name}({', '.join(map(str, nest.sizes.values()))});",
        math.prod(level.trips for level in body.grid),
        "block(" in loop[0],
        body.writes_rows,
    )


def program_text(cases: list[Case], options: list[str]) -> str:
    pairs = [f"struct {kind.replace(' ', '_')}_pair {{ {kind} x, y; }};" for kind in NUMBERS]
    main = "\n".join(block("int main(void)", [case.call for case in cases]))
    head = f"// FLAGS: {' '.join(options)}\n// OCLGRIND\n{PRELUDE}"
    return "\n\n".join([head, "\n".join(pairs), *(case.function for case in cases), main]) + "\n"
