/* Designated initialisers, built field by field and printed in lines of a readable width. */
#ifndef CODEGEN_HOST_FIELDS_H
#define CODEGEN_HOST_FIELDS_H

#include "support/text.h"
#include "support/vec.h"

#include <stdbool.h>

/* Start one as `{.arena = arena}`. */
struct fields {
    struct arena *arena;
    string_list list;
};

/* Leaves out a field whose value is null, empty or "0". */
void add_field(struct fields *fields, const char *name, const char *value);
void add_number(struct fields *fields, const char *name, long value);

/* `flags | name` if is_set, else `flags`. No flags are "". */
const char *with_flag(struct arena *arena, const char *flags, bool is_set, const char *name);

/* `{a, b}`, or the same as a compound literal that is an array of `type`: null if it is empty. */
const char *braced(struct arena *arena, string_list items);
const char *array_literal(struct arena *arena, const char *type, string_list items);

/* Prints before, the fields in braces, after, and a line ending. */
void print_fields(struct text *out, const char *before, const struct fields *fields,
                  const char *after);

#endif
