/* What a function tells other files about itself, so that their loops can call it unguarded
 * (enum mc_manner in rt/mc_calls.h). */
#ifndef ANALYSIS_HOST_MANNER_H
#define ANALYSIS_HOST_MANNER_H

#include "analysis/host/effects.h"

struct manner {
    bool may_launch;
    bool needs_entry;     /* It has no guards, and needs more in front than guards of data. */
    enum use use;         /* Or else what it does, unguarded, with what its arguments point to, */
    bool reaches_further; /* and whether with other memory too. */
    bool touches_data;    /* Unguarded, anywhere. */
    unsigned stored;      /* enum holds, for memory that other files can see. */
    bool stores_statics;
};

struct manner find_manner(const struct host_program *program, const struct host_function *function);

/* Whether it touches only a few known elements. Its callers can guard those as exactly as it could
 * itself. */
bool is_accessor(const struct host_program *program, const struct symbol *function);

#endif
