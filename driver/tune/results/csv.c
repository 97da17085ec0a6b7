/* Every trial as a row of CSV (RFC 4180, but with plain line ends). */
#include "driver/tune/results/records.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

/* A spreadsheet would take a text that starts with a sign for a formula. */
static void print_text_field(struct text *out, const char *text)
{
    text_print(out, "\"%s", *text && strchr("=+-@", *text) ? "'" : "");
    for (; *text; text++)
        text_print(out, *text == '"' ? "\"%c" : "%c", *text);
    text_print(out, "\",");
}

static void print_row(struct text *out, const struct entry *entry, const struct trial *trial)
{
    const struct tuned_choice *choice = &entry->choice;
    const struct setting *setting = &trial->setting;
    print_text_field(out, choice->loop.file);
    text_print(out, "%d,", choice->loop.line);
    print_text_field(out, choice->occasion.backend);
    print_text_field(out, choice->occasion.model);
    text_print(out, "%" PRId64 ",%td,%s,", entry->iterations, trial - entry->trials.items + 1,
               method_names[setting->method]);
    text_print(out, "%d,%d,%d,%d,%d,%d,", setting->block[X], setting->block[Y], setting->block[Z],
               setting->copies[X], setting->copies[Y], setting->copies[Z]);
    text_print(out, "%d,%d,%d,%d,%d,%d,%.4g,%s,", setting->chunk, setting->buffers, setting->lanes,
               setting->blocks_per_unit, setting->wide, setting->restructured, trial->estimate,
               outcome_names[trial->outcome]);
    if (trial->outcome == OUTCOME_OK)
        text_print(out, "%.6g", trial->seconds);
    text_line(out, ",%d", choice->setting && same_setting(choice->setting, setting));
}

const char *entries_as_csv(struct arena *arena, const entry_list *entries)
{
    struct text out = {.arena = arena};
    text_line(&out, "file,line,backend,model,iterations,trial,method,block_x,block_y,block_z,"
                    "per_thread_x,per_thread_y,per_thread_z,chunk,buffers,lanes,blocks_per_unit,"
                    "wide,restructured,estimate,outcome,seconds,chosen");
    VEC_EACH (entry, *entries)
        VEC_EACH (trial, (*entry)->trials)
            print_row(&out, *entry, trial);
    return text_string(&out);
}
