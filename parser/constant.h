/* Evaluates constant expressions as the target would. Each function returns false for what it
 * cannot know: a variable (a const one too), an address, a division by zero. */
#ifndef PARSER_CONSTANT_H
#define PARSER_CONSTANT_H

#include "parser/ast.h"

/* An integer, extended to 64 bits as its type's sign says, or a pointer made from one. */
bool const_int(const struct expr *expr, int64_t *value);

/* Any integer or real floating expression. Each step is rounded to its own type. */
bool const_float(const struct expr *expr, long double *value);

/* Whether a scalar differs from zero. */
bool const_truth(const struct expr *expr, bool *value);

#endif
