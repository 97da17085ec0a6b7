/* What is known of a value throughout a stretch of host code, in terms that hold just before it.
 * Numbers are `long`, modulo 2^64. */
#ifndef ANALYSIS_HOST_EFFECTS_VALUE_H
#define ANALYSIS_HOST_EFFECTS_VALUE_H

#include "parser/ast.h"

/* constant + scale * text, which the stretch does not change. */
struct amount {
    int64_t constant, scale;
    const char *text; /* An operand of type long, safe to evaluate; null if the scale is 0. */
};

bool same_text(const char *a, const char *b); /* Either may be null. */

struct amount amount_of(int64_t constant);
struct amount amount_of_text(const char *text);
struct amount amount_add(struct arena *arena, struct amount a, struct amount b);
struct amount amount_subtract(struct arena *arena, struct amount a, struct amount b);
struct amount amount_multiply(struct arena *arena, struct amount a, struct amount b);
bool amount_equal(struct amount a, struct amount b);
const char *amount_text(struct arena *arena, struct amount amount);
const char *amount_operand(struct arena *arena, struct amount amount); /* With any parentheses. */

/* stride * t, for the t in [0, *count) that one loop has reached. `count` identifies the loop. */
struct term {
    struct amount stride;
    const struct amount *count;
};

enum { MAX_TERMS = 4, MAX_BASES = 4 };

/* start + the sum of the terms. A zeroed one is unknown. */
struct affine {
    bool is_known;
    struct amount start;
    struct term terms[MAX_TERMS];
    int term_count;
};

static const struct affine unknown_number;

struct affine affine_of(struct amount amount);
bool affine_is_fixed(const struct affine *form); /* It is known, and has no terms. */
struct affine affine_add(struct arena *arena, struct affine a, struct affine b);
struct affine affine_multiply(struct arena *arena, struct affine a, struct affine b);

/* Where a pointer came from: the address of a variable, or else some other pointer. */
struct base {
    const struct symbol *variable;
    const char *text; /* As C, of a pointer type. Null for a variable that cannot be named. */
    /* If not null, the pointer is any one in a table that `text` points to. This lists an offset,
     * a stride and a count for that table, and for each further one on the way. */
    const char *rows;
};

bool base_equal(struct base a, struct base b);

/* An integer is `number`. A pointer is `number` bytes from one of its bases; with none, it leads
 * to nothing that a device holds. A zeroed value is unknown. */
struct value {
    struct affine number;
    bool has_bases;
    bool may_go_back; /* To before its base, which may then be the end of an object. */
    struct base bases[MAX_BASES];
    int base_count;
};

static const struct value unknown_value;

/* Whether it is an integer type that a `number` can hold. */
bool is_followed_integer(const struct type *type);

struct value value_at(struct base base);
struct value value_off_device(void);

/* Makes `into` stand for either pointer, at any offset. Returns whether that added anything. */
bool value_join(struct value *into, const struct value *other);

#endif
