#include "kernel/explain.h"

#include "analysis/nest.h"
#include "kernel/advice/advice.h"
#include "support/text.h"

#include <string.h>

/* Breaks a sentence between words, so that it fits a terminal. */
static void print_wrapped(struct text *out, const char *words)
{
    enum { WIDTH = 88 };
    while (*words) {
        size_t length = strcspn(words, "\n");
        const char *space = length > WIDTH ? memrchr(words, ' ', WIDTH) : NULL;
        length = space ? (size_t)(space - words) : length;
        text_line(out, "%.*s", (int)length, words);
        words += length + (words[length] != '\0');
    }
}

static void print_lines(struct text *out, string_list lines, int first)
{
    out->indent++;
    for (int at = first; at < lines.count; at++)
        text_line(out, "%s", lines.items[at]);
    out->indent--;
}

static void print_advice(struct text *out, const struct compiled_loop *compiled)
{
    const advice_list list = advise(out->arena, compiled);
    VEC_EACH (advice, list) {
        text_line(out, "advice for %s:%d", advice->loc.file->name, advice->loc.line);
        out->indent++;
        print_wrapped(out, advice->finding);
        print_wrapped(out, advice->remedy);
        out->indent--;
    }
    if (list.count == 0 && compiled->best_plan)
        text_line(out, "no advice: nothing in this loop's source is known to slow it down");
}

void explain_loop(struct text *out, const struct compiled_loop *compiled)
{
    if (compiled->host_reason)
        text_line(out, "runs on %s: %s",
                  compiled->nest->serial_reason ? "one CPU thread" : "CPU threads",
                  compiled->host_reason);
    if (compiled->kernels.count > 0 || compiled->remarks.count > 0)
        text_line(out, "what was done%s",
                  compiled->kernels.count > 1 ? ", in the best of its kernels" : "");
    if (compiled->kernels.count > 0)
        print_lines(out, compiled->kernels.items[0]->description, 1);
    print_lines(out, compiled->remarks, 0);
    if (compiled->omissions.count > 0)
        text_line(out, "what was not (a staged array is kept in fast memory that a block shares)");
    print_lines(out, compiled->omissions, 0);
    print_advice(out, compiled);
}

void list_kernels(struct text *out, const struct compiled_loop *compiled)
{
    VEC_EACH (each, compiled->kernels) {
        const string_list description = (*each)->description;
        if (description.count > 0)
            text_line(out, "%s", description.items[0]);
        print_lines(out, description, 1);
    }
}
