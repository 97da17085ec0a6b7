/* Boxes while they are being found and merged: their offsets and strides are still polynomials. */
#ifndef ANALYSIS_FOOTPRINT_SHAPE_H
#define ANALYSIS_FOOTPRINT_SHAPE_H

#include "analysis/grid.h"

struct shape_dimension {
    struct poly stride;
    const struct ir_expr *count;
};

/* As struct box, whose offset is origin + start. */
struct shape {
    const struct access *access; /* The first that it stands for. */
    bool reads, writes, is_exact, fills_row, is_unbounded, may_wrap;
    struct poly origin; /* It has no constant term. */
    int64_t start, size;
    VEC(struct poly) level_strides;
    VEC(struct shape_dimension) inner;
    const struct ir_expr *when;       /* An invariant ir_bool without which it is empty. */
    const struct ir_expr *low, *high; /* Or null. */
};

typedef VEC(struct shape) shape_list;

struct shape shape_of_access(const struct accesses *accesses, const struct grid *grid,
                             const struct access *access);

/* Whether one of the earlier shapes, none of them merged, makes this one needless. */
bool is_covered_by_write(const shape_list *earlier, const struct shape *shape);
/* Adds a shape to those of one array, joined to another where their union is a box. */
void add_shape(shape_list *shapes, struct arena *arena, struct shape shape);
/* Makes one shape of each three or more that lie evenly spaced, as a stencil's rows do. */
void merge_spaced_shapes(shape_list *shapes, struct arena *arena);

#endif
