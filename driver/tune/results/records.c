#include "driver/tune/results/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const outcome_names[OUTCOMES] = {[OUTCOME_OK] = "ok",
                                             [OUTCOME_UNBUILT] = "build failed",
                                             [OUTCOME_UNFIT] = "cannot launch",
                                             [OUTCOME_CRASHED] = "crashed",
                                             [OUTCOME_HUNG] = "hung",
                                             [OUTCOME_DIFFERS] = "wrong result"};

const struct tuning *read_tuning(struct arena *arena, struct diag *diag, const char *path)
{
    entry_list entries = {0};
    if (!read_entries(arena, diag, path, &entries))
        return NULL;
    struct tuning *tuning = NEW(arena, struct tuning);
    tuning->path = path;
    VEC_EACH (entry, entries)
        VEC_PUSH(arena, tuning->choices, (*entry)->choice);
    return tuning;
}

struct entry **find_entry(const entry_list *entries, const struct tuned_choice *like)
{
    VEC_EACH (entry, *entries) {
        const struct occasion *a = &(*entry)->choice.occasion, *b = &like->occasion;
        if (!strcmp((*entry)->choice.loop.key, like->loop.key) && !strcmp(a->backend, b->backend) &&
            !strcmp(a->model, b->model) && a->fewest == b->fewest && a->most == b->most)
            return entry;
    }
    return NULL;
}

double seconds_of(const struct trial *trial)
{
    return trial->outcome == OUTCOME_OK ? trial->seconds : INFINITY;
}

const struct trial *fastest_trial(const struct entry *entry)
{
    const struct trial *fastest = NULL;
    VEC_EACH (trial, entry->trials)
        if (trial->outcome == OUTCOME_OK && (!fastest || trial->seconds < fastest->seconds))
            fastest = trial;
    return fastest;
}

double best_seconds(const struct entry *entry)
{
    const struct trial *fastest = fastest_trial(entry);
    return fmin(fastest ? fastest->seconds : INFINITY, entry->default_seconds);
}

static int by_value(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double median_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[(count - 1) / 2];
}

/* The bytes of the character that starts here (RFC 3629), or 0. */
static int character_length(const unsigned char *at)
{
    if (at[0] < 0x80)
        return at[0] >= ' ' && at[0] != 0x7f;
    const int length = at[0] < 0xc2   ? 0
                       : at[0] < 0xe0 ? 2
                       : at[0] < 0xf0 ? 3
                       : at[0] < 0xf5 ? 4
                                      : 0;
    const int low = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
    const int high = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
    for (int next = 1; next < length; next++)
        if (at[next] < (next > 1 ? 0x80 : low) || at[next] > (next > 1 ? 0xbf : high))
            return 0;
    return length;
}

const char *printable(struct arena *arena, const char *bytes)
{
    char *text = arena_strndup(arena, bytes, strlen(bytes));
    for (char *at = text; *at;) {
        const int length = character_length((const unsigned char *)at);
        if (length)
            at += length;
        else
            *at++ = '?';
    }
    return text;
}
