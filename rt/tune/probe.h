/* The program's side of `mesicc tune` (rt/tune/protocol.h). The program stands still at a launch,
 * with its real data, while one kernel after another is tried there; so a trial costs a launch, and
 * not a run of the program. */
#ifndef RT_TUNE_PROBE_H
#define RT_TUNE_PROBE_H

#include "rt/support/base.h"

typedef int mc_launcher(struct mc_launch *launch);

/* Stands for mc_launch where the loop has a probe number. `start` is the usual way to launch. */
int mc_probe_launch(struct mc_launch *launch, mc_launcher *start);

#endif
