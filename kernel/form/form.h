/* A form is a loop nest, still serial, in the shape that kernels are planned for. The passes of
 * this folder turn one form into an equivalent one; none changes the nest that it is given. */
#ifndef KERNEL_FORM_FORM_H
#define KERNEL_FORM_FORM_H

#include "analysis/footprint.h"
#include "analysis/range.h"
#include "ir/walk.h"

enum { X, Y, Z, AXES };

/* A result that the last iteration to set it decides. Each thread keeps its latest `value`, and in
 * `stamp` the number of the iteration that set it, or -1. No statement declares the two. */
struct latest {
    struct ir_var *stamp, *value;
    const struct ir_array *array;
};

struct form {
    struct arena *arena;
    const struct ir_loop *loop;
    const struct accesses *accesses;
    struct grid grid; /* Its body is left only by its end. */
    bool has_own_grid;
    bool is_only_for_tiles;            /* It does idle work, which nothing else makes up for. */
    const struct footprint *footprint; /* Or null: the loop's own serves for this grid too. */
    int axis_level[AXES];              /* Or -1. */
    /* Or null. The x level starts early, to align it; iterations exist only where this holds. */
    const struct ir_expr *past_lead;
    /* Of a triangle inside the grid: linear in its indices, and not negative where there is work.
     */
    VEC(struct poly) edges;
    /* Linear in the grid's indices. Where one is negative, `border` runs in place of the body. */
    VEC(struct poly) margins;
    const ir_block *border;
    VEC(struct latest) latest;
    /* Or null. Its workspaces lie in scratch memory; where this holds, tuned forms need none. */
    const struct ir_expr *fits_privately;
    const struct ir_expr *assumes; /* An invariant ir_bool, on which the equivalence rests. */
    string_list notes;             /* What the passes did, for --explain. */
    const char *passes;            /* Their names, each after a space; or null. */
};

/* The form that assumes nothing. Returns what keeps the loop from a device, or null. */
const char *plain_form(const struct accesses *accesses, struct form *form);

typedef VEC(const struct form *) form_list;

/* Faster ones, best first, for arrays that do not overlap. */
form_list tuned_forms(const struct form *plain);

/* Sets the `overwriter` of each array that has one. */
void find_overwriters(const struct accesses *accesses);

/* One with a larger grid than the plain form's, for arrays that overlap only their overwriters; or
 * null. */
const struct form *in_place_form(const struct form *plain);

/* ---- The passes */

/* Makes the body store the private variables that are read after the loop. */
bool store_results(struct form *form);
/* Bounds the length of each workspace. Returns an obstacle, or null. */
const char *measure_workspaces(struct form *form);
/* Keeps a device from fusing products with sums. */
void round_products(struct form *form);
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
/* Does several passes of a serial loop at once, where they read the same elements. */
bool jam_serial_loop(struct form *form);
/* Replaces the grid's ragged levels by their bounding box, and a test. */
void square_grid(struct form *form);
/* Gives all threads one range for an inner loop whose bounds follow the grid. */
bool even_inner_loops(struct form *form);
/* Leaves out of the body what matters only near the grid's border. */
void settle_interior(struct form *form);
/* Keeps in a register an element that an inner loop updates again and again. */
void promote_accumulators(struct form *form);
/* x / sqrtf(y) becomes x * rsqrtf(y). */
void use_reciprocal_roots(struct form *form);
/* Gives x to the level along which neighbours touch neighbouring addresses. */
void map_levels(struct form *form);
/* Starts x at a multiple of a warp, so that a loop from 1 has aligned accesses. */
void align_first_index(struct form *form);

/* ---- What they share */

/* Gives the grid another body, and analyses it again. */
void form_set_body(struct form *form, ir_block body);
void form_set_levels(struct form *form, const loop_list *levels, ir_block body);
void form_assume(struct form *form, const struct ir_expr *condition);
/* Assumes that the longest of a loop's ranges fills half of their `box`, which fits its index. */
void assume_mostly_full(struct form *form, struct range box, const struct ir_expr *longest,
                        int64_t least_index);
void form_note(struct form *form, const char *pass, const char *format, ...) PRINTF_LIKE(3, 4);

/* A loop's body in which each `continue` has become an `if` or a goto to its end. */
ir_block without_continues(struct arena *arena, const ir_block *body);

int form_level_of(const struct form *form, const struct ir_var *index); /* Or -1. */
struct ir_var *form_axis_index(const struct form *form, int axis);      /* Or null. */
/* Whether it is parallel, or spreads writes and so may join the grid. */
bool may_be_cut(const struct accesses *accesses, const struct ir_stmt *loop);
/* Whether it depends on nothing but values and the grid's indices. */
bool follows_grid(const struct form *form, const struct ir_expr *expr);
/* Whether the variable gathers a result over all of a thread's iterations. */
bool is_running_result(const struct form *form, const struct ir_var *var);
/* Whether the block assigns the whole variable before anything else in it mentions it. */
bool sets_before_use(const ir_block *block, const struct ir_var *var);
/* Whether no other iteration writes the element, even where this one only reads it. That is not so
 * of a flag which many test and some set: a value that was read may not be stored back there. */
bool writes_own_element(const struct form *form, const struct access *write);
bool reads_changing_local(const struct form *form, const struct ir_stmt *stmt); /* In its head. */
/* The count of an IR_FOR, or -1 if it is not a constant. */
int64_t constant_trips(const struct form *form, const struct ir_stmt *loop);
/* Whether all its loops are of constant lengths that can be unrolled. */
bool has_short_loops(const struct form *form, const ir_block *block);
bool same_range(const struct form *form, const struct ir_stmt *a, const struct ir_stmt *b);
/* The bytes that an access moves with each iteration of a loop, if that is invariant. */
bool stride_along(const struct form *form, const struct access *access, const struct ir_stmt *loop,
                  struct poly *stride);
/* The condition under which the access's offset is its polynomial; null if none is known. */
const struct ir_expr *never_wraps(const struct form *form, const struct access *access);

#endif
