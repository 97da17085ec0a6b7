/* A plan is plain data that says how one kernel runs a form. kernel/passes/ carries it out. */
#ifndef KERNEL_PLAN_PLAN_H
#define KERNEL_PLAN_PLAN_H

#include "kernel/gpu.h"
#include "kernel/plan/lanes.h"
#include "kernel/plan/staging/tile.h"

/* A thread's iterations along an axis are its copies. They lie in runs of neighbours, and the
 * threads' runs are dealt out in turn. */
struct axis_plan {
    int threads; /* 0 on every axis where the launch shapes the block. */
    int copies, run;
};

/* A part of the body whose reads come from tiles in shared memory. */
struct stage {
    const struct ir_stmt *loop; /* Runs in chunks; null if the stage is the whole body. */
    int chunk, buffers;         /* The iterations of a chunk, and the chunks in memory at a time. */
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
    bool disjoint;    /* No written array may overlap another. */
    bool is_in_place; /* Not disjoint, yet it allows no other overlap (kernel/form/in_place.h). */
    const struct ir_expr *assumes; /* An invariant ir_bool: what it needs, or needs to be fast. */
    int min_blocks_per_100_units;  /* With fewer, a launch passes on to the next kernel. */
    bool is_tuned;                 /* It is a setting's (kernel/plan/settings/). */
    int blocks_per_unit;           /* As in a setting. */

    struct axis_plan axes[AXES];
    int batch_axis;  /* Or -1. A thread loads for a run along this axis before it stores. */
    bool widens;     /* Neighbouring accesses become one, where their alignment can be assumed. */
    bool has_tables; /* Small tiles that all blocks share are passed by value. */
    stage_list stages;
    struct lanes lanes;
    struct reduction_plan reductions;
};

typedef VEC(struct plan) plan_list;

void plan_assume(struct plan *plan, const struct ir_expr *condition);

int plan_threads(const struct plan *plan); /* In a block of a fixed shape; else the most. */
int plan_copies(const struct plan *plan);
/* The iterations that a block of a fixed shape covers along an axis. */
int plan_span(const struct plan *plan, int axis);
/* Whether its stage runs on the matrix unit. */
bool plan_has_product(const struct plan *plan);

const ir_block *stage_body(const struct form *form, const struct stage *stage);
/* Of shared memory. */
int64_t stage_bytes(const struct stage *stage);
int64_t plan_staged_bytes(const struct plan *plan);
/* Whether any of the stages has a tile of the array. */
bool is_staged(const stage_list *stages, const struct ir_array *array);
/* The member of one of the stage's tiles that the place is, or null. */
const struct tile_member *staged_member(const struct stage *stage, const struct ir_expr *place,
                                        const struct tile **tile);

#endif
