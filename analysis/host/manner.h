/* What a function tells other files about itself, so that their loops can call it unguarded
 * (enum mc_manner in rt/mc_guard.h). */
#ifndef ANALYSIS_HOST_MANNER_H
#define ANALYSIS_HOST_MANNER_H

#include "analysis/host/effects.h"

struct manner {
    bool may_launch;
    bool needs_entry;   /* It has no guards, and touches more than its arguments point to. */
    enum use arguments; /* Or else what it does with those, unguarded. */
    bool touches_data;  /* Unguarded, anywhere. */
    unsigned stored;    /* enum holds, for memory that other files can see. */
    bool stores_statics;
};

struct manner find_manner(const struct host_program *program, const struct host_function *function);

/* Whether it touches only a few known elements of its arguments. Its callers can guard those as
 * exactly as it could itself. */
bool is_accessor(const struct host_program *program, const struct symbol *function);

#endif
