/* The memory that a loop may touch, as strided boxes that the host computes at each launch.
 * A box may hold more than is touched, never less. rt/mc_rt.h says what a launch does with it. */
#ifndef ANALYSIS_FOOTPRINT_H
#define ANALYSIS_FOOTPRINT_H

#include "analysis/grid.h"

struct box_dimension {
    const struct ir_expr *stride, *count;
};

/* An mc_access. Its expressions are ir_i64 in terms of values, and count bytes. */
struct box {
    const struct ir_array *array;
    bool reads, writes, is_atomic;
    bool is_exact;  /* Every byte of it is touched. */
    bool fills_row; /* The same in each row that it reaches, of a linked array. */
    bool may_wrap;  /* As in struct access. */
    const struct ir_expr *offset, *size; /* Null if the box is unbounded. */
    ir_expr_list level_strides;          /* One for each level of the grid, or none. */
    VEC(struct box_dimension) inner;
    const struct ir_expr *low, *high; /* Or null. Guards keep the access inside [low, high). */
};

struct footprint {
    VEC(struct box) boxes; /* In the order of the loop's arrays. */
};

struct footprint *find_footprint(const struct accesses *accesses, const struct grid *grid);

#endif
