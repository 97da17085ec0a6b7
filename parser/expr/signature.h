/* The types of the functions that gcc knows by name, written a letter to a type: the result,
 * then the parameters.
 *
 *   v void   b _Bool   h unsigned short   i int   u unsigned   l long   z unsigned long
 *   q long long   Q unsigned long long   f float   d double   e long double
 *   p void *   P const void *   s char *   S const char *   I int *   . and more
 *
 * A family has one function for each floating type, by suffix (sin, sinf, sinl):
 *   r that type   R a pointer to it   c its complex type
 *
 * A type-generic builtin has, after its result, the least number of arguments that it takes.
 * Its result may also be:
 *   = the type of the first argument   * what that points to   c its complex type */
#ifndef PARSER_EXPR_SIGNATURE_H
#define PARSER_EXPR_SIGNATURE_H

#include "parser/syntax/state.h"

struct signature {
    const char *letters; /* Null if the name is not known. */
    const struct type *real;
};

struct signature signature_of(const struct parser *parser, const char *name);
bool signature_is_generic(struct signature signature);
const struct type *signature_type(struct parser *parser, struct signature signature, char letter);

#endif
