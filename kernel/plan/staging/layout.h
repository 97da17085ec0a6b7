/* A tile's size under a plan, and how it lies in shared memory: so that a warp's reads meet no
 * bank conflict, a thread's neighbouring reads become one, and copies are as wide as possible. */
#ifndef KERNEL_PLAN_STAGING_LAYOUT_H
#define KERNEL_PLAN_STAGING_LAYOUT_H

#include "kernel/plan/plan.h"

/* A copy of the tile with its extents and its layout in shared memory. */
struct tile sized_tile(const struct plan *plan, const struct stage *stage, const struct tile *tile);
/* A copy of the site's stage with that chunk, and all its tiles sized. */
struct stage sized_stage(const struct plan *plan, const struct stage *site, int chunk, int buffers);

#endif
