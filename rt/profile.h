/* MC_PROFILE: what each loop cost and what moved, as a table or as JSON. */
#ifndef RT_PROFILE_H
#define RT_PROFILE_H

#include "rt/device/device.h"

struct mc_traffic {
    long to_device_bytes, to_host_bytes, peak_bytes;
};

extern struct mc_traffic mc_traffic;

/* The runs of one loop on one device. The shape and the kernel are those of the last. */
struct mc_record {
    const struct mc_loop *loop;
    const char *device;
    char *reason; /* Why it did not run as asked, or null. */
    const struct mc_kernel *kernel;
    long launches, grid[3], block[3];
    double seconds;
};

void mc_start_profile(void);
bool mc_is_profiling(void);
void mc_write_profile(void);

/* Counts a launch in `*record`, which is made if it is null. Does nothing, and returns null,
 * unless the program is being profiled. */
struct mc_record *mc_count_launch(struct mc_record **record, const struct mc_loop *loop,
                                  const char *device, const char *reason);

/* A device timer whose time will be added to `record`; MC_UNTIMED if that is null. Timers are read
 * late, so that launches stay asynchronous. */
int mc_timer_for(struct mc_device *device, struct mc_record *record);
void mc_read_timers(void);
/* What the timers that have been read say of a loop. */
double mc_device_seconds(const struct mc_loop *loop);

#endif
