/* CUDA, through the driver API, in the device's primary context, which CUDA's own libraries share.
 * The queues are blocking streams, so what a library puts in the default stream runs in order with
 * all of them. */
#include "rt/device/cuda/cuda.h"

static cu_address address_of(const void *memory, long offset)
{
    return (cu_address)memory + (cu_address)offset;
}

static void *stream_of(const struct mc_device *device, int queue)
{
    return ((const struct cuda *)device->state)->streams[queue];
}

static const void *code_in(const struct mc_module *module)
{
    return module->cuda_fatbin;
}

/* ---- Memory */

static enum mc_status allocate(struct mc_device *device, long bytes, void **memory)
{
    ENTER();
    cu_address address = 0;
    int result = mc_cu.cuMemAlloc(&address, bytes);
    if (result == CU_OUT_OF_MEMORY)
        return MC_MISSING;
    *memory = mc_pointer((long)address);
    return result == CU_OK ? MC_OK : mc_cu_failure(device, "cuMemAlloc", result);
}

static enum mc_status wait(struct mc_device *device)
{
    ENTER();
    int result = mc_cu.cuCtxSynchronize();
    return result == CU_OK ? MC_OK : mc_cu_failure(device, "cuCtxSynchronize", result);
}

static enum mc_status release(struct mc_device *device, void *memory, long bytes)
{
    (void)bytes;
    /* The driver does not promise to wait for the kernels that still use it. */
    if (wait(device) != MC_OK)
        return MC_FAILED;
    ENTER();
    TRY(cuMemFree, address_of(memory, 0));
    return MC_OK;
}

static enum mc_status count_free(struct mc_device *device, long *bytes)
{
    size_t free_bytes, total_bytes;
    ENTER();
    TRY(cuMemGetInfo, &free_bytes, &total_bytes);
    *bytes = (long)free_bytes;
    return MC_OK;
}

static enum mc_status allocate_pinned(struct mc_device *device, long bytes, void **host)
{
    ENTER();
    return mc_cu.cuMemHostAlloc(host, bytes, 0) == CU_OK ? MC_OK : MC_MISSING;
}

static enum mc_status pin(struct mc_device *device, void *host, long bytes)
{
    ENTER();
    return mc_cu.cuMemHostRegister(host, bytes, CU_FOR_ALL_CONTEXTS) == CU_OK ? MC_OK : MC_MISSING;
}

static enum mc_status unpin(struct mc_device *device, void *host)
{
    ENTER();
    TRY(cuMemHostUnregister, host);
    return MC_OK;
}

/* ---- Copies */

static struct cu_side host_side(const struct mc_copy *copy)
{
    return (struct cu_side){
        .type = CU_HOST_MEMORY, .host = copy->host, .pitch = mc_host_pitch(copy)};
}

static struct cu_side device_side(const struct mc_copy *copy)
{
    return (struct cu_side){.type = CU_DEVICE_MEMORY,
                            .device = address_of(copy->memory, copy->offset),
                            .pitch = mc_device_pitch(copy)};
}

/* The program may have pinned its own memory, which the driver would then go on using. */
static enum mc_status finish_copy(struct mc_device *device, const struct mc_copy *copy)
{
    if (!copy->is_pinned)
        TRY(cuStreamSynchronize, stream_of(device, copy->queue));
    return MC_OK;
}

static bool goes_row_by_row(const struct mc_device *device, const struct mc_copy *copy)
{
    const struct cuda *cuda = device->state;
    return copy->rows == 1 || mc_max(mc_host_pitch(copy), mc_device_pitch(copy)) > cuda->max_pitch;
}

static enum mc_status upload(struct mc_device *device, const struct mc_copy *copy)
{
    void *stream = stream_of(device, copy->queue);
    ENTER();
    if (goes_row_by_row(device, copy))
        for (long row = 0; row < copy->rows; row++)
            TRY(cuMemcpyHtoDAsync,
                address_of(copy->memory, copy->offset + row * mc_device_pitch(copy)),
                (char *)copy->host + row * mc_host_pitch(copy), copy->bytes, stream);
    else
        TRY(cuMemcpy2DAsync,
            &(struct cu_copy_2d){host_side(copy), device_side(copy), copy->bytes, copy->rows},
            stream);
    return finish_copy(device, copy);
}

static enum mc_status download(struct mc_device *device, const struct mc_copy *copy)
{
    void *stream = stream_of(device, copy->queue);
    ENTER();
    if (goes_row_by_row(device, copy))
        for (long row = 0; row < copy->rows; row++)
            TRY(cuMemcpyDtoHAsync, (char *)copy->host + row * mc_host_pitch(copy),
                address_of(copy->memory, copy->offset + row * mc_device_pitch(copy)), copy->bytes,
                stream);
    else
        TRY(cuMemcpy2DAsync,
            &(struct cu_copy_2d){device_side(copy), host_side(copy), copy->bytes, copy->rows},
            stream);
    return finish_copy(device, copy);
}

static enum mc_status copy_within(struct mc_device *device, int queue, void *to, long to_offset,
                                  void *from, long from_offset, long bytes)
{
    ENTER();
    TRY(cuMemcpyDtoDAsync, address_of(to, to_offset), address_of(from, from_offset), bytes,
        stream_of(device, queue));
    return MC_OK;
}

/* ---- Launches and events */

static enum mc_status launch(struct mc_device *device, const struct mc_call *call)
{
    struct cuda *cuda = device->state;
    cu_address addresses[call->argument_count + 1];
    void *parameters[call->argument_count + 1];
    for (int i = 0; i < call->argument_count; i++) {
        const struct mc_argument *argument = &call->arguments[i];
        addresses[i] =
            address_of(argument->data, argument->kind == MC_ARGUMENT_POINTER ? argument->size : 0);
        parameters[i] =
            argument->kind == MC_ARGUMENT_VALUE ? (void *)argument->data : &addresses[i];
    }

    ENTER();
    void *stream = cuda->streams[call->queue];
    void **events = call->timer == MC_UNTIMED ? NULL : cuda->events[call->timer];
    if (events && !events[0]) {
        TRY(cuEventCreate, &events[0], 0);
        TRY(cuEventCreate, &events[1], 0);
    }
    if (events)
        TRY(cuEventRecord, events[0], stream);
    TRY(cuLaunchKernel, call->function->handle, call->grid[0], call->grid[1], call->grid[2],
        call->block[0], call->block[1], call->block[2], call->function->dynamic_shared_bytes,
        stream, parameters, NULL);
    if (events)
        TRY(cuEventRecord, events[1], stream);
    return MC_OK;
}

static enum mc_status elapsed(struct mc_device *device, void *from, void *to, double *seconds)
{
    float milliseconds;
    ENTER();
    TRY(cuEventElapsedTime, &milliseconds, from, to);
    *seconds = milliseconds * 1e-3;
    return MC_OK;
}

static enum mc_status read_timer(struct mc_device *device, int timer, double *seconds)
{
    void **events = ((struct cuda *)device->state)->events[timer];
    ENTER();
    TRY(cuEventSynchronize, events[1]);
    return elapsed(device, events[0], events[1], seconds);
}

static enum mc_status record(struct mc_device *device, int queue, void **event)
{
    ENTER();
    if (!*event)
        TRY(cuEventCreate, event, device->is_timed ? 0 : CU_EVENT_UNTIMED);
    TRY(cuEventRecord, *event, stream_of(device, queue));
    return MC_OK;
}

static enum mc_status follow(struct mc_device *device, int queue, void *event)
{
    ENTER();
    TRY(cuStreamWaitEvent, stream_of(device, queue), event, 0);
    return MC_OK;
}

static enum mc_status await(struct mc_device *device, void *event)
{
    ENTER();
    TRY(cuEventSynchronize, event);
    return MC_OK;
}

static enum mc_status poll(struct mc_device *device, void *event)
{
    ENTER();
    int result = mc_cu.cuEventQuery(event);
    if (result == CU_NOT_READY)
        return MC_MISSING;
    return result == CU_OK ? MC_OK : mc_cu_failure(device, "cuEventQuery", result);
}

const struct mc_device_ops mc_cuda_ops = {
    .name = "cuda",
    .describe = mc_cu_describe,
    .open = mc_cu_open,
    .code_in = code_in,
    .load = mc_cu_load,
    .find = mc_cu_find,
    .allocate = allocate,
    .release = release,
    .count_free = count_free,
    .allocate_pinned = allocate_pinned,
    .pin = pin,
    .unpin = unpin,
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
