"""Faults that are planted in emitted code, to show that random programs would find their like."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from generator.check import check_trial
from generator.source import trial_of
from harness.sandbox import Failure, Sandbox, expect_text

MOST_SEEDS = 20


@dataclass(frozen=True)
class Fault:
    case: str  # The part of each program that is tried.
    file: str
    pattern: str
    replacement: str
    symptom: str  # What the harness must say.

    def plant(self, folder: Path) -> None:
        path = folder / self.file
        path.write_text(re.sub(self.pattern, self.replacement, path.read_text()))


WRONG = "of the output is"
# Neighbouring reads are described as one, so a stencil loses an element where that is cut short.
TWO_READS = r"(MC_READ \| MC_EXACT,(?: \.offset = \d+,)? \.size =) 8,"
FAULTS = {
    "dropped barrier": Fault("idiom", "random.cl", r"barrier\(CLK_[^)]+\);", ";", "data race"),
    "short halo": Fault("story", "random.host.c", TWO_READS, r"\1 4,", WRONG),
    "missing download": Fault("story", "random.host.c", r"\bmc_read\(", "(void)(", WRONG),
}


def check_is_caught(fault: Fault, box: Sandbox) -> None:
    for seed in range(MOST_SEEDS):
        whole = trial_of(seed, 1)
        cases = [case for case in whole.cases if case.name.startswith(fault.case)]
        if not cases:
            continue
        trial = replace(whole, cases=cases, memory=None, shares=False)
        try:
            check_trial(trial, ["oclgrind"], box, fault.plant)
        except Failure as failure:
            expect_text(str(failure), fault.symptom)
            check_trial(trial, ["oclgrind"], box)  # The fault alone was to blame.
            return
    raise Failure(f"none of {MOST_SEEDS} programs shows the fault")
