/* Pitches, which let the runtime pack a panel of a matrix's columns on the device.
 *
 * Where each subscript of an array is row * stride + column, the stride becomes a value of its own,
 * the pitch, which a launch sets to the stride. If all columns lie within one stride of each other,
 * an element has only one row and column, so a smaller pitch moves every access to it alike.
 * A loop that can be cut by the rows of all its arrays gets none, and keeps its subscripts. */
#ifndef KERNEL_FORM_STREAMING_PITCH_H
#define KERNEL_FORM_STREAMING_PITCH_H

#include "analysis/grid.h"

/* The expressions are ir_i64 in terms of values, and count bytes. */
struct pitch {
    const struct ir_array *array;
    int value;                   /* Its place among the loop's values. It counts elements. */
    const struct ir_expr *bytes; /* 0 where the columns are too far apart. */
    const struct ir_expr *first_column;
};

typedef VEC(struct pitch) pitch_list;

/* Adds the pitches to the loop's values. Returns the accesses of an equal loop that uses them. */
const struct accesses *add_pitches(struct ir_loop *loop, const struct accesses *accesses,
                                   const struct grid *grid, pitch_list *pitches);

#endif
