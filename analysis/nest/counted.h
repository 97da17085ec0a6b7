/* Recognises `for` loops whose iterations can be counted before the first one runs. */
#ifndef ANALYSIS_NEST_COUNTED_H
#define ANALYSIS_NEST_COUNTED_H

#include "parser/ast.h"

/* for (index = first; index `compare` limit; index += step), however it was spelled. */
struct counted_loop {
    const struct stmt *stmt;
    struct symbol *index; /* An integer of at most 64 bits, or a pointer. */
    bool declares_index;
    struct expr *first; /* Of the index's type. */
    struct expr *limit; /* Of the type in which the two are compared, which may be wider. */
    enum op compare;    /* In a plain loop OP_LT or OP_LE going up, OP_GT or OP_GE going down. */
    struct expr *step;  /* An integer of any type, or null for 1. */
    bool subtracts;     /* index -= step */

    /* The lines above say it all. Otherwise the limit may be floating, the comparison may be
     * OP_NE, the index may wrap, or some of the following are set. */
    bool is_plain;
    bool runs_init;     /* The first clause does more or less: `first` reads the index after it. */
    bool steps_in_test; /* for (i = n; i-- > 0;) */
    bool steps_first;   /* for (i = n; --i >= 0;), which also steps in its test */
    bool ends_at_zero;  /* for (i = n; i; i--): `limit` is the index, and gives only its type. */
    struct expr *bias;  /* for (...; i + bias < n; ...) */
    bool subtracts_bias;
};

/* Why a loop is not counted, and where. */
struct loop_fault {
    const char *problem;
    struct loc loc;
};

/* Looks at the header of a STMT_FOR alone. `fault` may be null. */
bool read_loop_header(const struct stmt *stmt, struct counted_loop *loop, struct loop_fault *fault);

/* Whether the statement is a plain counted loop whose limit and step have no side effects, and
 * whose body assigns to no variable of its header and does not take the index's address. Memory
 * that the limit reads, and globals that a callee may change, are the caller's concern. */
bool find_counted_loop(const struct stmt *stmt, struct counted_loop *loop);

/* The step with its sign, if it is a constant. */
bool constant_step(const struct counted_loop *loop, int64_t *step);

#endif
