#!/usr/bin/env python3
"""Draws the devices' rows of an MC_TRACE file as an SVG picture."""

import argparse
import json
import math
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 860, 170, 20, 34, 30, 20
COLOURS = {"upload": "#2a78d6", "download": "#1baf7a", "loop": "#eb6834"}


@dataclass
class Bar:
    row: str
    kind: str
    start: float  # In milliseconds.
    end: float


def read_bars(path: Path) -> list[Bar]:
    """In the order of their rows. Starting a device and loading its kernels are left out."""
    events = json.loads(path.read_text())["traceEvents"]
    devices = {e["pid"]: e["args"]["name"] for e in events if e["name"] == "process_name"}
    rows = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    return [
        Bar(
            f"{devices[event['pid']]}, {rows[event['tid']]}",
            event["name"] if event["cat"] == "copy" else "loop",
            event["ts"] / 1e3,
            (event["ts"] + event["dur"]) / 1e3,
        )
        for event in events
        if event["ph"] == "X" and event["cat"] != "setup"
    ]


def tick_step(length: float) -> float:
    power = 10.0 ** math.floor(math.log10(length / 10))
    return next(factor * power for factor in (1, 2, 5, 10) if length / (factor * power) <= 10)


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(bars: list[Bar], title: str, start: float, end: float) -> str:
    rows = list(dict.fromkeys(bar.row for bar in bars))
    bottom = TOP + ROW * len(rows)

    def x_of(time: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (min(max(time, start), end) - start) / (end - start)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 28}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 20, title, "start"),
    ]
    step = tick_step(end - start)
    for tick in range(int((end - start) / step) + 1):
        x = x_of(start + tick * step)
        parts.append(f'<path d="M{x:.1f} {TOP}V{bottom}" stroke="#ddd"/>')
        parts.append(text(x, bottom + 18, f"{tick * step:g}", "middle"))
    parts.append(text(LEFT - 20, bottom + 18, "milliseconds", "end"))
    parts += [text(LEFT - 10, TOP + ROW * at + 20, row, "end") for at, row in enumerate(rows)]
    for bar in bars:
        x, y = x_of(bar.start), TOP + ROW * rows.index(bar.row) + (ROW - BAR) // 2
        width = max(x_of(bar.end) - x - 1, 1)  # A gap tells neighbours apart.
        parts.append(
            f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{BAR}" '
            f'fill="{COLOURS[bar.kind]}"/>'
        )
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--title", default="")
    parser.add_argument("--start", type=float, default=0, help="in the trace's milliseconds")
    parser.add_argument("--end", type=float, default=math.inf)
    options = parser.parse_args()
    try:
        bars = read_bars(options.trace)
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read a trace from {options.trace}: {error}")
    bars = [bar for bar in bars if max(bar.start, options.start) < min(bar.end, options.end)]
    if not bars:
        parser.error("no loop or copy lies in that time")
    start = max(options.start, min(bar.start for bar in bars))
    end = min(options.end, max(bar.end for bar in bars))
    options.picture.write_text(draw(bars, options.title, start, end))


if __name__ == "__main__":
    main()
