/* The registry of the program's objects: allocations, mappings, statics and locals.
 *
 * It holds only where each begins and ends, and needs no runtime lock. Memory that it does not
 * hold is "unknown": that may cost time, never a result. */
#ifndef RT_OBJECTS_REGISTRY_H
#define RT_OBJECTS_REGISTRY_H

#include "rt/support/ranges.h"

/* How far before an object a pointer to it may lie, as `a - 1` does, without having strayed. */
enum { MC_REACH = 16 };

struct mc_object {
    struct mc_span span; /* Empty for unknown memory. */
    bool is_transient;   /* It may change with no guard, so nothing of it stays on a device. */
    bool is_allocated;   /* It is on the heap. */
};

void mc_add_allocation(long start, long size);
/* Returns the span that was registered at `start`, or an empty one. */
struct mc_span mc_remove_allocation(long start);

/* Those of the program, or of one of its libraries. They are read when first needed. */
void mc_add_statics(const struct mc_static *first, const struct mc_static *end);

void mc_add_object(struct mc_object object);
/* Takes `span` out of the objects that it meets. What is left of a mapping or a static stays. A
 * heap block is forgotten whole, since `free` would not find its pieces, which would then outlive
 * it. */
void mc_remove_range(struct mc_span span);

long mc_static_bytes(void); /* Of all the variables that have been registered. */

struct mc_object mc_object_at(long address);
void mc_make_transient(long address);

/* A number that differs from its last value if an object has ended or changed since. Reading it
 * needs the runtime lock. */
long mc_objects_version(void);
void mc_objects_changed(void);

/* For fork, which must not copy the registry in the middle of a change. */
void mc_lock_objects(void);
void mc_unlock_objects(void);

#endif
