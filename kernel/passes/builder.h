/* What the passes that build one kernel share. The form's statements are never changed: each pass
 * copies them into the kernel, and copy.h says what their variables stand for there. */
#ifndef KERNEL_PASSES_BUILDER_H
#define KERNEL_PASSES_BUILDER_H

#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/kernel.h"
#include "kernel/plan/plan.h"

/* Iterations along an axis are counted from the slice's first. All of these are ir_i32. */
struct axis_frame {
    const struct ir_expr *count;  /* Of the slice. */
    const struct ir_expr *origin; /* The block's first iteration. */
    const struct ir_expr *own;    /* The thread's first, from the block's. */
    const struct ir_expr *at;     /* origin + own. */
    const struct ir_expr *gap;    /* Between the starts of a thread's runs. */
};

struct builder {
    struct arena *arena;
    struct plan plan; /* A copy, which gathers assumptions. */
    const struct form *form;
    struct kernel *kernel;

    struct axis_frame axes[AXES];
    const struct ir_expr *thread, *threads; /* Its number in the block, and how many there are. */
    const struct ir_expr *lane;             /* Among the threads that share an iteration. */
    const struct ir_expr *exists; /* What a ragged or folded grid adds to the test of range. */

    struct table bindings; /* From a variable to what it is in all of a thread's copies. */
    struct table expanded; /* From a variable to the array that has one for each copy. */

    /* While a stage's body is being built: */
    const struct stage *stage;
    const struct ir_expr **tiles; /* The current buffer of each. */
    const struct ir_expr *step;   /* Within the chunk. */

    const struct ir_expr *lane_room; /* Or null: shared memory in which lanes meet. */
    struct section *sections;        /* One for each reduction, if any is of a section. */
};

/* The copies that a statement runs for: those in range for which `condition`, in the form's terms,
 * holds. The others never read the locals that `scope` declares. */
struct mask {
    const struct ir_expr *condition;
    const ir_block *scope;
};

/* ---- Shorthands for integer arithmetic, which takes the type of its left operand */

static inline const struct ir_expr *number(const struct builder *builder, int64_t value)
{
    return ir_int(builder->arena, &ir_i32, value);
}

static inline const struct ir_expr *apply(const struct builder *builder, const struct ir_expr *left,
                                          enum ir_op op, const struct ir_expr *right)
{
    return ir_binary(builder->arena, op, left, ir_cast(builder->arena, left->type, right));
}

static inline const struct ir_expr *
apply_int(const struct builder *builder, const struct ir_expr *left, enum ir_op op, int64_t right)
{
    return ir_binary_int(builder->arena, op, left, right);
}

static inline const struct ir_expr *as_long(const struct builder *builder,
                                            const struct ir_expr *value)
{
    return ir_cast(builder->arena, &ir_i64, value);
}

/* ---- Statements */

static inline void add_barrier(const struct builder *builder, ir_block *out)
{
    ir_add(builder->arena, out, (struct ir_stmt){.kind = IR_BARRIER});
}

/* Appends `if (condition)` and returns its body; or returns `out` if it always holds. */
ir_block *only_if(const struct builder *builder, ir_block *out, const struct ir_expr *condition);
/* Gives a name to a value, unless it is a constant or has one. */
const struct ir_expr *named(const struct builder *builder, ir_block *out, const char *name,
                            const struct ir_expr *value);
/* Names the address of a place in `memory`, a buffer or a shared array. */
const struct ir_expr *point_into(const struct builder *builder, ir_block *out, const char *name,
                                 const struct ir_expr *place, struct ir_var *memory);
void add_effect(const struct builder *builder, ir_block *out, const char *name, int count,
                const struct ir_expr *const *arguments);
/* An unrolled loop from 0 to `count`. Returns its body, or `out` itself if it would run once. */
ir_block *repeat(struct builder *builder, ir_block *out, const char *name, int64_t count,
                 const struct ir_expr **counter);

/* ---- Memory */

/* An array in shared memory. */
const struct ir_expr *new_shared(struct builder *builder, const char *name,
                                 const struct ir_type *type, int64_t length);
/* Scratch memory with `length` elements for each block, or for each thread. */
const struct ir_expr *new_scratch(struct builder *builder, const char *name,
                                  const struct ir_type *type, const struct ir_expr *length,
                                  bool for_block);

#endif
