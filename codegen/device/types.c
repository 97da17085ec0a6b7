/* Types and declarations. A record is defined when it is first named, with every gap filled, so
 * that it has the host's layout and a copy keeps all its bytes. */
#include "codegen/device/printer.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static int size_rank(const struct ir_type *type)
{
    return __builtin_ctzll((unsigned long long)type->size);
}

const char *type_word(const struct ir_type *number)
{
    static const char *const integers[4][2] = {
        {"uchar", "char"}, {"ushort", "short"}, {"uint", "int"}, {"ulong", "long"}};
    if (number->kind == IR_FLOAT)
        return number->size == 4 ? "float" : "double";
    return number->kind == IR_BOOL ? "bool" : integers[size_rank(number)][number->is_signed];
}

const char *aligned_to(struct printer *printer, int64_t bytes)
{
    return arena_format(printer->arena, "%s%" PRId64 "%s", printer->dialect->aligned_open, bytes,
                        printer->dialect->aligned_close);
}

static void pad(struct printer *printer, struct text *out, struct name_set *names, const char *name,
                int64_t bytes)
{
    lay_out_code(out, "%s %s[%" PRId64 "];", printed_type(printer, &ir_u8),
                 take_name(printer, names, name), bytes);
}

static void print_fields(struct printer *printer, struct text *out, const struct ir_type *record)
{
    struct name_set names = {0};
    VEC_EACH (field, record->fields)
        table_put(printer->arena, &printer->names, field,
                  take_name(printer, &names, field->name && *field->name ? field->name : "part"));
    /* Only a union's first member can be initialised, and an empty struct has a byte in C++. */
    const bool starts_with_bytes = record->is_union || !record->fields.count;
    if (starts_with_bytes)
        pad(printer, out, &names, "bytes", record->size);
    int64_t end = starts_with_bytes ? record->size : 0;
    VEC_EACH (field, record->fields) {
        assert(record->is_union || field->offset >= end);
        if (field->offset > end)
            pad(printer, out, &names, "padding", field->offset - end);
        lay_out_code(out, "%s;",
                     declaration(printer, field->type, table_get(&printer->names, field)));
        if (field->offset + field->type->size > end)
            end = field->offset + field->type->size;
    }
    if (end < record->size)
        pad(printer, out, &names, "padding", record->size - end);
}

static const char *record_attributes(struct printer *printer, const struct ir_type *record)
{
    bool is_packed = false;
    int64_t align = 1;
    VEC_EACH (field, record->fields) {
        is_packed |= field->type->align > record->align || field->offset % field->type->align;
        if (field->type->align > align)
            align = field->type->align;
    }
    const char *packing = is_packed ? "__attribute__((packed)) " : "";
    if (record->align == (is_packed ? 1 : align))
        return packing;
    return arena_format(printer->arena, "%s%s ", packing, aligned_to(printer, record->align));
}

static const char *record_name(struct printer *printer, const struct ir_type *record)
{
    const char *name = table_get(&printer->names, record);
    if (name)
        return name;
    const char *keyword = record->is_union ? "union" : "struct";
    const char *tag =
        take_name(printer, &printer->tags, record->name && *record->name ? record->name : "record");
    name = arena_format(printer->arena, "%s %s", keyword, tag);
    table_put(printer->arena, &printer->names, record, name);

    struct text fields = {.arena = printer->arena, .indent = 1};
    print_fields(printer, &fields, record);
    struct text *out = &printer->definitions;
    print_guarded(printer, out, needs_of_type(record), NULL,
                  arena_format(printer->arena, "%s %s%s {\n%s};\n", keyword,
                               record_attributes(printer, record), tag, text_string(&fields)));
    if (printer->dialect->static_assertion)
        lay_out_code(out,
                     "%s(" OPEN "sizeof(%s) == %" PRId64 "," GAP "\"as on the host\"" CLOSE ");",
                     printer->dialect->static_assertion, name, record->size);
    text_line(out, "%s", "");
    return name;
}

const char *field_name(struct printer *printer, const struct ir_type *record,
                       const struct ir_field *field)
{
    record_name(printer, record);
    const char *name = table_get(&printer->names, field);
    assert(name);
    return name;
}

static const char *specifier(struct printer *printer, const struct ir_type *type)
{
    printer->needs |= needs_of_type(type);
    switch (type->kind) {
    case IR_BOOL:
        return printer->dialect->bool_type;
    case IR_INTEGER:
        return printer->dialect->integer_types[size_rank(type)][type->is_signed];
    case IR_FLOAT:
        return type_word(type);
    case IR_POINTER:
        return use_piece(printer, PIECE_ADDRESS);
    case IR_VECTOR:
        if (type->size > 16)
            return use_piece_for(printer, PIECE_WIDE_VECTOR,
                                 (struct piece_arguments){.type = type->element});
        return arena_format(printer->arena, "%s%" PRId64, type_word(type->element), type->length);
    case IR_RECORD:
        return record_name(printer, type);
    default:
        assert(type->kind == IR_VOID);
        return "void";
    }
}

/* Moves a type's array bounds to the declarator, and gives what is left of it. */
static const struct ir_type *take_bounds(struct printer *printer, const struct ir_type *type,
                                         const char **declarator)
{
    for (; type->kind == IR_ARRAY; type = type->element)
        *declarator = arena_format(printer->arena, "%s[%" PRId64 "]", *declarator, type->length);
    return type;
}

static const char *joined(struct printer *printer, const char *left, const char *right)
{
    const bool needs_space = *left && *right && left[strlen(left) - 1] != '*';
    return arena_format(printer->arena, "%s%s%s", left, needs_space ? " " : "", right);
}

const char *declaration(struct printer *printer, const struct ir_type *type, const char *name)
{
    type = take_bounds(printer, type, &name);
    return joined(printer, specifier(printer, type), name);
}

const char *printed_type(struct printer *printer, const struct ir_type *type)
{
    return declaration(printer, type, "");
}

static bool is_punned(const struct printer *printer, const struct ir_type *type,
                      enum ir_space space)
{
    VEC_EACH (pun, printer->usage.puns)
        if (pun->space == space && ir_same_type(pun->type, type))
            return true;
    return false;
}

const char *pointer_declaration(struct printer *printer, const struct ir_type *element,
                                struct qualifiers qualifiers, const char *name)
{
    name = arena_format(printer->arena, element->kind == IR_ARRAY ? "(*%s)" : "*%s", name);
    element = take_bounds(printer, element, &name);
    const char *text =
        is_punned(printer, element, qualifiers.space)
            ? use_piece_for(printer, PIECE_ALIASING, (struct piece_arguments){.type = element})
            : specifier(printer, element);
    const char *space = printer->dialect->address_space[qualifiers.space];
    if (space)
        text = joined(printer, space, text);
    if (qualifiers.is_const)
        text = joined(printer, "const", text);
    return joined(printer, text, name);
}
