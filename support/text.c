#include "support/text.h"

#include <string.h>

void text_append(struct text *text, const char *bytes, size_t length)
{
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 32;
        char *grown = arena_alloc(text->arena, text->capacity);
        text->bytes = memcpy(grown, text_string(text), text->length);
    }
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static void append_indented(struct text *text, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, "\n");
        if (length && (!text->length || text->bytes[text->length - 1] == '\n'))
            for (int level = 0; level < text->indent; level++)
                text_append(text, "    ", 4);
        length += words[length] == '\n';
        text_append(text, words, length);
        words += length;
    }
}

void text_print(struct text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    append_indented(text, arena_vformat(text->arena, format, values));
    va_end(values);
}

void text_line(struct text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    append_indented(text, arena_vformat(text->arena, format, values));
    va_end(values);
    text_append(text, "\n", 1);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

const char *text_join(struct arena *arena, string_list parts, const char *between)
{
    struct text out = {.arena = arena};
    for (int i = 0; i < parts.count; i++)
        text_print(&out, "%s%s", i > 0 ? between : "", parts.items[i]);
    return text_string(&out);
}

const char *c_string_literal(struct arena *arena, const char *bytes, size_t length)
{
    struct text out = {.arena = arena};
    text_print(&out, "\"");
    for (size_t at = 0; at < length; at++) {
        const unsigned char byte = (unsigned char)bytes[at];
        const int may_start_trigraph = byte == '?' && at > 0 && bytes[at - 1] == '?';
        if (byte == '"' || byte == '\\' || may_start_trigraph)
            text_print(&out, "\\%c", byte);
        else if (byte == '\n')
            text_print(&out, "\\n");
        else if (byte < ' ' || byte > '~')
            text_print(&out, "\\%03o", byte);
        else
            text_print(&out, "%c", byte);
    }
    text_print(&out, "\"");
    return text_string(&out);
}

const char *quoted(struct arena *arena, const char *text)
{
    return text ? c_string_literal(arena, text, strlen(text)) : NULL;
}

const char *c_comment_text(struct arena *arena, const char *words)
{
    struct text out = {.arena = arena};
    for (const char *at = words; *at; at++) {
        text_append(&out, (unsigned char)*at < ' ' || *at == '\\' ? "_" : at, 1);
        if (starts_with(at, "*/") || starts_with(at, "/*") || starts_with(at, "??"))
            text_append(&out, " ", 1);
    }
    return text_string(&out);
}

void list_add_once(struct arena *arena, string_list *list, const char *text)
{
    VEC_EACH (known, *list)
        if (strcmp(*known, text) == 0)
            return;
    VEC_PUSH(arena, *list, text);
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_one_of(const char *word, const char *words)
{
    size_t length = strlen(word);
    while (*words) {
        size_t span = strcspn(words, " ");
        if (span == length && strncmp(words, word, length) == 0)
            return true;
        words += span + (words[span] == ' ');
    }
    return false;
}
