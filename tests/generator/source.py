"""From a seed to a program, which prints one line for each of its cases, and to how it is run."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from generator.body import NUMBERS, Body, Lines, block, new_body
from generator.idioms import IDIOMS, product
from generator.imperfect import imperfect_nest
from generator.nest import Dice
from generator.story import HELPERS, Story

WORK = 50_000  # Passes through the innermost loop, at scale 1.
GPU_SCALE = 1000  # From here on, a product's tiles on the matrix unit can fill a GPU.

PRELUDE = """\
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    iterations: int | None  # Of the grid's bounding box, where that alone decides the block.


@dataclass(frozen=True)
class Trial:
    cases: list[Case]
    options: list[str]
    memory: int | None  # For MC_DEVICE_MEM.
    shares: bool  # The CPU takes part in each loop.


def options_for(dice: Dice) -> list[str]:
    options = [dice.mostly("-O0", "-O2", percent=90)]
    options += ["--stage=always"] if dice.chance(60) else []
    if dice.chance(35):
        options.append(f"--shared-mem={dice.choice([0, 64, 256, 1024, 4096, 4096, 16384])}")
    if dice.chance(25):
        options.append(f"--random-plans={dice.randrange(1000)}")
    return options


def nest_case(name: str, work: int, makers: list[Callable[[Body], Lines]]) -> Case:
    dice = Dice(name)
    while True:
        body = new_body(dice, work)
        loop, nest = dice.choice(makers)(body), body.nest
        if sum(array.length for array in nest.arrays) < 2 * work + 1_400_000:
            break
    before, after = [], ["unsigned long digest = 0;"]
    for salt, array in enumerate(nest.arrays):
        whole, length = f"{array.name}_all", array.length
        members = [".x", ".y"] if array.member else [""]
        before.append(f"{array.type} *{whole} = malloc({length} * sizeof *{whole});")
        before += [f"FILL({whole}, {length}, {member}, {salt});" for member in members]
        before.append(f"{array.type} *{array.name} = {whole} + {array.origin};")
        before += array.aliases
        if not array.name.startswith("in"):
            after += [f"DIGEST({whole}, {length}, {member});" for member in members]
        after.append(f"free({whole});")
    for variable, kind in body.outside.items():
        before.append(f"{kind} {variable} = 5;")
        after.append(f"digest = digest * 31 + (unsigned long)(long){variable};")
    after.append(f'printf("{name} %lu\\n", digest);')
    parameters = ", ".join(f"{nest.index_types[0]} {size}" for size in nest.sizes) or "void"
    follows_rule = not body.writes_rows and not any("block(" in line for line in loop)
    return Case(
        name,
        "\n".join(block(f"void {name}({parameters})", before + loop + after)),
        f"{name}({', '.join(map(str, nest.sizes.values()))});",
        math.prod(level.trips for level in body.grid) if follows_rule else None,
    )


def story_case(name: str, work: int) -> Case:
    story = Story(name, work)
    return Case(name, story.text(), f"{name}({story.length});", None)


def trial_of(seed: int, scale: float) -> Trial:
    dice, work = Dice(f"options {seed}"), round(WORK * scale)
    cases = [
        nest_case(f"nest_{seed}", work, [Body.parallel_loop] * 2 + [imperfect_nest]),
        nest_case(f"idiom_{seed}", work, IDIOMS),
        story_case(f"story_{seed}", work) if seed % 2 else nest_case(f"other_{seed}", work, IDIOMS),
    ]
    if scale >= GPU_SCALE and seed % 3 == 0:
        cases.append(nest_case(f"product_{seed}", work, [product]))
    memory = round(dice.choice([8, 20, 60, 200]) * 1024 * scale) if dice.chance(25) else None
    return Trial(cases, options_for(dice), memory, dice.chance(15))


def program_text(trial: Trial) -> str:
    cases = trial.cases
    pairs = [f"struct {kind.replace(' ', '_')}_pair {{ {kind} x, y; }};" for kind in NUMBERS]
    main = "\n".join(block("int main(void)", [case.call for case in cases]))
    head = f"// FLAGS: {' '.join(trial.options)}\n// OCLGRIND\n"
    if trial.memory:
        head += f"// ENV: MC_DEVICE_MEM={trial.memory}\n// HOST: it may not fit\n"
    parts = [head + PRELUDE, HELPERS, "\n".join(pairs), *(case.function for case in cases), main]
    return "\n\n".join(parts) + "\n"
