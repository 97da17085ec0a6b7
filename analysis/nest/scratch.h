/* Tells an array or struct that is one iteration's working space from one that iterations share.
 *
 * Iterations that share an array write different parts of it, so where they write depends on the
 * iteration. One that every iteration starts by writing at the same place cannot be shared. It is
 * working space if it is then read, and no read is seen to want what an earlier iteration left. */
#ifndef ANALYSIS_NEST_SCRATCH_H
#define ANALYSIS_NEST_SCRATCH_H

#include "analysis/nest/flow/flow.h"

/* Whether an array or struct with these events is working space, which each iteration fills at
 * the same places and then reads. */
bool is_scratch(const struct flow *flow, event_list events);

/* Whether its last write seems to undo an earlier one: x[i] += h; ...; x[i] -= h; */
bool undoes_its_writes(event_list events);

/* For one that only a clause makes private: a read that seems to want what an earlier iteration
 * left, or null. `reads_original` says that the clause is firstprivate. */
const struct event *inherited_read(const struct flow *flow, event_list events, bool reads_original);

/* Whether each iteration writes all of it before reading any. */
bool is_overwritten(const struct flow *flow, event_list events);

/* Whether the last iteration writes every byte that any iteration does. */
bool last_iteration_decides(const struct flow *flow, event_list events);

#endif
