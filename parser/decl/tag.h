/* Structs, unions and enums (C11 6.7.2.1 to 6.7.2.3). For an enum, `kind` is TYPE_UINT. */
#ifndef PARSER_DECL_TAG_H
#define PARSER_DECL_TAG_H

#include "parser/decl/declarator.h"
#include "parser/decl/layout.h"

/* A struct, union or enum whose braces are being read. */
struct definition {
    struct type *type;
    struct attributes attributes;
    field_list fields;
    const struct specifiers *specifiers; /* Of the members being declared. */
    symbol_list enumerators;
};

const struct type *tag_reference(struct parser *parser, enum type_kind kind, int name);

/* `token` is the name, or else the keyword. */
struct definition *tag_begin(struct parser *parser, enum type_kind kind, int token, bool is_name);

void record_add(struct parser *parser, struct definition *record,
                const struct declarator *declarator, struct token_range range);
void record_add_anonymous(struct parser *parser, struct definition *record,
                          const struct specifiers *specifiers, int token);
const struct type *record_end(struct parser *parser, struct definition *record,
                              struct token_range range);

void enum_add(struct parser *parser, struct definition *enumeration, int name,
              const struct expr *value);
const struct type *enum_end(struct parser *parser, struct definition *enumeration,
                            struct token_range range);

/* The index of the member called `name`, or of the anonymous one that holds it; else -1. */
int find_member(const struct tag *tag, const char *name);
void report_no_member(struct parser *parser, const struct type *record, int name);

#endif
