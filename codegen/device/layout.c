#include "codegen/device/layout.h"

#include "support/vec.h"

#include <stdbool.h>
#include <string.h>

enum {
    LINE_WIDTH = 100,
    LEVEL_WIDTH = 4,
    DEEPEST_COLUMN = 64, /* A group that starts further right is indented, and not aligned. */
    HANGING_COLUMN = 48, /* A HANG further right breaks even if the rest will not fit one line. */
};

static bool is_break(char mark)
{
    return mark == *GAP || mark == *HANG;
}

/* The width of the code up to its next break that is in no group of its own. Counting stops once
 * it fills a line. */
static int unbroken_width(const char *code)
{
    int width = 0;
    for (int depth = 0; *code && width <= LINE_WIDTH; code++) {
        if (*code == *OPEN)
            depth++;
        else if (*code == *CLOSE)
            depth -= depth > 0;
        else if (is_break(*code) && depth == 0)
            break;
        else
            width++;
    }
    return width;
}

/* The column at which to go on after the break at `mark`, or -1 to stay on the line. */
static int continuation(const char *mark, int column, int margin, int group)
{
    const int width = unbroken_width(mark + 1);
    if (column + 1 + width <= LINE_WIDTH)
        return -1;
    if (*mark == *GAP)
        return group < column ? group : -1;
    const int hanging = margin + LEVEL_WIDTH;
    return hanging + width <= LINE_WIDTH || column > HANGING_COLUMN ? hanging : -1;
}

static int start_line(struct text *out, int column)
{
    for (int at = 0; at < column; at++)
        text_append(out, " ", 1);
    return column;
}

void lay_out_code(struct text *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *code = arena_vformat(out->arena, format, values);
    va_end(values);

    const int margin = out->indent * LEVEL_WIDTH;
    int column = start_line(out, margin);
    VEC(int) groups = {0};
    VEC_PUSH(out->arena, groups, margin + LEVEL_WIDTH);
    for (; *code; code++) {
        const int next =
            is_break(*code) ? continuation(code, column, margin, VEC_LAST(groups)) : -1;
        if (*code == *OPEN) {
            const bool has_room = column <= DEEPEST_COLUMN || column <= VEC_LAST(groups);
            VEC_PUSH(out->arena, groups, has_room ? column : VEC_LAST(groups) + LEVEL_WIDTH);
        } else if (*code == *CLOSE) {
            groups.count--;
        } else if (next >= 0) {
            text_append(out, "\n", 1);
            column = start_line(out, next);
        } else {
            text_append(out, is_break(*code) ? " " : code, 1);
            column++;
        }
    }
    text_append(out, "\n", 1);
}

void lay_out_comment(struct text *out, const char *words)
{
    const int room = LINE_WIDTH - out->indent * LEVEL_WIDTH - (int)strlen("/*  */");
    const char *rest = c_comment_text(out->arena, words);
    const char *lead = "/*";
    while ((int)strlen(rest) > room) {
        int length = room;
        while (length > 0 && rest[length] != ' ')
            length--;
        if (length <= 0)
            break;
        text_line(out, "%s %.*s", lead, length, rest);
        rest += length + 1;
        lead = " *";
    }
    text_line(out, "%s %s */", lead, rest);
}

const char *without_marks(struct arena *arena, const char *code)
{
    struct text line = {.arena = arena};
    for (; *code; code++)
        if (*code != *OPEN && *code != *CLOSE)
            text_append(&line, is_break(*code) ? " " : code, 1);
    return text_string(&line);
}
