/* What an annotation asks for, apart from how it was spelled: any pragma language can fill
 * these in. Expressions are typed in the scope of the pragma, and tokens_text prints them. */
#ifndef PARSER_DIRECTIVE_H
#define PARSER_DIRECTIVE_H

#include "parser/ast.h"
#include "support/diag.h"

enum directive_kind {
    DIRECTIVE_PARALLEL_FOR,
    DIRECTIVE_ATOMIC,
    /* These two come from other standards, and ask for no kernel by themselves. In the finished
     * tree their `stmt` is a STMT_BLOCK, without braces, that holds `body` if there is one. */
    DIRECTIVE_REGION, /* It applies to the next statement. */
    DIRECTIVE_ALONE,  /* It applies to none, and may stand outside functions. */
};

/* One entry of a clause's list: `x`, `h[0:n]` or `m->values[lo:len]`. */
struct clause_item {
    struct loc loc;
    struct token_range tokens;
    struct expr *base;     /* What stands before the section. An array has not decayed. */
    struct symbol *symbol; /* `base`, if that is a plain variable: always, except in a map. */
    /* Integers. `length` is null without a section, and `lower` is null in `[:n]` too.
     * Of `a[0:n][0:m]`, this is the first section: its rows are taken whole. */
    struct expr *lower, *length;
};

enum reduction_op {
    REDUCE_ADD,
    REDUCE_SUB,
    REDUCE_MUL,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_BIT_AND,
    REDUCE_BIT_OR,
    REDUCE_BIT_XOR,
    REDUCE_AND,
    REDUCE_OR,
};

struct reduction_clause {
    enum reduction_op op;
    struct clause_item item;
};

enum map_direction { MAP_TO = 1, MAP_FROM = 2, MAP_TOFROM = MAP_TO | MAP_FROM };

struct map_clause {
    enum map_direction direction;
    struct clause_item item;
};

enum device_clause { DEVICE_UNSPECIFIED, DEVICE_ANY, DEVICE_CPU, DEVICE_GPU };

enum atomic_form { ATOMIC_UPDATE, ATOMIC_READ, ATOMIC_WRITE, ATOMIC_COMPARE };

/* What another standard's pragma says of a loop's iterations. */
enum claim {
    CLAIM_UNSAID,
    CLAIM_INDEPENDENT,
    CLAIM_UNPROVED, /* The compiler must find out, as under OpenACC's `kernels` and `auto`. */
    CLAIM_SERIAL,
};

typedef VEC(struct clause_item) clause_items;

struct directive {
    enum directive_kind kind;
    enum standard standard;    /* Other than STANDARD_MC: it was written for another compiler. */
    struct loc loc;            /* The pragma's first line. */
    struct token_range tokens; /* From TOKEN_PRAGMA to TOKEN_PRAGMA_END. */
    struct stmt *stmt;         /* The STMT_DIRECTIVE that holds it. */
    struct stmt *body;         /* The statement after it. For a parallel for, a STMT_FOR. */
    struct symbol *function;
    struct directive *outer;            /* The nearest parallel for around it, or null. */
    struct directive *region;           /* The nearest DIRECTIVE_REGION around it, or null. */
    const struct omp_construct *openmp; /* Of a `#pragma omp`; else null. */
    /* Of its own loop, and of the loops inside that say nothing themselves. */
    enum claim claim, inner_claim;
    const struct diag_message *fault; /* Or null: where another standard's pragma is unreadable. */
    bool keeps_rounding;              /* It lies in a loop that was wrongly declared independent. */

    /* parallel for. A variable is in one reduction or private list at most,
     * except that it may be both firstprivate and lastprivate. */
    int collapse; /* 1 without the clause. */
    struct loc collapse_loc;
    VEC(struct reduction_clause) reductions;
    clause_items privates, firstprivates, lastprivates;
    clause_items private_sections; /* OpenACC's, of pointers. */
    VEC(struct map_clause) maps;
    struct expr *block[3]; /* Integers, maybe not constant; positive where they are. */
    int block_count;
    struct expr *condition; /* Of `if`, or null. */
    enum device_clause device;
    struct loc device_loc;

    /* atomic. Plain `capture` is ATOMIC_UPDATE with `captures`. The parser does not check
     * that the statement has the form. */
    enum atomic_form atomic;
    bool captures;
};

/* A parallel for without clauses, which `stmt` then holds, and whose place and tokens it takes. */
struct directive *directive_new(struct arena *arena, struct stmt *stmt, struct symbol *function,
                                enum standard standard);

/* Whether the variable is one of the items. */
bool clause_lists(clause_items items, const struct symbol *symbol);

/* As a clause spells it: "+", "max". */
const char *reduction_spelling(enum reduction_op op);
const char *atomic_spelling(enum atomic_form form);

#endif
