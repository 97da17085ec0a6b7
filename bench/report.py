"""Benchmark results as Markdown tables and as a chart."""

import html
import math
from statistics import geometric_mean

from measure import Program, Row

TIMES = ["direct", "best", "gcc", "--direct", "cuda", "opencl", "cpu"]
RATIOS = [
    ("cuda", "best"),
    ("cuda", "direct"),
    ("cuda", "--direct"),
    ("opencl", "cuda"),
    ("cpu", "gcc"),
]
DEVICES = ["cuda", "opencl", "cpu"]
# A column, its label and its colour.
SERIES = [
    ("cuda", "mesicc, CUDA", "#1f6fb2"),
    ("opencl", "mesicc, OpenCL", "#e08a1e"),
    ("cpu", "mesicc, CPU threads", "#1f6fb2"),
    ("direct", "CUDA by hand, one thread an iteration", "#a8a8a8"),
]

Figures = dict[str, float]
Tables = dict[str, list[tuple[str, Figures]]]  # By title: the name and the figures of each line.


def print_table(title: str, lines: list[tuple[str, Figures]]) -> None:
    """A column whose heading holds a slash is a ratio, and gets a geometric mean."""
    if not lines:
        return
    columns = list(dict.fromkeys(column for _, figures in lines for column in figures))
    if len(lines) > 1 and any("/" in column for column in columns):
        ratios = {c: [f[c] for _, f in lines if c in f] for c in columns if "/" in c}
        lines = [*lines, ("geometric mean", {c: geometric_mean(v) for c, v in ratios.items()})]
    cells = [[title, *columns]] + [
        [name, *(f"{figures[c]:.{2 if '/' in c else 3}f}" if c in figures else "" for c in columns)]
        for name, figures in lines
    ]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for name, *rest in cells:
        print("|", " | ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]), "|")
    print()


def figures_of(row: Row) -> Figures:
    times = row.times
    ratios = {f"{a} / {b}": times[a] / times[b] for a, b in RATIOS if a in times and b in times}
    return {column: times[column] for column in TIMES if column in times} | ratios


def against(row: Row, other: Row, label: str, power: int) -> Figures:
    """The time for the same amount of work, over the other row's."""
    scale = math.pow(other.size / row.size, power)
    shared = [device for device in DEVICES if device in row.times and device in other.times]
    return {f"{d} / {label}": scale * row.times[d] / other.times[d] for d in shared}


def print_tables(programs: dict[str, Program], rows: list[Row], launch: Figures) -> None:
    round_rows = {row.name: row for row in rows if not row.round_size}
    tables: Tables = {}
    for row in rows:
        program, name, figures = programs[row.name], row.name, figures_of(row)
        power, plain = int(program.facts["power"]), program.facts.get("plain")
        title = "workload" if program.is_workload else "spelling" if plain else "kernel"
        if row.round_size:
            title, name = "awkward size", f"{row.name} {row.size}"
            figures |= against(row, round_rows[row.name], "round", power)
        elif plain in round_rows:
            figures |= against(row, round_rows[plain], "plain", power)
        tables.setdefault(title, []).append((name, figures))
    for title, lines in tables.items():
        print_table(f"{title}, ms", lines)
    if launch:
        ratio = {"cuda / bare": launch["cuda"] / launch["bare"]} if "bare" in launch else {}
        print_table("launch, microseconds", [("1,000 elements", launch | ratio)])


def chart(machine: str, rows: list[Row]) -> str | None:
    """Bars of speed as a share of the yardstick's best, or of gcc's. None if there is neither."""
    base = "gcc" if any("gcc" in row.times for row in rows) else "best"
    rows = [row for row in rows if base in row.times and not row.round_size]
    series = [entry for entry in SERIES if any(entry[0] in row.times for row in rows)]
    if not series:
        return None
    rival = "gcc -O3 -march=native -fopenmp" if base == "gcc" else "the best hand or library kernel"
    left, top, unit, bar = 160, 64, 440, 9
    pitch = bar * len(series) + 8
    bottom = top + pitch * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="780" height="{bottom + 28}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="12" y="22" font-size="14">Speed as a share of {rival}, on '
        f"{html.escape(machine)}</text>",
    ]
    for index, (_, label, colour) in enumerate(series):
        x = left + 140 * index
        parts.append(f'<rect x="{x}" y="37" width="10" height="10" fill="{colour}"/>')
        parts.append(f'<text x="{x + 15}" y="46">{label}</text>')
    for percent in range(0, 126, 25):
        x, shade = left + unit * percent // 100, "#444" if percent == 100 else "#ddd"
        parts.append(f'<path d="M{x} {top - 6}V{bottom}" stroke="{shade}"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{percent}%</text>')
    for number, row in enumerate(rows):
        y = top + pitch * number
        parts.append(f'<text x="{left - 8}" y="{y + bar + 4}" text-anchor="end">{row.name}</text>')
        for index, (column, _, colour) in enumerate(series):
            share = row.times[base] / row.times.get(column, math.inf)
            width, at = round(unit * min(share, 1.3), 1), y + bar * index
            parts.append(f'<path d="M{left} {at}h{width}v{bar - 1}h-{width}z" fill="{colour}"/>')
            end = left + round(width) + 4
            parts.append(f'<text x="{end}" y="{at + 7}" font-size="9">{share:.0%}</text>')
    return "\n".join([*parts, "</svg>\n"])
