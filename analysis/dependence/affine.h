/* IR expressions as isl's piecewise affine functions of two iterations' indices.
 *
 * Each function is exact wherever it is defined, and is left undefined where C and arithmetic part
 * ways, as when an unsigned value wraps. So every point of a set built from them is real. A null
 * result means "not affine", and isl passes it on through every operation. */
#ifndef ANALYSIS_DEPENDENCE_AFFINE_H
#define ANALYSIS_DEPENDENCE_AFFINE_H

#include "analysis/access.h"

#include <isl/aff.h>
#include <isl/set.h>

/* Two iterations of one parallel loop. Whatever they have in common is a parameter: values, the
 * indices of loops around it, and expressions of those. */
struct model {
    isl_ctx *isl;
    const struct accesses *accesses;
    const struct ir_stmt *loop;
    int depth;      /* The number of loops around it. */
    int dimensions; /* Of the space: the indices of both iterations, from that loop inwards. */
    ir_expr_list parameters;
};

/* One of the two iterations: an access, and the dimension of its first index. */
struct side {
    struct model *model;
    const struct access *access;
    int first_dimension;
};

/* Whether the expression has one value throughout the parallel loop. */
bool is_fixed(const struct model *model, const struct ir_expr *expr);

isl_set *whole_space(const struct model *model);
isl_pw_aff *affine_constant(const struct model *model, int64_t value);
isl_pw_aff *affine_expr(const struct side *side, const struct ir_expr *expr);
isl_pw_aff *affine_poly(const struct side *side, struct poly poly);

/* Where an ir_bool holds. */
isl_set *affine_condition(const struct side *side, const struct ir_expr *condition);

/* The iterations that one of the access's loops makes; with `most` above 0, only its first ones. */
isl_set *affine_loop(const struct side *side, const struct ir_stmt *loop, int most);

/* Where every parameter has its known value, or else a size that programs use. */
isl_set *ordinary_parameters(const struct model *model);

#endif
