/* What MPI's functions do to the program's memory. That depends on datatypes and on ranks, which
 * only the running program knows, so each call goes through a wrapper that guards it. A function
 * that is not listed is unknown code. */
#ifndef ANALYSIS_HOST_MPI_H
#define ANALYSIS_HOST_MPI_H

#include "parser/parser.h"

enum mpi_manner {
    MPI_IS_LOCAL,   /* It touches the objects that its arguments point to. */
    MPI_CALLS_BACK, /* The same, but it may run a function that unknown code has given it. */
    MPI_STARTS_UP,
    MPI_WAITS_FOR_DEVICE, /* Programs time what comes before it. */
    MPI_BLOCKS,
    MPI_POSTS,    /* Its last argument gets a request that is active, */
    MPI_PREPARES, /* or one that is persistent. */
    MPI_EXPOSES,  /* Other ranks may write its bytes from now on. */
    MPI_COMPLETES,
};

struct mpi_function {
    enum mpi_manner manner;
    /* Statements for the wrapper, in the words of rt/mc_mpi.h, where $0 is the first argument. For
     * MPI_COMPLETES, the count of the requests and their address. From MPI_BLOCKS on, a pointer
     * that this does not name points to one element. */
    const char *touches;
};

/* Null if it is not a function of a whole MPI library, or is not listed. */
const struct mpi_function *find_mpi_function(const struct unit *unit,
                                             const struct symbol *function);

bool mpi_has_buffers(const struct mpi_function *function);

#endif
