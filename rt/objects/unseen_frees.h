/* Heap blocks in a process whose `free` libmc does not see: it lies in a shared library, and the
 * program is C++, Python or the work of cc. Such a caller may free a block that the library
 * allocated, and get the address again for a longer one.
 *
 * glibc keeps each block's size in the word before it. So there a block is registered with that
 * size, and is believed only while the word still gives it. */
#ifndef RT_OBJECTS_UNSEEN_FREES_H
#define RT_OBJECTS_UNSEEN_FREES_H

#include "rt/support/ranges.h"

bool mc_is_in_library(void); /* Whether this copy of libmc lies in a shared library. */

/* Whether blocks may be freed unseen, and can be verified in that way. */
extern bool mc_verifies_blocks;

/* Sets that, as the process starts. */
void mc_start_verifying_blocks(void);

bool mc_is_still_a_block(struct mc_span span);

#endif
