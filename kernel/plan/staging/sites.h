/* Where a body can be staged: places that all threads of a block reach together. */
#ifndef KERNEL_PLAN_STAGING_SITES_H
#define KERNEL_PLAN_STAGING_SITES_H

#include "kernel/plan/plan.h"

/* A site is a stage with its loop and the tiles that a block would reuse, not yet sized. */
struct sites {
    stage_list chunked; /* The body's outermost loops whose inner loops are short. */
    stage_list whole;   /* All of the body as one stage, if its loops are short; or none. */
};

struct sites find_sites(const struct form *form);

/* How many reads each loaded element of a tile serves, in a block of a typical size. */
double tile_reuse(const struct form *form, const struct stage *site, const struct tile *tile);
/* Whether a warp reads across the tile's rows, which loading it along them cures. */
bool is_transposed(const struct tile *tile);

/* Whether it depends only on values and inner loops' indices, and so is alike for a whole block. */
bool is_block_uniform(const struct form *form, const struct ir_expr *expr);
/* Whether every iteration of the grid runs this IR_FOR over the same range, so that a block can run
 * it in step, given that it so runs the loops around it. */
bool runs_in_step(const struct form *form, const struct ir_stmt *loop);
/* Whether the block's statements can be run one at a time, each for all of a thread's copies. */
bool is_divisible(const ir_block *block);

#endif
