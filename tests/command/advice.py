"""--explain gives advice where it is due, and none once it has been taken."""

import re

from command.profiling import WASTEFUL
from harness.program import read_remarks
from harness.sandbox import ROOT, Sandbox, expect, expect_equal, expect_text


def test_each_mistake_gets_its_advice(box: Sandbox) -> None:
    source = ROOT / "bench/advice/mistakes.mc"
    report = box.mesicc("--target=opencl", "--emit=out", "--explain", source).stdout
    loops = re.findall(r":(\d+): parallel loop\n(.*?)\n\n", report, re.DOTALL)
    expect_equal(len(loops), source.read_text().count("parallel for"), "the number of loops")
    remarks = read_remarks(source)
    for line, said in loops:
        wanted = [r.text for r in remarks if r.key == "ADVICE" and r.pragma_line == int(line)]
        expect_equal(said.count("advice for"), len(wanted), f"the advice for line {line}:\n{said}")
        for text in wanted:
            expect_text(" ".join(said.split()), text)
    expect(report.rindex("advice for") < report.index("    kernel "), "kernels come before advice")


def test_copies_in_a_time_loop_get_advice(box: Sandbox) -> None:
    box.write("waste.mc", WASTEFUL)
    report = box.mesicc("--target=opencl", "--emit=out", "--explain", "waste.mc").stdout
    expect_text(report, "every step of the loop of line 10.\n    If this loop can be a parallel")
    expect_text(report, "every step of the loop of line 19.\n    If its file ends in .c, rename")

    box.write("look.mc", "void look(const double *x) { (void)x; }\n")
    pragma = "#pragma mc parallel for"
    taken = WASTEFUL.replace("+ 1;\n", f"+ 1;\n{pragma} reduction(+: sum)\n")
    box.write("lean.mc", taken.replace("v[i];\n", f"v[i];\n{pragma}\n"))
    box.mesicc("lean.mc", "look.mc")
    copies = box.profiled(box.device, "./a.out")[1]["repeated_copies"]
    expect_equal({copy["array"] for copy in copies}, {"sum"}, "what is still copied")
