/* Which addresses can be read without a fault. This also serves mc_peek and mc_host_load. */
#ifndef RT_OBJECTS_READABLE_H
#define RT_OBJECTS_READABLE_H

#include "rt/support/ranges.h"

/* Finds the run of readable pages around `address`, which is empty if that cannot be read.
 * Returns false if the system does not say. It is slow: it reads the process's memory map. */
bool mc_readable_around(long address, struct mc_span *run);

/* Whether the bytes lie in a known object, in the program's statics or in a live frame. */
bool mc_is_surely_readable(long address, long size);
bool mc_is_on_own_stack(long address);

/* Copies bytes that may not be there, and says whether they were. It may change errno. */
bool mc_try_to_copy(void *destination, long address, size_t size);

#endif
