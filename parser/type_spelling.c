/* Prints a type by wrapping a declarator around a name, from the inside out. */
#include "parser/ast.h"
#include "support/text.h"

#include <inttypes.h>

static const char *const basic_names[] = {
    [TYPE_ERROR] = "<error>",
    [TYPE_VOID] = "void",
    [TYPE_BOOL] = "_Bool",
    [TYPE_CHAR] = "char",
    [TYPE_SCHAR] = "signed char",
    [TYPE_UCHAR] = "unsigned char",
    [TYPE_SHORT] = "short",
    [TYPE_USHORT] = "unsigned short",
    [TYPE_INT] = "int",
    [TYPE_UINT] = "unsigned",
    [TYPE_LONG] = "long",
    [TYPE_ULONG] = "unsigned long",
    [TYPE_LLONG] = "long long",
    [TYPE_ULLONG] = "unsigned long long",
    [TYPE_INT128] = "__int128",
    [TYPE_UINT128] = "unsigned __int128",
    [TYPE_FLOAT16] = "_Float16",
    [TYPE_FLOAT] = "float",
    [TYPE_DOUBLE] = "double",
    [TYPE_LDOUBLE] = "long double",
    [TYPE_FLOAT128] = "_Float128",
};

static const char *qualifier_words(struct arena *arena, unsigned qualifiers)
{
    return arena_format(arena, "%s%s%s%s", qualifiers & QUALIFIER_CONST ? "const " : "",
                        qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
                        qualifiers & QUALIFIER_RESTRICT ? "__restrict " : "",
                        qualifiers & QUALIFIER_ATOMIC ? "_Atomic " : "");
}

/* A local typedef is seen through, so that the text also holds outside its function. */
static bool goes_by_alias(const struct type *type)
{
    if (!type->alias)
        return false;
    if (type_is_record(type) && !type->tag->name)
        return true;
    return !type->alias->owner && !(type->alias->type->qualifiers & ~type->qualifiers);
}

static const char *specifier(struct arena *arena, const struct type *type)
{
    if (type_is_record(type))
        return arena_format(arena, "%s %s", type->kind == TYPE_STRUCT ? "struct" : "union",
                            type->tag->name ? type->tag->name : "<anonymous>");
    if (type->tag && type->tag->name && !type->tag->is_local)
        return arena_format(arena, "enum %s", type->tag->name);
    if (type->kind == TYPE_COMPLEX)
        return arena_format(arena, "%s _Complex", specifier(arena, type->base));
    if (type->kind == TYPE_VECTOR)
        return arena_format(arena, "%s __attribute__((vector_size(%" PRId64 ")))",
                            specifier(arena, type->base), type_size(type));
    return type->keyword ? type->keyword : basic_names[type->kind];
}

static const char *length_text(struct arena *arena, const struct type *array)
{
    if (!array->length_expr)
        return array->length < 0 ? "" : arena_format(arena, "%" PRId64, array->length);
    const struct expr *length = expr_without_implicit_casts(array->length_expr);
    return length->kind == EXPR_NAME ? length->symbol->name : "*";
}

static const char *parameter_list(struct arena *arena, const struct type *function)
{
    if (!function->parameters.count)
        return function->has_prototype ? "void" : "";
    struct text list = {.arena = arena};
    VEC_EACH (parameter, function->parameters)
        text_print(&list, "%s%s", list.length ? ", " : "", type_spelling(arena, *parameter, ""));
    if (function->is_variadic)
        text_print(&list, ", ...");
    return text_string(&list);
}

const char *type_spelling(struct arena *arena, const struct type *type, const char *name)
{
    for (; !goes_by_alias(type); type = type->base) {
        if (type->kind == TYPE_POINTER) {
            name = arena_format(arena, "*%s%s", qualifier_words(arena, type->qualifiers), name);
            continue;
        }
        if (type->kind != TYPE_ARRAY && type->kind != TYPE_FUNCTION)
            break;
        if (name[0] == '*')
            name = arena_format(arena, "(%s)", name);
        name = type->kind == TYPE_ARRAY
                   ? arena_format(arena, "%s[%s]", name, length_text(arena, type))
                   : arena_format(arena, "%s(%s)", name, parameter_list(arena, type));
    }
    bool by_alias = goes_by_alias(type);
    unsigned qualifiers = type->qualifiers & ~(by_alias ? type->alias->type->qualifiers : 0);
    return arena_format(arena, "%s%s%s%s", qualifier_words(arena, qualifiers),
                        by_alias ? type->alias->name : specifier(arena, type),
                        name[0] && name[0] != '[' ? " " : "", name);
}
