/* The least and the greatest value that a polynomial has where an access runs.
 *
 * Interval arithmetic forgets that j <= i, and that `if (i > 0)` stands around a[i - 1]. Here each
 * variable, innermost first, is replaced by a bound that its loop or a guard sets in terms of the
 * outer ones. Intervals then deal with what is left. */
#ifndef ANALYSIS_EXTREME_H
#define ANALYSIS_EXTREME_H

#include "analysis/range.h"

struct extreme {
    const struct ir_expr *value;   /* An invariant ir_i64, or null if there is no bound. */
    const struct ir_expr *assumes; /* An invariant ir_bool, without which it says nothing. */
    bool used_guard;               /* One of the access's guards may have narrowed it. */
};

enum range_end { LEAST = -1, GREATEST = 1 };

struct extreme find_extreme(const struct accesses *accesses, const struct access *access,
                            struct poly value, enum range_end side);

/* Both extremes, by intervals where they would need an assumption. False if one is unknown. */
bool range_at_access(const struct accesses *accesses, const struct access *access,
                     struct poly value, struct range *range);

#endif
