/* The CPU. Its loops are in the host file, where they run in place under OpenMP. */
#include "rt/device/device.h"

static enum mc_status open_cpu(struct mc_device *device, int index)
{
    return index > 0 ? mc_device_error(device, MC_MISSING, "the only CPU is cpu:0") : MC_OK;
}

const struct mc_device_ops mc_cpu_ops = {.name = "cpu", .open = open_cpu};
