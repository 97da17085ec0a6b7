"""The parts of cc's command line that tools use more than people do."""

import shlex

from command.common import CALLS_FILL, FILL, SQUARES, expect_runs
from harness.sandbox import Sandbox, expect_equal, expect_text, target_option


def test_questions_get_the_answers_of_cc(box: Sandbox) -> None:
    for question in ("-dumpversion", "-dumpmachine", "-print-search-dirs", "-print-prog-name=ld",
                     "--print-file-name=libm.so", "-Wl,--version", "--help=target"):
        expect_equal(box.mesicc(question).stdout, box.run("cc", question).stdout, question)
    expect_text(box.mesicc("-v").stderr, box.run("cc", "-v").stderr.splitlines()[-1])
    expect_text(box.mesicc("--version").stdout, box.run("cc", "--version").stdout)
    expect_equal(box.files(), {}, "the files")


def test_arguments_from_files_and_sources_from_pipes(box: Sandbox) -> None:
    box.write("prog.mc", '#include "size.h"\n' + SQUARES)
    box.write("size.h", "#define N (sizeof TEXT)\n")
    box.write("outer", "\ufeff-o 'my prog'\r\n@inner\r\n")
    box.write("inner", '-DTEXT=\\"a\\ b\\" --std c11 -Wl,-rpath /tmp -A a=b')
    target = target_option([box.device])
    box.run("sh", "-c", f'cat prog.mc | "$0" {target} @outer -x c -', box.settings.mesicc)
    expect_runs(box, "my prog", "9\n")
    macros = box.run("sh", "-c", 'echo "#define MINE 1" | "$0" -E -dM -', box.settings.mesicc)
    expect_text(macros.stdout, "#define MINE 1")
    box.write("circle", "@circle")
    expect_text(box.refusal("@circle"), "lead back")


def test_every_route_from_source_to_program(box: Sandbox) -> None:
    box.write("fill.mc", FILL)
    box.write("main.c", CALLS_FILL)
    box.mesicc("-S", "-flto", "-ffat-lto-objects", "fill.mc", "main.c")
    box.mesicc("-r", "fill.s", "-o", "part.o")
    box.mesicc("-flto", "-O2", "main.s", "part.o")
    expect_runs(box, "a.out")
    flags = box.mesicc("--link-flags").stdout
    box.run("sh", "-c", f"cc main.s part.o -o by_cc {flags}")
    expect_runs(box, "by_cc")
    box.mesicc("main.s", "part.o", *shlex.split(flags))
    expect_runs(box, "a.out")


def test_side_files_are_named_as_by_cc(box: Sandbox) -> None:
    for folder, compiler in (("theirs", "cc"), ("ours", str(box.settings.mesicc))):
        box.write(f"{folder}/src/prog.c", SQUARES)
        box.write(f"{folder}/size.h", "#define N 5\n")
        script = """cd "$1" && set -- "$0" --coverage -fstack-usage src/prog.c && "$@" -o prog &&
            "$@" -o other && "$@" -c -o src/part.o -Wp,-MMD,deps && "$0" size.h"""
        box.run("sh", "-c", script, compiler, folder, env={"MESICC_NVCC": ""})
    expect_equal(sorted(box.files("ours")), sorted(box.files("theirs")), "the files")
    expect_equal(box.files("ours")["deps"], b"src/part.o: src/prog.c\n", "the dependencies")


def test_a_forced_include_comes_once(box: Sandbox) -> None:
    box.write("config.h", "#define N 4\nstruct defined_once { int x; };\n")
    box.write("own_text.mc", SQUARES)
    box.write("expanded.mc", SQUARES.replace("    return", "#pragma omp barrier\n    return"))
    box.mesicc("-include", "config.h", "own_text.mc")
    expect_runs(box, "a.out", "9\n")
    box.mesicc("-include", "config.h", "expanded.mc", "--emit=out")
    box.run("make", "-C", "out")
    expect_runs(box, "out/expanded", "9\n")
