/* What the other kinds of guard take from those for objects. */
#ifndef RT_GUARD_GUARD_H
#define RT_GUARD_GUARD_H

#include "rt/objects/registry.h"

/* A span that meets every object that a pointer may belong to, unless it has strayed. */
static inline struct mc_span mc_near_to(long address)
{
    return (struct mc_span){address - 1, address + MC_REACH + 1};
}

/* Whether the pointer may lie far outside the object that it is used to reach. */
bool mc_may_have_strayed(long address);

/* These three concern the whole of every object that meets `span`. */

/* Whether this thread remembers that the host may use them in that way. It takes no lock. */
bool mc_are_objects_clear(enum mc_use use, struct mc_span span);
/* Makes them ready for the host. */
void mc_guard_objects(enum mc_use use, struct mc_span span);
/* The same, but it only queues the copies, and the caller holds the runtime lock. */
void mc_claim_objects(enum mc_use use, struct mc_span span);

#endif
