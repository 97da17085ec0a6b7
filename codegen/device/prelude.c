/* The pieces of a dialect's prelude, each of which is printed when code first uses it. */
#include "codegen/device/printer.h"

#include <assert.h>
#include <string.h>

bool is_first_time(struct printer *printer, const char *text)
{
    const size_t length = strlen(text);
    if (table_get_text(&printer->printed, text, length))
        return false;
    table_put_text(printer->arena, &printer->printed, text, length, text);
    return true;
}

static const char *placeholder(struct printer *printer, char letter,
                               const struct piece_arguments *arguments)
{
    const struct dialect *dialect = printer->dialect;
    switch (letter) {
    case 'T':
        return printed_type(printer, arguments->type);
    case 'W':
        return type_word(arguments->type);
    case 'B':
        return dialect->swaps[arguments->type->size == 8].word;
    case 'C':
        return dialect->swaps[arguments->type->size == 8].function;
    case 'S':
        return dialect->address_space[arguments->space] + strlen("__");
    default:
        assert(letter == 'N');
        return arena_format(printer->arena, "%d", arguments->number);
    }
}

static const char *expand(struct printer *printer, const char *pattern,
                          const struct piece_arguments *arguments)
{
    if (!pattern || !strchr(pattern, '$'))
        return pattern;
    struct text out = {.arena = printer->arena};
    for (const char *at = pattern; *at; at++)
        if (*at == '$')
            text_print(&out, "%s", placeholder(printer, *++at, arguments));
        else
            text_append(&out, at, 1);
    return text_string(&out);
}

static struct text *section_of(struct printer *printer, enum piece_id id)
{
    switch (id) {
    case PIECE_DOUBLES:
    case PIECE_WIDE_ATOMICS:
    case PIECE_NO_WARNINGS:
    case PIECE_LOCAL_LIMIT:
        return &printer->directives;
    case PIECE_ADDRESS:
    case PIECE_ALIASING:
    case PIECE_WIDE_VECTOR:
        return &printer->definitions;
    default:
        return &printer->functions;
    }
}

unsigned needs_of_type(const struct ir_type *type)
{
    if (type->kind == IR_ARRAY || type->kind == IR_VECTOR)
        return needs_of_type(type->element);
    unsigned needs = type->kind == IR_FLOAT && type->size == 8 ? NEEDS_DOUBLES : 0;
    if (type->kind == IR_RECORD)
        VEC_EACH (field, type->fields)
            needs |= needs_of_type(field->type);
    return needs;
}

void print_guarded(struct printer *printer, struct text *out, unsigned needs, const char *condition,
                   const char *lines)
{
    for (int id = PIECE_WIDE_ATOMICS; id >= PIECE_DOUBLES; id--) {
        const char *macro = needs & 1U << id ? use_piece(printer, id) : NULL;
        if (macro)
            condition = arena_format(printer->arena, "defined %s%s%s", macro,
                                     condition ? " && " : "", condition ? condition : "");
    }
    if (condition)
        text_line(out, "#if %s", condition);
    text_append(out, lines, strlen(lines));
    if (condition)
        text_line(out, "#endif");
}

static unsigned needs_of_piece(enum piece_id id, const struct ir_type *type)
{
    const bool is_wide_atomic = (id == PIECE_LOAD || id == PIECE_REPLACE) && type->size == 8;
    return (type ? needs_of_type(type) : 0) | (is_wide_atomic ? NEEDS_WIDE_ATOMICS : 0);
}

const char *use_piece_for(struct printer *printer, enum piece_id id,
                          struct piece_arguments arguments)
{
    const struct piece *piece = &printer->dialect->pieces[id];
    const char *text = expand(printer, piece->text, &arguments);
    const unsigned needs = needs_of_piece(id, arguments.type);
    printer->needs |= id <= PIECE_WIDE_ATOMICS ? 1U << id : needs;
    if (text && is_first_time(printer, text)) {
        print_guarded(printer, section_of(printer, id), needs, NULL, text);
        text_line(section_of(printer, id), "%s", "");
    }
    return expand(printer, piece->name, &arguments);
}

const char *use_piece(struct printer *printer, enum piece_id id)
{
    return use_piece_for(printer, id, (struct piece_arguments){.type = &ir_i32});
}
