#include "parser/type.h"

#include "support/integer.h"

#include <assert.h>

#define BASIC(which) [which] = {.kind = (which)}
static const struct type basic_types[] = {
    BASIC(TYPE_ERROR),    BASIC(TYPE_VOID),   BASIC(TYPE_BOOL),   BASIC(TYPE_CHAR),
    BASIC(TYPE_SCHAR),    BASIC(TYPE_UCHAR),  BASIC(TYPE_SHORT),  BASIC(TYPE_USHORT),
    BASIC(TYPE_INT),      BASIC(TYPE_UINT),   BASIC(TYPE_LONG),   BASIC(TYPE_ULONG),
    BASIC(TYPE_LLONG),    BASIC(TYPE_ULLONG), BASIC(TYPE_INT128), BASIC(TYPE_UINT128),
    BASIC(TYPE_FLOAT16),  BASIC(TYPE_FLOAT),  BASIC(TYPE_DOUBLE), BASIC(TYPE_LDOUBLE),
    BASIC(TYPE_FLOAT128),
};

/* Each is also the alignment. */
static const int scalar_sizes[] = {
    [TYPE_ERROR] = 1,     [TYPE_VOID] = 1,    [TYPE_BOOL] = 1,     [TYPE_CHAR] = 1,
    [TYPE_SCHAR] = 1,     [TYPE_UCHAR] = 1,   [TYPE_SHORT] = 2,    [TYPE_USHORT] = 2,
    [TYPE_INT] = 4,       [TYPE_UINT] = 4,    [TYPE_LONG] = 8,     [TYPE_ULONG] = 8,
    [TYPE_LLONG] = 8,     [TYPE_ULLONG] = 8,  [TYPE_INT128] = 16,  [TYPE_UINT128] = 16,
    [TYPE_FLOAT16] = 2,   [TYPE_FLOAT] = 4,   [TYPE_DOUBLE] = 8,   [TYPE_LDOUBLE] = 16,
    [TYPE_FLOAT128] = 16, [TYPE_POINTER] = 8, [TYPE_FUNCTION] = 1,
};

static const struct type *make(struct arena *arena, struct type type)
{
    return arena_copy(arena, &type, sizeof type);
}

const struct type *type_basic(enum type_kind kind)
{
    assert(kind <= TYPE_FLOAT128);
    return &basic_types[kind];
}

const struct type *type_pointer(struct arena *arena, const struct type *target)
{
    return make(arena, (struct type){.kind = TYPE_POINTER, .base = target});
}

const struct type *type_array(struct arena *arena, const struct type *element, int64_t length)
{
    return make(arena, (struct type){.kind = TYPE_ARRAY, .base = element, .length = length});
}

const struct type *type_complex(struct arena *arena, const struct type *part)
{
    return make(arena, (struct type){.kind = TYPE_COMPLEX, .base = part});
}

const struct type *type_qualified(struct arena *arena, const struct type *type, unsigned added)
{
    if (!(added & ~type_innermost_element(type)->qualifiers))
        return type;
    struct type qualified = *type;
    if (type->kind == TYPE_ARRAY) {
        qualified.base = type_qualified(arena, type->base, added);
        qualified.alias = NULL;
    } else {
        qualified.qualifiers |= added;
    }
    return make(arena, qualified);
}

const struct type *type_unqualified(struct arena *arena, const struct type *type)
{
    if (!type->qualifiers)
        return type;
    struct type unqualified = *type;
    unqualified.qualifiers = 0;
    return make(arena, unqualified);
}

bool type_is_integer(const struct type *type)
{
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_UINT128;
}

bool type_is_signed(const struct type *type)
{
    switch (type->kind) {
    case TYPE_CHAR:
        return !type->is_unsigned_char;
    case TYPE_SCHAR:
    case TYPE_SHORT:
    case TYPE_INT:
    case TYPE_LONG:
    case TYPE_LLONG:
    case TYPE_INT128:
        return true;
    default:
        return false;
    }
}

bool type_is_floating(const struct type *type)
{
    return type->kind >= TYPE_FLOAT16 && type->kind <= TYPE_FLOAT128;
}

bool type_is_arithmetic(const struct type *type)
{
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_COMPLEX;
}

bool type_is_scalar(const struct type *type)
{
    return type_is_arithmetic(type) || type->kind == TYPE_POINTER;
}

bool type_is_record(const struct type *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

bool type_is_complete(const struct type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length >= 0 || type->length_expr;
    return type_is_record(type) ? type->tag->is_complete : type->kind != TYPE_VOID;
}

bool type_has_variable_size(const struct type *type)
{
    for (; type->kind == TYPE_ARRAY; type = type->base)
        if (type->length_expr)
            return true;
    return false;
}

bool type_is_variably_modified(const struct type *type)
{
    for (; type; type = type->base)
        if (type->length_expr)
            return true;
    return false;
}

int64_t type_size(const struct type *type)
{
    switch (type->kind) {
    case TYPE_COMPLEX:
        return 2 * type_size(type->base);
    case TYPE_VECTOR:
    case TYPE_ARRAY: {
        int64_t element = type_size(type->base), size;
        if (element < 0 || type->length < 0 || __builtin_mul_overflow(element, type->length, &size))
            return -1;
        return size;
    }
    case TYPE_STRUCT:
    case TYPE_UNION:
        return type->tag->is_complete ? type->tag->size : -1;
    default:
        return scalar_sizes[type->kind];
    }
}

/* Apart from _Atomic, which gcc does not let raise an array's. */
static int plain_align(const struct type *type)
{
    if (type->align_override)
        return type->align_override;
    if (type->kind == TYPE_COMPLEX || type->kind == TYPE_ARRAY)
        return plain_align(type->base);
    if (type_is_record(type))
        return type->tag->is_complete ? type->tag->align : 1;
    return (int)type_size(type);
}

int type_align(const struct type *type)
{
    int align = plain_align(type);
    if (type->qualifiers & QUALIFIER_ATOMIC) {
        /* What one instruction can exchange is aligned for it. */
        int64_t size = type_size(type);
        if (size > align && size <= 16 && is_power_of_two(size))
            return (int)size;
    }
    return align;
}

const struct type *type_innermost_element(const struct type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return type;
}

static bool parameters_agree(const struct type *a, const struct type *b)
{
    if (!a->has_prototype || !b->has_prototype)
        return true;
    if (a->parameters.count != b->parameters.count || a->is_variadic != b->is_variadic)
        return false;
    for (int i = 0; i < a->parameters.count; i++)
        if (!type_same_unqualified(a->parameters.items[i], b->parameters.items[i]))
            return false;
    return true;
}

bool type_same_unqualified(const struct type *a, const struct type *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case TYPE_POINTER:
        return type_compatible(a->base, b->base);
    case TYPE_COMPLEX:
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        return (a->length < 0 || b->length < 0 || a->length == b->length) &&
               type_same_unqualified(a->base, b->base);
    case TYPE_FUNCTION:
        return type_same_unqualified(a->base, b->base) && parameters_agree(a, b);
    default:
        /* An enum agrees with its integer, but not with another enum. */
        return a->keyword == b->keyword && (!a->tag || !b->tag || a->tag == b->tag);
    }
}

bool type_compatible(const struct type *a, const struct type *b)
{
    return type_innermost_element(a)->qualifiers == type_innermost_element(b)->qualifiers &&
           type_same_unqualified(a, b);
}
