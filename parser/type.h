/* C's types, laid out as gcc lays them out on a 64-bit Linux. A type never changes once made,
 * except that a struct gains its members. Compare types by function, never by address. */
#ifndef PARSER_TYPE_H
#define PARSER_TYPE_H

#include "support/source.h"
#include "support/vec.h"

#include <stdbool.h>
#include <stdint.h>

struct expr;
struct symbol;

enum type_kind {
    TYPE_ERROR, /* Only in a unit with errors. */
    TYPE_VOID,
    /* Integers, by rank. From TYPE_SCHAR on, each signed kind is followed by its unsigned one. An
     * enum has the kind of the integer that holds it. */
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SCHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_LLONG,
    TYPE_ULLONG,
    TYPE_INT128,
    TYPE_UINT128,
    /* Real floating types, by rank. `_Float32` has the kind of float, and so on. */
    TYPE_FLOAT16,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LDOUBLE,
    TYPE_FLOAT128,
    /* Made from `base`. */
    TYPE_COMPLEX,
    TYPE_VECTOR, /* GNU's vector_size. */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    /* Described by `tag`. */
    TYPE_STRUCT,
    TYPE_UNION,
};

/* In bytes. It is small enough that sizes can be counted in bits, and added, without overflow. */
#define LARGEST_OBJECT (INT64_C(1) << 56)

enum qualifier {
    QUALIFIER_CONST = 1,
    QUALIFIER_VOLATILE = 2,
    QUALIFIER_RESTRICT = 4,
    QUALIFIER_ATOMIC = 8,
};

struct member {
    const char *name; /* Null for an anonymous struct or union, and for a padding bit-field. */
    const struct type *type;
    struct loc loc;
    int64_t offset; /* In bytes, from the start of the struct that holds it directly. */
    int align;      /* As attributes and `#pragma pack` leave it. */
    /* A bit-field takes `bit_width` bits from bit `bit_offset` (0 is the lowest) of the
     * little-endian bytes at `offset`. Those are an aligned object of its type, unless it is
     * packed: then `offset` is its first byte, and it may run past the size of its type. */
    bool is_bit_field;
    int bit_offset, bit_width;
    bool is_packed; /* It may lie at an address that its type would not. */
};

/* One struct, union or enum: the identity that all its qualified versions share. */
struct tag {
    const char *name; /* Null if it has none. */
    struct loc loc;
    bool is_defined, is_complete; /* From its opening brace on, and from its closing one. */
    bool is_local;                /* Declared inside a function: file scope cannot name it. */
    VEC(struct member *) members;
    int64_t size;
    int align;
};

struct type {
    enum type_kind kind;
    unsigned qualifiers;     /* An array has none: its elements do. */
    const struct type *base; /* The part, element, target or result. */
    struct tag *tag;         /* Of a struct, a union or an enum; else null. */

    /* An array or a vector. The length is -1 for `[]` and for a variable length. */
    int64_t length;
    /* A variable length, as a size_t. It is evaluated once, where it is written, and its address
     * identifies it: later changes to its variables do not change the type. */
    struct expr *length_expr;

    /* A function. Array and function parameters are already pointers. */
    VEC(const struct type *) parameters;
    bool has_prototype, is_variadic;

    /* gcc calculates with a bit-field of 33 to 63 bits in just those bits. Only the parser needs
     * to know: it puts the masks in the tree. 0 for all other values. */
    int precision;
    bool is_unsigned_char;      /* Plain char, where that is unsigned. */
    int align_override;         /* From an attribute on a typedef, or 0. */
    const char *keyword;        /* `_Float32` and its kin, which _Generic tells from float. */
    const struct symbol *alias; /* The typedef that it was named by, or null. */
};

/* From TYPE_ERROR to TYPE_FLOAT128. size_t is TYPE_ULONG and ptrdiff_t is TYPE_LONG. */
const struct type *type_basic(enum type_kind kind);
const struct type *type_pointer(struct arena *arena, const struct type *target);
const struct type *type_array(struct arena *arena, const struct type *element, int64_t length);
const struct type *type_complex(struct arena *arena, const struct type *part);
const struct type *type_qualified(struct arena *arena, const struct type *type, unsigned added);
const struct type *type_unqualified(struct arena *arena, const struct type *type);

bool type_is_integer(const struct type *type);
bool type_is_signed(const struct type *type);     /* A signed integer. */
bool type_is_floating(const struct type *type);   /* Real, not complex. */
bool type_is_arithmetic(const struct type *type); /* Integer, floating or complex. */
bool type_is_scalar(const struct type *type);     /* Arithmetic or a pointer. */
bool type_is_record(const struct type *type);     /* A struct or a union. */
bool type_is_complete(const struct type *type);
bool type_has_variable_size(const struct type *type);    /* `int[n]` and `int[3][n]`. */
bool type_is_variably_modified(const struct type *type); /* Those, and `int (*)[n]` too. */

/* In bytes; -1 if incomplete or variable. As in GNU C, void and functions have size 1. */
int64_t type_size(const struct type *type);
int type_align(const struct type *type);

/* What is left of an array without all its dimensions. Any other type gives itself. */
const struct type *type_innermost_element(const struct type *type);

/* C11 6.2.7, so qualifiers count. */
bool type_compatible(const struct type *a, const struct type *b);
/* The same, ignoring the outermost qualifiers. */
bool type_same_unqualified(const struct type *a, const struct type *b);

/* C text that declares `name` with this type, or with "" the type's own name: `double (*a)[8]`.
 * It uses the typedefs and tags that the user did, so it holds where those are in scope.
 * A variable length is printed as `[*]` unless it is a plain variable. */
const char *type_spelling(struct arena *arena, const struct type *type, const char *name);

#endif
