"""Debuggers and sanitizers show the user's lines, and `mesicc devices` shows the machine."""

import re

from command.common import SQUARES, mock_cuda
from harness.checks import oclgrind_env
from harness.sandbox import Sandbox, expect, expect_equal, expect_text, require


def test_a_debugger_shows_the_users_lines(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.mesicc("-g", "-O0", "prog.mc")
    commands = ["break prog.mc:13", "break prog.mc:14", "run", "print i", "delete 1", "continue",
                "print squares[99]"]
    said = box.run(require("gdb"), "-nx", "-batch", *(f"-ex={each}" for each in commands), "a.out",
                   env={"MC_DEVICE": "cpu", "OMP_NUM_THREADS": "1"}).stdout
    expect_equal(re.findall(r"at \S*prog.mc:(\d+)", said), ["13", "14"], "the stops")
    expect_equal(re.findall(r"\$\d = (\d+)", said), ["0", "9801"], "the values")


def test_a_sanitizer_shows_the_users_line_in_a_kernel(box: Sandbox) -> None:
    race = "{ long square = (long)i * i;\n squares[zero[i]] = square; }"
    text = SQUARES.replace("squares[i] = (long)i * i;", race)
    box.write("prog.mc", text.replace("static long", "int zero[N]; static long"))
    box.mesicc("-g", "--target=opencl", "prog.mc")
    said = box.run("./a.out", env=oclgrind_env() | {"MC_DEVICE": "opencl"}).stderr
    expect_equal(set(re.findall(r"At line (\d+) .* of \S*prog.mc", said)), {"14"}, "the lines")


def test_the_devices_are_listed(box: Sandbox) -> None:
    env = mock_cuda(box) | {"MESICC_NVCC": "nvcc"}
    said = box.run(box.settings.mesicc, "devices", env=env).stdout
    expect(re.search(r"cuda:0 +GPU .* Mock GPU 0 \(default\)\ncuda:1 .* 1\n", said), said)
    env |= {"MESICC_NVCC": "", "OCL_ICD_VENDORS": str(box.folder), "OCL_ICD_FILENAMES": ""}
    said = box.run(box.settings.mesicc, "devices", env=env).stdout
    expect(re.search(r"\ncpu .*\(default\)", said), said)
    expect_text(said, "there is no nvcc")
    expect_text(said, "opencl is unavailable")
    result = box.attempt(box.settings.mesicc, "devices", "all")
    expect_equal(result.returncode, 1, "the status with an argument")
    expect_text(result.stderr, "takes no arguments")
