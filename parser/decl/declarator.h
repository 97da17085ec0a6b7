/* Declarators (C11 6.7.6): the `*name[3]` part, kept as a list of steps until its base is known. */
#ifndef PARSER_DECL_DECLARATOR_H
#define PARSER_DECL_DECLARATOR_H

#include "parser/decl/specifier.h"

/* One step from a type to a pointer to it, an array of it or a function that returns it. */
struct derivation {
    enum type_kind kind;
    unsigned qualifiers;
    struct expr *length;    /* Null for `[]`. */
    bool length_is_unknown; /* `[*]` */
    symbol_list parameters;
    struct scope *scope; /* Of the parameters: a definition's body carries on in it. */
    bool has_prototype, is_variadic;
    struct derivation *next; /* Nearer to the name. */
};

struct declarator {
    const char *name; /* Null if it is abstract. */
    int token;        /* The name, or a place for messages. */
    struct derivation *outermost, *innermost;
    struct expr *width; /* Of a bit-field. */
};

struct declarator *declarator_new(struct parser *parser, int token, bool is_name);
struct declarator *declarator_derive(struct declarator *declarator, struct derivation *derivation);

struct derivation *derive_pointer(struct parser *parser, unsigned qualifiers);
struct derivation *derive_array(struct parser *parser, unsigned qualifiers, struct expr *length);
struct derivation *derive_unspecified_array(struct parser *parser, unsigned qualifiers,
                                            struct token_range star);

/* Opens the scope of the parameters, which the grammar closes. */
struct derivation *derive_function(struct parser *parser, bool has_prototype);
void add_parameter(struct parser *parser, struct derivation *function, struct symbol *parameter);
void add_parameter_name(struct parser *parser, struct derivation *function, int token);
struct symbol *declare_parameter(struct parser *parser, const struct specifiers *specifiers,
                                 const struct declarator *declarator, struct token_range range);
void set_parameter_type(struct parser *parser, struct symbol *parameter, const struct type *written,
                        const struct declarator *declarator);

/* The declared type. `attributes` gets the specifiers' and those in `range`. */
const struct type *declarator_type(struct parser *parser, const struct specifiers *specifiers,
                                   const struct declarator *declarator, struct token_range range,
                                   struct attributes *attributes);
const struct type *declarator_type_name(struct parser *parser, const struct specifiers *specifiers,
                                        const struct declarator *declarator,
                                        struct token_range range);

#endif
