/* The user's program as the tuner runs it: built with probes, and stopped at each launch until it
 * is told what to do there (rt/tune/protocol.h). What it prints is not shown, unless it fails. */
#ifndef DRIVER_TUNE_SUBJECT_H
#define DRIVER_TUNE_SUBJECT_H

#include "driver/job.h"
#include "driver/tune/input_replay.h"
#include "kernel/tuning.h"
#include "rt/tune/protocol.h"

struct subject {
    struct job *job;
    const char *device;  /* As in MC_DEVICE. */
    const char *backend; /* The same without an index. */
    bool is_cuda;
    const char *program;
    struct probe probe;
    struct input_replay input;

    pid_t process; /* 0 while it is not running. */
    int socket;
    int status;                    /* As waitpid gives it, once it has ended. */
    int64_t launches;              /* That it has announced. */
    struct mc_announcement launch; /* The last of them. */
};

enum response { RESPONSE_GIVEN, RESPONSE_ENDED, RESPONSE_LATE, RESPONSE_INTERRUPTED };

/* Chooses the device. False after an error, as for the next two. */
bool prepare_subject(struct subject *subject, struct job *job);

/* Builds the program, and lists the candidates for each of the probe's sites. */
bool build_subject(struct subject *subject);

bool start_subject(struct subject *subject);
void stop_subject(struct subject *subject);

/* After any response but RESPONSE_GIVEN it is no longer running. Deadlines are by seconds_now. */
enum response await_launch(struct subject *subject, double deadline);
enum response give_order(struct subject *subject, struct mc_order order, double deadline,
                         struct mc_answer *answer);

/* Says how it ended, with the end of what it wrote to standard error. */
void report_ending(const struct subject *subject);

/* The file from which the program loads the module of that number. */
const char *module_path(const struct job *job, int number);

#endif
