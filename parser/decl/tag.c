#include "parser/decl/tag.h"

#include "parser/constant.h"
#include "parser/syntax/lookahead.h"

#include <limits.h>

static struct type *new_tagged(struct parser *parser, enum type_kind kind, int token, bool is_name)
{
    struct type *type = NEW(parser->arena, struct type);
    type->kind = kind;
    type->tag = NEW(parser->arena, struct tag);
    type->tag->loc = token_loc(parser, token);
    type->tag->is_local = !at_file_scope(parser);
    if (is_name) {
        type->tag->name = parser->tokens[token].text;
        table_put(parser->arena, &parser->scope->tags, type->tag->name, type);
    }
    return type;
}

static bool is_same_keyword(struct parser *parser, const struct type *type, enum type_kind kind,
                            int name)
{
    if (type_is_record(type) ? type->kind == kind : kind == TYPE_UINT)
        return true;
    error_at(parser, name, "this tag already names '%s'", type_name(parser, type));
    return false;
}

const struct type *tag_reference(struct parser *parser, enum type_kind kind, int name)
{
    /* `struct s;` hides any outer one (6.7.2.3p7). */
    bool declares = token_is(parser, token_after(parser, name), ";");
    for (const struct scope *scope = parser->scope; scope;
         scope = declares ? NULL : scope->parent) {
        const struct type *type = table_get(&scope->tags, parser->tokens[name].text);
        if (type)
            return is_same_keyword(parser, type, kind, name) ? type : type_basic(TYPE_ERROR);
    }
    return new_tagged(parser, kind, name, true);
}

struct definition *tag_begin(struct parser *parser, enum type_kind kind, int token, bool is_name)
{
    struct definition *definition = NEW(parser->arena, struct definition);
    struct type *type =
        is_name ? table_get(&parser->scope->tags, parser->tokens[token].text) : NULL;
    if (type && type->tag->is_defined) {
        error_at(parser, token, "'%s' is already defined", type_name(parser, type));
        diag_note(parser->diag, type->tag->loc, "it was defined here");
    }
    if (!type || type->tag->is_defined || !is_same_keyword(parser, type, kind, token))
        type = new_tagged(parser, kind, token, is_name);
    type->tag->is_defined = true;
    type->tag->loc = token_loc(parser, token);
    definition->type = type;

    int keyword = token;
    while (is_name && !token_is_one_of(parser, keyword, "struct union enum"))
        keyword--;
    attributes_take(parser, (struct token_range){keyword, keyword}, &definition->attributes);
    return definition;
}

int find_member(const struct tag *tag, const char *name)
{
    for (int i = 0; i < tag->members.count; i++) {
        const struct member *member = tag->members.items[i];
        if (member->name ? member->name == name
                         : !member->is_bit_field && find_member(member->type->tag, name) >= 0)
            return i;
    }
    return -1;
}

void report_no_member(struct parser *parser, const struct type *record, int name)
{
    string_list names = {0};
    VEC_EACH (member, record->tag->members)
        if ((*member)->name)
            VEC_PUSH(parser->arena, names, (*member)->name);
    const char *text = parser->tokens[name].text;
    error_at(parser, name, "'%s' has no member named '%s'%s", type_name(parser, record), text,
             suggestion(parser, text, names.items, names.count));
}

static void read_width(struct parser *parser, struct member *member, const struct expr *width)
{
    int64_t bits = 1, most = member->type->kind == TYPE_BOOL ? 1 : 8 * type_size(member->type);
    if (!type_is_integer(member->type)) {
        diag_error(parser->diag, member->loc, "a bit-field must have an integer type");
        member->type = type_basic(TYPE_INT);
    } else if (!const_int(width, &bits) || bits < (member->name != NULL) || bits > most) {
        diag_error(parser->diag, width->loc, "the width must be a constant from 1 to %d",
                   (int)most);
        bits = 1;
    }
    member->is_bit_field = true;
    member->bit_width = (int)bits;
}

static struct member *add_field(struct parser *parser, struct definition *record,
                                struct member member, const struct attributes *attributes)
{
    struct field field = {.member = arena_copy(parser->arena, &member, sizeof member),
                          .align = attributes->align,
                          .is_packed = (attributes->flags & ATTRIBUTE_PACKED) != 0};
    VEC_PUSH(parser->arena, record->fields, field);
    return field.member;
}

void record_add(struct parser *parser, struct definition *record,
                const struct declarator *declarator, struct token_range range)
{
    struct attributes attributes;
    const struct type *type =
        declarator_type(parser, record->specifiers, declarator, range, &attributes);
    bool is_flexible = type->kind == TYPE_ARRAY && !type_is_complete(type);
    if (type_has_variable_size(type)) {
        error_at(parser, declarator->token, "a member's size must be constant: use a pointer");
        type = type_basic(TYPE_ERROR);
    } else if (type->kind == TYPE_FUNCTION || (!type_is_complete(type) && !is_flexible)) {
        error_at(parser, declarator->token, "a member cannot have the incomplete type '%s'",
                 type_name(parser, type));
        type = type_basic(TYPE_ERROR);
    }
    struct member *member = add_field(parser, record,
                                      (struct member){.name = declarator->name,
                                                      .type = type,
                                                      .loc = token_loc(parser, declarator->token)},
                                      &attributes);
    if (declarator->width)
        read_width(parser, member, declarator->width);
}

/* Anything but a struct or union defined here without a tag declares no member. */
void record_add_anonymous(struct parser *parser, struct definition *record,
                          const struct specifiers *specifiers, int token)
{
    const struct type *type = specifiers->type;
    if (type_is_record(type) && !type->tag->name && !type->alias)
        add_field(parser, record, (struct member){.type = type, .loc = token_loc(parser, token)},
                  &specifiers->attributes);
}

const struct type *record_end(struct parser *parser, struct definition *record,
                              struct token_range range)
{
    attributes_take(parser, (struct token_range){range.last, range.last}, &record->attributes);
    struct tag *tag = record->type->tag;
    VEC_EACH (field, record->fields) {
        field->is_packed |= (record->attributes.flags & ATTRIBUTE_PACKED) != 0;
        VEC_PUSH(parser->arena, tag->members, field->member);
    }
    struct layout_rules rules = {.is_union = record->type->kind == TYPE_UNION,
                                 .align = record->attributes.align,
                                 .pack = (int)parser->tokens[range.last].pack,
                                 .padding_aligns = parser->dialect.is_aarch64};
    if (!lay_out(tag, record->fields, rules))
        diag_error(parser->diag, tag->loc, "this type is too large");
    return record->type;
}

static bool is_negative(const struct symbol *enumerator)
{
    return enumerator->value < 0 && type_is_signed(enumerator->type);
}

static bool fits_int(const struct symbol *enumerator)
{
    return is_negative(enumerator) ? enumerator->value >= INT_MIN
                                   : (uint64_t)enumerator->value <= INT_MAX;
}

void enum_add(struct parser *parser, struct definition *enumeration, int name,
              const struct expr *value)
{
    struct symbol *enumerator = symbol_new(parser, SYMBOL_ENUMERATOR, name, type_basic(TYPE_INT));
    if (value && type_is_integer(value->type) && const_int(value, &enumerator->value)) {
        enumerator->type = value->type;
    } else if (value && value->kind != EXPR_ERROR) {
        diag_error(parser->diag, value->loc, "the value of '%s' must be an integer constant",
                   enumerator->name);
    } else if (enumeration->enumerators.count) {
        const struct symbol *previous = VEC_LAST(enumeration->enumerators);
        enumerator->value = (int64_t)((uint64_t)previous->value + 1);
        enumerator->type = previous->type;
    }
    if (fits_int(enumerator))
        enumerator->type = type_basic(TYPE_INT);
    VEC_PUSH(parser->arena, enumeration->enumerators, enumerator);
    if (parser->function)
        VEC_PUSH(parser->arena, parser->function->enumerators, enumerator);
    scope_add(parser, enumerator);
}

/* As gcc does: unsigned unless a value is negative, and no narrower than int unless packed. */
static enum type_kind enum_kind(const struct definition *enumeration)
{
    uint64_t magnitude = 0;
    bool is_signed = false;
    VEC_EACH (each, enumeration->enumerators) {
        is_signed |= is_negative(*each);
        magnitude |= (uint64_t)(is_negative(*each) ? ~(*each)->value : (*each)->value);
    }
    enum type_kind kind = enumeration->attributes.flags & ATTRIBUTE_PACKED ? TYPE_SCHAR : TYPE_INT;
    while (kind < TYPE_LONG && magnitude >> (8 * type_size(type_basic(kind)) - is_signed))
        kind += 2;
    return kind + !is_signed;
}

const struct type *enum_end(struct parser *parser, struct definition *enumeration,
                            struct token_range range)
{
    attributes_take(parser, (struct token_range){range.last, range.last}, &enumeration->attributes);
    struct type *type = enumeration->type;
    type->kind = enum_kind(enumeration);
    const struct type *sized = attributes_apply(parser, &enumeration->attributes, type, range.last);
    if (type_is_integer(sized))
        type->kind = sized->kind;
    type->tag->is_complete = true;
    VEC_EACH (enumerator, enumeration->enumerators)
        if (!fits_int(*enumerator))
            (*enumerator)->type = type;
    return type;
}
