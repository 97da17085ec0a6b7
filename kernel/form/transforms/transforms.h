/* The transforms, each of which turns a form into an equivalent one. Its file says why that is
 * sound. One that returns a bool says whether it applied, unless its comment says otherwise.
 *
 * None changes the statements that it is given, so a form can be copied to try one out. */
#ifndef KERNEL_FORM_TRANSFORMS_TRANSFORMS_H
#define KERNEL_FORM_TRANSFORMS_TRANSFORMS_H

#include "analysis/range.h"
#include "kernel/form/form.h"

/* ---- Those that the plain form needs */

/* Makes the body store the private variables that are read after the loop. False if it cannot. */
bool store_results(struct form *form);
/* Bounds the length of each workspace. Returns an obstacle, or null. */
const char *measure_workspaces(struct form *form);
/* Keeps a device from fusing products with sums. */
void round_products(struct form *form);

/* ---- Those that change the levels of the grid, or prepare for that */

/* Moves an inner loop into the grid, if its iterations are independent. */
bool sink_inner_loop(struct form *form);
/* Replaces private rows by the expressions that fill them. */
bool recompute_rows(struct form *form);
/* Makes the stores beside the one inner loop further passes of it. Only sinking may follow. */
bool absorb_stores(struct form *form);
/* Splits a loop over t, whose subscripts take t / n and t % n, into two levels. */
bool unflatten_grid(struct form *form);
/* Gives each element of the reduced sections to one iteration of a smaller grid. */
bool gather_sections(struct form *form);
/* Replaces the grid's ragged levels by their bounding box, and a test. */
void square_grid(struct form *form);

/* ---- Those that change its body */

/* Does several passes of a serial loop at once, where they read the same elements. */
bool jam_serial_loop(struct form *form);
/* Gives all threads one range for an inner loop whose bounds follow the grid. */
bool even_inner_loops(struct form *form);
/* Leaves out of the body what matters only near the grid's border. */
void settle_interior(struct form *form);
/* Keeps in a register an element that an inner loop updates again and again. */
void promote_accumulators(struct form *form);
/* x / sqrtf(y) becomes x * rsqrtf(y). */
void use_reciprocal_roots(struct form *form);

/* ---- Those that put its levels on axes */

/* Gives x to the level along which neighbours touch neighbouring addresses. */
void map_levels(struct form *form);
/* Starts x at a multiple of a warp, so that a loop from 1 has aligned accesses. */
void align_first_index(struct form *form);

/* ---- What they share */

/* Assumes that the longest of a loop's ranges fills half of their `box`, which fits its index. */
void assume_mostly_full(struct form *form, struct range box, const struct ir_expr *longest,
                        int64_t least_index);
/* A loop's body in which each `continue` has become an `if` or a goto to its end. */
ir_block without_continues(struct arena *arena, const ir_block *body);

#endif
