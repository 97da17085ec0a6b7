/* Standard input, for a program that is run more than once. Each run gets it from its start. A file
 * is opened anew, so that the run can seek in it or map it. Anything else comes through a pipe, and
 * is read only as fast as a run takes it, since it may never end. A terminal counts as empty. */
#ifndef DRIVER_TUNE_INPUT_REPLAY_H
#define DRIVER_TUNE_INPUT_REPLAY_H

#include "support/text.h"

#include <poll.h>
#include <stdbool.h>

/* Start one as `{.seen.arena = arena}`. */
struct input_replay {
    struct text seen; /* What has been read so far. */
    bool is_all_seen;
    size_t sent; /* The bytes of it that the present run has been given. */
    int pipe[2]; /* Or the file. The end to write is -1 once all is sent. */
};

/* Returns a path that the next run can open, or null with errno set. */
const char *open_replay(struct input_replay *replay);
void close_replay(struct input_replay *replay);

/* The event to poll for, and the step that moves some bytes once that event has come. */
struct pollfd replay_waits_for(struct input_replay *replay);
void advance_replay(struct input_replay *replay);

#endif
