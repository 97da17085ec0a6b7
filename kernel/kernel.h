/* A kernel: one way to run a loop on a device. rt/mc_rt.h says how a launch uses these fields. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include "kernel/form/streaming/pitch.h"

struct footprint;

/* Sizes are ir_i64 in terms of values, or null for none. */
struct kernel_scratch {
    struct ir_var *var;
    const struct ir_expr *bytes_per_block, *bytes_per_thread;
};

/* The parameters that say which slice of a level a launch covers. */
struct kernel_level {
    struct ir_var *first, *count;
};

/* The parameters that say which bytes of an array may be read: two ir_i64. */
struct kernel_bounds {
    const struct ir_array *array;
    struct ir_var *low, *high;
};

/* A parameter, a record, that holds a copy of part of an array. `offset` is an ir_i64 in bytes. */
struct kernel_table {
    const struct ir_array *array;
    const struct ir_expr *offset;
    struct ir_var *var;
};

struct kernel {
    const char *name;
    const char *summary;     /* One sentence, for the comment above it. */
    const char *passes;      /* Or null: the names of those that shaped it, each after a space. */
    string_list description; /* For --explain: when it runs, and then how. */
    ir_block body;
    /* Or null: the grid that it covers, where that is not its loop's. */
    const struct grid *grid;
    const struct footprint *footprint; /* Or null: by that grid, less its lead. */
    VEC(struct kernel_level) levels;   /* One for each level of its grid. */
    VEC(struct kernel_bounds) bounds;  /* In the order of the loop's arrays; among its first 64. */
    VEC(struct kernel_table) tables;
    ir_var_list shared;
    VEC(struct kernel_scratch) scratch;

    /* What it assumes: an ir_bool that the host evaluates, in terms of values and of arrays'
     * pointers cast to integers, or null. */
    const struct ir_expr *suits;
    bool disjoint;    /* So its pointers are `restrict`. */
    bool is_in_place; /* Arrays may overlap only as kernel/form/in_place.h says. */
    bool strides;     /* Its blocks loop over the grid, so any number of them will do. */
    bool needs_mma;   /* It uses the matrix unit. */
    bool is_tuned;    /* It runs only where one of its loop's tunings names it, */
    bool is_on_trial; /* or where the tuner does, which compiles it apart from the others. */

    int axis_level[3], block[3], span[3];
    int widest_x, lanes, min_blocks_per_100_units, blocks_per_unit;
    int resident_blocks;               /* Registers must allow this many on a unit; or 0. */
    const struct ir_expr *inner_count; /* Or null. */

    /* Or null. It has the same parameters, and then `blocks` and `threads`. */
    struct kernel *combine;
    struct ir_var *blocks, *threads;      /* In a combine kernel. */
    const struct ir_expr *combine_blocks; /* Likewise. */
};

/* Which kernel the tuner chose for a range of iteration counts on one model of device. */
struct kernel_tuning {
    const char *backend, *model;
    int64_t fewest, most;
    int kernel; /* -1 if it chose the usual ones. */
};

struct directive;
struct nest;
struct plan;

/* All that the compiler has made of one outermost annotated loop. */
struct compiled_loop {
    const struct nest *nest;
    struct ir_loop *loop;
    const struct accesses *accesses;
    struct grid grid;
    const struct footprint *footprint;
    pitch_list pitches;
    /* Best first; the last assumes nothing. There are none if only the host can run it. */
    VEC(struct kernel *) kernels;
    VEC(struct kernel_tuning) tunings;
    int probe_number;        /* From 1 in a build for the tuner; else 0. */
    const char *host_reason; /* Why no device can run it, or null. */
    bool needs_gpu;          /* By device(gpu), or by --require-gpu. */
    bool keeps_latest;       /* The order of its slices decides a variable's value. */
    bool uses_fast_math;
    /* For --explain: what was done, what was not and why, and the plan that advice is about. */
    string_list remarks, omissions;
    const struct plan *best_plan;
};

typedef VEC(struct compiled_loop *) compiled_loop_list;

int64_t kernel_shared_bytes(const struct kernel *kernel);
int64_t kernel_private_bytes(const struct kernel *kernel); /* Of a thread's arrays and structs. */

#endif
