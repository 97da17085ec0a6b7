/* What the passes that build one kernel share. The form's statements are never changed: each pass
 * copies them into the kernel, and `struct copy` says what their variables stand for there. */
#ifndef KERNEL_PASSES_BUILDER_H
#define KERNEL_PASSES_BUILDER_H

#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/kernel.h"
#include "kernel/plan/batch.h"
#include "kernel/plan/cost.h"

/* Iterations along an axis are counted from the slice's first. All of these are ir_i32. */
struct axis_frame {
    const struct ir_expr *count;  /* Of the slice. */
    const struct ir_expr *origin; /* The block's first iteration. */
    const struct ir_expr *own;    /* The thread's first, from the block's. */
    const struct ir_expr *at;     /* origin + own. */
    const struct ir_expr *gap;    /* Between the starts of a thread's runs. */
};

/* Where the updates of a reduced section go. */
struct section {
    const struct ir_reduction *reduction;
    enum section_method method;
    /* Element e of this thread's copy is own[e * pitch]. */
    const struct ir_expr *copies, *own, *pitch;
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
    struct section *sections;        /* One for each of the loop's reductions. */
};

/* The copies that a statement runs for: those in range for which `condition`, in the form's terms,
 * holds. The others never read the locals that `scope` declares. */
struct mask {
    const struct ir_expr *condition;
    const ir_block *scope;
};

/* One of a thread's iterations. */
struct copy {
    struct ir_rewrite rewrite;
    struct builder *builder;
    const struct ir_expr *number[AXES];
    const struct ir_expr *offset[AXES]; /* In iterations, from the thread's first. */
    ir_block *head; /* Where indices are defined as they are needed; null to write them inline. */
    const batch_list *batches;
    const struct ir_expr **held; /* For each batched array, this copy's element. */
};

/* ---- workspace.c. The body's first `start` statements find the thread. */
void move_workspaces(struct builder *builder, int start);

/* ---- frame.c: the grid. Returns the block in which a thread does its iterations. */
ir_block *build_frame(struct builder *builder, ir_block *out);
void find_thread(struct builder *builder, ir_block *out);
/* The index of a level's iteration number `at`. */
const struct ir_expr *level_index(const struct builder *builder, int level,
                                  const struct ir_expr *at);
const struct ir_expr *index_after(struct arena *arena, const struct ir_expr *first,
                                  const struct ir_expr *steps, const struct ir_expr *step);

/* ---- copy.c: from the form's terms to the kernel's */
struct copy *new_copy(struct builder *builder, const struct ir_expr *const *which);
const struct ir_expr *in_copy(struct copy *copy, const struct ir_expr *expr);
/* For what is the same in all copies. */
const struct ir_expr *in_thread(struct builder *builder, const struct ir_expr *expr);
const struct ir_expr *copy_runs(struct copy *copy, struct mask mask);
void bind_in_thread(struct builder *builder, const struct ir_var *var, const struct ir_expr *value);
/* An unrolled loop from 0 to `count`. Returns its body, or `out` itself if it would run once. */
ir_block *repeat(struct builder *builder, ir_block *out, const char *name, int64_t count,
                 const struct ir_expr **counter);
/* The same over a thread's copies, along every axis but `except` (or -1). */
ir_block *repeat_copies(struct builder *builder, ir_block *out, int except,
                        const struct ir_expr *which[AXES]);

/* ---- coarsen.c: the body, for all of a thread's copies */
void build_body(struct builder *builder, ir_block *out, struct mask mask);
void build_block(struct builder *builder, ir_block *out, const ir_block *block, struct mask mask);
/* Runs the statements for one copy after another. `later` may read what they declare; null: all. */
void build_run(struct builder *builder, ir_block *out, const ir_block *statements,
               const ir_block *later, struct mask mask);
/* Appends the statements as they are in that copy. */
void build_copy(struct copy *copy, ir_block *out, const ir_block *statements);

/* ---- speculate.c: whether copies that the mask excludes may run the statements too */
bool may_speculate(const struct builder *builder, const ir_block *statements, struct mask mask);

/* ---- widen.c: build_run in batches. False, with nothing built, if the plan has none for them. */
bool build_batched(struct builder *builder, ir_block *out, const ir_block *statements,
                   struct mask mask);

/* `count` neighbouring elements, from `place` on, as one place. */
const struct ir_expr *as_wide(struct arena *arena, const struct ir_expr *place, int count);

/* ---- stage.c, fetch.c */
void build_stage(struct builder *builder, ir_block *out, const struct stage *stage,
                 struct mask mask);
/* What a place of the form is in shared memory, or null if the current stage has not got it. */
const struct ir_expr *staged_place(struct copy *copy, const struct ir_expr *place);
/* Starts the copy of a tile into `buffer`. Its chunk begins at iteration `start` of `trips`. */
void fetch_tile(struct builder *builder, ir_block *out, const struct tile *tile,
                const struct ir_expr *buffer, const struct ir_expr *start,
                const struct ir_expr *trips);

/* Makes a tile that is a table a parameter, and returns its elements. */
const struct ir_expr *pass_table(struct builder *builder, const struct tile *tile);

/* ---- tensor.c: a whole chunk of the current stage, on the matrix unit */
void build_products(struct builder *builder, ir_block *out);

/* ---- spread.c */
void build_spread(struct builder *builder, ir_block *out, struct mask mask);

/* ---- join.c: bringing threads' partial results together */
const struct ir_expr *identity_of(struct arena *arena, enum ir_op op, const struct ir_type *type);
const struct ir_expr *joined(struct arena *arena, enum ir_op op, const struct ir_expr *a,
                             const struct ir_expr *b);
const struct ir_expr *new_shared(struct builder *builder, const char *name,
                                 const struct ir_type *type, int64_t length);

/* Threads `gap` apart, of which this one is number `rank` of `count`. */
struct team {
    const struct ir_expr *rank, *count;
    int gap, most;
};

/* Sets the local `value` of each of the team's threads to the join of all, in a fixed order. Every
 * thread of the block takes part. `room` is shared, with an element for each. */
void join_in_shared(struct builder *builder, ir_block *out, enum ir_op op,
                    const struct ir_expr *value, const struct ir_expr *room, struct team team);

/* ---- reduce.c, section.c */
void begin_reductions(struct builder *builder, ir_block *out);
void end_reductions(struct builder *builder, ir_block *out);
/* Scratch memory with `length` elements for each block, or for each thread. */
const struct ir_expr *new_scratch(struct builder *builder, const char *name,
                                  const struct ir_type *type, const struct ir_expr *length,
                                  bool for_block);
/* The block's number in the grid, and how many there are. */
const struct ir_expr *block_number(const struct builder *builder, const struct ir_expr **count);
void begin_section(struct builder *builder, ir_block *out, struct section *section);
/* Returns the scratch memory that the combine kernel must join, or null. */
const struct ir_expr *end_section(struct builder *builder, ir_block *out,
                                  const struct section *section);
/* An element of the user's array, counted from the section's first. */
const struct ir_expr *reduced_element(const struct builder *builder,
                                      const struct ir_reduction *reduction,
                                      const struct ir_expr *element);
/* What a place in a reduced section is in the kernel, or null. */
const struct ir_expr *section_place(struct copy *copy, const struct ir_expr *place);
/* True if the statement updates a section, and has been appended as an atomic. */
bool build_section_update(struct copy *copy, const struct ir_stmt *stmt, ir_block *out);

/* ---- Shorthands for ir_i32 and its kin */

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

#endif
