/* C's implicit conversions (C11 6.3), each made a cast node. */
#ifndef PARSER_EXPR_CONVERT_H
#define PARSER_EXPR_CONVERT_H

#include "parser/syntax/state.h"

/* An array or a function as a pointer; anything else as it is. */
struct expr *decay(struct parser *parser, struct expr *expr);

/* The same for a subscript or a call, where the pointer goes nowhere else. */
struct expr *decay_in_place(struct parser *parser, struct expr *expr);

void mark_address_taken(const struct expr *expr);

/* The type of its value: decayed and unqualified. */
const struct type *value_type(struct parser *parser, const struct expr *expr);

/* To the unqualified `type`, with no check. */
struct expr *convert(struct parser *parser, struct expr *expr, const struct type *type);

/* The same, after checking that assignment allows it. What gcc only warns about is allowed. */
struct expr *convert_as_if_assigned(struct parser *parser, struct expr *expr,
                                    const struct type *type);

/* Its type after the integer promotions, bit-fields' included. */
const struct type *promoted_type(struct parser *parser, const struct expr *expr);
struct expr *promote(struct parser *parser, struct expr *expr);

/* Masks the result of arithmetic on a wide unsigned bit-field: see `precision` in struct type. */
struct expr *wrap_to_precision(struct parser *parser, struct expr *expr);

/* For an argument with no parameter: float becomes double too. */
struct expr *promote_argument(struct parser *parser, struct expr *expr);

/* The usual arithmetic conversions, of two promoted types. */
const struct type *common_type(struct parser *parser, const struct type *a, const struct type *b);

/* Decays it, and reports an error unless it is a scalar. */
struct expr *as_condition(struct parser *parser, struct expr *expr);

bool is_null_pointer_constant(const struct expr *expr);

#endif
