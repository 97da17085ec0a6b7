"""mesicc takes cc's options and inputs."""

import re

from command.common import CALLS_FILL, FILL, SQUARES, expect_runs, mock_cuda
from harness.sandbox import Sandbox, expect, expect_equal, expect_text, require, target_option


def test_default_output_is_a_out_and_nothing_else_is_left(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    (box.folder / "tmp").mkdir()
    said = box.mesicc("prog.mc", env={"TMPDIR": "tmp"})
    expect_equal(said.stdout + said.stderr, "", "what it prints")
    expect_equal(sorted(box.files()), ["a.out", "prog.mc"], "the files")
    expect_equal(list((box.folder / "tmp").iterdir()), [], "the temporary files")
    expect_runs(box, "a.out")


def test_macros_and_include_folders(box: Sandbox) -> None:
    box.write("src/prog.mc", '#include "near.h"\n#include <far.h>\n' + SQUARES)
    box.write("src/near.h", "#ifndef GONE\n#define N (BASE + FAR)\n#endif\n")
    box.write("include/near.h", "#error the folder of the source comes first\n")
    box.write("include/far.h", "#define FAR 3\n")
    box.mesicc("-D", "BASE=8", "-DGONE", "-UGONE", "-I", "include", "src/prog.mc", "-oprog")
    expect_runs(box, "prog", "100\n")


def test_standards_and_strict_warnings(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    strict = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic-errors", "-Werror"]
    for flags in (["-std=c99", "-O0", "-g3"], ["-std=c11", "-O3", "-flto"], ["-std=gnu2x", "-Os"]):
        expect_equal(box.mesicc("prog.mc", *strict, *flags).stderr, "", "what it says")
        expect_runs(box, "a.out")


def test_c89_stays_c89(box: Sandbox) -> None:
    text = SQUARES.replace("int i = 0", "i = 0").replace("{\n", "{\n    int i;\n")
    box.write("prog.mc", "#ifdef __STDC_VERSION__\n#error not C89\n#endif\n" + text)
    for standard in ("-ansi", "-std=gnu89"):
        box.mesicc(standard, "prog.mc")
        expect_runs(box, "a.out")


def test_flags_that_add_libraries_or_shape_listings(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.mesicc("-P", "-C", "-fprofile-arcs", "-c", "prog.mc")
    box.mesicc("-fprofile-arcs", "prog.o")
    expect_runs(box, "a.out")
    expect_text(box.mesicc("-static", "prog.mc").stderr, "its loops run on the CPU")
    expect_equal(box.run("./a.out").stdout, "9801\n", "the output")
    expect_text(box.attempt("./a.out", env={"MC_DEVICE": box.device}).stderr, "with -static")


def test_objects_link_later(box: Sandbox) -> None:
    box.write("src/fill.mc", FILL)
    box.write("main.c", CALLS_FILL)
    box.mesicc("-c", "src/fill.mc", "main.c")
    box.mesicc("main.o", "fill.o", "-o", "prog")
    expect_runs(box, "prog")


def test_other_linkers(box: Sandbox) -> None:
    require("ld.lld")
    box.write("fill.mc", FILL)
    box.write("main.c", CALLS_FILL)
    box.mesicc("-c", "fill.mc", "main.c")
    for linker in ["gold", "lld"]:
        box.mesicc(f"-fuse-ld={linker}", "main.o", "fill.o", "-o", "prog")
        expect_runs(box, "prog")


def test_libraries_may_come_before_their_users(box: Sandbox) -> None:
    box.write("fill.mc", FILL)
    box.write("main.c", CALLS_FILL)
    box.mesicc("-c", "fill.mc", "-o", "member.o")
    box.run("ar", "rcs", "libfill.a", "member.o")
    for library in (["-lm", "-L.", "-l", "fill"], ["libfill.a"]):
        box.mesicc(*library, "main.c", "-o", "prog")
        expect_runs(box, "prog")


def test_shared_library_serves_a_program_built_by_cc(box: Sandbox) -> None:
    box.write("fill.mc", FILL)
    box.write("main.c", CALLS_FILL)
    box.mesicc("-shared", "-fPIC", "fill.mc", "-o", "libfill.so")
    box.run("cc", "main.c", "-L.", "-lfill", "-Wl,-rpath,$ORIGIN", "-o", "prog")
    expect_runs(box, "prog")


def test_annotations_count_in_any_c_source(box: Sandbox) -> None:
    box.write("prog.c", SQUARES)
    box.write("prog.txt", SQUARES)
    for source in (["prog.c"], ["-x", "c", "prog.txt"]):
        box.mesicc(*source)
        expect_runs(box, "a.out")


def test_plain_c_gives_the_object_that_cc_gives(box: Sandbox) -> None:
    box.write("main.c", "#ifdef _REENTRANT\n#error it sees our flags\n#endif\n" + CALLS_FILL)
    box.mesicc("-O2", "-c", "main.c", "-o", "ours.o")
    box.run("cc", "-O2", "-c", "main.c", "-o", "theirs.o")
    expect(box.files()["ours.o"] == box.files()["theirs.o"], "the objects differ")


def test_the_same_source_gives_the_same_object(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    for name in ("first.o", "second.o"):
        box.mesicc("--target=opencl", "-g", "-c", "prog.mc", "-o", name)
    expect(box.files()["first.o"] == box.files()["second.o"], "the objects differ")


def test_preprocessing_alone(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    serial = box.run("cc", "-E", "-DN=7", "-x", "c", "prog.mc").stdout
    expect_equal(box.mesicc("-E", "-DN=7", "prog.mc").stdout, serial, "the text")
    box.mesicc("-E", "-DN=7", "prog.mc", "-o", "prog.i")
    expect_equal(box.files()["prog.i"].decode(), serial, "the file")
    result = box.mesicc("-v", "-E", "-DN=7", "prog.mc", "-o", "/dev/stdout")
    expect_equal(result.stdout, serial, "the text on /dev/stdout")
    expect("/dev/stdout" not in result.stderr, "cc gets a link that it would remove if it failed")


def test_checking_alone_writes_nothing(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    box.mesicc("-fsyntax-only", "prog.mc")
    box.mesicc("-c", "prog.mc", "-o", "/dev/null")
    expect_equal(list(box.files()), ["prog.mc"], "the files")


def test_dependency_files_name_the_users_files(box: Sandbox) -> None:
    box.write("prog.mc", '#include "size.h"\n' + SQUARES)
    box.write("size.h", "#define N 5\n")
    (box.folder / "obj").mkdir()
    for flags, name, wanted in [
        (["-c"], "prog.d", "prog.o: prog.mc size.h\n"),
        (["-c", "-o", "obj/a.o"], "obj/a.d", "obj/a.o: prog.mc size.h\n"),
        (["-o", "run"], "run.d", "run: prog.mc size.h\n"),
        (["-c", "-MP", "-MF", "deps", "-MT", "goal"], "deps", "goal: prog.mc size.h\nsize.h:\n"),
    ]:
        box.mesicc("--target=cpu", "-MMD", "prog.mc", *flags)
        expect_equal(box.files()[name].decode().replace("\n\n", "\n"), wanted, name)
    expect_equal(box.mesicc("-MM", "prog.mc").stdout, "prog.o: prog.mc size.h\n", "-MM")


def test_it_serves_as_makes_cc(box: Sandbox) -> None:
    box.write("fill.c", FILL)
    box.write("main.c", CALLS_FILL)
    box.write("Makefile", "main: main.o fill.o\n")
    box.run("make", f"CC={box.settings.mesicc}", f"CFLAGS={target_option([box.device])}")
    expect_runs(box, "main")


def test_warnings_of_cc_come_once_at_the_users_line(box: Sandbox) -> None:
    body = "{ int idle; squares[i] = (long)i * i; }"
    box.write("prog.mc", "#warning hello\n" + SQUARES.replace("squares[i] = (long)i * i;", body))
    said = box.mesicc("--target=opencl", "-Wall", "prog.mc").stderr
    places = [line.split(": ")[0] for line in said.splitlines() if ": warning: " in line]
    expect_equal(places, ["prog.mc:1:2", "prog.mc:14:15"], "the places of the warnings")
    expect_text(box.refusal("-Wall", "-Werror", "prog.mc"), "prog.mc:14:15: error: unused")


def test_the_users_openmp_counts_only_with_its_flag(box: Sandbox) -> None:
    report = """\
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
#ifdef _OPENMP
    printf("OpenMP ");
#endif
    printf("%d\\n", threads);
    return 0;"""
    box.write("prog.mc", SQUARES.replace("    return 0;", report))
    box.mesicc("prog.mc")
    expect_runs(box, "a.out", "9801\n1\n")
    box.mesicc("prog.mc", "-fopenmp")
    expect_runs(box, "a.out", "9801\nOpenMP 3\n")


def test_sources_as_people_save_them(box: Sandbox) -> None:
    text = "\ufeff// Größe\n" + SQUARES.replace("    ", "\t").rstrip()
    name = 'my files/it\'s "größe" $HOME `id` 100%\\.mc'
    box.write(name, text.replace("\n", "\r\n"))
    box.mesicc(name, "-o", "my files/a b")
    output, profile = box.profiled(box.device, "my files/a b")
    expect_equal(output, "9801\n", "the output")
    expect_equal([(loop["file"], loop["line"]) for loop in profile["loops"]], [(name, 12)], "loops")


def test_a_source_in_another_encoding_is_converted_once(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES.replace("(long)i * i", 'sizeof "é"').encode("latin-1"))
    box.mesicc("-finput-charset=latin1", "prog.mc")
    for device in (box.device, "cpu"):
        expect_equal(box.profiled(device, "./a.out")[0], "3\n", f"the output on {device}")


def test_a_nul_does_not_end_the_source(box: Sandbox) -> None:
    box.write("prog.mc", '// \0\n#define N sizeof "a\x001"\n' + SQUARES)
    box.mesicc("prog.mc")
    expect_runs(box, "a.out", "9\n")


def test_one_binary_holds_every_target_and_needs_no_gpu_library(box: Sandbox) -> None:
    require("nvcc")
    box.write("prog.mc", SQUARES)
    expect_equal(box.run(box.settings.mesicc, "prog.mc").stderr, "", "what it says")
    fatbin_magic = bytes.fromhex("50ed55ba")
    expect(fatbin_magic in box.files()["a.out"], "it holds no CUDA code")
    needed = box.run("readelf", "--dynamic", "a.out").stdout
    expect("libcuda" not in needed and "libOpenCL" not in needed, f"it needs:\n{needed}")
    expect_equal(box.run("./a.out").stdout, "9801\n", "the output")
    expect_runs(box, "a.out")


def test_nvcc_is_optional(box: Sandbox) -> None:
    box.write("prog.mc", SQUARES)
    without = {"MESICC_NVCC": ""}
    box.run(box.settings.mesicc, "prog.mc", env=without)
    expect_equal(box.run("./a.out").stdout, "9801\n", "the output")
    expect_text(box.refusal("--target=cuda", "prog.mc", env=without), "needs nvcc")


def test_nvcc_gets_the_architecture_and_fast_math(box: Sandbox) -> None:
    require("nvcc")
    box.write("prog.mc", SQUARES)
    said = box.mesicc("--target=cuda", "--arch=sm_86", "-ffast-math", "-v", "-c", "prog.mc").stderr
    expect_text(said, "code=[sm_86,compute_86]")
    expect_text(said, "--use_fast_math")
    expect_equal(said.count("-gencode"), 1, "the count of architectures")
    expect_text(box.refusal("--target=cuda", "--arch=sm_11", "prog.mc"), "unknown to this nvcc")


def test_the_default_architecture_is_that_of_the_gpu_present(box: Sandbox) -> None:
    require("nvcc")
    env = mock_cuda(box)
    box.write("prog.mc", SQUARES)
    said = box.mesicc("--target=cuda", "-v", "-c", "prog.mc", env=env).stderr
    expect_equal(re.findall(r"code=\[(\w+)", said), ["sm_90"], "the architectures")


def test_help_and_version(box: Sandbox) -> None:
    expect_text(box.mesicc("--help").stdout, "--shared-mem=BYTES")
    expect_text(box.mesicc("--version").stdout, "mesicc 0.")
