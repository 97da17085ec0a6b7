/* The runner keeps the program stopped at a hot spot's launch, and times kernels there. If a kernel
 * crashes or hangs, the program is started again and brought back to that launch. */
#ifndef DRIVER_TUNE_RUNNER_H
#define DRIVER_TUNE_RUNNER_H

#include "driver/tune/modules.h"
#include "driver/tune/results/records.h"
#include "driver/tune/survey.h"

/* A kernel of the spot's loop, or MC_USUAL_KERNEL. Its module is 0 until it has been compiled, and
 * stays so for a kernel of the default build. */
struct trial_kernel {
    int kernel, module;
};

struct runner {
    struct subject *subject;
    struct module_maker *maker;
    struct hot_spot *spot;
    int width;           /* How many modules are compiled at once. */
    VEC(int) loaded;     /* The modules that the running program has. */
    double hang_seconds; /* The seconds after which a launch counts as hung. */
    bool is_at_spot;
    bool has_failed; /* An error has been reported, and nothing more can be measured. */
};

/* Whether an error or an interrupt has come. The last result then means nothing. */
bool runner_is_halted(const struct runner *runner);

/* Runs the program on to the launch of another spot. */
void move_runner(struct runner *runner, struct hot_spot *spot);

/* Compiles the kernels into as many modules as can be made at once, and loads those. */
void compile_trial_kernels(struct runner *runner, struct trial_kernel **kernels, int count);

/* Compares its results with the default's, and gives the time of that one launch. */
enum outcome check_trial_kernel(struct runner *runner, struct trial_kernel *kernel,
                                double *seconds);

/* The median of enough launches, or of a few if it is far slower than `to_beat`. */
enum outcome time_trial_kernel(struct runner *runner, struct trial_kernel *kernel, double to_beat,
                               double *seconds);

#endif
