/* The kernel IR: structured statements over pure, typed expressions.
 *
 * Calls are inlined and every conversion is explicit, so the IR means the same in C, C++ and
 * OpenCL C. Operands of arithmetic have the result's type, which is never narrower than 32 bits.
 * Expressions are immutable and freely shared; passes make new ones. Statements form a tree.
 * A *place* is an expression that names an object, like C's lvalue. */
#ifndef IR_IR_H
#define IR_IR_H

#include "ir/type.h"
#include "support/source.h"

enum ir_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_SHARED, SPACE_CONSTANT };

enum ir_storage {
    IR_LOCAL,    /* Declared by a statement. */
    IR_VALUE,    /* A parameter that the host computes. Never assigned. */
    IR_BUFFER,   /* A pointer parameter: one of the loop's arrays, its links, or scratch. */
    IR_CONSTANT, /* A table in the module. */
    IR_SHARED,   /* An array in shared memory, listed by its kernel. */
};

typedef VEC(struct ir_var *) ir_var_list;
typedef VEC(const struct ir_expr *) ir_expr_list;
typedef VEC(struct ir_stmt *) ir_block;

struct ir_var {
    const char *name; /* The user's where there is one. The printer makes it unique and legal. */
    const struct ir_type *type;
    enum ir_storage storage;
    /* For a pointer, or an array of pointers: the space of what it points to. */
    enum ir_space target_space;
    /* For a local that holds pointers: the buffers, tables and locals that they may point into. */
    ir_var_list targets;
    const unsigned char *bytes; /* The contents of an IR_CONSTANT. */
    /* A local that is too large for a thread's own memory, or may be. Pointers to it are global. */
    bool is_workspace;
    bool has_variable_length; /* Of a workspace. Its type then gives only the room in a thread. */
    const struct ir_expr *most_elements; /* Of a workspace, once measured: an invariant ir_i64. */
};

enum ir_op {
    IR_ADD,
    IR_SUB, /* It also subtracts pointers, as C does. */
    IR_MUL,
    IR_DIV,
    IR_MOD,
    IR_BIT_AND,
    IR_BIT_OR,
    IR_BIT_XOR,
    /* The count of a shift has a type of its own. */
    IR_SHL,
    IR_SHR,
    /* Of floats, these are fmin and fmax. */
    IR_MIN,
    IR_MAX,
    /* Comparisons give an ir_bool. */
    IR_LT,
    IR_LE,
    IR_GT,
    IR_GE,
    IR_EQ,
    IR_NE,
    /* These take ir_bools, and evaluate the right one only if it is needed. */
    IR_AND,
    IR_OR,
    /* Unary operators. */
    IR_NEGATE,
    IR_BIT_NOT,
    IR_NOT,
};

/* Whether it is one of < <= > >=. */
static inline bool ir_is_ordering(enum ir_op op)
{
    return op >= IR_LT && op <= IR_GE;
}

static inline bool ir_is_comparison(enum ir_op op)
{
    return ir_is_ordering(op) || op == IR_EQ || op == IR_NE;
}

enum ir_grid_query { IR_THREAD_ID, IR_BLOCK_ID, IR_BLOCK_SIZE, IR_GRID_SIZE };

enum ir_expr_kind {
    IR_INT, /* Also a bool, or a null pointer. */
    IR_REAL,
    IR_STRING,  /* Only as an argument of printf or a failed assertion. */
    IR_VAR,     /* A place. */
    IR_INDEX,   /* A place: operand 0, a pointer or an array or vector place, at operand 1. */
    IR_MEMBER,  /* A place: a field of operand 0. */
    IR_ADDRESS, /* Of a place. `p + i` is the address of p[i]; an array decays to &a[0]. */
    IR_UNARY,
    IR_BINARY,
    IR_SELECT, /* operand 0 ? operand 1 : operand 2, lazily. */
    IR_CAST,   /* As C converts: between numbers, between pointers, or to and from ir_bool. */
    IR_CALL,   /* Of a pure function that every dialect has: see ir/intrinsic.h. */
    IR_GRID,   /* An ir_i32. */
    /* The pointer stored at the place that is operand 0, made good for the device: it points into
     * `var`, a linked array's pool, and is found through that array's links. */
    IR_LINK,
};

enum { IR_MAX_OPERANDS = 4 };

/* A place that is used as an operand is read there. */
struct ir_expr {
    enum ir_expr_kind kind;
    const struct ir_type *type;
    struct loc loc; /* Set on places that the user wrote, for messages. */
    int operand_count;
    const struct ir_expr *operands[IR_MAX_OPERANDS];
    union {
        int64_t integer; /* Sign- or zero-extended, as its type says. */
        double real;
        const char *text; /* Of a string; the name of a called function. */
        struct ir_var *var;
        const struct ir_field *field;
        enum ir_op op;
        struct {
            enum ir_grid_query query;
            int axis;
        } grid;
    };
};

enum ir_stmt_kind {
    IR_DECLARE, /* var, with `value` or without. Any `limit` is a workspace's true length. */
    IR_ASSIGN,  /* target = value, of any type but an array */
    IR_BLOCK,   /* body */
    IR_IF,      /* value, body, otherwise */
    IR_FOR,     /* for (var = value; var `compare` limit; var += step) body */
    IR_WHILE,   /* while (value) body */
    IR_SWITCH,  /* value, and a body that holds IR_CASEs */
    IR_CASE,    /* value, or none for the default */
    IR_BREAK,
    IR_CONTINUE,
    IR_GOTO,  /* var, which only names the label */
    IR_LABEL, /* var */
    IR_RETURN,
    /* In one step: var = target; target = value. It declares var, which `value` and later
     * statements may read. Nothing else that `value` reads is shared. No `value`: a read. */
    IR_ATOMIC,
    IR_EFFECT, /* text(arguments): see ir/intrinsic.h */
    IR_BARRIER,
    /* Declares var as the `value` of the thread whose number in the block differs by the bits of
     * `step`, a constant below 32. Every thread of a block of a fixed shape reaches it. */
    IR_EXCHANGE,
    IR_COMMENT, /* text */
};

struct ir_stmt {
    enum ir_stmt_kind kind;
    struct loc loc;
    struct ir_var *var;
    const struct ir_expr *target, *value;
    ir_block body, otherwise;
    const char *text;
    ir_expr_list arguments;

    /* An IR_FOR is a counted loop. It declares var, an integer of 32 or 64 bits, which its body
     * never assigns. `limit` and `step` have var's type, and the body does not change them
     * (unless through an alias, in memory). It counts up (IR_LT, IR_LE) or down (IR_GT, IR_GE);
     * going down, the step read as a signed number is negative. No goto enters it. */
    const struct ir_expr *limit, *step;
    enum ir_op compare;
    bool parallel; /* The user annotated it. */
    int unroll;    /* 0: as the device's compiler likes; IR_UNROLL_FULLY; else that many times. */
};

enum { IR_UNROLL_FULLY = -1 };

#endif
