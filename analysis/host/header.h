/* The parts of an annotated loop that the host evaluates before it launches. */
#ifndef ANALYSIS_HOST_HEADER_H
#define ANALYSIS_HOST_HEADER_H

#include "parser/directive.h"

/* The expressions of its clauses and its `for`, and those of the annotated loops nested perfectly
 * in it whose bounds are the same for every iteration. */
expr_list header_expressions(struct arena *arena, const struct directive *directive);

#endif
