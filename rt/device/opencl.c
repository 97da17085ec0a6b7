/* OpenCL 1.2, through the ICD loader, with a context for each device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rt/device/opencl.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64, NVIDIA_VENDOR = 0x10de };

/* A driver may queue launches without bound, each holding memory until it has run. */
enum { MAX_QUEUED = 2048 };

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

static enum mc_status describe(struct mc_device *device, int index)
{
    cl_device_id id;
    return find_device(device, index, &id);
}

static enum mc_status open_opencl(struct mc_device *device, int index)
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

static const void *code_in(const struct mc_module *module)
{
    return module->opencl_source;
}

static enum mc_status allocate(struct mc_device *device, long bytes, void **memory)
{
    struct opencl *cl = device->state;
    if ((cl_ulong)bytes > cl->largest_buffer || bytes > cl->free_bytes)
        return MC_MISSING;
    cl_int error;
    *memory = mc_cl.clCreateBuffer(cl->context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_RESOURCES ||
        error == CL_OUT_OF_HOST_MEMORY)
        return MC_MISSING;
    if (error != CL_SUCCESS)
        return mc_cl_failure(device, "clCreateBuffer", error);
    cl->free_bytes -= bytes;
    return MC_OK;
}

static enum mc_status wait(struct mc_device *device)
{
    struct opencl *cl = device->state;
    cl->queued = 0;
    for (int queue = 0; queue < MC_QUEUES; queue++)
        TRY(clFinish, cl->queues[queue]);
    return MC_OK;
}

static enum mc_status release(struct mc_device *device, void *memory, long bytes)
{
    /* A buffer lives on while queued work uses it, so only then is its room really free. */
    if (wait(device) != MC_OK)
        return MC_FAILED;
    ((struct opencl *)device->state)->free_bytes += bytes;
    TRY(clReleaseMemObject, memory);
    return MC_OK;
}

static enum mc_status count_free(struct mc_device *device, long *bytes)
{
    *bytes = ((const struct opencl *)device->state)->free_bytes;
    return MC_OK;
}

/* Drivers pin the memory behind such a buffer, and know it again when a copy names it. */
static enum mc_status allocate_pinned(struct mc_device *device, long bytes, void **host)
{
    const struct opencl *cl = device->state;
    /* Pinned memory brings the relay's threads, and this simulator is safe only for one. */
    if (strstr(device->model.name, "Oclgrind"))
        return MC_MISSING;
    cl_int error;
    cl_mem buffer = mc_cl.clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                         bytes, NULL, &error);
    if (error != CL_SUCCESS)
        return MC_MISSING;
    *host = mc_cl.clEnqueueMapBuffer(cl->queues[MC_DOWNLOAD_QUEUE], buffer, CL_TRUE,
                                     CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        return MC_OK;
    TRY(clReleaseMemObject, buffer);
    return MC_MISSING;
}

static cl_command_queue queue_of(const struct mc_device *device, int queue)
{
    return ((const struct opencl *)device->state)->queues[queue];
}

/* The arguments of a copy, which are alike in both directions. */
#define STRETCH(copy) \
    (copy)->memory, !(copy)->is_pinned, (copy)->offset, (copy)->bytes, (copy)->host, 0, NULL, NULL
#define RECTANGLE(copy)                                                              \
    (copy)->memory, !(copy)->is_pinned, (size_t[3]){(copy)->offset}, (size_t[3]){0}, \
        (size_t[3]){(copy)->bytes, (copy)->rows, 1}, mc_device_pitch(copy), 0,       \
        mc_host_pitch(copy), 0, (copy)->host, 0, NULL, NULL

static enum mc_status upload(struct mc_device *device, const struct mc_copy *copy)
{
    if (copy->rows == 1)
        TRY(clEnqueueWriteBuffer, queue_of(device, copy->queue), STRETCH(copy));
    else
        TRY(clEnqueueWriteBufferRect, queue_of(device, copy->queue), RECTANGLE(copy));
    /* A blocking write promises only to be done with the host's memory, not to have run. */
    if (!copy->is_pinned)
        TRY(clFinish, queue_of(device, copy->queue));
    return MC_OK;
}

static enum mc_status download(struct mc_device *device, const struct mc_copy *copy)
{
    if (copy->rows == 1)
        TRY(clEnqueueReadBuffer, queue_of(device, copy->queue), STRETCH(copy));
    else
        TRY(clEnqueueReadBufferRect, queue_of(device, copy->queue), RECTANGLE(copy));
    return MC_OK;
}

static enum mc_status copy_within(struct mc_device *device, int queue, void *to, long to_offset,
                                  void *from, long from_offset, long bytes)
{
    TRY(clEnqueueCopyBuffer, queue_of(device, queue), from, to, from_offset, to_offset, bytes, 0,
        NULL, NULL);
    return MC_OK;
}

static enum mc_status set_arguments(struct mc_device *device, const struct mc_call *call)
{
    cl_kernel kernel = call->function->handle;
    cl_uint index = 0;
    for (int i = 0; i < call->argument_count; i++) {
        const struct mc_argument *argument = &call->arguments[i];
        if (argument->kind == MC_ARGUMENT_VALUE)
            TRY(clSetKernelArg, kernel, index++, argument->size, argument->data);
        else
            TRY(clSetKernelArg, kernel, index++, sizeof(cl_mem), &argument->data);
        if (argument->kind == MC_ARGUMENT_POINTER)
            TRY(clSetKernelArg, kernel, index++, sizeof(cl_long), &argument->size);
    }
    return MC_OK;
}

static enum mc_status launch(struct mc_device *device, const struct mc_call *call)
{
    struct opencl *cl = device->state;
    size_t global[3], local[3];
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = call->block[axis];
        global[axis] = call->grid[axis] * call->block[axis];
    }
    if (set_arguments(device, call) != MC_OK)
        return MC_FAILED;
    TRY(clEnqueueNDRangeKernel, cl->queues[call->queue], call->function->handle, 3, NULL, global,
        local, 0, NULL, call->timer == MC_UNTIMED ? NULL : &cl->events[call->timer]);
    if (++cl->queued == MAX_QUEUED)
        return wait(device);
    TRY(clFlush, cl->queues[call->queue]);
    return MC_OK;
}

static enum mc_status read_timer(struct mc_device *device, int timer, double *seconds)
{
    cl_event event = ((struct opencl *)device->state)->events[timer];
    cl_ulong start, end;
    TRY(clWaitForEvents, 1, &event);
    TRY(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    TRY(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    TRY(clReleaseEvent, event);
    *seconds = end > start ? (double)(end - start) * 1e-9 : 0;
    return MC_OK;
}

/* Another queue may wait for an event only once its own queue has been flushed. */
static enum mc_status record(struct mc_device *device, int queue, void **event)
{
    cl_event old = *event, marker;
    TRY(clEnqueueMarkerWithWaitList, queue_of(device, queue), 0, NULL, &marker);
    *event = marker;
    if (old)
        TRY(clReleaseEvent, old);
    TRY(clFlush, queue_of(device, queue));
    return MC_OK;
}

static enum mc_status follow(struct mc_device *device, int queue, void *event)
{
    TRY(clEnqueueBarrierWithWaitList, queue_of(device, queue), 1, &(cl_event){event}, NULL);
    return MC_OK;
}

static enum mc_status await(struct mc_device *device, void *event)
{
    TRY(clWaitForEvents, 1, &(cl_event){event});
    return MC_OK;
}

static enum mc_status poll(struct mc_device *device, void *event)
{
    cl_int state;
    TRY(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (state < 0)
        return mc_cl_failure(device, "a queued command", state);
    return state == CL_COMPLETE ? MC_OK : MC_MISSING;
}

static enum mc_status elapsed(struct mc_device *device, void *from, void *to, double *seconds)
{
    cl_ulong start, end;
    TRY(clGetEventProfilingInfo, from, CL_PROFILING_COMMAND_END, sizeof start, &start, NULL);
    TRY(clGetEventProfilingInfo, to, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *seconds = (double)(long)(end - start) * 1e-9;
    return MC_OK;
}

const struct mc_device_ops mc_opencl_ops = {
    .name = "opencl",
    .describe = describe,
    .open = open_opencl,
    .code_in = code_in,
    .load = mc_cl_load,
    .find = mc_cl_find,
    .allocate = allocate,
    .release = release,
    .count_free = count_free,
    .allocate_pinned = allocate_pinned,
    .upload = upload,
    .download = download,
    .copy = copy_within,
    .launch = launch,
    .read_timer = read_timer,
    .wait = wait,
    .record = record,
    .follow = follow,
    .await = await,
    .poll = poll,
    .elapsed = elapsed,
};
