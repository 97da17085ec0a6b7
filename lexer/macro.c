#include "lexer/macro.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *leading_name(struct macros *macros, const char *text, int *begin, int end)
{
    int start = *begin;
    while (*begin < end && !isspace((unsigned char)text[*begin]) && text[*begin] != '(')
        ++*begin;
    if (memchr(text + start, '\\', (size_t)(*begin - start)))
        return scan_all(macros->arena, macros->spellings, text, start, *begin).items[0].text;
    return spelling_of(macros->spellings, text + start, (size_t)(*begin - start));
}

static struct macro *add_macro(struct macros *macros, const char *name, enum macro_kind kind)
{
    struct macro *macro = NEW(macros->arena, struct macro);
    macro->kind = kind;
    table_put(macros->arena, &macros->by_name, spelling_of(macros->spellings, name, strlen(name)),
              macro);
    return macro;
}

void macros_init(struct macros *macros, struct arena *arena, struct spellings *spellings)
{
    static const char *const inexact[] = {
        "__LINE__", "__FILE__", "__FILE_NAME__", "__BASE_FILE__",     "__COUNTER__",
        "__DATE__", "__TIME__", "__TIMESTAMP__", "__INCLUDE_LEVEL__",
    };
    *macros = (struct macros){.arena = arena, .spellings = spellings};
    for (int i = 0; i < COUNT_OF(inexact); i++)
        add_macro(macros, inexact[i], MACRO_INEXACT);
    struct macro *pragma = add_macro(macros, "_Pragma", MACRO_PRAGMA);
    pragma->takes_arguments = true;
    pragma->text = "(text)";
    pragma->length = (int)strlen(pragma->text);
}

void macros_define(struct macros *macros, const char *text, int begin, int end)
{
    struct macro *macro = add_macro(macros, leading_name(macros, text, &begin, end), MACRO_DEFINED);
    macro->takes_arguments = text[begin] == '(';
    macro->text = text + begin;
    macro->length = end - begin;
}

void macros_undefine(struct macros *macros, const char *text, int begin, int end)
{
    table_put(macros->arena, &macros->by_name, leading_name(macros, text, &begin, end), NULL);
}

static const struct macro *macro_named(const struct macros *macros, const char *name)
{
    return table_get(&macros->by_name, spelling_of(macros->spellings, name, strlen(name)));
}

bool macros_has(const struct macros *macros, const char *name)
{
    return macro_named(macros, name) != NULL;
}

long macros_number(const struct macros *macros, const char *name)
{
    const struct macro *macro = macro_named(macros, name);
    return macro && macro->length > 0 ? strtol(macro->text, NULL, 10) : 0;
}

void macro_scan(struct macros *macros, struct macro *macro)
{
    if (macro->body)
        return;
    const struct lexeme *at =
        scan_all(macros->arena, macros->spellings, macro->text, 0, macro->length).items;
    for (bool in_list = macro->takes_arguments; in_list && at->kind != TOKEN_END; at++) {
        if (at->kind == TOKEN_NAME)
            VEC_PUSH(macros->arena, macro->parameters, at->text);
        if (lexeme_is(at, "...")) {
            macro->is_variadic = true;
            if (at[-1].kind != TOKEN_NAME)
                VEC_PUSH(macros->arena, macro->parameters,
                         spelling_of(macros->spellings, "__VA_ARGS__", strlen("__VA_ARGS__")));
        }
        in_list = !lexeme_is(at, ")");
    }
    macro->body = at;
}
