/* Carries out a plan for streaming: moves the data of each piece, and runs its kernel. */
#ifndef RT_STREAM_PIPELINE_H
#define RT_STREAM_PIPELINE_H

#include "rt/launch/dispatch.h"
#include "rt/stream/plan.h"

/* `kernel` is the run's. Returns as mc_begin_run does, with any reason in `job`. */
enum mc_status mc_run_plan(const struct mc_plan *plan, struct mc_run run, int kernel,
                           struct mc_job *job, struct mc_record **record);

#endif
