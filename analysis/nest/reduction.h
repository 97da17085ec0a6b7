/* Checks that a reduction variable is used only to update it by its operator. That is what lets
 * each thread start from the operator's identity, and the partial results be combined. */
#ifndef ANALYSIS_NEST_REDUCTION_H
#define ANALYSIS_NEST_REDUCTION_H

#include "analysis/nest/check.h"

/* Checks that these events are all updates by the clause's operator, and describes the variable. */
void make_reduction(struct checker *checker, struct nest_variable *variable,
                    const struct reduction_clause *clause, event_list events);

/* Makes it a sum, a product, a minimum or a maximum, if these events are all updates of one. */
bool find_reduction(struct checker *checker, struct nest_variable *variable, event_list events);

#endif
