/* The local variables that host code has declared, as a stack for each thread. */
#ifndef RT_OBJECTS_LOCALS_H
#define RT_OBJECTS_LOCALS_H

#include "rt/objects/registry.h"

/* Searches every thread's locals. The caller holds mc_lock_objects. */
struct mc_object mc_local_at(long address, bool make_transient);

/* In a forked child: the other threads are gone. */
void mc_forget_other_threads(void);

#endif
