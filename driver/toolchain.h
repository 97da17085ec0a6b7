/* The tools and files that a build uses, and the flags that they need from us. A direct build and
 * an emitted Makefile both take them from here, so that they make the same program. */
#ifndef DRIVER_TOOLCHAIN_H
#define DRIVER_TOOLCHAIN_H

#include "driver/job.h"

const char *cc_program(const struct job *job);

/* That with the user's flags. */
string_list cc_command(const struct job *job);

/* These follow the user's flags, so that mc.h is found in the runtime's `folder`. */
string_list header_flags(const struct job *job, const char *folder);

/* Null if it is not installed. */
const char *find_nvcc(struct arena *arena);

/* These follow the user's flags: for a host file, and for a link with the runtime in `folder`. */
string_list host_flags(const struct job *job);
string_list runtime_link_flags(const struct job *job, const char *folder);

/* nvcc's flags for these architectures, each the NN of sm_NN. */
string_list nvcc_flags(const struct job *job, string_list architectures);

/* With `oldest`, these serve every GPU, and each with the instructions that kernels use on it. */
string_list portable_architectures(struct arena *arena, const char *oldest);

/* Those of the CUDA GPUs on this machine. */
string_list present_architectures(struct arena *arena);

/* --arch; else those of the GPUs present; else the portable ones. Empty after an error. */
string_list choose_architectures(struct job *job, const char *nvcc);

#endif
