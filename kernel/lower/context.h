/* The state of lowering, and the forms in which it passes values and objects around.
 *
 * Lowering an expression appends its side effects to the current block, and gives a pure IR
 * expression that has its value until something further is appended. A struct's value is always a
 * place; a complex number's is a place or a pair of parts. */
#ifndef KERNEL_LOWER_CONTEXT_H
#define KERNEL_LOWER_CONTEXT_H

#include "analysis/nest.h"
#include "ir/build.h"
#include "ir/loop.h"
#include "ir/walk.h"
#include "kernel/lower/lower.h"

typedef const struct ir_expr *value_ref;

enum lvalue_form {
    LVALUE_PLAIN,    /* `place` is the object. For a substituted name it may be any value. */
    LVALUE_ELEMENTS, /* An array: `place` is its first element of a fixed size. */
    LVALUE_BYTES,    /* A bit-field, or an object that may be misaligned: its first byte. */
};

struct lvalue {
    const struct type *type;
    value_ref place;
    enum lvalue_form form;
    int bit_offset, bit_width; /* The width is 0 unless it is a bit-field. */
};

struct complex_parts {
    value_ref re, im;
};

/* The nest itself, or one inlined call. */
struct frame {
    struct frame *caller;
    const struct symbol *function; /* Null for the nest. */
    struct table labels;           /* From a label to its IR name; from a case to its type. */
    struct ir_var *end;            /* The label to which `return` goes. */
    value_ref result;              /* The local that `return` sets, or null. */
};

struct lowering {
    struct arena *arena;
    struct unit *unit;
    struct lowered_unit *shared;
    const struct nest *nest;
    struct ir_loop *loop;

    ir_block *block; /* Where statements go. */
    ir_block *scope; /* The block of the C statement at hand, which outlives its expressions. */
    struct loc loc;
    struct frame *frame;
    int64_t work;          /* Expressions so far, which bounds inlining. */
    ir_expr_list counters; /* The IR_FOR variables of the levels. */

    struct table scanned; /* The statements that scan_variables has seen. */
    /* The symbols that those assign, or take the address of, in whole or in part; and the locals
     * that stand for such symbols. */
    struct table assigned, addressed;
    struct table jump_counts; /* From a label, in the tree or the IR, to its gotos, an int. */
    struct table bindings;    /* From a symbol to its lvalue. */
    struct table lengths;     /* From the expression of a variable length to an ir_i64. */
    struct table definitions; /* From a local that never changes to its value. */
};

#endif
