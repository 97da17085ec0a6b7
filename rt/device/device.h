/* A device: the mechanism under the runtime's policies. Block sizes, residency and profiling are
 * written once, above this table.
 *
 * A call that fails leaves the driver's message in the device; none prints or exits. Copies and
 * launches go to one of several queues. Each queue runs in order, and only events order one queue
 * against another. Any number of devices may be open. Calls need the runtime lock, except that any
 * thread may make untimed copies that are `is_pinned`, and use events that are its own. */
#ifndef RT_DEVICE_DEVICE_H
#define RT_DEVICE_DEVICE_H

#include "rt/support/base.h"

enum mc_status {
    MC_OK,
    MC_MISSING, /* No such device or kernel, or no room for the buffer. */
    MC_FAILED
};

struct mc_limits {
    int units;            /* Multiprocessors, or compute units. */
    long block[3];        /* The most threads along each axis. */
    long grid[3];         /* The most blocks along each axis. */
    long parameter_bytes; /* The most that a kernel's parameters may take, */
    long pointer_bytes;   /* and what an MC_ARGUMENT_POINTER takes of that. */
    /* While one queue writes to a buffer, others may use no part of it. */
    bool owns_whole_buffers;
};

struct mc_model {
    char name[128];
    long memory_bytes;
    long peak_bytes_per_second; /* Of its memory, or 0 if the driver does not say. */
    bool is_gpu;
};

/* A kernel that is ready to launch. */
struct mc_function {
    void *handle;
    int max_threads;
    unsigned dynamic_shared_bytes;
};

enum mc_argument_kind {
    MC_ARGUMENT_VALUE,   /* `size` bytes at `data`. */
    MC_ARGUMENT_BUFFER,  /* The start of the memory `data`. */
    MC_ARGUMENT_POINTER, /* `size` bytes, which may be negative, past the start of `data`. */
};

struct mc_argument {
    enum mc_argument_kind kind;
    const void *data;
    long size;
};

/* Kernels may assume that a device address equals its host address modulo this (rt/mc_rt.h). */
enum { MC_ALIGNMENT = 16 };

/* Queues are numbered from 0, and the first few are for kernels. */
enum { MC_KERNEL_QUEUES = 4, MC_UPLOAD_QUEUE = MC_KERNEL_QUEUES, MC_DOWNLOAD_QUEUE, MC_QUEUES };

/* Timers are numbered from 0. Each holds the duration of one launch until it is read. */
enum { MC_TIMERS = 256, MC_UNTIMED = -1 };

struct mc_call {
    const struct mc_function *function;
    long grid[3], block[3];
    const struct mc_argument *arguments;
    int argument_count;
    int timer, queue;
};

enum { MC_WIDEST_PITCH = 1 << 30 }; /* Of a copy that a driver is given. */

/* `rows` stretches of `bytes`, which are `pitch` apart on the device and `host_pitch` apart on the
 * host. A pitch of 0 means that they are packed together. Some drivers want a whole pitch after the
 * last row to lie in the buffer. */
struct mc_copy {
    void *memory;
    long offset, bytes, rows, pitch;
    void *host;
    long host_pitch;
    int queue;
    /* `host` is pinned, and is in use until the queue has run the copy. Any other
     * copy has run, and so has all before it in its queue, when its call returns. */
    bool is_pinned;
};

static inline long mc_device_pitch(const struct mc_copy *copy)
{
    return copy->pitch ? copy->pitch : copy->bytes;
}

static inline long mc_host_pitch(const struct mc_copy *copy)
{
    return copy->host_pitch ? copy->host_pitch : copy->bytes;
}

struct mc_device {
    const struct mc_device_ops *ops;
    struct mc_model model;
    struct mc_limits limits;
    bool is_timed; /* Set before it is opened, if anything will be timed. */
    char *error;
    void *state; /* The back end's. */
};

/* The CPU runs loops in place, so it has only the first three entries. */
struct mc_device_ops {
    const char *name; /* As spelled in MC_DEVICE. */
    /* An index of -1 asks for any GPU. Describing gives the model, and takes nothing of the
     * device's. Opening an accelerator describes it too. */
    enum mc_status (*describe)(struct mc_device *device, int index);
    enum mc_status (*open)(struct mc_device *device, int index);

    const void *(*code_in)(const struct mc_module *module); /* Null if it was not built. */
    /* These two give MC_MISSING, and say why, if this device cannot run the code. */
    enum mc_status (*load)(struct mc_device *device, const void *code, void **program);
    enum mc_status (*find)(struct mc_device *device, void *program, const struct mc_kernel *kernel,
                           struct mc_function *function);

    enum mc_status (*allocate)(struct mc_device *device, long bytes, void **memory);
    enum mc_status (*release)(struct mc_device *device, void *memory, long bytes);
    enum mc_status (*count_free)(struct mc_device *device, long *bytes);
    /* Host memory that the device can reach by itself. It lasts as long as the process. */
    enum mc_status (*allocate_pinned)(struct mc_device *device, long bytes, void **host);
    /* Or null. Does the same for the program's own memory, for all devices of this kind. */
    enum mc_status (*pin)(struct mc_device *device, void *host, long bytes);
    enum mc_status (*unpin)(struct mc_device *device, void *host);
    enum mc_status (*upload)(struct mc_device *device, const struct mc_copy *copy);
    enum mc_status (*download)(struct mc_device *device, const struct mc_copy *copy);
    enum mc_status (*copy)(struct mc_device *device, int queue, void *to, long to_offset,
                           void *from, long from_offset, long bytes);

    enum mc_status (*launch)(struct mc_device *device, const struct mc_call *call);
    enum mc_status (*read_timer)(struct mc_device *device, int timer, double *seconds);
    enum mc_status (*wait)(struct mc_device *device); /* For every queue. */

    /* Makes `*event` stand for all that is in the queue now. It starts null, and can be used again;
     * a queue that was told to follow it earlier keeps to its earlier meaning. */
    enum mc_status (*record)(struct mc_device *device, int queue, void **event);
    /* What the queue is given from now on runs after the event, which is of the same device. */
    enum mc_status (*follow)(struct mc_device *device, int queue, void *event);
    enum mc_status (*await)(struct mc_device *device, void *event);
    enum mc_status (*poll)(struct mc_device *device, void *event); /* MC_MISSING: not yet. */
    /* From one event that has happened to another, on a device that `is_timed`. */
    enum mc_status (*elapsed)(struct mc_device *device, void *from, void *to, double *seconds);
};

extern const struct mc_device_ops mc_cuda_ops, mc_opencl_ops, mc_cpu_ops;

/* The message is the caller's from now on: a thread that fails later would have freed it. */
char *mc_take_error(struct mc_device *device);

/* Does the slow part of opening a CUDA device, on any thread, but never while one is being opened.
 * What goes wrong is left for `open` to find again. */
void mc_warm_cuda(int index);

/* ---- For back ends */

/* Records the message, and returns `status`. */
enum mc_status mc_device_error(struct mc_device *device, enum mc_status status, const char *format,
                               ...) MC_PRINTF(3);

struct mc_symbol {
    const char *name;
    void *function; /* The address of the pointer to set. */
};

/* Opens a driver's library, which a built program does not need in order to start. */
enum mc_status mc_open_library(struct mc_device *device, const char *name,
                               const struct mc_symbol *symbols, int count, void **library);

#endif
