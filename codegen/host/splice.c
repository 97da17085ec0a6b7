#include "codegen/host/splice.h"

#include "codegen/host/macros.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The output's last line so far, without its indentation. */
static const char *open_line(const struct text *out)
{
    const char *text = text_string(out);
    const char *newline = memrchr(text, '\n', out->length);
    const char *line = newline ? newline + 1 : text;
    return line + strspn(line, " \t");
}

/* Leaves the output at the start of a line, with no blanks left over. */
static void finish_line(struct text *out)
{
    while (out->length > 0 && isblank((unsigned char)out->bytes[out->length - 1]))
        out->bytes[--out->length] = '\0';
    if (*open_line(out))
        text_append(out, "\n", 1);
}

static void indent_like(struct splice *splice, int anchor)
{
    const char *newline = memrchr(splice->source, '\n', anchor);
    const char *line = newline ? newline + 1 : splice->source;
    text_append(splice->out, line, strspn(line, " \t"));
}

static void print_mark(struct splice *splice)
{
    const char *name = splice->place.file->name;
    finish_line(splice->out);
    text_print(splice->out, "#line %d", splice->place.line);
    if (splice->named != splice->place.file)
        text_print(splice->out, " %s", c_string_literal(splice->out->arena, name, strlen(name)));
    text_print(splice->out, "\n");
    splice->named = splice->place.file;
    splice->is_adrift = false;
}

/* A line marker of the preprocessor's, such as `# 12 "file" 2 3`, without its flags. */
static void copy_marker(struct splice *splice, const char *line, size_t length)
{
    const char *name_end = memrchr(line, '"', length);
    if (name_end && strtol(line + 1, NULL, 10) > 0) {
        text_print(splice->out, "#line%.*s", (int)(name_end - line), line + 1);
        splice->named = NULL;
        splice->is_adrift = false;
    }
}

/* Copies what is left of one line, or less, without its ending. */
static void copy_part(struct splice *splice, const char *part, size_t length)
{
    bool starts_line = part == splice->source || part[-1] == '\n';
    size_t blanks = strspn(part, " \t");
    if (splice->is_preprocessed && starts_line && length > 0) {
        if (starts_with(part, "#define ") ||
            (splice->drops_openmp && starts_with(part, "#pragma omp ")))
            return;
        if (starts_with(part, "# ")) {
            copy_marker(splice, part, length);
            return;
        }
    }
    bool is_directive = blanks < length && part[blanks] == '#';
    if (blanks < length && (splice->is_adrift || (is_directive && *open_line(splice->out)))) {
        print_mark(splice);
        indent_like(splice, splice->at);
        part += blanks;
        length -= blanks;
    }
    text_append(splice->out, part, length);
}

void splice_copy(struct splice *splice, int end)
{
    while (splice->at < end) {
        const char *part = splice->source + splice->at;
        const char *newline = memchr(part, '\n', end - splice->at);
        if (!newline) {
            copy_part(splice, part, end - splice->at);
            splice->at = end;
            return;
        }
        copy_part(splice, part, newline - part - (newline > part && newline[-1] == '\r'));
        text_append(splice->out, "\n", 1);
        splice->at = newline + 1 - splice->source;
        splice->place.line++;
    }
}

void splice_skip(struct splice *splice, int end)
{
    for (; splice->at < end; splice->at++) {
        if (splice->source[splice->at] == '\n') {
            splice->place.line++;
            splice->is_adrift = true;
        }
    }
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

void splice_insert(struct splice *splice, const char *text, int anchor)
{
    struct text *out = splice->out;
    if (!text || !*text)
        return;
    if (text[strspn(text, " ")] == '#' && *open_line(out))
        text = arena_format(out->arena, "\n%s", text);
    if (strstr(text, "#line"))
        splice->named = NULL;
    if (out->length > 0 && out->bytes[out->length - 1] == '\n' && *text != '\n')
        indent_like(splice, anchor);
    if (out->length > 0 && is_word_character(out->bytes[out->length - 1]) &&
        is_word_character(*text))
        text_append(out, " ", 1);
    for (const char *newline; (newline = strchr(text, '\n')); text = newline + 1) {
        text_append(out, text, newline - text);
        text_append(out, "\n", 1);
        if (newline[1] != '\n')
            indent_like(splice, anchor);
        splice->is_adrift = true;
    }
    text_append(out, text, strlen(text));
    if (*open_line(out) == '#') {
        text_append(out, "\n", 1);
        splice->is_adrift = true;
    }
}

bool splice_is_blank(const struct splice *splice, int end)
{
    return splice->at + (int)strspn(splice->source + splice->at, " \t\r\n") >= end;
}
