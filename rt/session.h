/* The device that this process uses, and calls to it that stop the program if they fail. */
#ifndef RT_SESSION_H
#define RT_SESSION_H

#include "rt/device/device.h"

extern struct mc_device mc_device; /* Its `ops` is null until it has been chosen. */

/* Chooses and opens the device, once: that of MC_DEVICE, else the best for which `loop` has code.
 * With MC_DEVICE unset, the choice waits for a loop that has kernels. */
void mc_choose_device(const struct mc_loop *loop);

/* A module as the device knows it. It is loaded, or built, when first asked for. */
void *mc_program_of(struct mc_module *module);

bool mc_device_was_named(void);

/* The chosen device's name; before the choice, that of the one that MC_DEVICE asks for. */
const char *mc_device_name(void);

/* Whether the chosen device has memory of its own, and kernels to launch. */
static inline bool mc_has_accelerator(void)
{
    return mc_device.ops && mc_device.ops->launch;
}

/* The last loop whose kernels were started. A device reports their faults at some later call. */
extern const struct mc_loop *mc_running_loop;

/* Returns false for MC_MISSING, and does not return for MC_FAILED. */
bool mc_check(enum mc_status status);

#define MC_DEVICE_DO(operation, ...) mc_check(mc_device.ops->operation(&mc_device, ##__VA_ARGS__))

#endif
