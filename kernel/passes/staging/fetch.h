/* Copying a tile into shared memory. Neighbouring threads take neighbouring addresses, however the
 * tile is laid out. A tile that lies wholly in the grid is copied without tests. One at the edge
 * takes only what iterations that exist would read; and where the loop's own tests might keep it
 * from some of that, only what lies in the array's buffer. */
#ifndef KERNEL_PASSES_STAGING_FETCH_H
#define KERNEL_PASSES_STAGING_FETCH_H

#include "kernel/passes/builder.h"

/* Starts the copy of a tile into `buffer`. Its chunk begins at iteration `start` of `trips`; both
 * are null in a stage that has no loop. */
void fetch_tile(struct builder *builder, ir_block *out, const struct tile *tile,
                const struct ir_expr *buffer, const struct ir_expr *start,
                const struct ir_expr *trips);

/* Makes a tile that is a table a parameter, and returns its elements. */
const struct ir_expr *pass_table(struct builder *builder, const struct tile *tile);

#endif
