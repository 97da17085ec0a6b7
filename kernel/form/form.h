/* A form is a loop nest, still serial, in the shape that kernels are planned for.
 * sequence.h makes a loop's forms, by the rewrites of transforms/. */
#ifndef KERNEL_FORM_FORM_H
#define KERNEL_FORM_FORM_H

#include "analysis/footprint.h"
#include "ir/rewrite.h"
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
    struct grid grid;                  /* Its body is left only by its end. */
    bool has_own_grid;                 /* Its grid is not the one that the user wrote. */
    bool is_only_for_tiles;            /* It does idle work, which nothing else makes up for. */
    const struct footprint *footprint; /* Or null: the loop's own serves for this grid too. */
    int axis_level[AXES];              /* Or -1. */
    /* Or null. The x level starts early, to align it; iterations exist only where this holds. */
    const struct ir_expr *past_lead;
    /* Of a triangle in the grid: linear in its indices, and not negative where there is work. */
    VEC(struct poly) edges;
    /* Linear in the grid's indices. Where one is negative, `border` runs in place of the body. */
    VEC(struct poly) margins;
    const ir_block *border;
    VEC(struct latest) latest;
    /* Or null. Its workspaces lie in scratch memory; where this holds, they need not. */
    const struct ir_expr *fits_privately;
    const struct ir_expr *assumes; /* An invariant ir_bool, on which the equivalence rests. */
    string_list notes;             /* What the transforms did, for --explain. */
    const char *passes;            /* Their names, each after a space; or null. */
};

/* ---- Changing a form */

/* Gives the grid another body, and analyses it again. A body that is one parallel loop joins it. */
void form_set_body(struct form *form, ir_block body);
/* The same with other levels too, whose own bodies are ignored. */
void form_set_levels(struct form *form, const loop_list *levels, ir_block body);
/* Gives the grid its body as the rewrite's hooks change it. The variables stay the same. */
void form_rewrite(struct form *form, struct ir_rewrite rewrite);
void form_assume(struct form *form, const struct ir_expr *condition);
/* Records that the transform named `pass` has applied, and what --explain is to say of that. */
void form_note(struct form *form, const char *pass, const char *format, ...) PRINTF_LIKE(3, 4);

/* ---- Reading it */

int form_level_of(const struct form *form, const struct ir_var *index); /* Or -1. */
struct ir_var *form_axis_index(const struct form *form, int axis);      /* Or null. */
const struct ir_stmt *form_x_loop(const struct form *form);
/* The iterations along an axis, and of the whole grid, as invariant ir_i64. */
const struct ir_expr *axis_count(const struct form *form, int axis);
const struct ir_expr *grid_iterations(const struct form *form);
/* Whether it reduces an array section. */
bool has_section(const struct form *form);
/* Whether it has any reduction, or any `latest`. */
bool form_reduces(const struct form *form);

#endif
