/* The bytes that MPI's datatypes stand for. */
#ifndef RT_MPI_DATATYPES_H
#define RT_MPI_DATATYPES_H

#include "rt/mc_mpi.h"
#include "rt/support/base.h"
#include "rt/support/ranges.h"

/* Adds `count` elements, from `skipped` past `start`. It may add too much, but never too little. It
 * calls MPI, so it must not hold the runtime lock. */
void mc_add_datatype(struct mc_ranges *bytes, const struct mc_datatype_reader *reader, long start,
                     long skipped, long count, long type);

#endif
