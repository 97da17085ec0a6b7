/* How much of a device's memory the program may use. */
#ifndef RT_DATA_CAPACITY_H
#define RT_DATA_CAPACITY_H

#include "rt/device/device.h"

/* MC_DEVICE_MEM, which holds for each device; MC_FAR if it is unset. A bad value is an error. */
long mc_memory_cap(void);

/* The most that the program's buffers can take there, as it was last measured. */
long mc_device_capacity(struct mc_device *device);
long mc_measure_capacity(struct mc_device *device);

#endif
