/* Recognises the ways to write an update of a reduction: `s += x`, `m = fmax(m, x)`,
 * `if (x > m) m = x;`, `if (c) found = 1;`, and the same through macros and small helpers. */
#ifndef ANALYSIS_NEST_UPDATE_H
#define ANALYSIS_NEST_UPDATE_H

#include "analysis/nest/flow/flow.h"

typedef VEC(const struct type *) type_list;

struct update_match {
    const struct event *misuse; /* The first event that is no part of an update, or null. */
    type_list conversions;      /* The types that the running value passes through. */
    /* The narrowest floating type in which an update works out its result, or null; and whether
     * some other update uses none. */
    const struct type *real;
    bool has_other_updates;
    bool is_logical; /* Some update takes the variable for a truth value. */
};

/* Matches all the events of one variable, or of one section, against updates by this operator. */
struct update_match match_updates(struct arena *arena, enum reduction_op op, event_list events);

/* The assignment or increment that makes this write, if its value is unused; else null. */
const struct expr *store_of(const struct event *write);

#endif
