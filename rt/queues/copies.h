/* Copies between ordinary host memory and a device, each in order with the rest of its queue.
 * They count their bytes for the profile.
 * These need the runtime lock, and stop the program if the driver fails. */
#ifndef RT_QUEUES_COPIES_H
#define RT_QUEUES_COPIES_H

#include "rt/device/device.h"

enum mc_direction { MC_TO_DEVICE, MC_TO_HOST };

/* Is done with the host's memory when it returns. The last bytes may still be on their way. */
void mc_upload(struct mc_device *device, const struct mc_copy *copy);

/* The same, but it may read the host's memory until the queue has run it, which must be before the
 * runtime lock is given up. */
void mc_begin_upload(struct mc_device *device, const struct mc_copy *copy);

/* The bytes are home when it returns. */
void mc_download(struct mc_device *device, const struct mc_copy *copy);

/* Starts a download that runs after all that is in the copy's queue now, but holds up nothing that
 * is put there later. Neither side of it may be written, nor the host's read, until its ticket has
 * been given to mc_finish_download, which must be before the runtime lock is given up. */
long mc_begin_download(struct mc_device *device, const struct mc_copy *copy);
/* Waits for that download and all earlier ones. A ticket of 0 stands for none. */
void mc_finish_download(struct mc_device *device, long ticket);

/* ---- For any thread */

/* The same place on the device, with packed rows at `pinned` as its other end. */
struct mc_copy mc_through_pinned(const struct mc_copy *copy, void *pinned);
/* Between the host's sides of two copies of one shape. */
void mc_copy_rows(const struct mc_copy *to, const struct mc_copy *from, bool skips_caches);

#endif
