#include "rt/session/session.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "rt/process/saved_state.h"
#include "rt/profile/profile.h"
#include "rt/profile/trace.h"
#include "rt/session/early_start.h"
#include "rt/session/ranks.h"

static const struct mc_device_ops *const by_preference[] = {&mc_cuda_ops, &mc_opencl_ops,
                                                            &mc_cpu_ops};
enum { KINDS = sizeof by_preference / sizeof *by_preference };

/* One part of MC_DEVICE. */
struct part {
    const struct mc_device_ops *ops;
    int index;
    const char *name;
    bool goes_by_rank; /* No index was given, and no other part is of its kind. */
};

struct mc_device mc_devices[MC_MAX_DEVICES];
int mc_device_count;
const struct mc_loop *mc_running_loop;

static const char *names[MC_MAX_DEVICES], *chosen_name;
static int indices[MC_MAX_DEVICES], place_of_cpu;
static bool was_named, has_cpu;

/* ---- MC_DEVICE */

static const char *request(void)
{
    const char *text = getenv("MC_DEVICE");
    return text && *text ? text : NULL;
}

/* Reads NAME[:INDEX]. Returns null if `text` is anything else. */
static const struct mc_device_ops *parse(const char *text, int *index)
{
    size_t length = strcspn(text, ":");
    *index = 0;
    if (text[length]) {
        char *end;
        long value = strtol(text + length + 1, &end, 10);
        if (!isdigit((unsigned char)text[length + 1]) || *end || value > INT_MAX)
            return NULL;
        *index = (int)value;
    }
    for (int i = 0; i < KINDS; i++)
        if (strlen(by_preference[i]->name) == length &&
            !memcmp(text, by_preference[i]->name, length))
            return by_preference[i];
    return NULL;
}

/* Returns how many parts there are. */
static int split(const char *text, struct part parts[MC_MAX_DEVICES])
{
    int count = 0;
    for (char *rest = mc_format("%s", text); rest; count++) {
        struct part part = {.name = strsep(&rest, "+")};
        part.ops = parse(part.name, &part.index);
        if (!*part.name)
            mc_fail("MC_DEVICE=%s: expected a device on each side of '+'", text);
        if (!part.ops)
            mc_fail("MC_DEVICE=%s: expected cuda, opencl or cpu, each with an optional :INDEX, or "
                    "several joined by '+'",
                    text);
        part.goes_by_rank = !strchr(part.name, ':');
        for (int i = 0; i < count; i++) {
            if (parts[i].ops != part.ops)
                continue;
            if (parts[i].index == part.index)
                mc_fail("MC_DEVICE=%s names %s:%d twice", text, part.ops->name, part.index);
            parts[i].goes_by_rank = part.goes_by_rank = false;
        }
        if (count == MC_MAX_DEVICES)
            mc_fail("MC_DEVICE=%s names more than %d devices", text, MC_MAX_DEVICES);
        parts[count] = part;
    }
    return count;
}

/* ---- Opening */

static const char *last_error(void)
{
    return mc_devices[mc_device_count].error;
}

/* The ranks on one machine take its GPUs in turn, or its other devices if it has none. */
static int index_by_rank(struct mc_device *device, int index)
{
    int rank = mc_local_rank(), count = 0, gpus = 0;
    for (; rank > 0 && device->ops->describe(device, count) == MC_OK; count++)
        gpus += device->model.is_gpu;
    return gpus > 0 ? rank % gpus : count > 0 && index >= 0 ? rank % count : index;
}

static enum mc_status try_to_open(struct part part)
{
    struct mc_device *device = &mc_devices[mc_device_count];
    mc_free(device->error);
    *device = (struct mc_device){.ops = part.ops, .is_timed = mc_is_profiling() || mc_is_tracing()};
    double start = mc_clock();
    mc_end_early_start();
    struct mc_saved_state saved;
    mc_save_process_state(&saved);
    if (part.goes_by_rank)
        part.index = index_by_rank(device, part.index);
    enum mc_status status = part.ops->open(device, part.index);
    mc_restore_process_state(&saved);
    if (part.ops != &mc_cpu_ops)
        mc_trace_host_step("start the device", start);
    if (status != MC_OK)
        return status;
    chosen_name = part.ops->name;
    if (part.ops == &mc_cpu_ops) {
        has_cpu = true;
        place_of_cpu = mc_device_count;
    } else {
        indices[mc_device_count] = (int)mc_max(part.index, 0);
        names[mc_device_count++] = part.name;
    }
    return MC_OK;
}

static void open_named(const char *text)
{
    struct part parts[MC_MAX_DEVICES];
    int count = split(text, parts);
    was_named = true;
    if (count == 1) {
        parts->name = parts->ops->name;
        if (try_to_open(*parts) != MC_OK)
            mc_fail("MC_DEVICE=%s is not available: %s", text, last_error());
        return;
    }
    for (int i = 0; i < count; i++)
        if (try_to_open(parts[i]) != MC_OK)
            mc_fail("MC_DEVICE=%s: %s is not available: %s", text, parts[i].name, last_error());
    chosen_name = mc_format("%s", text);
}

static void open_best(const struct mc_loop *loop)
{
    for (int i = 0; i < KINDS; i++) {
        const struct mc_device_ops *ops = by_preference[i];
        if (ops->code_in && !ops->code_in(loop->module))
            continue;
        enum mc_status status = try_to_open((struct part){ops, -1, ops->name, true});
        if (status == MC_OK)
            return;
        if (status == MC_FAILED)
            mc_note("not using %s: %s", ops->name, last_error());
    }
}

void mc_choose_device(const struct mc_loop *loop)
{
    if (chosen_name)
        return;
    const char *text = request();
    if (text)
        open_named(text);
    else if (loop->kernel_count > 0 && loop->placement != MC_ON_CPU)
        open_best(loop);
}

bool mc_may_choose_cuda(int *index)
{
    const char *text = request();
    *index = 0;
    if (mc_local_rank() > 0)
        return false; /* Which is its own, only the driver can tell. */
    if (!text)
        return true;
    char *parts = mc_format("%s", text);
    bool is_named = false;
    for (char *rest = parts; rest && !is_named;)
        is_named = parse(strsep(&rest, "+"), index) == &mc_cuda_ops;
    mc_free(parts);
    return is_named;
}

void mc_choose_cuda(void)
{
    if (chosen_name)
        return;
    if (request())
        open_named(request());
    else
        try_to_open((struct part){&mc_cuda_ops, -1, mc_cuda_ops.name, true});
}

/* ---- What was chosen */

bool mc_device_is_requested(void)
{
    return chosen_name ? was_named : request() != NULL;
}

bool mc_cpu_was_chosen(void)
{
    return has_cpu;
}

int mc_place_of_cpu(void)
{
    return place_of_cpu;
}

const char *mc_device_name(void)
{
    if (chosen_name)
        return chosen_name;
    int index;
    const char *text = request();
    const struct mc_device_ops *ops = text ? parse(text, &index) : NULL;
    return ops ? ops->name : text && strchr(text, '+') ? text : mc_cpu_ops.name;
}

const char *mc_name_of(const struct mc_device *device)
{
    return names[mc_device_number(device)];
}

int mc_index_of(const struct mc_device *device)
{
    return indices[mc_device_number(device)];
}

void mc_wait_for_devices(void)
{
    MC_EACH_DEVICE (device)
        MC_DEVICE_DO(device, wait);
}

struct mc_program mc_program_of(struct mc_device *device, struct mc_module *module)
{
    if (!module->state)
        module->state = mc_allocate(MC_MAX_DEVICES * sizeof(struct mc_program));
    struct mc_program *program = (struct mc_program *)module->state + mc_device_number(device);
    if (!program->handle && !program->obstacle) {
        double start = mc_clock();
        struct mc_saved_state saved;
        mc_save_process_state(&saved);
        if (!MC_DEVICE_DO(device, load, device->ops->code_in(module), &program->handle))
            program->obstacle = mc_take_error(device);
        mc_restore_process_state(&saved);
        mc_trace_host_step("load the kernels", start);
    }
    return *program;
}

bool mc_require(struct mc_device *device, enum mc_status status)
{
    if (status == MC_FAILED && mc_running_loop && mc_running_loop != mc_current_loop)
        mc_fail(
            "%s\n%s:%d: note: this loop was the last to start on the device, and may be the cause",
            mc_take_error(device), mc_running_loop->file, mc_running_loop->line);
    if (status == MC_FAILED)
        mc_fail("%s", mc_take_error(device));
    return status == MC_OK;
}
