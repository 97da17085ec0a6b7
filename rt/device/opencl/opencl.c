/* OpenCL 1.2, through the ICD loader, with a context for each device. */
#include <string.h>

#include "rt/device/opencl/opencl.h"

/* A driver may queue launches without bound, each holding memory until it has run. */
enum { MAX_QUEUED = 2048 };

static const void *code_in(const struct mc_module *module)
{
    return module->opencl_source;
}

/* ---- Memory */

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

/* ---- Copies */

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

/* ---- Launches and events */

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
    .describe = mc_cl_describe,
    .open = mc_cl_open,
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
