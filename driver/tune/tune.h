/* `mesicc tune`: builds the program and runs it, to find its hot loops; builds it again with each
 * one's candidates; and then searches at one launch after another. docs/tuning.md describes it. */
#ifndef DRIVER_TUNE_TUNE_H
#define DRIVER_TUNE_TUNE_H

#include "driver/job.h"

bool tune(struct job *job);

#endif
