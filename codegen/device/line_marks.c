/* Under -g, every line of a kernel bears the number of the user's line that it came from, which is
 * what debuggers and sanitizers then report. Statements note their places as they are printed, and
 * once a kernel is whole each note becomes a mark on every line that follows it. */
#include "codegen/device/printer.h"

#include "ir/walk.h"
#include "support/text.h"

#include <string.h>

void note_line(struct printer *printer, struct loc loc)
{
    if (!printer->marks_lines || !loc.file)
        return;
    printer->line = loc;
    char *name = arena_format(printer->arena, "%s", loc.file->name);
    for (char *quote = name; (quote = strchr(quote, '"'));)
        *quote = '\''; /* ptxas cannot read one in a file's name. */
    text_line(&printer->out, "#line %d %s", loc.line, quoted(printer->arena, name));
}

static bool finds_place(const struct ir_expr *expr, void *place)
{
    if (expr->loc.file)
        *(struct loc *)place = expr->loc;
    return expr->loc.file;
}

struct loc line_of(const struct ir_stmt *stmt, struct loc around)
{
    if (stmt->loc.file)
        return stmt->loc;
    ir_any_own_expr(stmt, finds_place, &around);
    return around;
}

void repeat_line_marks(struct printer *printer)
{
    if (!printer->marks_lines)
        return;
    struct text *out = &printer->out;
    char *rest = arena_format(printer->arena, "%s", out->bytes);
    out->bytes[out->length = 0] = '\0';
    const char *mark = "", *named = "";
    while (rest && *rest) {
        const char *line = strsep(&rest, "\n"), *code = line + strspn(line, " ");
        if (starts_with(code, "#line ")) {
            mark = code;
            continue;
        }
        const char *name = strchr(mark, '"');
        bool is_code =
            *code && *code != '#' && !starts_with(code, "/* ") && !starts_with(code, "* ");
        if (is_code && name) {
            text_line(out, "%.*s", strcmp(name, named) ? (int)strlen(mark) : (int)(name - mark - 1),
                      mark);
            named = name;
        }
        text_line(out, "%s", line);
    }
}
