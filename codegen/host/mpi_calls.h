/* Calls of MPI (analysis/host/mpi.h) go to wrappers at the end of the host file. A wrapper has its
 * arguments' values, so it guards exactly what its call touches. */
#ifndef CODEGEN_HOST_MPI_CALLS_H
#define CODEGEN_HOST_MPI_CALLS_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

void call_mpi_wrapper(struct rewrite *rewrite, const struct host_program *program,
                      const struct expr *call);

void print_mpi_wrappers(struct text *out, const struct host_program *program);

#endif
