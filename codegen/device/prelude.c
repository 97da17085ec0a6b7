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
    case PIECE_ODD_VALUES:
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

const char *use_piece_for(struct printer *printer, enum piece_id id,
                          struct piece_arguments arguments)
{
    const struct piece *piece = &printer->dialect->pieces[id];
    const char *text = expand(printer, piece->text, &arguments);
    if (text && is_first_time(printer, text))
        text_line(section_of(printer, id), "%s", text);
    return expand(printer, piece->name, &arguments);
}

const char *use_piece(struct printer *printer, enum piece_id id)
{
    return use_piece_for(printer, id, (struct piece_arguments){.type = &ir_i32});
}
