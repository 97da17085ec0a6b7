/* Moves a job's data: to the device and back, or home for a loop that runs on the host. */
#ifndef RT_DATA_RESIDENCY_H
#define RT_DATA_RESIDENCY_H

#include "rt/job/job.h"

/* A mirror's window starts at a multiple of this from its object's start. */
enum { MC_WINDOW_UNIT = 256 };

/* Gives every region room on the device. Returns false if there is not enough. */
bool mc_place_job(struct mc_job *job);

/* Whether an access writes every byte of its span, and reads none. */
bool mc_only_overwrites(const struct mc_job *job, int access);

/* Uploads what is missing, and notes what the loop will write. */
void mc_send_job(const struct mc_job *job);

/* After the kernels have been started: brings home what may not stay. */
void mc_finish_job(const struct mc_job *job);

/* Makes current what the host needs in order to run the loop itself. */
void mc_claim_job(const struct mc_job *job);

#endif
