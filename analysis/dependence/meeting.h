/* Whether two accesses meet: touch the same element in different iterations of one loop. */
#ifndef ANALYSIS_DEPENDENCE_MEETING_H
#define ANALYSIS_DEPENDENCE_MEETING_H

#include "analysis/dependence/affine.h"

#include <isl/ctx.h>

/* Both accesses lie in the loop at `depth` in their lists of loops, and have offsets. Each is
 * taken to run wherever its guards hold. */
struct pair {
    const struct accesses *accesses;
    const struct access *write, *other;
    int depth;
};

/* Each question may cost only so much; one that costs more proves nothing. */
isl_ctx *new_bounded_isl(void);

/* One pair, as isl is asked about it. */
struct question {
    struct model model;
    struct side sides[2];
};

void start_question(struct question *question, isl_ctx *isl, struct pair pair);

/* Takes both sets. Whether the second has a point for all parameters that the first allows. */
bool covers(const struct model *model, isl_set *values, isl_set *points);

/* They meet for all values of the parameters, once the loop has a handful of iterations. */
bool always_meet(isl_ctx *isl, struct pair pair);

/* They are shown to meet for some values of the parameters. */
bool sometimes_meet(isl_ctx *isl, struct pair pair);

/* It is not shown that they stay apart for all values of the parameters. */
bool may_meet(isl_ctx *isl, struct pair pair);

#endif
