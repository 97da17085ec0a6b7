/* A tuning file: what was tried and chosen for each loop, device and size class. docs/tuning.md
 * gives the format, which every later release must go on reading. */
#ifndef DRIVER_TUNE_RESULTS_RECORDS_H
#define DRIVER_TUNE_RESULTS_RECORDS_H

#include "kernel/tuning.h"
#include "support/diag.h"

enum outcome {
    OUTCOME_OK,
    OUTCOME_UNBUILT,
    OUTCOME_UNFIT,
    OUTCOME_CRASHED,
    OUTCOME_HUNG,
    OUTCOME_DIFFERS,
    OUTCOMES
};

extern const char *const outcome_names[OUTCOMES];

struct trial {
    struct setting setting;
    double estimate; /* As a multiple of the lowest. */
    enum outcome outcome;
    double seconds; /* Of one launch, if it is OUTCOME_OK. */
};

struct entry {
    struct tuned_choice choice;
    int64_t iterations; /* Of the launch that was timed. */
    int setting_count;  /* That were worth trying there. */
    double default_seconds, chosen_seconds;
    double rule_seconds;      /* With one thread for each iteration, in blocks by the block rule. */
    VEC(struct trial) trials; /* In the order in which they were made. */
};

typedef VEC(struct entry *) entry_list;

/* Appends the file's entries. False after an error, which says what is wrong with it. */
bool read_entries(struct arena *arena, struct diag *diag, const char *path, entry_list *entries);

/* What --tuned builds with. Null after an error. */
const struct tuning *read_tuning(struct arena *arena, struct diag *diag, const char *path);

/* The place of the entry for the same loop, device and sizes, or null. */
struct entry **find_entry(const entry_list *entries, const struct tuned_choice *like);

double seconds_of(const struct trial *trial);                 /* Infinity if it failed. */
const struct trial *fastest_trial(const struct entry *entry); /* Or null. */
double best_seconds(const struct entry *entry); /* Of the trials and the default plan. */

/* Sorts the values. Of two in the middle, it gives the lower. */
double median_of(double *values, int count);

/* Any bytes as UTF-8 with no control characters: what does not fit becomes a question mark. */
const char *printable(struct arena *arena, const char *bytes);

/* ---- The three files */

const char *entries_as_json(struct arena *arena, const entry_list *entries);
const char *entries_as_csv(struct arena *arena, const entry_list *entries);
const char *entries_as_svg(struct arena *arena, const entry_list *entries);

#endif
