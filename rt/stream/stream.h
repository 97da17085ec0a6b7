/* Streaming: a loop whose data does not fit the device runs in pieces, each a box of its
 * iterations.
 *
 * Arrays that every piece needs stay on the device, as in any other launch. The rest pass through a
 * few buffers, so that one piece's upload, another's kernel and a third's download overlap, and
 * they are current on the host when the launch returns. The pieces depend only on the launch and on
 * the device's capacity, and reduce in order, so a sum has the same bits on every run. */
#ifndef RT_STREAM_STREAM_H
#define RT_STREAM_STREAM_H

#include "rt/launch/dispatch.h"

/* As mc_dispatch_job. `run` has its first three members, and `job` is its job. */
bool mc_stream_job(struct mc_run run, struct mc_job *job, struct mc_record **record);

#endif
