"""A self-describing test program: its sources, and what its comment lines ask for."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from harness.sandbox import ROOT, Env


@dataclass(frozen=True)
class Remark:
    """One `// KEY: text` comment."""

    key: str
    text: str
    file: Path
    line: int
    pragma_line: int | None  # Of a pragma that follows with only comments between.


class Program:
    def __init__(self, path: Path):
        self.path = path
        self.sources = sorted([*path.glob("*.mc"), *path.glob("*.c")]) if path.is_dir() else [path]
        self.remarks = [remark for source in self.sources for remark in read_remarks(source)]

    def said(self, *keys: str) -> list[Remark]:
        """Its remarks that have one of these keys."""
        return [remark for remark in self.remarks if remark.key in keys]

    def word_lists(self, key: str) -> list[list[str]]:
        """The words of each line with this key, or one empty list if there is no such line."""
        return [shlex.split(remark.text) for remark in self.said(key)] or [[]]

    def is_under(self, *folders: str) -> bool:
        return any(self.path.is_relative_to(ROOT / folder) for folder in folders)

    def env(self) -> Env:
        return dict(word.split("=", 1) for words in self.word_lists("ENV") for word in words)

    def runs_on(self, device: str) -> bool:
        allowed = self.word_lists("DEVICES")[0]
        return not allowed or device.partition(":")[0] in allowed


def read_remarks(source: Path) -> list[Remark]:
    lines = source.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    remarks = []
    for index, line in enumerate(lines):
        for key, text in re.findall(r"// ([A-Z]+)(?::|$)(.*?)(?=// [A-Z]+:|$)", line):
            code = (at for at in range(index, len(lines)) if not lines[at].strip().startswith("//"))
            after = next(code, index)
            pragma_line = after + 1 if "pragma mc" in lines[after] else None
            remarks.append(Remark(key, text.strip(), source, index + 1, pragma_line))
    return remarks


def find_programs(path: Path) -> list[Program]:
    if (path / "Makefile").exists():
        return []  # It needs more than cc, so a command test builds it.
    if path.suffix == ".mc" or any(path.glob("*.c")) or (path / "main.mc").exists():
        return [Program(path)]
    children = sorted(path.iterdir()) if path.is_dir() else []
    return [program for child in children for program in find_programs(child)]
