"""CMake and autoconf take mesicc for a C compiler, and CMake has a package for it."""

from command.common import CALLS_FILL, FILL, expect_runs
from harness.sandbox import Env, Sandbox, expect, expect_text, require, target_option


def build_with_cmake(box: Sandbox, *options: str, env: Env | None = None) -> str:
    said = box.run(require("cmake"), "-S", "my project", "-B", "out", *options, env=env).stdout
    box.run("cmake", "--build", "out")
    return said


def test_cmake_takes_it_as_the_c_compiler(box: Sandbox) -> None:
    box.write("my project/fill.c", FILL.replace("pragma mc", "pragma omp"))
    box.write("my project/main.c", CALLS_FILL)
    box.write("my project/CMakeLists.txt", """\
cmake_minimum_required(VERSION 3.18)
project(squares C)
find_package(OpenMP REQUIRED)
add_library(fill SHARED fill.c)
target_link_libraries(fill OpenMP::OpenMP_C)
target_precompile_headers(fill PRIVATE <stdio.h>)
add_executable(prog main.c)
target_link_libraries(prog fill)
""")
    compiler = f"{box.settings.mesicc} --from=openmp {target_option([box.device])}"
    expect_text(build_with_cmake(box, env={"CC": compiler}), "Detecting C compiler ABI info - done")
    expect_runs(box, "out/prog")


def test_the_cmake_package_adds_sources_to_any_target(box: Sandbox) -> None:
    require("c++")
    box.write("my project/src/fill.mc", '#include "power.h"\n' + FILL.replace("i * i", "i * POWER"))
    box.write("my project/include/power.h", "#define POWER FACTOR\n")
    box.write("my project/main.mc", CALLS_FILL)
    box.write("my project/main.cpp", "#include <mc.h>\n" + CALLS_FILL.replace(
        "void fill", 'extern "C" void fill').replace("malloc", "(long *)malloc"))
    box.write("my project/CMakeLists.txt", f"""\
cmake_minimum_required(VERSION 3.18)
project(squares CXX)
find_package(mesicc 0.1 REQUIRED)
foreach(kind STATIC SHARED)
  add_library(fill_${{kind}} ${{kind}})
  mesicc_add_sources(fill_${{kind}} src/fill.mc OPTIONS {target_option([box.device])})
  target_include_directories(fill_${{kind}} PRIVATE include)
  target_compile_definitions(fill_${{kind}} PRIVATE "FACTOR=(i + sizeof \\"'\\" - 2)")
  add_executable(cxx_${{kind}} main.cpp)
  target_link_libraries(cxx_${{kind}} fill_${{kind}})
endforeach()
add_executable(alone)
mesicc_add_sources(alone main.mc)
target_link_libraries(alone PRIVATE fill_STATIC)
""")
    build_with_cmake(box, f"-DCMAKE_PREFIX_PATH={box.settings.mesicc.parent}")
    for program in ("cxx_STATIC", "cxx_SHARED", "alone"):
        expect_runs(box, f"out/{program}")
    box.write("my project/include/power.h", "#define POWER 2\n")
    box.run("cmake", "--build", "out", "--target", "alone")
    expect_runs(box, "out/alone", "198\n")


def test_configure_finds_what_it_finds_with_cc(box: Sandbox) -> None:
    box.write("configure.ac", """\
AC_INIT([squares], [1])
AC_PROG_CC
AC_OPENMP
AC_C_BIGENDIAN
AC_CHECK_HEADERS([unistd.h absent.h])
AC_CHECK_FUNCS([strdup absent])
AC_CHECK_SIZEOF([long])
AC_CHECK_MEMBERS([struct stat.st_mtim, struct stat.absent])
AC_CHECK_DECLS([strndup, absent])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
""")
    box.write("Makefile.in", "CC = @CC@\nCFLAGS = @CFLAGS@\nmain: main.o fill.o\n# @DEFS@\n")
    box.write("fill.c", FILL.replace("pragma mc", "pragma omp"))
    box.write("main.c", CALLS_FILL)
    box.run(require("autoconf"))
    findings = []
    for compiler in ("cc", f"{box.settings.mesicc} --from=openmp {target_option([box.device])}"):
        box.run("./configure", f"CC={compiler}")
        findings.append(box.files()["Makefile"].partition(b"\n")[2])
    expect(findings[0] == findings[1], f"they differ: {findings}")
    box.run("make")
    expect_runs(box, "main")
