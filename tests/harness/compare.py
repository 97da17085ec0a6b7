"""Whether a run's output, profile and messages are what its test asks for."""

import json
import math
import operator
import re
import shlex
from pathlib import Path
from typing import Any

from harness.program import Program, Remark
from harness.sandbox import Profile, excerpt, expect, expect_text

RELATIONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}
MESSAGE = re.compile(r"^(.+?):(\d+):\d+: (?:fatal )?(error|warning|note): (.*)$", re.MULTILINE)


def same_word(wanted: str, actual: str) -> bool:
    if wanted == actual:
        return True
    if wanted.lstrip("-").isdigit() and actual.lstrip("-").isdigit():
        return False
    try:
        return math.isclose(float(wanted), float(actual), rel_tol=1e-4, abs_tol=1e-9)
    except ValueError:
        return False


def check_output(where: str, serial: str, actual: str) -> None:
    wanted, got = serial.splitlines(), actual.splitlines()
    expect(wanted, "the serial program prints nothing, so nothing is tested")
    for number, (one, other) in enumerate(zip(wanted, got), 1):
        ours, theirs = one.split(), other.split()
        expect(
            len(ours) == len(theirs) and all(map(same_word, ours, theirs)),
            f"{where}, line {number} of the output is {other[:200]!r}, not {one[:200]!r}",
        )
    expect(len(wanted) == len(got), f"{where}, it prints {len(got)} lines, not {len(wanted)}")


def check_on_device(device: str, profile: Profile) -> None:
    expect(profile["loops"], f"no loop ran on {device}")
    for loop in profile["loops"]:
        reason = loop.get("reason")
        expect(
            loop["device"] != "cpu" or reason == "if",
            f"the loop at line {loop['line']} ran on the host, not on {device}: {reason}",
        )


def holds(record: dict[str, Any], key: str, relation: str, text: str) -> bool:
    if key not in record:
        return False
    wanted = text if isinstance(record[key], str) else json.loads(text)
    return bool(RELATIONS[relation](record[key], wanted))


def check_profile(device: str, remark: Remark, profile: Profile) -> None:
    loops = [
        loop
        for loop in profile["loops"]
        if remark.pragma_line is None
        or (Path(loop["file"]).name, loop["line"]) == (remark.file.name, remark.pragma_line)
    ]
    for claim in shlex.split(remark.text):
        key, relation, text = re.split("(<=|>=|=)", claim, maxsplit=1)
        if key in profile and key != "device":
            expect(holds(profile, key, relation, text), f"{device}: {profile[key]} breaks {claim}")
        else:
            seen = [loop.get(key) for loop in loops]
            loops = [loop for loop in loops if holds(loop, key, relation, text)]
            expect(loops, f"{device}: no loop has {claim}, only {seen}")


def check_messages(program: Program, stderr: str) -> None:
    """Each expected message comes with its source line and a caret, and no other error comes."""
    messages = list(MESSAGE.finditer(stderr))
    expected = program.said("ERROR", "WARNING", "NOTE")

    def is_at(message: re.Match[str], remark: Remark) -> bool:
        place = (Path(message[1]).name, int(message[2]), message[3])
        return place == (remark.file.name, remark.line, remark.key.lower())

    for remark in expected:
        found = [message for message in messages if is_at(message, remark)]
        found = [message for message in found if remark.text in message[4]]
        what = f"{remark.key.lower()} '{remark.text}' at line {remark.line}"
        expect(found, f"no {what} in:\n{excerpt(stderr)}")
        _, source, caret, *_ = stderr[found[0].end():].split("\n") + ["", ""]
        expect_text(source, f"// {remark.key}")
        expect_text(caret, "^")
    for message in messages:
        foreseen = message[3] != "error" or any(is_at(message, remark) for remark in expected)
        expect(foreseen, f"unexpected: {message[0]}")
