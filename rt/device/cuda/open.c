/* Loads CUDA's driver, and describes and opens its devices. */
#include <dlfcn.h>

#include "rt/device/cuda/cuda.h"

/* The most that any version takes. Where the limit is lower, nvcc has refused the kernel. */
enum { PARAMETER_BYTES = 32764 };

struct cuda_driver mc_cu;

const char *mc_cu_error_text(int result)
{
    const char *text = NULL;
    return mc_cu.cuGetErrorString(result, &text) == CU_OK && text ? text : "unknown error";
}

enum mc_status mc_cu_failure(struct mc_device *device, const char *call, int result)
{
    return mc_device_error(device, MC_FAILED, "%s failed: %s (CUDA error %d)", call,
                           mc_cu_error_text(result), result);
}

static enum mc_status start_driver(struct mc_device *device, int *count)
{
#define LIST(name, suffix, ...) {#name suffix, &mc_cu.name},
    const struct mc_symbol symbols[] = {CU_FUNCTIONS(LIST)};
#undef LIST
    void *library;
    enum mc_status status =
        mc_open_library(device, "libcuda.so.1", symbols, MC_COUNT(symbols), &library);
    if (status != MC_OK)
        return status;
    mc_cu.cuFuncLoad = (int (*)(void *))dlsym(library, "cuFuncLoad");
    int result = mc_cu.cuInit(0);
    if (result != CU_OK) {
        mc_cu_failure(device, "cuInit", result);
        return result == CU_NO_DEVICE || result == CU_STUB_LIBRARY ? MC_MISSING : MC_FAILED;
    }
    TRY(cuDeviceGetCount, count);
    return MC_OK;
}

void mc_warm_cuda(int index)
{
    struct mc_device device = {0};
    int count = 0, handle;
    void *context;
    if (start_driver(&device, &count) == MC_OK && index < count &&
        mc_cu.cuDeviceGet(&handle, index) == CU_OK)
        mc_cu.cuDevicePrimaryCtxRetain(&context, handle);
    mc_free(device.error);
}

enum mc_status mc_cu_describe(struct mc_device *device, int index)
{
    int count = 0, handle;
    enum mc_status status = start_driver(device, &count);
    if (status != MC_OK)
        return status;
    index = mc_max(index, 0);
    if (index >= count)
        return mc_device_error(device, MC_MISSING, "CUDA has %d device%s", count,
                               count == 1 ? "" : "s");

    size_t bytes;
    TRY(cuDeviceGet, &handle, index);
    TRY(cuDeviceGetName, device->model.name, sizeof device->model.name - 1, handle);
    TRY(cuDeviceTotalMem, &bytes, handle);
    device->model.memory_bytes = (long)bytes;
    device->model.is_gpu = true;
    /* Memory moves data twice in each cycle. */
    int kilohertz, bits;
    if (mc_cu.cuDeviceGetAttribute(&kilohertz, CU_MEMORY_CLOCK, handle) == CU_OK &&
        mc_cu.cuDeviceGetAttribute(&bits, CU_MEMORY_BUS_WIDTH, handle) == CU_OK)
        device->model.peak_bytes_per_second = 2 * 1000L * kilohertz * (bits / 8);
    return MC_OK;
}

enum mc_status mc_cu_open(struct mc_device *device, int index)
{
    enum mc_status status = mc_cu_describe(device, index);
    if (status != MC_OK)
        return status;
    int handle, value;
    struct cuda *cuda = device->state = mc_allocate(sizeof *cuda);
    TRY(cuDeviceGet, &handle, mc_max(index, 0));
    TRY(cuDevicePrimaryCtxRetain, &cuda->context, handle);
    TRY(cuDeviceGetAttribute, &device->limits.units, CU_MULTIPROCESSORS, handle);
    TRY(cuDeviceGetAttribute, &cuda->max_shared_bytes, CU_MAX_SHARED_OPT_IN, handle);
    TRY(cuDeviceGetAttribute, &cuda->max_pitch, CU_MAX_PITCH, handle);
    device->limits.parameter_bytes = PARAMETER_BYTES;
    device->limits.pointer_bytes = sizeof(cu_address);
    for (int axis = 0; axis < 3; axis++) {
        TRY(cuDeviceGetAttribute, &value, CU_MAX_BLOCK_X + axis, handle);
        device->limits.block[axis] = value;
        TRY(cuDeviceGetAttribute, &value, CU_MAX_GRID_X + axis, handle);
        device->limits.grid[axis] = value;
    }
    ENTER();
    for (int queue = 0; queue < MC_QUEUES; queue++)
        TRY(cuStreamCreate, &cuda->streams[queue], 0);
    return MC_OK;
}
