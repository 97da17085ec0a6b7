"""`mesicc tune` and --tuned. No test depends on which plan is the fastest."""

import csv
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from command.common import SQUARES
from harness.sandbox import Sandbox, Skip, expect, expect_equal, expect_text

# A file of version 1, with every word of that format, for PROGRAM. It must never be renewed.
VERSION_1 = Path(__file__).with_name("tuning_version_1.json")

PROGRAM = """\
#include <stdio.h>
#include <stdlib.h>

static int shifted(int value) { return value + 12345; }

static void step(int n, int *x)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        x[i] = shifted(x[i]) % 1000 + i % 3;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    if (!n && scanf("%d", &n) != 1)
        return fputs("no size\\n", stderr), 3;
    int *x = calloc(n, sizeof *x);
    long sum = 0;
    for (int r = 0; r < 4; r++)
        step(n, x);
    for (int i = 0; i < n; i++)
        sum += x[i];
    printf("%ld\\n", sum);
}
"""

THREE_FORMS = """\
float a[64][64], c[4096][64];

void products(int n)
{
#pragma mc parallel for
    for (int t = 0; t < n * n; t++) {
        c[t][0] = 1;
        for (int j = 1; j < n; j++)
            c[t][j] = a[t / n][j] * a[t % n][j];
    }
}
"""

HISTOGRAM_KEY = "811e025a883929bc"
HISTOGRAM = """\
float h[4];
int k[100000];

void count(void)
{
#pragma mc parallel for reduction(+:h[0:4])
    for (int i = 0; i < 100000; i++)
        h[k[i]] += 1;
}
"""

# Spoils every candidate in one way: by an edit of its OpenCL source, or as it is about to run.
SABOTAGE = """\
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t __real_fread(void *to, size_t size, size_t count, FILE *file);
void *__real_mc_loaded_module(int number);

size_t __wrap_fread(void *to, size_t size, size_t count, FILE *file)
{
    size_t read = __real_fread(to, size, count, file);
    const char *edit = getenv("EDIT");
    for (char *at; edit && (at = memmem(to, read, "12345", 5));)
        memcpy(at, edit, 5);
    return read;
}

void *__wrap_mc_loaded_module(int number)
{
    if (number && getenv("SIGNAL"))
        raise(atoi(getenv("SIGNAL")));
    return __real_mc_loaded_module(number);
}
"""


def tune(box: Sandbox, *words: str, env: dict[str, str] | None = None) -> str:
    """With so small a budget it makes one trial."""
    settings = {"MC_DEVICE": box.device} | (env or {})
    return box.run(box.settings.mesicc, "tune", "--budget=0.01", *words, env=settings).stdout


def entries(box: Sandbox, name: str = "prog.tune.json") -> list[dict[str, Any]]:
    return list(json.loads((box.folder / name).read_text())["entries"])


def test_tuning_writes_three_files_and_keeps_other_entries(box: Sandbox) -> None:
    name = "-a \"b\" <&> $c, é"
    box.write(f"{name}.mc", PROGRAM)
    box.write(f"{name}.tune.json", VERSION_1.read_bytes())
    expect_text(tune(box, f"./{name}.mc", "--", "5000"), "with 3072 to 6143 iterations")
    *earlier, entry = entries(box, f"{name}.tune.json")
    expect_equal(earlier, json.loads(VERSION_1.read_text())["entries"], "the earlier entries")
    expect_equal([trial["outcome"] for trial in entry["trials"]], ["ok"], "the outcomes")
    with open(box.folder / f"{name}.tune.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    expect_equal(len(rows), sum(len(each["trials"]) for each in [*earlier, entry]), "the rows")
    expect_equal(rows[-1]["file"], f"./{name}.mc", "the last row's file")
    picture = ElementTree.parse(box.folder / f"{name}.tune.svg")
    expect_text("".join(picture.getroot().itertext()), f"{name}.mc:8")
    expect_equal(len(box.files()), 4, "the number of files")


def test_an_interrupted_search_is_resumed(box: Sandbox) -> None:
    box.write("prog.mc", PROGRAM)
    (box.folder / "tmp").mkdir()
    settings = os.environ | {"MC_DEVICE": box.device, "TMPDIR": str(box.folder / "tmp")}
    with subprocess.Popen(
        [box.settings.mesicc, "tune", "--strategy=exhaustive", "prog.mc"],
        cwd=box.folder,
        env=settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as tuner:
        assert tuner.stdin
        tuner.stdin.write(b"5000\n")  # Both runs of the program need it, and it never ends.
        tuner.stdin.flush()
        while tuner.poll() is None and not (box.folder / "prog.tune.json").exists():
            time.sleep(0.05)
        tuner.send_signal(signal.SIGINT)
        expect_equal(tuner.wait(), 0, "the status")
    expect_equal(list((box.folder / "tmp").iterdir()), [], "the temporary files")
    before = entries(box)[0]["trials"]
    said = tune(box, "prog.mc", "--", "5000")
    after = entries(box)[0]["trials"]
    was_complete = f"{len(before)} of {len(before)} settings" in said  # The signal came late.
    expect(before and (len(after) > len(before) or was_complete), f"it does not go on: {said}")
    expect_equal(after[: len(before)], before, "the earlier trials")
    expect_equal(len({str(trial["plan"]) for trial in after}), len(after), "the different plans")


def test_a_file_on_standard_input_stays_a_file(box: Sandbox) -> None:
    box.write("prog.mc", PROGRAM.replace("scanf(", "fseek(stdin, 5, SEEK_SET) == 0 && scanf("))
    box.write("input", "size 5000\n")
    command = 'exec "$0" tune --budget=0.01 prog.mc <input'
    box.run("sh", "-c", command, box.settings.mesicc, env={"MC_DEVICE": box.device})
    expect_equal(entries(box)[0]["measured"]["iterations"], 5000, "the size")


def test_a_faulty_candidate_is_recorded_and_not_chosen(box: Sandbox) -> None:
    if "opencl" not in box.settings.devices:
        raise Skip("it edits OpenCL source")
    box.write("prog.mc", PROGRAM)
    box.write("sabotage.c", SABOTAGE)
    faults = {
        "wrong result": {"EDIT": "12346"},
        "build failed": {"EDIT": "@@@@@"},
        "crashed": {"SIGNAL": str(signal.SIGSEGV.value)},
        "hung": {"SIGNAL": str(signal.SIGSTOP.value)},
    }
    words = ["prog.mc", "sabotage.c", "-Wl,--wrap=fread,--wrap=mc_loaded_module", "--", "5000"]
    for outcome, fault in faults.items():
        expect_text(tune(box, *words, env=fault | {"MC_DEVICE": "opencl"}), f"{outcome}: 1")
    entry = entries(box)[0]
    expect_equal([trial["outcome"] for trial in entry["trials"]], list(faults), "the outcomes")
    expect_equal(entry["plan"], None, "the plan")


def test_a_tuned_plan_is_for_its_loop_device_and_sizes(box: Sandbox) -> None:
    def launch(size: int) -> list[int]:
        output, profile = box.profiled(box.device, "./a.out", str(size))
        expect_equal(output, box.run("./serial", str(size)).stdout, "the output")
        return list(profile["loops"][0]["block"])

    box.write("prog.mc", PROGRAM)
    box.run("cc", "-w", "-x", "c", "prog.mc", "-o", "serial")
    expect_equal(box.mesicc(f"--tuned={VERSION_1}", "prog.mc").stderr, "", "the messages")
    for device in (box.device, "cpu"):
        result = box.run("./a.out", "1000", env={"MC_DEVICE": device})
        expect_text(result.stderr, "warning: this loop was tuned for another device, Some GPU")
    expect_equal(launch(1000), [125, 1, 1], "the block on another device")

    tune(box, "prog.mc", "--", "5000")
    file = json.loads(VERSION_1.read_text())
    file["entries"][0]["device"] = entries(box)[0]["device"]
    saved = "\ufeff" + json.dumps(file, indent="\t", sort_keys=True).replace("\n", "\r\n")
    box.write("saved.json", saved)
    moved = PROGRAM.replace("% 1000", "/* note */ %\n1000").replace("step", "advance")
    box.write("prog.mc", "int unrelated;\n\n" + moved.replace("r < 4", "r <= 3"))
    expect_equal(box.mesicc("--tuned=saved.json", "prog.mc").stderr, "", "the messages")
    expect_equal(launch(1000), [256, 1, 1], "the tuned block, which is more than the rule's")
    expect_equal(launch(2000), [250, 1, 1], "the block for another size class")

    for old, new in {"i % 3": "(i % 3)", "+ 12345": "+ 12345 + 0", "int *x": "long *x"}.items():
        box.write("prog.mc", PROGRAM.replace(old, new))
        messages = box.mesicc("--tuned=saved.json", "prog.mc").stderr
        expect_text(messages, "prog.mc:8:1: warning: this loop has changed")
    expect_equal(launch(1000), [125, 1, 1], "the block of a changed loop")


def test_a_plan_that_the_loop_cannot_have_gets_a_warning(box: Sandbox) -> None:
    box.write("prog.mc", PROGRAM)
    for old, new in {'"direct"': '"staged"', "[256, 1, 1]": "[256, 2, 1]"}.items():
        box.write("edited.json", VERSION_1.read_text().replace(old, new))
        messages = box.mesicc("--tuned=edited.json", "-fsyntax-only", "prog.mc").stderr
        expect_text(messages, "warning: this loop gets the default plan")


def test_a_file_for_another_program_gets_a_warning(box: Sandbox) -> None:
    box.write("other.mc", SQUARES)
    tuned = f"--tuned={VERSION_1}"
    expect_text(box.refusal(tuned, "-Werror", "other.mc"), "is for a loop of these sources")
    expect_equal(box.mesicc(tuned, "-c", "other.mc").stderr, "", "the messages with -c")


def test_a_loop_with_three_forms_can_be_given_a_setting(box: Sandbox) -> None:
    box.write("prog.mc", THREE_FORMS)
    result = box.mesicc("--random-plans=1", "--target=opencl", "--explain", "--emit=out", "prog.mc")
    for text in ("further passes of it", "become levels of the grid", "random plan: "):
        expect_text(result.stdout, text)


def test_only_a_power_of_two_of_threads_keep_sections_in_shared_memory(box: Sandbox) -> None:
    box.write("prog.mc", HISTOGRAM)
    file = json.loads(VERSION_1.read_text())
    entry = file["entries"][0]
    entry["loop"]["key"] = HISTOGRAM_KEY
    for threads, where in {128: "in shared memory", 96: "so that the order"}.items():
        entry["plan"] = {"method": "direct", "block": [threads, 1, 1], "per_thread": [1, 1, 1]}
        box.write("edited.json", json.dumps(file))
        options = ["--tuned=edited.json", "--target=opencl", "--explain", "--emit=out"]
        best = box.mesicc(*options, "prog.mc").stdout.partition("what was not")[0]
        expect_text(best, f"{threads} threads, as the tuning file says")
        expect_text(best.partition("reduced: ")[2].splitlines()[0], f"for each thread, {where}")


def test_a_damaged_file_is_refused_and_left_alone(box: Sandbox) -> None:
    box.write("prog.mc", PROGRAM)
    sound = VERSION_1.read_text()
    for text, complaint in {
        "": "is damaged",
        sound[: len(sound) // 2]: "is damaged: at line",
        "[]": "is not a tuning file",
        sound.replace('"version": 1', '"version": 2'): "from a later mesicc",
        sound.replace('"direct"', '"magic"'): 'unknown word "magic"',
        sound.replace("[256,", "[4294967552,"): "out of range",
        sound.replace('"key"', '"keys"'): "in entry 1",
    }.items():
        box.write("prog.tune.json", text)
        expect_text(box.refusal("--tuned=prog.tune.json", "prog.mc"), complaint)
        result = box.attempt(box.settings.mesicc, "tune", "prog.mc", "--", "5000")
        expect_equal(result.returncode, 1, "the status")
        expect_text(result.stderr, complaint)
        expect_equal(box.files()["prog.tune.json"].decode(), text, "the file")


def test_what_cannot_be_tuned_is_an_error(box: Sandbox) -> None:
    box.write("prog.mc", PROGRAM)
    box.write("serial.mc", "int main(void) {}\n")
    for words, complaint in {
        "prog.mc": "no size\nmesicc: error: the program ended with status 3",
        "serial.mc": "nothing to tune",
        "--target=cpu prog.mc": "'cpu' cannot be tuned for",
        "--budget=soon prog.mc": "--budget takes a number",
        "--strategy=best prog.mc": "--strategy takes guided",
        "-- 5": "no input files",
    }.items():
        result = box.attempt(box.settings.mesicc, "tune", *words.split())
        expect_equal((result.returncode, len(box.files())), (1, 2), f"the result of {words}")
        expect_text(result.stderr, complaint)
    closed_input = box.attempt("sh", "-c", 'exec "$0" tune prog.mc <&-', box.settings.mesicc)
    expect_text(closed_input.stderr, "no size")
    expect_text(box.refusal("--seed=1", "prog.mc"), "an option of 'mesicc tune'")
