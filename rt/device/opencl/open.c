/* Loads OpenCL, numbers its devices across all platforms, and describes and opens them. */
#include <stdio.h>
#include <string.h>

#include "rt/device/opencl/opencl.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64, NVIDIA_VENDOR = 0x10de };

struct opencl_loader mc_cl;

/* For the errors that are not libmc's own mistakes. */
static const char *text_of(cl_int error)
{
    switch (error) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available, ";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
        return "out of memory, ";
    case CL_OUT_OF_RESOURCES:
        return "out of resources, or a kernel has faulted, ";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return "an earlier command has failed, ";
    default:
        return "";
    }
}

enum mc_status mc_cl_failure(struct mc_device *device, const char *call, cl_int error)
{
    return mc_device_error(device, MC_FAILED, "%s failed: %sOpenCL error %d", call, text_of(error),
                           error);
}

#define ASK(what, place) TRY(clGetDeviceInfo, cl->id, what, sizeof(place), &(place), NULL)

/* Adds the devices of one type, from every platform, to `ids`. Returns the new count. */
static int list_devices(cl_device_type type, cl_device_id *ids, int count)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (mc_cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return count;
    for (int p = 0; p < mc_min(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id found[MAX_DEVICES];
        cl_uint found_count = 0;
        if (mc_cl.clGetDeviceIDs(platforms[p], type, MAX_DEVICES, found, &found_count))
            continue;
        for (int f = 0; f < mc_min(found_count, MAX_DEVICES) && count < MAX_DEVICES; f++) {
            int place = 0;
            while (place < count && ids[place] != found[f])
                place++;
            ids[place] = found[f];
            count += place == count;
        }
    }
    return count;
}

static enum mc_status read_limits(struct mc_device *device)
{
    struct opencl *cl = device->state;
    cl_uint units;
    cl_ulong global_bytes;
    size_t block[16], parameter_bytes;
    ASK(CL_DEVICE_MAX_COMPUTE_UNITS, units);
    ASK(CL_DEVICE_MAX_WORK_ITEM_SIZES, block);
    ASK(CL_DEVICE_GLOBAL_MEM_SIZE, global_bytes);
    ASK(CL_DEVICE_LOCAL_MEM_SIZE, cl->local_bytes);
    ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl->largest_buffer);
    ASK(CL_DEVICE_MAX_PARAMETER_SIZE, parameter_bytes);
    cl->free_bytes = (long)(global_bytes - global_bytes / 16); /* The driver needs some too. */
    /* OpenCL states no limit on the grid, but NVIDIA's has those of CUDA. */
    device->limits = (struct mc_limits){.units = (int)units,
                                        .block = {(long)block[0], (long)block[1], (long)block[2]},
                                        .grid = {0x7fffffff, 65535, 65535},
                                        .parameter_bytes = (long)parameter_bytes,
                                        .pointer_bytes = sizeof(cl_mem) + sizeof(cl_long),
                                        .owns_whole_buffers = true};
    return MC_OK;
}

/* Calling what a driver of OpenCL 1.1 lacks would crash in the loader. */
static enum mc_status read_abilities(struct mc_device *device)
{
    struct opencl *cl = device->state;
    char version[1024], profile[1024];
    cl_bool is_little_endian, has_compiler;
    size_t size;
    ASK(CL_DEVICE_VERSION, version);
    ASK(CL_DEVICE_PROFILE, profile);
    ASK(CL_DEVICE_ENDIAN_LITTLE, is_little_endian);
    ASK(CL_DEVICE_COMPILER_AVAILABLE, has_compiler);
    TRY(clGetDeviceInfo, cl->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char extensions[size + 1];
    TRY(clGetDeviceInfo, cl->id, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    cl->has_doubles = strstr(extensions, "cl_khr_fp64");
    cl->has_wide_atomics = strstr(extensions, "cl_khr_int64_base_atomics");

    cl->is_pocl = strcasestr(version, "PoCL");
    const char *lack = NULL;
    if (strverscmp(version, "OpenCL 1.2") < 0)
        lack = "OpenCL 1.2";
    else if (!has_compiler)
        lack = "a compiler";
    else if (strcmp(profile, "FULL_PROFILE") != 0 && !strstr(extensions, "cles_khr_int64"))
        lack = "64-bit integers";
    else if (is_little_endian != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__))
        lack = "the host's byte order";
    return lack ? mc_device_error(device, MC_FAILED, "%s lacks %s", device->model.name, lack)
                : MC_OK;
}

static enum mc_status choose_options(struct mc_device *device)
{
    struct opencl *cl = device->state;
    cl_device_fp_config rounding;
    cl_uint vendor, capability = 0;
    ASK(CL_DEVICE_SINGLE_FP_CONFIG, rounding);
    ASK(CL_DEVICE_VENDOR_ID, vendor);
    /* Other drivers for NVIDIA's cards refuse this question, which leaves the answer 0. */
    if (vendor == NVIDIA_VENDOR)
        mc_cl.clGetDeviceInfo(cl->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof capability,
                              &capability, NULL);
    cl->is_nvidia = capability > 0;
    snprintf(cl->options, sizeof cl->options, "-cl-std=CL1.2 -w -DMC_LOCAL_BYTES=%lu%s%s",
             (unsigned long)cl->local_bytes,
             rounding & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                 ? " -cl-fp32-correctly-rounded-divide-sqrt"
                 : "",
             capability >= 8 ? " -DMC_NV_ASYNC" : "");
    return MC_OK;
}

static enum mc_status find_device(struct mc_device *device, int index, cl_device_id *id)
{
#define LIST(name) {#name, &mc_cl.name},
    const struct mc_symbol symbols[] = {CL_FUNCTIONS(LIST)};
#undef LIST
    void *library;
    enum mc_status status =
        mc_open_library(device, "libOpenCL.so.1", symbols, MC_COUNT(symbols), &library);
    if (status != MC_OK)
        return status;

    /* PoCL would compile a kernel anew for each block size, and a shrinking loop has hundreds. */
    mc_default_variable("POCL_WORK_GROUP_SPECIALIZATION", "0");
    cl_device_id ids[MAX_DEVICES];
    int count = list_devices(CL_DEVICE_TYPE_GPU, ids, 0);
    if (index >= 0)
        count = list_devices(CL_DEVICE_TYPE_ALL, ids, count);
    if (mc_max(index, 0) >= count)
        return mc_device_error(device, MC_MISSING, "OpenCL has %d %s%s", count,
                               index < 0 ? "GPU" : "device", count == 1 ? "" : "s");
    *id = ids[mc_max(index, 0)];

    char name[1024];
    cl_ulong bytes;
    cl_device_type type;
    TRY(clGetDeviceInfo, *id, CL_DEVICE_NAME, sizeof name, name, NULL);
    TRY(clGetDeviceInfo, *id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    TRY(clGetDeviceInfo, *id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    struct mc_model *model = &device->model;
    *model = (struct mc_model){.memory_bytes = (long)bytes, .is_gpu = type & CL_DEVICE_TYPE_GPU};
    snprintf(model->name, sizeof model->name, "%.*s", (int)sizeof model->name - 1, name);
    return MC_OK;
}

enum mc_status mc_cl_describe(struct mc_device *device, int index)
{
    cl_device_id id;
    return find_device(device, index, &id);
}

enum mc_status mc_cl_open(struct mc_device *device, int index)
{
    cl_device_id id = NULL;
    enum mc_status status = find_device(device, index, &id);
    if (status != MC_OK)
        return status;
    struct opencl *cl = device->state = mc_allocate(sizeof *cl);
    cl->id = id;
    if (read_abilities(device) != MC_OK)
        return MC_FAILED;
    cl_platform_id platform;
    ASK(CL_DEVICE_PLATFORM, platform);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    CREATE(cl->context, clCreateContext, properties, 1, &cl->id, NULL, NULL);
    for (int queue = 0; queue < MC_QUEUES; queue++)
        CREATE(cl->queues[queue], clCreateCommandQueue, cl->context, cl->id,
               device->is_timed ? CL_QUEUE_PROFILING_ENABLE : 0);
    return read_limits(device) == MC_OK ? choose_options(device) : MC_FAILED;
}
