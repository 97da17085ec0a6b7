/* A plan is plain data that says how one kernel runs a form. kernel/passes/ carries it out. */
#ifndef KERNEL_PLAN_PLAN_H
#define KERNEL_PLAN_PLAN_H

#include "kernel/compile.h"
#include "kernel/gpu.h"
#include "kernel/plan/lanes.h"
#include "kernel/plan/tile.h"

/* A thread's iterations along an axis are its copies. They lie in runs of neighbours, and the
 * threads' runs are dealt out in turn. */
struct axis_plan {
    int threads; /* 0 on every axis where the launch shapes the block. */
    int copies, run;
};

/* A part of the body whose reads come from tiles in shared memory. */
struct stage {
    const struct ir_stmt *loop; /* Runs in chunks; null if the stage is the whole body. */
    int chunk, buffers;
    tile_list tiles;
    const struct ir_stmt *product; /* Or null: the loop's multiply-add, for the matrix unit. */
};

typedef VEC(struct stage) stage_list;

enum section_method {
    SECTION_PER_THREAD, /* Each thread has a copy in device memory. Works for every update. */
    SECTION_PER_THREAD_SHARED, /* The same in shared memory, which caps the block's threads. */
    SECTION_ATOMIC,            /* Updates go straight to the array. */
    SECTION_PER_BLOCK,         /* Updates go to a copy in shared memory. */
};

struct reduction_plan {
    enum section_method *sections; /* One for each of the loop's reductions. */
    int section_bytes;             /* Of shared memory, for each SECTION_PER_BLOCK. */
    bool by_block; /* Partial results meet in shared memory, and not only in the combine kernel. */
    bool combine_by_block;
    bool sections_fit_threads; /* Every section is SECTION_PER_THREAD_SHARED. */
};

struct plan {
    const struct form *form;
    const char *role; /* A word for the kernel's name. */
    bool disjoint;
    bool is_in_place; /* Not disjoint, yet it allows no other overlap (kernel/form/in_place.h). */
    const struct ir_expr *assumes; /* An invariant ir_bool: what it needs, or needs to be fast. */
    int min_blocks_per_100_units;
    bool is_tuned;       /* It is a setting's (kernel/plan/settings/). */
    int blocks_per_unit; /* As in a setting. */

    struct axis_plan axes[AXES];
    int batch_axis;  /* Or -1. A thread loads for a run along this axis before it stores. */
    bool widens;     /* Neighbouring accesses become one, where their alignment can be assumed. */
    bool has_tables; /* Small tiles that all blocks share are passed by value. */
    stage_list stages;
    struct lanes lanes;
    struct reduction_plan reductions;
};

typedef VEC(struct plan) plan_list;

/* What the planners of one loop share. */
struct planner {
    struct arena *arena;
    const struct form *form;
    const struct kernel_options *options;
    int64_t shared_bytes;
    plan_list plans;
    string_list *remarks;
};

/* Best first; the last runs `plain` and assumes nothing. */
plan_list plan_loop(const struct form *plain, const struct kernel_options *options,
                    string_list *remarks);

struct planner new_planner(const struct form *form, const struct kernel_options *options,
                           string_list *remarks);
/* One thread for each iteration, in a block that the launch shapes. */
struct plan simple_plan(const struct planner *planner, const char *role);
void plan_assume(struct plan *plan, const struct ir_expr *condition);
void plan_remark(struct planner *planner, const char *format, ...) PRINTF_LIKE(2, 3);
int plan_threads(const struct plan *plan); /* In a block of a fixed shape; else the most. */
int plan_copies(const struct plan *plan);

/* Each adds its plans, if it has any. */
void plan_staged(struct planner *planner);
void plan_spread(struct planner *planner);
void plan_coarsened(struct planner *planner);

/* Sizes the plan's stages, and has it assume what it needs in order to be right and, unless told
 * otherwise, to pay. False if its tiles pass `most_bytes`. */
bool complete_staged_plan(const struct planner *planner, struct plan *plan, bool widens,
                          int64_t most_bytes);
/* CUDA can give some kernels more than the usual shared memory. */
int64_t most_staged_bytes(const struct planner *planner, const struct plan *plan);
int count_tables(const struct plan *plan); /* The tiles that could be passed by value. */

/* Gives each iteration `count` lanes, in a block of `threads`. False if they cannot meet. */
bool spread_plan(const struct planner *planner, struct plan *plan, const struct lanes *lanes,
                 int count, int threads);
bool can_widen(const struct form *form, const struct lanes *lanes);

bool can_coarsen(const struct form *form); /* Without staging. */
/* The run along x that makes every access which moves along x a wide one, or 0. */
int wide_run(const struct form *form);

/* Shrinks the block if each thread can then have its sections in shared memory, and needs them. */
void fit_block_to_sections(const struct planner *planner, struct plan *plan);
/* Settles plan->reductions, once the rest is settled. */
void plan_reductions(const struct planner *planner, struct plan *plan);
const struct ir_type *widest_partial(const struct form *form, bool with_sections); /* Or null. */
/* The shared memory in which a block of that many threads would reduce. */
int64_t reduction_bytes(const struct form *form, int threads);
/* The update of a section's element, if the statement is nothing else: as `target = value`. */
bool is_section_update(struct arena *arena, const struct ir_stmt *stmt,
                       const struct ir_expr **target, const struct ir_expr **value);

#endif
