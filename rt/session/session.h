/* The devices that this process uses, and calls to them that stop the program if they fail. */
#ifndef RT_SESSION_SESSION_H
#define RT_SESSION_SESSION_H

#include "rt/device/device.h"

enum { MC_MAX_DEVICES = 16 };

/* The open accelerators, which have memory of their own and kernels to launch, in the order of
 * MC_DEVICE. The CPU is never among them. */
extern struct mc_device mc_devices[MC_MAX_DEVICES];
extern int mc_device_count;

#define MC_EACH_DEVICE(device) \
    for (struct mc_device *device = mc_devices; device < mc_devices + mc_device_count; device++)

/* For what a module keeps about each device, in an array of MC_MAX_DEVICES. */
static inline int mc_device_number(const struct mc_device *device)
{
    return (int)(device - mc_devices);
}

static inline bool mc_has_accelerator(void)
{
    return mc_device_count > 0;
}

/* Chooses and opens the devices, once: those of MC_DEVICE, else the best for which `loop` has code.
 * With MC_DEVICE unset, the choice waits for a loop that has kernels. */
void mc_choose_device(const struct mc_loop *loop);

/* The same for a program that asks for a CUDA address. Without CUDA the choice still waits. */
void mc_choose_cuda(void);

/* Before the choice: whether a CUDA device may be part of it, and which. */
bool mc_may_choose_cuda(int *index);

bool mc_device_is_requested(void); /* By MC_DEVICE, whether or not the choice has been made. */
bool mc_cpu_was_chosen(void);      /* Alone, or beside accelerators. */
int mc_place_of_cpu(void);         /* How many of those MC_DEVICE names before it. */

/* The name of the choice; before that is made, of what MC_DEVICE asks for. */
const char *mc_device_name(void);
/* An accelerator's kind; or, where it is one of several devices, its part of MC_DEVICE. */
const char *mc_name_of(const struct mc_device *device);

int mc_index_of(const struct mc_device *device); /* Among those of its kind. */

void mc_wait_for_devices(void);

/* A module as a device knows it. */
struct mc_program {
    void *handle;
    const char *obstacle; /* Or null. Why the device cannot run it. */
};

/* It is loaded, or built, when first asked for. */
struct mc_program mc_program_of(struct mc_device *device, struct mc_module *module);

/* The last loop whose kernels were started. A device reports their faults at some later call. */
extern const struct mc_loop *mc_running_loop;

/* Returns false for MC_MISSING, and does not return for MC_FAILED. */
bool mc_require(struct mc_device *device, enum mc_status status);

#define MC_DEVICE_DO(device, operation, ...) \
    mc_require(device, (device)->ops->operation(device, ##__VA_ARGS__))

#endif
