#include "codegen/host/rewrite/splice.h"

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
        text_print(splice->out, " %s", quoted(splice->out->arena, name));
    text_print(splice->out, "\n");
    splice->named = splice->place.file;
    splice->needs_mark = false;
}

/* A line marker of the preprocessor's, such as `# 12 "file" 2 3`, without its flags. */
static void copy_marker(struct splice *splice, const char *line, size_t length)
{
    const char *name_end = memrchr(line, '"', length);
    if (name_end && strtol(line + 1, NULL, 10) > 0) {
        text_print(splice->out, "#line%.*s", (int)(name_end - line), line + 1);
        splice->named = NULL;
        splice->needs_mark = false;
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
    if (blanks < length && (splice->needs_mark || (is_directive && *open_line(splice->out)))) {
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
            splice->needs_mark = true;
        }
    }
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* A guard gives the profile its __LINE__. */
static bool holds_guard(const char *line)
{
    static const char *const starts[] = {"mc_read",         "mc_write",     "mc_overwrite",
                                         "mc_unknown_code", "mc_hand_over", "MC_LOAD",
                                         "MC_STORE",        "MC_CALL",      "MC_PREPARE"};
    for (int at = 0; at < COUNT_OF(starts); at++)
        if (memmem(line, strcspn(line, "\n"), starts[at], strlen(starts[at])))
            return true;
    return false;
}

/* New text comes from several writers, none of which knows how deep it lies. So a statement is
 * indented by the blocks that new text has opened, and a line that continues one keeps its distance
 * from the line above. */
static void start_new_line(struct splice *splice, const char *line, int own_indent)
{
    struct layout *layout = &splice->layout;
    if (*line == '}' && layout->depth > 0)
        layout->depth--;
    if (*line == '}' || !layout->continues)
        layout->shift = 4 * layout->depth - own_indent;
    finish_line(splice->out);
    if (splice->marks_new_lines ||
        (splice->needs_mark && !splice->has_own_marks && !layout->continues && holds_guard(line)))
        print_mark(splice);
    indent_like(splice, layout->anchor);
    for (int column = 0; column < own_indent + layout->shift; column++)
        text_append(splice->out, " ", 1);
}

static void end_new_line(struct splice *splice)
{
    const char *line = open_line(splice->out);
    const char *last = *line ? line + strlen(line) - 1 : ";";
    splice->layout.depth += *last == '{' || starts_with(line, "{ /*");
    splice->layout.continues = *line != '#' && !strchr(";{}/", *last);
    text_append(splice->out, "\n", 1);
    splice->needs_mark = true;
}

static void insert_part(struct splice *splice, const char *part, size_t length)
{
    struct text *out = splice->out;
    size_t blanks = strspn(part, " ");
    if (blanks < length && part[blanks] == '#' && *open_line(out))
        end_new_line(splice);
    if (blanks < length && !*open_line(out)) {
        start_new_line(splice, part + blanks, (int)blanks);
        part += blanks;
        length -= blanks;
    } else if (length > 0 && is_word_character(*part) &&
               is_word_character(out->bytes[out->length - 1])) {
        text_append(out, " ", 1);
    }
    text_append(out, part, length);
}

void splice_insert(struct splice *splice, const char *text, int anchor)
{
    if (!text)
        return;
    if (splice->layout.depth == 0)
        splice->layout = (struct layout){.anchor = anchor};
    splice->has_own_marks = strstr(text, "#line");
    if (splice->has_own_marks)
        splice->named = NULL;
    for (const char *newline; (newline = strchr(text, '\n')); text = newline + 1) {
        insert_part(splice, text, newline - text);
        end_new_line(splice);
    }
    insert_part(splice, text, strlen(text));
    if (*open_line(splice->out) == '#')
        end_new_line(splice);
}

bool splice_is_between_new_lines(const struct splice *splice)
{
    return splice->needs_mark && !*open_line(splice->out);
}

bool splice_is_blank(const struct splice *splice, int end)
{
    return splice->at + (int)strspn(splice->source + splice->at, " \t\r\n") >= end;
}
