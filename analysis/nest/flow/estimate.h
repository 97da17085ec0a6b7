/* What is known of a value while a flow is built: how it differs between iterations, which small
 * integers it takes, and which variables it may point into. A zeroed estimate is an invariant of
 * unknown value that points into none. */
#ifndef ANALYSIS_NEST_FLOW_ESTIMATE_H
#define ANALYSIS_NEST_FLOW_ESTIMATE_H

#include "analysis/nest/flow/flow.h"

/* The values of an integer, or the byte offsets of a pointer. It takes `count` different ones as
 * the loops in the bit set `loops` run; a count of 0 means that this is not known. */
struct value_range {
    bool is_known;
    int64_t low, high, count;
    uint64_t loops;
};

/* A variable, or what a followed pointer variable points to. */
struct target {
    struct symbol *symbol;
    bool is_pointee;
};

struct estimate {
    enum variation variation;
    int version; /* Grows whenever a variable that it was computed from is assigned. */
    struct value_range range;
    VEC(struct target) targets; /* What a pointer may point into. */
};

static inline enum variation most_varied(enum variation a, enum variation b)
{
    return a > b ? a : b;
}

struct value_range exactly(int64_t value);
struct value_range range_sum(struct value_range a, struct value_range b);
struct value_range range_product(struct value_range a,
                                 struct value_range b); /* Known only if one is a constant. */

/* A value that may be either of the two. */
struct estimate either(struct arena *arena, struct estimate a, struct estimate b);

/* What is computed from a value, without being that value or pointing where it does. */
struct estimate derived(struct estimate value);

/* The address `base + by * scale`. */
struct estimate displaced(struct arena *arena, struct estimate base, struct estimate by,
                          int64_t scale);

/* The value of a variable that changes. A loop's body is seen once, so its range is not known. */
struct estimate unsettled(struct estimate value);

#endif
