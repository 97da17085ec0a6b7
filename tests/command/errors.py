"""Bad input gets a clear error, and costs no file."""

import os
import signal
import subprocess

from command.common import CALLS_FILL, SQUARES
from harness.sandbox import Sandbox, expect, expect_equal, expect_text

RACE = SQUARES.replace("squares[i] =", "squares[0] +=")


def test_bad_options(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.write("other.mc", SQUARES)
    box.write("sub/prog.mc", SQUARES)
    for options, message in [
        ("--target=metal", "unknown target 'metal'"),
        ("--target=cuda,", "unknown target ''"),
        ("--target", "needs a value"),
        ("--emit=", "needs a value"),
        ("--direct=yes", "takes no value"),
        ("--shared-mem=-1", "number of bytes"),
        ("--shared-mem=12x", "number of bytes"),
        ("--shared-mem=99999999999999999999", "number of bytes"),
        ("--stage=never", "auto or always"),
        ("--arch=90", "such as sm_90"),
        ("--explian", "did you mean '--explain'"),
        ("--from=fortran", "takes openmp and openacc"),
        ("--tuned=prog.tune.json", "cannot read the tuning file 'prog.tune.json'"),
        ("-fno-such-flag", "-fno-such-flag"),
        ("-fshort-enums", "changes C's types"),
        ("-fsigned-char -funsigned-char", "changes C's types"),
        ("-fexec-charset=ISO-8859-1", "changes how text is encoded"),
        ("-fwide-exec-charset=UTF-32BE -fexec-charset=utf-8", "=UTF-32BE' changes how text"),
        ("-o", "'-o' needs a value"),
        ("- --emit=out", "must be a file"),
        ("absent.mc", "cannot read 'absent.mc'"),
        ("sub", "cannot read 'sub'"),
        ("-o sub", "it is a folder"),
        ("-o absent/prog", "cannot write 'absent/prog'"),
        ("-c other.mc -o both.o", "-o names one output"),
        ("-c sub/prog.mc", "two outputs are both named 'prog.o'"),
        ("-c --emit=out", "cannot be combined"),
        ("--emit=out -o runtime", "cannot be named 'runtime'"),
        ("sub/prog.mc --emit=out", "two sources are named 'prog'"),
    ]:
        expect_text(box.refusal("prog.mc", *options.split()), message)
    expect_text(box.refusal(), "no input files")


def test_an_input_is_never_overwritten(box: Sandbox) -> None:
    source = box.write("prog.mc", SQUARES)
    box.write("bystander.mc", SQUARES)
    (box.folder / "alias").symlink_to(source)
    for options in ("-o prog.mc", "-o alias", "-o bystander.mc", "-E -o prog.mc", "-MD -MF alias"):
        expect_text(box.refusal("prog.mc", *options.split()), "would overwrite")


def test_no_step_that_fails_leaves_a_file(box: Sandbox) -> None:
    box.write("good.mc", SQUARES)
    box.write("prog", "an earlier build")
    (box.folder / "tmp").mkdir()
    for text, options, message in [
        ('#include "absent.h"\n', "-c good.mc", "bad.mc:1:10: fatal error"),
        ("int main(void) { return 1 +; }\n", "-c good.mc", "bad.mc:1:28: error"),
        ("struct s { int a; } s;\nint f(void) { s = 1; return 0; }\n", "-c", "bad.mc:2:"),
        (RACE, "--emit=out", "error: "),
        (CALLS_FILL, "-o prog", "undefined reference to `fill'"),
    ]:
        box.write("bad.mc", text)
        expect_text(box.refusal("-MMD", *options.split(), "bad.mc", env={"TMPDIR": "tmp"}), message)
    expect_equal([path.name for path in box.folder.rglob("*") if path.is_dir()], ["tmp"], "folders")


def test_one_run_reports_every_source(box: Sandbox) -> None:
    box.write("first.mc", RACE)
    box.write("second.mc", RACE)
    said = box.refusal("-c", "first.mc", "second.mc")
    expect_text(said, "first.mc:")
    expect_text(said, "second.mc:")


def test_a_missing_tool_is_named(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    expect_text(box.refusal("prog.mc", env={"MESICC_CC": "absent-cc"}), "cannot run 'absent-cc'")
    expect_text(box.refusal("prog.mc", env={"TMPDIR": "absent"}), "temporary folder in 'absent'")


def test_a_signal_leaves_no_file(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    slow_cc = box.write("slow-cc", "#!/bin/sh\necho started\nexec sleep 100\n")
    slow_cc.chmod(0o755)
    env = os.environ | {"MESICC_CC": str(slow_cc), "TMPDIR": str(box.folder)}
    command = [str(box.settings.mesicc), "-MMD", "prog.mc"]
    with subprocess.Popen(command, cwd=box.folder, env=env, stdout=subprocess.PIPE) as mesicc:
        assert mesicc.stdout
        mesicc.stdout.readline()
        mesicc.terminate()
        expect_equal(mesicc.wait(), -signal.SIGTERM, "its status")
    left = sorted(path.name for path in box.folder.iterdir())
    expect_equal(left, ["prog.mc", "slow-cc"], "what is left")


def test_a_killed_tool_takes_its_children_and_their_files_along(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    tool = box.write("tool", '#!/bin/sh\nmkdir "$TMPDIR/own"\ntouch "$TMPDIR/own/part"\n'
                     "sleep 1000 &\nkill -KILL $$\n")
    tool.chmod(0o755)
    for variable in ("MESICC_CC", "MESICC_NVCC"):
        # A child that lived on would hold the pipe of messages open.
        said = box.refusal("--target=cuda", "prog.mc", env={variable: str(tool), "TMPDIR": "."})
        expect_text(said, "was ended by a signal")
    expect_text(box.refusal("prog.mc", env={"MESICC_CC": "false"}), "'false' failed")
    itself = {"MESICC_CC": str(box.settings.mesicc)}
    expect_text(box.refusal("prog.mc", env=itself), "leads back to mesicc")


def test_a_full_disk_leaves_nothing(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    for blocks, goal in [(1, "-c"), (300, "-MMD"), (300, "--emit=deep/out")]:
        script = f'ulimit -f {blocks} && exec "$0" --target=opencl {goal} prog.mc'
        result = box.attempt("sh", "-c", script, box.settings.mesicc, env={"TMPDIR": "."})
        expect_equal(result.returncode, 1, f"the status with {goal}")
        expect_text(result.stderr, "File too large")
        expect_equal([path.name for path in box.folder.iterdir()], ["prog.mc"], "what is left")


def test_many_at_once_may_write_one_output(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    script = 'seq 6 | xargs -P6 -I{} "$0" --target=cpu -O0 -DN={} -MMD prog.mc'
    box.run("sh", "-c", script, box.settings.mesicc, env={"TMPDIR": "."})
    expect_equal(sorted(box.files()), ["a.out", "prog.d", "prog.mc"], "the files")
    last = box.run("./a.out", env={"MC_DEVICE": "cpu"}).stdout
    expect(last in [f"{n * n}\n" for n in range(6)], f"it prints {last!r}")
