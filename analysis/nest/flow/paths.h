/* Questions about the paths through a flow. */
#ifndef ANALYSIS_NEST_FLOW_PATHS_H
#define ANALYSIS_NEST_FLOW_PATHS_H

#include "analysis/nest/flow/flow.h"

/* Which of one variable's events count. */
struct path_query {
    const struct flow *flow;
    event_list reads, writes; /* Any of the writes hides what the variable held before. */
    bool assumes_entry;       /* Every loop runs at least once, and every switch finds a case. */
};

/* A read that a path from `start` reaches before any write, or null. */
const struct event *exposed_read(const struct path_query *query, const struct event *start);

/* False for an event that only leads to a call such as `abort`. */
bool reaches_exit(const struct flow *flow, const struct event *start);

/* Whether every path from the entry to the exit has a write. */
bool always_writes(const struct path_query *query);

/* A read that may see what an earlier iteration wrote, or null. Unlike exposed_read it knows that
 * equal tests agree, and that a test of invariants goes one way in all iterations. Sets
 * *sees_original if a read may see the value from before the loop. */
const struct event *carried_read(const struct path_query *query, bool *sees_original);

#endif
