/* Candidates' kernels as modules that the program can load. Several are made at once. */
#ifndef DRIVER_TUNE_MODULES_H
#define DRIVER_TUNE_MODULES_H

#include "driver/job.h"
#include "kernel/kernel.h"

struct module {
    int number;
    VEC(int) kernels; /* Indices among the loop's. */
};

struct module_maker {
    struct job *job;
    bool is_cuda;
    string_list nvcc; /* With its flags. */
    int made;
};

/* False after an error. */
bool prepare_module_maker(struct module_maker *maker, struct job *job, bool is_cuda);

/* Numbers the modules in a row, and writes each to its module_path; one that does not compile gets
 * no file. False after an error. It returns early if the user interrupts. */
bool make_modules(struct module_maker *maker, const struct compiled_loop *compiled,
                  struct module *modules, int count);

#endif
