/* What tuning adds to a build: the kernels that a tuning file chose, or those that the tuner is to
 * try. Both stand before a loop's usual kernels, and run only when the runtime is told to. */
#ifndef KERNEL_TUNING_H
#define KERNEL_TUNING_H

#include "kernel/compile.h"
#include "kernel/identity.h"
#include "kernel/plan/settings/space.h"

/* The launches that one result of the tuner is for. */
struct occasion {
    const char *backend, *model; /* Of the device. */
    int64_t fewest, most;        /* Iterations. */
};

struct tuned_choice {
    struct loop_identity loop;
    struct occasion occasion;
    const struct setting *setting; /* Null where the usual kernels won. */
};

struct candidate {
    struct setting setting;
    double estimate;
    int kernel; /* Among its loop's. */
};

/* A launch that the tuner will work on. The build fills in its candidates, best first. */
struct trial_site {
    int loop; /* An index into the probe's loops. */
    struct sample sample;
    VEC(struct candidate) candidates;
};

struct probed_loop {
    struct loop_identity identity;
    const struct compiled_loop *compiled;
};

/* A build for the tuner, which reports every launch to it. The build fills in its loops. */
struct probe {
    VEC(struct probed_loop) loops;
    VEC(struct trial_site *) sites;
};

struct tuning {
    const char *path; /* Of the file that holds the choices. */
    VEC(struct tuned_choice) choices;
    struct probe *probe; /* Or null. */
    bool is_random;      /* Each loop gets one setting for all occasions, chosen by the seed. */
    uint64_t seed;
};

/* Gives a loop its first kernels, as options->tuning asks. */
void add_tuned_kernels(struct unit *unit, struct compiled_loop *compiled, const struct form *plain,
                       const struct kernel_options *options);

/* Warns of choices that were made for loops of this unit which have changed since. */
void warn_of_changed_loops(struct unit *unit, compiled_loop_list loops,
                           const struct tuning *tuning);

#endif
