/* Rows on the device. OpenCL 1.2 has no device pointers, so the rows of a table must lie in one
 * buffer, its pool, where the kernel finds them by the distances in the table's links. */
#ifndef RT_DATA_POOL_H
#define RT_DATA_POOL_H

#include "rt/job/table.h"

/* A row of at least MC_LONG_ROW bytes starts on a boundary that suits coalesced loads. */
enum { MC_LONG_ROW = 4096, MC_LONG_ROW_ALIGNMENT = 256 };

/* Keeps the rows that already have a place from being evicted during this launch. */
void mc_retain_rows(const struct mc_job *job);

/* Gives each of the job's tables its pool and links, moving rows if need be. A mirror that moves
 * keeps its contents. Returns false if the device has no room. */
bool mc_place_rows(const struct mc_job *job);

#endif
