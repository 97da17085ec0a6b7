/* The bytes that a loop must read and write, and how fast its device can do that. */
#ifndef RT_PROFILE_BANDWIDTH_H
#define RT_PROFILE_BANDWIDTH_H

#include "rt/job/job.h"
#include "rt/profile/profile.h"

/* Adds the job's footprint to the record: each byte once if it is read, and once if written. */
void mc_count_touched_bytes(struct mc_record *record, const struct mc_job *job);

struct mc_peak {
    double bytes_per_second; /* 0 if it is not known. */
    long measured_bytes;     /* The size of the copy that was timed; 0 if the driver gave it. */
};

/* Times a copy on a device whose driver does not give its peak, or on the CPU for null. */
void mc_measure_peak(struct mc_device *device);
struct mc_peak mc_peak_of(const struct mc_device *device);

#endif
