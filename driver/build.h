/* Takes the inputs as far as the options say: to preprocessed text, to objects or to a program. */
#ifndef DRIVER_BUILD_H
#define DRIVER_BUILD_H

#include "driver/job.h"

/* Goes on after a source fails, so that one run reports the errors of all. */
bool build(struct job *job);

#endif
