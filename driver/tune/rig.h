/* The rig holds the program still at a hot spot's launch, and times kernels there. If a kernel
 * crashes or hangs, the program is started again and brought back to that launch. */
#ifndef DRIVER_TUNE_RIG_H
#define DRIVER_TUNE_RIG_H

#include "driver/tune/modules.h"
#include "driver/tune/records.h"
#include "driver/tune/survey.h"

/* A kernel of the spot's loop, or MC_USUAL_KERNEL. Its module is 0 until it has been compiled, and
 * stays so for a kernel of the default build. */
struct contender {
    int kernel, module;
};

struct rig {
    struct subject *subject;
    struct module_maker *maker;
    struct hot_spot *spot;
    int width;       /* How many modules are compiled at once. */
    VEC(int) loaded; /* The modules that the running program has. */
    double patience; /* The seconds after which a launch counts as hung. */
    bool is_at_spot;
    bool has_failed; /* An error has been reported, and nothing more can be measured. */
};

/* Whether the last result means nothing, and no more should be asked for. */
bool rig_is_halted(const struct rig *rig);

void move_rig(struct rig *rig, struct hot_spot *spot);

/* Gives each a module. */
void compile_contenders(struct rig *rig, struct contender **contenders, int count);

/* Compares its results with the default's, and gives the time of that one launch. */
enum outcome check_contender(struct rig *rig, struct contender *contender, double *seconds);

/* The median of enough launches, or of a few if it is far slower than `to_beat`. */
enum outcome time_contender(struct rig *rig, struct contender *contender, double to_beat,
                            double *seconds);

/* Sorts them. */
double median_of(double *values, int count);

#endif
