/* Calls of MPI (analysis/host/mpi.h) go to wrappers at the end of the host file. A wrapper has its
 * arguments' values, so it guards exactly what its call touches. */
#ifndef CODEGEN_HOST_GUARDS_MPI_WRAPPERS_H
#define CODEGEN_HOST_GUARDS_MPI_WRAPPERS_H

#include "analysis/host/program.h"
#include "support/text.h"

/* A file that `is_preprocessed` has lost the macros of mpi.h, which they need. */
void print_mpi_wrappers(struct text *out, const struct host_program *program, bool is_preprocessed);

#endif
