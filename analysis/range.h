/* Interval arithmetic whose bounds the host can compute at a launch. */
#ifndef ANALYSIS_RANGE_H
#define ANALYSIS_RANGE_H

#include "analysis/access.h"

/* Inclusive bounds, as invariant ir_i64 expressions. They say nothing about code that never runs:
 * inside an empty loop, low may exceed high. */
struct range {
    const struct ir_expr *low, *high;
};

/* The values that an integer takes anywhere in the loop. False if they cannot be bounded. */
bool poly_range(const struct accesses *accesses, struct poly value, struct range *range);
bool expr_range(const struct accesses *accesses, const struct ir_expr *value, struct range *range);
/* Of an IR_FOR's trip count. */
bool trip_range(const struct accesses *accesses, const struct ir_stmt *loop, struct range *range);

/* Makes a range hold `more` too. A zeroed range holds nothing. */
void extend_range(struct arena *arena, struct range *range, struct range more);

#endif
