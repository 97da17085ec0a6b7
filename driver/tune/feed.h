/* Standard input, for a program that is run more than once. Each run gets it from its start. A file
 * is opened anew, so that the run can seek in it or map it. Anything else comes through a pipe, and
 * is read only as fast as a run takes it, since it may never end. A terminal counts as empty. */
#ifndef DRIVER_TUNE_FEED_H
#define DRIVER_TUNE_FEED_H

#include "support/text.h"

#include <poll.h>
#include <stdbool.h>

/* Start one as `{.seen.arena = arena}`. */
struct feed {
    struct text seen;
    bool is_all_seen;
    size_t sent;
    int pipe[2]; /* Or the file. The end to write is -1 once all is sent. */
};

/* Returns a path that the next run can open, or null with errno set. */
const char *open_feed(struct feed *feed);
void close_feed(struct feed *feed);

/* What it waits for, and what to do when that has come. */
struct pollfd feed_waits_for(struct feed *feed);
void advance_feed(struct feed *feed);

#endif
