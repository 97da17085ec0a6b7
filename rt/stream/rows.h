/* What one piece needs of a linked array: its links, and after them the part of each row that it
 * may touch. They are gathered on the host and travel as one. Only bytes that have changed come
 * back, so a row may be among several pieces' halos, or lie amid other data. */
#ifndef RT_STREAM_ROWS_H
#define RT_STREAM_ROWS_H

#include "rt/data/buffer.h"
#include "rt/job/job.h"

/* The room that all of a linked array would take in a launch that is not streamed. */
long mc_table_bytes(const struct mc_job *job, int array);

/* These take a part of the job, and a linked array whose table has one run of slots.
 * An estimate looks at a few rows. */
long mc_rows_bytes(const struct mc_job *part, int array, bool is_estimate);

/* The host's copy of the buffer. It starts zeroed, and is freed by its user. */
struct mc_gathered {
    MC_LIST(char) sent, returned;
};

struct mc_location mc_send_rows(const struct mc_job *part, int array, struct mc_gathered *gathered,
                                struct mc_buffer *buffer, int queue);
/* They are home when it returns. */
void mc_return_rows(const struct mc_job *part, int array, struct mc_gathered *gathered,
                    const struct mc_buffer *buffer, int queue);

#endif
