/* One run of the command, and the files that it makes.
 *
 * Nothing is ever half written. Intermediate files lie in a private folder. An output is written
 * under another name beside its destination, and all are renamed once every step has succeeded.
 * Whatever else ends the run, an error or a signal, removes both kinds. */
#ifndef DRIVER_JOB_H
#define DRIVER_JOB_H

#include "driver/options/options.h"

#include <signal.h>

struct output {
    const char *path;  /* Where it belongs. */
    const char *draft; /* Where it is written. */
};

enum { JOB_MAX_TOOLS = 64 };

struct job {
    struct arena *arena;
    struct diag *diag;
    const struct options *options;
    const char *scratch_folder;
    const char *runtime_folder; /* Of libmc.a and its headers. */
    VEC(struct output) outputs;
    string_list new_folders;
    const char *tool_input; /* The file that tools get as standard input. Null for our own. */
    volatile sig_atomic_t tools[JOB_MAX_TOOLS]; /* The processes that are running, and zeros. */
};

#define JOB_ERROR(job, ...) diag_error((job)->diag, (struct loc){0}, __VA_ARGS__)

/* A job that has started must be finished. job_finish keeps the outputs only if `succeeded`, and
 * says whether they are in place. */
bool job_start(struct job *job);
bool job_finish(struct job *job, bool succeeded);

/* Puts the outputs so far in place, so that they stay whatever happens later. */
bool job_keep_outputs(struct job *job);

/* An absolute path in the private folder. */
const char *job_scratch(const struct job *job, const char *name);

/* Where to write what will become `path`. Null after an error, as when `path` is an input. */
const char *job_output(struct job *job, const char *path);

/* An output whose bytes are at hand, and the folders for one. A job that fails leaves neither. */
bool job_write(struct job *job, const char *path, const char *bytes, size_t length);
bool job_make_folders(struct job *job, const char *path);

#endif
