/* Places a struct's members as gcc does under the System V ABIs of x86-64 and AArch64. */
#ifndef PARSER_DECL_LAYOUT_H
#define PARSER_DECL_LAYOUT_H

#include "parser/type.h"

/* A member with what its attributes ask for. */
struct field {
    struct member *member;
    int align; /* Or 0. */
    bool is_packed;
};

typedef VEC(struct field) field_list;

struct layout_rules {
    bool is_union;
    int align;           /* Asked for the whole, or 0. */
    int pack;            /* From `#pragma pack`, or 0. */
    bool padding_aligns; /* An unnamed bit-field raises the alignment, as a named one does. */
};

/* Completes the tag and its members. Returns false if its size would overflow. */
bool lay_out(struct tag *tag, field_list fields, struct layout_rules rules);

#endif
