/* CUDA's modules, from their fat binaries, and their kernels. */
#include "rt/device/cuda/cuda.h"

enum { FIRST_PTX_WITH_MMA = 80 };

/* A driver that loads lazily may find only at a kernel that it has no code for it. */
static enum mc_status status_of_loading(struct mc_device *device, const char *call, int result)
{
    switch (result) {
    case CU_OK:
        return MC_OK;
    case CU_INVALID_IMAGE:
    case CU_NO_BINARY_FOR_GPU:
    case CU_INVALID_PTX:
    case CU_NO_JIT_COMPILER:
    case CU_PTX_TOO_NEW:
    case CU_JIT_DISABLED:
        return mc_device_error(device, MC_MISSING,
                               "%s (CUDA error %d); build it with this GPU's --arch, and an nvcc "
                               "that is no newer than the driver",
                               mc_cu_error_text(result), result);
    default:
        return mc_cu_failure(device, call, result);
    }
}

enum mc_status mc_cu_load(struct mc_device *device, const void *code, void **program)
{
    ENTER();
    return status_of_loading(device, "cuModuleLoadData", mc_cu.cuModuleLoadData(program, code));
}

enum mc_status mc_cu_find(struct mc_device *device, void *program, const struct mc_kernel *kernel,
                          struct mc_function *function)
{
    const struct cuda *cuda = device->state;
    ENTER();
    int result = mc_cu.cuModuleGetFunction(&function->handle, program, kernel->name);
    if (result == CU_NOT_FOUND)
        return mc_device_error(device, MC_MISSING, "the module has no kernel %s", kernel->name);
    enum mc_status status = status_of_loading(device, "cuModuleGetFunction", result);
    /* The driver would otherwise load it in the first launch, between that launch's events. */
    if (status == MC_OK && mc_cu.cuFuncLoad)
        status = status_of_loading(device, "cuFuncLoad", mc_cu.cuFuncLoad(function->handle));
    if (status != MC_OK)
        return status;

    /* What matters is the architecture that the code was compiled for, which may be older than
     * the device's. */
    int version, static_bytes;
    TRY(cuFuncGetAttribute, &version, CU_PTX_VERSION, function->handle);
    if (kernel->flags & MC_KERNEL_CUDA_MMA && version < FIRST_PTX_WITH_MMA)
        return mc_device_error(device, MC_MISSING, "%s needs sm_80", kernel->name);

    if (kernel->shared_bytes > MC_STATIC_SHARED_BYTES) {
        TRY(cuFuncGetAttribute, &static_bytes, CU_STATIC_SHARED, function->handle);
        if ((long)kernel->shared_bytes + static_bytes > cuda->max_shared_bytes)
            return mc_device_error(device, MC_MISSING, "%s needs too much shared memory",
                                   kernel->name);
        TRY(cuFuncSetAttribute, function->handle, CU_MAX_DYNAMIC_SHARED, (int)kernel->shared_bytes);
        function->dynamic_shared_bytes = kernel->shared_bytes;
    }
    TRY(cuFuncGetAttribute, &function->max_threads, CU_MAX_THREADS, function->handle);
    return MC_OK;
}
