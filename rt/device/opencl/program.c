/* OpenCL's programs, from their source or from the cache, and their kernels. */
#include <stdlib.h>
#include <string.h>

#include "rt/device/opencl/cache.h"
#include "rt/device/opencl/opencl.h"

/* A CPU's OpenCL keeps a whole block's variables on one thread's stack. */
enum { BLOCK_PRIVATE_KIB = 4096 };

/* PoCL compiles up to this many soon enough for their binary to be worth asking for. */
enum { FEW_KERNELS = 4 };

/* On a CPU, PoCL turns the code between barriers into loops over work-items. Once its optimiser
 * has rearranged the branches, one work-item may decide the others' tests. Wrong answers remain
 * with more barriers, with `optnone` on the kernel, and with only clang's optimiser off. */
static char *options_for(const struct mc_device *device, const char *source)
{
    const struct opencl *cl = device->state;
    bool is_at_risk = cl->is_pocl && !device->model.is_gpu && strstr(source, "barrier(");
    return mc_format("%s%s", cl->options, is_at_risk ? " -cl-opt-disable" : "");
}

static enum mc_status build(struct mc_device *device, const char *source, const char *options,
                            void **program)
{
    struct opencl *cl = device->state;
    CREATE(*program, clCreateProgramWithSource, cl->context, 1, &source, NULL);
    cl_int error = mc_cl.clBuildProgram(*program, 1, &cl->id, options, NULL, NULL);
    if (error == CL_SUCCESS)
        return MC_OK;

    size_t size = 0;
    TRY(clGetProgramBuildInfo, *program, cl->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = mc_allocate(size + 1);
    mc_cl.clGetProgramBuildInfo(*program, cl->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    mc_device_error(device, MC_FAILED, "clBuildProgram failed: OpenCL error %d\n%s", error, log);
    mc_free(log);
    return MC_FAILED;
}

/* All that a built program depends on. */
static char *key_of(const struct opencl *cl, const char *source, const char *options)
{
    static const cl_device_info questions[] = {CL_DEVICE_NAME, CL_DEVICE_VERSION,
                                               CL_DRIVER_VERSION};
    char answers[3][256] = {0};
    for (int i = 0; i < 3; i++)
        mc_cl.clGetDeviceInfo(cl->id, questions[i], sizeof answers[i] - 1, answers[i], NULL);
    return mc_format("%s\n%s\n%s\n%s\n%s", answers[0], answers[1], answers[2], options, source);
}

/* Null if there is none, or if the driver no longer takes it. */
static cl_program recall(const struct opencl *cl, const char *key, const char *options)
{
    size_t size;
    unsigned char *binary = mc_cache_get(key, &size);
    if (!binary)
        return NULL;
    cl_program program = mc_cl.clCreateProgramWithBinary(
        cl->context, 1, &cl->id, &size, (const unsigned char **)&binary, NULL, NULL);
    mc_free(binary);
    if (!program || mc_cl.clBuildProgram(program, 1, &cl->id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    mc_cl.clReleaseProgram(program);
    return NULL;
}

/* PoCL compiles a kernel when it is first launched, but all of them when asked for a binary. That
 * would slow a first run by seconds, to save what its own cache saves already. */
static bool is_worth_keeping(const struct opencl *cl, cl_program program)
{
    const char *own_cache = getenv("POCL_KERNEL_CACHE");
    size_t kernels = 0;
    mc_cl.clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    return kernels <= FEW_KERNELS || !cl->is_pocl || (own_cache && *own_cache == '0');
}

static void remember(const struct opencl *cl, cl_program program, const char *key)
{
    size_t size = 0;
    if (!is_worth_keeping(cl, program) || !mc_has_cache() ||
        mc_cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || !size)
        return;
    unsigned char *binary = mc_allocate(size);
    if (!mc_cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        mc_cache_put(key, binary, size);
    mc_free(binary);
}

enum mc_status mc_cl_load(struct mc_device *device, const void *code, void **program)
{
    char *options = options_for(device, code), *key = key_of(device->state, code, options);
    enum mc_status status = MC_OK;
    *program = recall(device->state, key, options);
    if (!*program && (status = build(device, code, options, program)) == MC_OK)
        remember(device->state, *program, key);
    mc_free(key);
    mc_free(options);
    return status;
}

/* The source leaves out each kernel that needs what the device lacks. */
static enum mc_status create_kernel(struct mc_device *device, void *program, const char *name,
                                    void **kernel)
{
    const struct opencl *cl = device->state;
    cl_int error;
    *kernel = mc_cl.clCreateKernel(program, name, &error);
    if (error == CL_INVALID_KERNEL_NAME && !(cl->has_doubles && cl->has_wide_atomics))
        return mc_device_error(device, MC_MISSING, "it has no %s",
                               cl->has_doubles        ? "64-bit atomics"
                               : cl->has_wide_atomics ? "doubles"
                                                      : "doubles, and no 64-bit atomics");
    return error == CL_SUCCESS ? MC_OK : mc_cl_failure(device, "clCreateKernel", error);
}

enum mc_status mc_cl_find(struct mc_device *device, void *program, const struct mc_kernel *kernel,
                          struct mc_function *function)
{
    const struct opencl *cl = device->state;
    if (kernel->flags & MC_KERNEL_CUDA_MMA || kernel->shared_bytes > MC_STATIC_SHARED_BYTES)
        return mc_device_error(device, MC_MISSING, "%s is for CUDA only", kernel->name);
    cl_ulong local_bytes = (cl_ulong)kernel->shared_bytes + kernel->exchange_bytes;
    if (local_bytes <= cl->local_bytes) {
        size_t threads, required[3];
        enum mc_status status = create_kernel(device, program, kernel->name, &function->handle);
        if (status != MC_OK)
            return status;
        TRY(clGetKernelWorkGroupInfo, function->handle, cl->id, CL_KERNEL_WORK_GROUP_SIZE,
            sizeof threads, &threads, NULL);
        TRY(clGetKernelWorkGroupInfo, function->handle, cl->id, CL_KERNEL_LOCAL_MEM_SIZE,
            sizeof local_bytes, &local_bytes, NULL);
        TRY(clGetKernelWorkGroupInfo, function->handle, cl->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
            sizeof required, required, NULL);
        /* NVIDIA's driver may answer 256 even for a kernel that it has compiled for more. */
        if (cl->is_nvidia && required[0] > 0)
            threads = required[0] * required[1] * required[2];
        long room = mc_max(BLOCK_PRIVATE_KIB / (kernel->private_kib + 1), 1);
        function->max_threads = (int)mc_min((long)threads, room);
    }
    if (local_bytes > cl->local_bytes)
        return mc_device_error(device, MC_MISSING, "%s needs too much local memory", kernel->name);
    return MC_OK;
}
