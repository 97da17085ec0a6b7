"""Follows docs/tutorial.md: makes its edits and runs its commands, at a small size.

With --renew it runs them as they stand, and writes their output and the pictures into the docs.
"""

import math
import re
import shlex
import shutil

from harness.sandbox import ROOT, Sandbox, excerpt, expect, expect_equal, expect_text

PAGE = ROOT / "docs/tutorial.md"
FILES = ROOT / "docs/tutorial"
SMALLER = {"4096 10": "64 2", "--budget=10": "--budget=1"}
STAGES = ["serial", "two loops on the GPU", "no copies", "floats throughout", "tuned"]


def edit(box: Sandbox, diff: str) -> None:
    def without(sign: str) -> str:
        return "".join(line[1:] for line in diff.splitlines(True) if line[0] != sign)

    source = (box.folder / "smoke.mc").read_text()
    expect_equal(source.count(without("+")), 1, f"the number of places for\n{diff}")
    box.write("smoke.mc", source.replace(without("+"), without("-")))


def run(box: Sandbox, command: str, shown: str) -> str:
    if not box.settings.renew:
        for large, small in SMALLER.items():
            command = command.replace(large, small)
    target = "--target=" + box.device.partition(":")[0]
    mesicc = shlex.quote(str(box.settings.mesicc))
    command = re.sub(r"^mesicc( tune)?", lambda m: f"{mesicc}{m[1] or ''} {target}", command)
    result = box.attempt("bash", "-c", f"exec 2>&1; {command}", env={"MC_DEVICE": box.device})
    output = result.stdout
    if not box.settings.renew:
        status = f"{command} exits {result.returncode}:\n{excerpt(output)}"
        expect(result.returncode == ("error:" in shown), status)
        for words in re.findall(r"smoke\.mc:\d+: [a-z]+|advice for \S+|MC_CHECK: .*passed", shown):
            expect_text(output, words)
    return output


def draw_steps(times: list[float]) -> str:
    """Bars on a logarithmic scale."""
    low = math.floor(math.log10(min(times)))
    scale = 400 / (math.log10(max(times)) - low)
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="660" height="190" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="660" height="190" fill="white"/>',
        '<text x="160" y="20">milliseconds for one step, on a logarithmic scale</text>',
    ]
    for row, (stage, time) in enumerate(zip(STAGES, times, strict=True)):
        width, y = scale * (math.log10(time) - low), 34 + 30 * row
        lines += [
            f'<text x="150" y="{y + 16}" text-anchor="end">{stage}</text>',
            f'<rect x="160" y="{y}" width="{width:.0f}" height="22" fill="#3b75af"/>',
            f'<text x="{166 + width:.0f}" y="{y + 16}">{time:g}</text>',
        ]
    return "\n".join([*lines, "</svg>", ""])


def test_its_commands_work(box: Sandbox) -> None:
    shutil.copy(FILES / "smoke.mc", box.folder)
    times: list[float] = []

    def follow(block: re.Match[str]) -> str:
        if block[1] == "diff":
            edit(box, block[2])
            return block[0]
        transcript = ""
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block[2], re.MULTILINE):
            output = run(box, command, shown)
            transcript += f"$ {command}\n{output}"
            if "MC_CHECK" not in command:
                times.extend(float(time) for time in re.findall(r"takes ([\d.]+) ms", output))
        return f"```console\n{transcript}```"

    page = re.sub(r"```(diff|console)\n(.*?)```", follow, PAGE.read_text(), flags=re.DOTALL)
    expect_equal(len(times), len(STAGES), "the number of timed runs")
    if box.settings.renew:
        PAGE.write_text(page)
        (FILES / "steps.svg").write_text(draw_steps(times))
        shutil.copy(box.folder / "smoke.tune.svg", FILES / "tune.svg")
