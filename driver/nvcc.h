/* The CUDA compiler: where it is, which architectures it builds for, and its flags. */
#ifndef DRIVER_NVCC_H
#define DRIVER_NVCC_H

#include "driver/job.h"

/* Null if it is not installed. */
const char *find_nvcc(struct arena *arena);

/* The set of targets: those of --target, or else all that can be built here. */
unsigned targets_of(const struct job *job);

/* nvcc's flags for these architectures, each the NN of sm_NN. */
string_list nvcc_flags(const struct job *job, string_list architectures);

/* Architectures that serve every GPU from `oldest` on: that one, and the two that brought
 * instructions which kernels use. */
string_list portable_architectures(struct arena *arena, const char *oldest);

/* The architectures of the CUDA GPUs on this machine. */
string_list present_architectures(struct arena *arena);

/* --arch; else those of the GPUs present; else the portable ones. Empty after an error. */
string_list choose_architectures(struct job *job, const char *nvcc);

#endif
