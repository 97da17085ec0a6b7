/* The CPU. Its loops are in the host file, where they run in place under OpenMP. */
#include <stdio.h>
#include <unistd.h>

#include "rt/device/device.h"

static enum mc_status open_cpu(struct mc_device *device, int index)
{
    return index > 0 ? mc_device_error(device, MC_MISSING, "the only CPU is cpu:0") : MC_OK;
}

static enum mc_status describe(struct mc_device *device, int index)
{
    char line[256], name[100] = "processor"; /* Not every architecture gives one. */
    FILE *facts = fopen("/proc/cpuinfo", "re");
    while (facts && fgets(line, sizeof line, facts))
        if (sscanf(line, "model name : %99[^\n]", name) == 1)
            break;
    if (facts)
        fclose(facts);
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    snprintf(device->model.name, sizeof device->model.name, "%s, %d thread%s", name, (int)cores,
             cores == 1 ? "" : "s");
    device->model.memory_bytes = sysconf(_SC_PHYS_PAGES) * getpagesize();
    return open_cpu(device, index);
}

const struct mc_device_ops mc_cpu_ops = {.name = "cpu", .describe = describe, .open = open_cpu};
