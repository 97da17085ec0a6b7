/* MC_PROFILE: what each loop cost and what moved, as a table or as JSON. */
#ifndef RT_PROFILE_PROFILE_H
#define RT_PROFILE_PROFILE_H

#include "rt/queues/copies.h"

struct mc_job;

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
    long pieces; /* Of the launches that were streamed. */
    double seconds;
    const struct mc_device *accelerator; /* Null for the CPU. */
    long last_launch;                    /* What mc_launch_number was. */
    long copied[2]; /* By direction: for its launches, and home after it wrote them. */
    long touched_bytes;
    bool may_touch_less, touches_unknown;
    double share;         /* Among several devices: its fraction of the loop's last launch. */
    const char *unshared; /* Or null: why a launch could not be shared. */
};

typedef MC_LIST(struct mc_record *) mc_record_list;
extern mc_record_list mc_loop_records;

void mc_start_profile(void);
bool mc_is_profiling(void);
void mc_write_profile(void);

/* Counts a launch in `*record`, which is made if it is null. Does nothing, and returns null,
 * unless the program is being profiled. */
struct mc_record *mc_count_launch(struct mc_record **record, const struct mc_loop *loop,
                                  const char *device, const char *reason);

/* Counts the bytes that a job touches, once it has its place. The record may be null. */
void mc_count_job(struct mc_record *record, const struct mc_job *job);
void mc_count_copy(const struct mc_device *device, enum mc_direction direction, long bytes);
/* As a launch ends: gives its records the copies that it made. */
void mc_charge_launch(void);

bool mc_has_run_on(const struct mc_device *device); /* Null for the CPU. */

/* A device timer whose time will be added to `record`; MC_UNTIMED if that is null. Timers are read
 * late, so that launches stay asynchronous. */
int mc_timer_for(struct mc_device *device, struct mc_record *record);
void mc_read_timers(void);
/* What the timers that have been read say of a loop. */
double mc_device_seconds(const struct mc_loop *loop);
void mc_end_timing(void); /* Before the devices shut down. */

#endif
