#include "codegen/host/rewrite/macros.h"

#include "support/text.h"

#include <string.h>

/* glibc has many definitions like `#define stdin stdin`. */
static bool is_defined_as_itself(const char *name, size_t length)
{
    const char *body = name + length + 1;
    return name[length] == ' ' && strncmp(body, name, length) == 0 && body[length] == '\n';
}

struct macros find_macros(struct arena *arena, const struct tokens *tokens)
{
    struct macros macros = {0};
    bool on_command_line = false;
    for (const char *line = tokens->preprocessed; *line; line += *line == '\n') {
        const char *end = strchrnul(line, '\n');
        if (starts_with(line, "#define ")) {
            const char *name = line + strlen("#define ");
            size_t length = strcspn(name, " (\n");
            if (name[length] == '(')
                table_put_text(arena, &macros.function_like, name, length, name);
            else if (!is_defined_as_itself(name, length))
                table_put_text(arena, &macros.object_like, name, length, name);
            if (on_command_line && name[0] != '_')
                VEC_PUSH(arena, macros.from_command_line, arena_strndup(arena, name, length));
        } else if (starts_with(line, "# ")) {
            on_command_line = memmem(line, end - line, "\"<command", strlen("\"<command"));
        } else if (starts_with(line, "#pragma omp ")) {
            macros.has_openmp_pragma = true;
        }
        line = end;
    }
    return macros;
}

bool may_expand_again(const struct macros *macros, const struct tokens *tokens,
                      struct token_range range)
{
    for (int at = range.first; at <= range.last; at++) {
        const struct token *token = &tokens->items[at];
        if (token->kind != TOKEN_NAME)
            continue;
        size_t length = strlen(token->text);
        if (table_get_text(&macros->object_like, token->text, length))
            return true;
        if (token[1].kind == TOKEN_PUNCTUATOR && token[1].text[0] == '(' &&
            table_get_text(&macros->function_like, token->text, length))
            return true;
    }
    return false;
}

bool precedes_token(const struct tokens *tokens, int token, const char *words)
{
    int begin = token > 0 ? tokens->items[token - 1].end_offset : 0;
    int end = tokens->items[token].offset;
    return end > begin && memmem(tokens->preprocessed + begin, end - begin, words, strlen(words));
}

const char *shield_from_macros(struct arena *arena, const struct macros *macros, const char *text)
{
    static const char name_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    struct table shielded = {0};
    struct text before = {.arena = arena}, after = {.arena = arena};
    for (const char *name = text; *name;) {
        int length = (int)strspn(name, name_characters);
        if (length > 0 && table_get_text(&macros->object_like, name, (size_t)length) &&
            !table_get_text(&shielded, name, (size_t)length)) {
            table_put_text(arena, &shielded, name, (size_t)length, name);
            text_line(&before, "#pragma push_macro(\"%.*s\")", length, name);
            text_line(&before, "#undef %.*s", length, name);
            text_line(&after, "#pragma pop_macro(\"%.*s\")", length, name);
        }
        name += length > 0 ? length : 1;
    }
    return arena_format(arena, "%s%s%s", text_string(&before), text, text_string(&after));
}
