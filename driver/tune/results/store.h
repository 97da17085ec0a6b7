/* The three files of one program. Each is replaced whole, or not at all. */
#ifndef DRIVER_TUNE_RESULTS_STORE_H
#define DRIVER_TUNE_RESULTS_STORE_H

#include "driver/job.h"
#include "driver/tune/results/records.h"

struct store {
    struct job *job;
    const char *json, *csv, *svg;
};

/* Names them, and reads what an earlier run has left. False after an error. */
bool open_store(struct store *store, struct job *job, entry_list *earlier);

/* Adds or replaces one entry, and keeps all others that the file has now. False after an error. */
bool store_entry(const struct store *store, struct entry *entry);

#endif
