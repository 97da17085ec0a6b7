/* How one language spells what the IR says. The printer never asks which dialect it has. */
#ifndef CODEGEN_DEVICE_DIALECT_DIALECT_H
#define CODEGEN_DEVICE_DIALECT_DIALECT_H

#include "ir/intrinsic.h"
#include "ir/ir.h"

/* A piece is a helper of the prelude, which is printed if the file uses it.
 * In one, $T stands for a type, $W for that type as one word, $C for its compare-and-swap and
 * $B for what that takes, $S for an address space without underscores, and $N for a number. */
enum piece_id {
    /* These two are for what a device may lack. Each has the name of a macro that is defined where
     * the device has it, and whatever must precede its use. */
    PIECE_DOUBLES,
    PIECE_WIDE_ATOMICS,
    PIECE_ADDRESS,     /* The type of a pointer that is kept in memory. */
    PIECE_ALIASING,    /* $T, as the target of a pointer that may point to another type. */
    PIECE_WIDE_VECTOR, /* Four of $T, which has 8 bytes. */
    PIECE_NO_WARNINGS, /* Silences warnings about code such as `if (0) x /= 0`. */
    PIECE_LOCAL_LIMIT, /* A macro for the device's bytes of shared memory. */
    PIECE_INFINITY,
    PIECE_NAN,
    PIECE_NORMAL_RSQRT, /* float (float), whose argument is not subnormal. */
    PIECE_PRODUCT,      /* Whatever must precede the intrinsic `product` of a $T. */
    PIECE_FOLLOW_LINK,  /* void *(pool, links, parent, slot) */
    /* $T (at), and bool (at, &old, value), which stores the value if `old` is still there and
     * otherwise renews `old`. Each for types of $N bits, and for those narrower than a word. */
    PIECE_LOAD,
    PIECE_REPLACE,
    PIECE_NARROW_LOAD,
    PIECE_NARROW_REPLACE,
    PIECE_EXCHANGE, /* $T ([lanes,] value, step), of $N words. */
    PIECE_COPY_ASYNC,
    PIECE_COPY_LINE_ASYNC, /* Of 16 bytes, which need not stay in the first-level cache. */
    PIECE_COMMIT_COPIES,
    PIECE_AWAIT_COPIES,
    PIECE_MMA,
    PIECE_FAIL, /* (failure, message) */
    PIECE_COUNT,
};

/* A name, and the part of the prelude that defines it. Either may be null. */
struct piece {
    const char *name, *text;
};

/* A function that does an atomic update and gives the old value. */
struct native_atomic {
    const char *function;
    const struct ir_type *type;
    enum ir_op op;
    bool stores;             /* It ignores the old value, and has no `op`. */
    const char *target_type; /* What the target must be cast to, whatever its sign; or null. */
};

struct dialect {
    const char *language;
    const char *bool_type, *truth[2];
    const char *integer_types[4][2]; /* By the logarithm of the size; unsigned, then signed. */
    const char *address_space[4];    /* Null where pointers have none. */
    const char *grid[4][3];
    const char *float_extremes[2][2]; /* Of float and of double: the least, the greatest. */
    const char *integer_extremes[2];  /* Null where there is no such function. */
    const char *(*function_name)(struct arena *arena, const struct intrinsic *function);
    const char *barrier;
    const struct native_atomic *atomics; /* Ends with a null function. */
    struct {
        const char *word, *function;
    } swaps[2]; /* Compare-and-swap of 32 and of 64 bits. */
    struct piece pieces[PIECE_COUNT];

    const char *aligned_open, *aligned_close; /* Around a number of bytes. */
    const char *restrict_word, *table_qualifier, *shared_qualifier;
    const char *scope_open, *scope_close; /* Keep users' struct tags apart from the headers'. */
    const char *static_assertion;         /* Or null. */
    /* What precedes a kernel's name. `shape` is null if the launch chooses it. */
    const char *(*kernel_heading)(struct arena *arena, const int *shape, int most_threads,
                                  int resident_blocks);
    bool has_buffers;        /* An array is passed as a buffer and an origin. */
    bool has_dynamic_shared; /* Else a kernel that would need it is left out. */
    bool exchanges_in_shared;
};

#endif
