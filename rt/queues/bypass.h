/* A copy that writes around the processor's caches, which spares the memory a read of each line
 * that is about to be overwritten. The C library does that only for far larger sizes than a chunk
 * of the relay. */
#ifndef RT_QUEUES_BYPASS_H
#define RT_QUEUES_BYPASS_H

#include <stddef.h>

/* As memcpy. */
void *mc_copy_past_caches(void *to, const void *from, size_t bytes);

#endif
