"""What --emit writes works away from this tree."""

import shutil

from command.common import CALLS_FILL, FILL, SQUARES, expect_runs
from harness.sandbox import ROOT, Sandbox, expect, expect_equal, expect_text, require


def test_the_folder_builds_on_its_own(box: Sandbox) -> None:
    box.write("project/src/prog.mc", '#include "../size.h"\n' + CALLS_FILL.replace("99", "LAST"))
    box.write("project/src/fill.mc", FILL)
    box.write("project/size.h", "#include <base.h>\nint less(int);\n#define LAST less(BASE)\n")
    box.write("project/include/base.h", "#define BASE (sizeof TEXT + 1)\n")
    box.write("project/less.c", "int one(void);\nint less(int n) { return n - one(); }\n")
    box.write("project/one.c", "int one(void) { return 1; }\n")
    box.run("cc", "-c", "project/one.c", "-o", "project/one.o")
    inputs = [f"project/{name}" for name in ("src/prog.mc", "src/fill.mc", "less.c", "one.o")]
    box.mesicc("--emit=deep/out", *inputs, "-Iproject/include", "-DTEXT=\"#it's $HOME\"", "-lm")
    shutil.rmtree(box.folder / "project")
    (box.folder / "deep/out").rename(box.folder / "moved")
    emitted = box.files("moved")
    box.run("make", "-C", "moved")
    expect_runs(box, "moved/prog", "144\n")
    box.run("make", "-C", "moved", "--question")
    box.run("make", "-C", "moved", "clean")
    expect(box.files("moved") == emitted, "make clean does not restore the folder")


def test_the_makefile_uses_the_chosen_compiler(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.write("my cc", '#!/bin/sh\necho mine >&2\nexec cc "$@"\n').chmod(0o755)
    box.mesicc("--target=cpu", "--emit=out", "prog.mc", env={"MESICC_CC": "./my cc"})
    expect_equal(box.run("make", "-C", "out").stderr, "mine\nmine\n", "what make's commands say")


def test_odd_names_stay_text(box: Sandbox) -> None:
    name = "-it's a #1 $(x) `y` 100%; a=b: größe"
    box.write(f"{name}.mc", '#include "my size.h"\n' + SQUARES)
    box.write("my size.h", "#define N 11\n")
    box.mesicc("--emit=out dir", f"./{name}.mc")
    box.run("make", "-C", "out dir")
    expect_runs(box, f"out dir/{name}", "100\n")


def test_the_same_input_gives_the_same_bytes(box: Sandbox) -> None:
    shutil.copy(ROOT / "samples/matmul.mc", box.folder)
    for folder in ("first", "other/second"):
        box.mesicc("--target=cuda,opencl,cpu", f"--emit={folder}", "matmul.mc")
    files = box.files("first")
    expect(files == box.files("other/second"), "the folders differ")
    top = sorted(name for name in files if "/" not in name)
    expect_equal(top, ["Makefile", "matmul.cl", "matmul.cu", "matmul.host.c"], "the files")


def test_only_its_own_files_are_replaced(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.write("Makefile", "# The user's own.\n")
    expect_text(box.refusal("--emit=.", "prog.mc"), "would overwrite './Makefile'")
    box.mesicc("--emit=out", "prog.mc")
    box.mesicc("--emit=out", "prog.mc", "-DN=7")
    box.run("make", "-C", "out")
    expect_runs(box, "out/prog", "36\n")


def test_nvcc_is_spared_odd_folders(box: Sandbox) -> None:
    require("nvcc")
    odd = box.write('a "$b` c/"prog".mc', SQUARES)
    cuda = ["--target=cuda", "--arch=sm_90", str(odd)]
    box.mesicc(*cuda, "-g", "-c", env={"TMPDIR": str(odd.parent)})
    box.mesicc(*cuda, f"--emit={odd.parent}/out")
    box.run("make", "-C", odd.parent / "out", env={"TMPDIR": str(odd.parent)})
