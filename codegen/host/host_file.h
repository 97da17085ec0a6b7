/* NAME.host.c: the user's program, with a launch for each annotated loop and with guards
 * wherever host code may touch what a device holds. */
#ifndef CODEGEN_HOST_HOST_FILE_H
#define CODEGEN_HOST_HOST_FILE_H

#include "kernel/kernel.h"
#include "parser/parser.h"
#include "support/text.h"

/* The device code to embed, as the assembler's `.incbin` finds it: relative to the working
 * folder of the C compiler, or to a `-Wa,-I` folder. Null for a target that is not built. */
struct device_files {
    const char *cuda_fatbin;
    const char *opencl_source;
};

struct host_file {
    /* It includes "mc_rt.h". Compile it with the user's own options and `-iquote` for the folder
     * of the source. */
    const char *text;
    /* For --explain: where data moves and why, as lines that each start with `file:line:`. */
    const char *data_movement;
    bool holds_headers; /* Their text is in it, so that of -include must not come again. */
};

/* Every `.mc` file needs this, with or without loops. The host file is compiled with OpenMP for
 * the sake of its CPU loops; `keeps_openmp` says that the user asked for that too.
 * With `marks_lines`, a debugger places all new code on the line that it stands for. */
struct host_file write_host_file(struct unit *unit, compiled_loop_list loops,
                                 struct device_files files, bool keeps_openmp, bool marks_lines);

#endif
