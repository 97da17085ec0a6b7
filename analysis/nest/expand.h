/* Sees through small helpers, so that `larger(best, x)` reads as `best > x ? best : x`. */
#ifndef ANALYSIS_NEST_EXPAND_H
#define ANALYSIS_NEST_EXPAND_H

#include "parser/ast.h"

/* The expression, with each call or `({ })` that is given `subject` replaced by what it computes,
 * where that is a matter of assignments, `if` and `return`. The result is only for matching: it
 * keeps the user's leaves, and drops side effects. */
const struct expr *expand_helpers(struct arena *arena, const struct expr *expr,
                                  const struct expr *subject);

#endif
