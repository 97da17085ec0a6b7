/* What generated host code and libmc say to each other. Users never write these calls.
 *
 * This header comes before the user's first line, so it includes no system header: that would
 * settle feature macros such as _GNU_SOURCE too early. `long` is 64 bits wherever mesicc runs. */
#ifndef MC_RT_H
#define MC_RT_H

#include "mc_calls.h"
#include "mc_cpu.h"
#include "mc_guard.h"
#include "mc_replay.h"
#include "mc_variables.h"

/* ---- What is known of a loop when it is compiled */

/* The device code of one translation unit. A target that was not built has a null entry. */
struct mc_module {
    const void *cuda_fatbin;
    const char *opencl_source;
    void *state; /* The runtime's. */
};

/* Stands in each file that has CUDA code, so that the runtime knows of it before the first loop. */
#define MC_HAS_CUDA_CODE                                                             \
    extern const char mc_cuda_code_mark __attribute__((weak, visibility("hidden"))); \
    const char mc_cuda_code_mark = 1;

enum {
    MC_KERNEL_DISJOINT = 1, /* Assumes that no array that it writes overlaps another array. */
    MC_KERNEL_STRIDES = 2,  /* Strides over its grid, so any number of blocks does all the work. */
    MC_KERNEL_CUDA_MMA = 4, /* Exists only on CUDA, from compute capability 8.0. */
    MC_KERNEL_TUNED = 8,    /* Runs only where a tuning names it, and overrides the block rule. */
    MC_KERNEL_IN_PLACE = 16 /* Allows no overlap but that of an array with its overwriter. */
};

/* One way to run a loop. Its parameters, in order:
 *   each level (its choice's, if that has any):
 *                 the first index of this slice (index_size bytes), then its count (an int);
 *   each array:   a pointer on CUDA; on OpenCL a buffer and then a long, the distance in bytes
 *                 from the buffer's start to where the host pointer points (it may be negative);
 *                 a linked array has two such pointers, its pool and then its links;
 *   each value:   its bytes;
 *   each scratch: a pointer or a buffer;
 *   each bounded array: two longs, low and high: the bytes in [low, high) from the array's
 *                 pointer lie in its buffer and amid its accesses (0 and 0 if it has none);
 *   each of its choice's tables: their bytes;
 *   if the loop asserts: a pointer or a buffer, to a struct mc_failure that starts zeroed;
 *   and for the combine kernel alone, two ints: the blocks that ran, and the threads in each.
 * A device address equals its host address modulo 16, except in a linked array's links. */
struct mc_kernel {
    const char *name;
    /* Or null. Runs after each slice to fold partial results: min(combine_blocks, a cap) blocks
     * in x, of any number of threads up to MC_COMBINE_THREADS. It strides over its grid. */
    const char *combine;
    unsigned flags;
    /* The level that x, y and z cover, or -1. z covers the product of its level's count and the
     * counts of all levels that have no axis; slices cut those levels before z's own. */
    int axis_level[3];
    /* The threads of a block that cooperates in a fixed shape, which is used only if the block
     * rule or clause allows that many. All zero where the launch shapes the block by the rule. */
    int block[3];
    int widest_x; /* Where the launch shapes a 2D or 3D block: the most threads in x. */
    /* Iterations along each axis: of a block if its shape is fixed, else of a thread. */
    int span[3];
    int lanes; /* Threads that share one iteration's inner loop; the block rule counts them. */
    int min_blocks_per_100_units; /* With fewer blocks, a later kernel fills the device better. */
    int blocks_per_unit;          /* For MC_KERNEL_STRIDES: the most blocks worth starting. */
    unsigned shared_bytes;        /* Above MC_STATIC_SHARED_BYTES it is dynamic, and CUDA's only. */
    unsigned long bounded_arrays; /* A bit for each array that it may read ahead of the loop. */
    unsigned exchange_bytes;      /* More local memory, which only OpenCL needs. */
    unsigned private_kib;         /* Of each thread's own variables, rounded down. */
};

enum { MC_COMBINE_THREADS = 256, MC_STATIC_SHARED_BYTES = 48 * 1024, MC_MAX_SCRATCH = 16 };

/* The first thread whose assertion fails fills this in. The runtime prints it and aborts. */
struct mc_failure {
    int failed;
    char message[508]; /* One line, with no ending. */
};

enum mc_placement { MC_ANYWHERE, MC_ON_CPU, MC_ON_GPU };

/* What the tuner chose for launches of `fewest` to `most` iterations on one model of device. */
struct mc_tuning {
    const char *backend, *model; /* Null for every device. */
    long fewest, most;
    int kernel; /* -1 if it chose the usual ones. */
};

struct mc_loop {
    const char *file;
    int line;
    enum mc_placement placement;
    const char *host_reason; /* Why it has no kernels, or null. */
    struct mc_module *module;
    const struct mc_replay *replay; /* Or null. */
    /* Best first. The last is the plain kernel, which assumes nothing. */
    const struct mc_kernel *kernels;
    int kernel_count;
    const struct mc_tuning *tunings;
    int tuning_count;
    int probe_number; /* Not 0 in a program that was built for the tuner (rt/tune/probe.h). */
    int prints;  /* Its kernels call printf or assert: flush before the launch, and wait after. */
    int asserts; /* Its kernels take a struct mc_failure. */
    int keeps_latest; /* A variable gets its value from the last slice that sets it. */
    int host_levels;  /* Its CPU version can run a share of any one of this many outer levels. */
    void *state;      /* The runtime's. */
};

/* ---- What is known at a launch */

/* One loop of the grid, outermost first. Its index is first + step * t for t in [0, count). */
struct mc_level {
    long first, step, count;
    int index_size; /* 4 or 8. */
    /* These two are for a choice's own grid. */
    int follows; /* 1 + the launch's level that has the same index, or 0. */
    int lead;    /* It starts early by this many iterations, which do not exist. */
};

enum {
    MC_ARRAY_VARIABLE = 1, /* A variable of the user's that comes home before mc_launch returns. */
    MC_ARRAY_UNPROVEN = 2, /* Its own accesses may meet across iterations, depending on values. */
    MC_ARRAY_MAPPED = 4,   /* The extent is a map clause's, so it may be part of a larger object. */
    MC_ARRAY_LINKED = 8,   /* See below. */
    MC_ARRAY_WATCHED = 16, /* No parameter: the host has read it into a value. If the loop may
                              write it, under any name, the loop runs serially. */
    MC_ARRAY_DOUBTED = 32, /* Unproven, and no pragma is believed: unless its boxes are shown not
                              to meet across iterations, the loop runs serially. */
    MC_ARRAY_HINTED = 64,  /* Any extent is from another standard's clause, and may be too short. */
    /* Linked, and an iteration may write one row and touch another. Disjoint kernels take such rows
     * to be apart. */
    MC_ARRAY_MIXES_ROWS = 128
};

/* A step of a formula for the bytes that iterations touch, from their array's pointer. It replaces
 * its operands, on a stack, by its result; each stands for all the values that it may take. */
struct mc_step {
    enum mc_operation {
        MC_NUMBER, /* `value`. */
        MC_INDEX,  /* The index of level `value`. */
        MC_INT_AT, /* These two: that element of array `value`, which the loop does not write. */
        MC_LONG_AT,
        MC_AS_SIGNED, /* These two: the operand, unless it wraps in a type that ends at `value`. */
        MC_AS_UNSIGNED,
        MC_SIZED, /* `value` bytes from the operand on. */
        MC_PLUS,
        MC_TIMES,
        MC_OVER,
        MC_LEAST,
        MC_GREATEST,
        MC_LESS,
        MC_UP_TO, /* Anything from the first operand to the second. */
        MC_BOTH,
        MC_EITHER /* The second operand if the first is 1, else the third. */
    } operation;
    long value;
};

/* How an array is put together again when several devices have each updated a copy. From
 * MC_MERGE_SUM on, a copy starts as the operation's identity, and is folded in. */
enum mc_merging {
    MC_MERGE_NEVER,
    MC_MERGE_CHANGES, /* An element that differs from what it was has been stored to. */
    MC_MERGE_LAST,    /* Only the copy that saw the last iteration counts. */
    MC_MERGE_SUM,
    MC_MERGE_PRODUCT,
    MC_MERGE_MIN,
    MC_MERGE_MAX,
    MC_MERGE_BIT_AND,
    MC_MERGE_BIT_OR,
    MC_MERGE_BIT_XOR,
    MC_MERGE_AND,
    MC_MERGE_OR
};

struct mc_merge {
    enum mc_merging how;
    int size; /* Of an element, whose address is a multiple of that. */
    enum { MC_UNSIGNED, MC_SIGNED, MC_REAL, MC_TRUTH } type;
};

/* Memory that the kernel reaches through one pointer.
 *
 * A linked array is all that the pointers stored in its parent array point to: the rows of a
 * `double **`. The runtime puts those objects in one buffer, the pool, and fills a second, the
 * links, laid out like the parent: where the parent holds a pointer, the links hold its distance
 * in bytes from the pool pointer, or 0 for null. A parent may itself be linked; its links are
 * then laid out like its pool. The parent's own bytes are never changed. */
struct mc_array {
    const char *name;
    const volatile void *pointer; /* Null for a linked array. */
    unsigned flags;
    int parent; /* Of a linked array. It comes earlier. */
    /* Where a declaration or a map clause gives the extent; else null and 0. */
    const volatile void *extent;
    unsigned long extent_bytes;
    /* Where a linked array's pointers lie in its parent:
     * at slot_offset from the parent's pointer, and at every multiple of slot_stride (which may be
     * 0) from there. Where they are a member array, `more_slots` pointers follow each of those
     * directly. */
    long slot_offset, slot_stride, more_slots;
    /* Or 0. One more than the index of an array that is written wherever this one is read, so that
     * the two may have the same pointer. */
    int overwriter;
    /* For messages about a variable-length array: the sizes of a[0], a[0][0] and so on, then 0. */
    const long *row_bytes;
    /* Unless `pitch` is 0, kernels find each byte at row * pitch + column, with the column in
     * [first_column, first_column + pitch). They take the pitch, in elements, from the value with
     * that index, and a smaller one, equal modulo 16 bytes, packs part of each row. */
    long pitch, first_column;
    int pitch_value;
    const struct mc_step *formula; /* Or null. It may say more than the array's boxes do. */
    int step_count;
    struct mc_merge merge;
};

enum {
    MC_READ = 1,
    MC_WRITE = 2,
    MC_ATOMIC = 4,     /* Or a reduction: such accesses to one array may meet. */
    MC_EXACT = 8,      /* Every byte of the box is accessed; else it is clipped to its object. */
    MC_UNBOUNDED = 16, /* No box: anywhere in the array's extent or object. */
    MC_MAY_WRAP = 32,  /* Unsigned arithmetic: a box that leaves its object means unbounded. */
    MC_FENCED = 64,    /* The loop's own tests keep it to those bytes that lie in [low, high). */
    MC_FILLS_ROW = 128 /* As MC_EXACT, in those rows of a linked array that it reaches at all. */
};

/* One dimension of a box: `count` places, `stride` bytes apart. The stride may be 0 or negative. */
struct mc_extent {
    long stride, count;
};

/* A strided box: `size` bytes at offset + the sum of stride * t over all dimensions, from the
 * array's pointer (for a linked array, from each row's). The iteration with counters t touches
 * only the part of the box that level_strides gives it; `inner` has the other dimensions.
 * A box whose size or any count is 0 or less is empty, and so is one with low >= high. */
struct mc_access {
    int array;
    unsigned flags;
    long offset, size;
    const long *level_strides; /* One for each level; null if all are 0. */
    const struct mc_extent *inner;
    int inner_count;
    long low, high; /* For MC_FENCED: in bytes, from the same pointer as `offset`. */
};

struct mc_value {
    const void *bytes;
    unsigned long size;
};

/* Device memory that lives for one launch, and starts with any contents. */
struct mc_scratch {
    unsigned long bytes_per_block, bytes_per_thread;
};

/* What a launch says about one of its loop's kernels. */
struct mc_choice {
    int suits;        /* The kernel's assumptions about values and alignment hold. */
    long inner_count; /* Where kernel.lanes > 1: the spread loop's iterations, or 0 if unknown. */
    /* Or null: the kernel's own grid, which may have more levels than the loop's, or start early.
     * Slices and the block rule follow it. Accesses still go by the launch's levels. */
    const struct mc_level *levels;
    int level_count;
    /* What that grid touches, less the lead; null if only a lead sets it apart from the loop's. */
    const struct mc_access *accesses;
    int access_count;
    long combine_blocks;
    const struct mc_scratch *scratch;
    int scratch_count;
    /* Small parts of arrays that it takes by value, which puts them in constant memory. It is
     * passed over while a device holds newer contents. */
    const struct mc_value *tables;
    int table_count;
};

struct mc_launch {
    struct mc_loop *loop;
    int declined;          /* The if clause is false. */
    long block[3];         /* The block clause, or zeros. */
    const char *unfit;     /* Or null. Why none of its kernels can take this launch's values. */
    const char *odd_start; /* Or null. How a reduction starts so that only one thread can do it. */
    const struct mc_level *levels;
    const struct mc_array *arrays;
    const struct mc_access *accesses;
    const struct mc_value *values;
    const struct mc_choice *choices; /* One for each kernel. */
    int level_count, array_count, access_count, value_count;
    double operations;   /* A rough bound on those of one iteration, or 0 if there is none. */
    int touches_unknown; /* The accesses are not all that the loop touches. */
    /* Set by the runtime. Unless its length is 0, the host runs only this much of that level. */
    struct mc_share share;
    int shared_level;
    void *state[4]; /* The runtime's. */
};

/* Starts the loop on a device and returns 0; or makes its data current on the host and returns
 * how many threads should run it there (1 where order matters), after which the caller runs it
 * and calls mc_host_finished. That answers in the same way, since MC_CHECK runs a loop twice.
 * Both keep errno. */
int mc_launch(struct mc_launch *launch);
int mc_host_finished(struct mc_launch *launch) MC_VERSIONED(mc_host_finished);

/* For the profile: the host starts a loop whose annotation was wrong, as plain code. */
void mc_count_serial(struct mc_loop *loop) MC_VERSIONED(mc_count_serial);

/* Copies the current value of `size` bytes, for a launch site that reads a value before the loop
 * would. Gives zeros where `source` is null or a small distance from null. */
void mc_host_load(void *destination, const volatile void *source, unsigned long size);

/* ---- For writing a launch */

#define MC_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define MC_VALUE(type, value)        \
    {                                \
        &(type){value}, sizeof(type) \
    }

#define MC_IS_NAN(x) __builtin_isnan(x)
#define MC_IS_NO_TRUTH(x) ((x) != 0 && (x) != 1)
#define MC_ANY(test, type, start, bytes)                    \
    (__extension__({                                        \
        const type *mc_first = (const void *)(start);       \
        long mc_rest = (bytes) / (long)sizeof(type);        \
        mc_read(mc_first, bytes);                           \
        while (mc_rest > 0 && !test(mc_first[mc_rest - 1])) \
            mc_rest--;                                      \
        mc_rest > 0;                                        \
    }))

MC_INLINE long mc_min(long mc_a, long mc_b)
{
    return mc_a < mc_b ? mc_a : mc_b;
}

MC_INLINE long mc_max(long mc_a, long mc_b)
{
    return mc_a > mc_b ? mc_a : mc_b;
}

MC_INLINE struct mc_share mc_share_of(const struct mc_launch *mc_this, int mc_depth, long mc_count)
{
    const struct mc_share mc_whole = {0, mc_count};
    return mc_this->share.mc_length && mc_this->shared_level == mc_depth ? mc_this->share
                                                                         : mc_whole;
}

/* These never trap or overflow: a launch works out subscripts that its loop might never have
 * reached. */
MC_INLINE long mc_plus(long mc_a, long mc_b)
{
    return (long)((unsigned long)mc_a + (unsigned long)mc_b);
}

MC_INLINE long mc_minus(long mc_a, long mc_b)
{
    return (long)((unsigned long)mc_a - (unsigned long)mc_b);
}

MC_INLINE long mc_times(long mc_a, long mc_b)
{
    return (long)((unsigned long)mc_a * (unsigned long)mc_b);
}

MC_INLINE long mc_quotient(long mc_a, long mc_b)
{
    return mc_b == 0 ? 0 : mc_b == -1 ? (long)-(unsigned long)mc_a : mc_a / mc_b;
}

MC_INLINE long mc_remainder(long mc_a, long mc_b)
{
    return mc_b == 0 || mc_b == -1 ? 0 : mc_a % mc_b;
}

/* Gives a map clause's section to the array, if the clause names the array's pointer. */
MC_INLINE void mc_map(struct mc_array *mc_array, const volatile void *mc_base, long mc_offset,
                      long mc_bytes)
{
    if (mc_array->pointer != mc_base || !mc_base)
        return;
    mc_array->flags |= MC_ARRAY_MAPPED;
    mc_array->extent = MC_AT(mc_base, mc_offset);
    mc_array->extent_bytes = (unsigned long)mc_max(mc_bytes, 0);
}

#endif
