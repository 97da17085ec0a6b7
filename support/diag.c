#include "support/diag.h"

#include <stdio.h>
#include <string.h>

/* Past this many, errors are counted but not shown: they mostly follow from the first. */
enum { MOST_ERRORS_SHOWN = 50 };

/* Tabs are printed as spaces, so that the caret lines up after the margin. */
static void show_line(struct loc loc)
{
    int length;
    const char *line = source_line(loc, &length);
    if (!line)
        return;
    int margin = fprintf(stderr, "%5d ", loc.line);
    fputs("| ", stderr);
    int width = 0;
    for (int i = 0; i < length; i++) {
        if (line[i] == '\t') {
            width += fprintf(stderr, "%*s", TAB_WIDTH - width % TAB_WIDTH, "");
            continue;
        }
        fputc((unsigned char)line[i] < ' ' ? ' ' : line[i], stderr);
        width += (line[i] & 0xC0) != 0x80;
    }
    fprintf(stderr, "\n%*s| %*s\n", margin, "", source_display_column(loc), "^");
}

PRINTF_LIKE(3, 0)
static void report(const char *severity, struct loc loc, const char *format, va_list values)
{
    if (loc.file)
        fprintf(stderr, "%s:%d:%d: ", loc.file->name, loc.line, source_display_column(loc));
    else
        fputs("mesicc: ", stderr);
    fprintf(stderr, "%s: ", severity);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    show_line(loc);
}

PRINTF_LIKE(3, 0)
static void report_error(struct diag *diag, struct loc loc, const char *format, va_list values)
{
    if (diag->first_error) {
        if (diag->error_count++ == 0) {
            diag->first_error->loc = loc;
            vsnprintf(diag->first_error->text, sizeof diag->first_error->text, format, values);
        }
        diag->hide_notes = true;
        return;
    }
    diag->hide_notes = ++diag->error_count > MOST_ERRORS_SHOWN;
    if (!diag->hide_notes)
        report("error", loc, format, values);
    else if (diag->error_count == MOST_ERRORS_SHOWN + 1)
        fputs("mesicc: note: further errors are not shown\n", stderr);
}

void diag_error(struct diag *diag, struct loc loc, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report_error(diag, loc, format, values);
    va_end(values);
}

void diag_warning(struct diag *diag, struct loc loc, const char *format, ...)
{
    diag->hide_notes = diag->hide_warnings || diag->first_error;
    if (diag->hide_notes)
        return;
    va_list values;
    va_start(values, format);
    if (diag->warnings_are_errors)
        report_error(diag, loc, format, values);
    else
        report("warning", loc, format, values);
    va_end(values);
}

void diag_note(struct diag *diag, struct loc loc, const char *format, ...)
{
    if (diag->hide_notes)
        return;
    va_list values;
    va_start(values, format);
    report("note", loc, format, values);
    va_end(values);
}
