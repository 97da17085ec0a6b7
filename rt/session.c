#include "rt/session.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "rt/profile.h"
#include "rt/shield.h"

static const struct mc_device_ops *const by_preference[] = {&mc_cuda_ops, &mc_opencl_ops,
                                                            &mc_cpu_ops};
enum { KINDS = sizeof by_preference / sizeof *by_preference };

struct mc_device mc_device;
const struct mc_loop *mc_running_loop;
static bool was_named;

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

static bool has_code(const struct mc_device_ops *ops, const struct mc_loop *loop)
{
    return !ops->code_in || ops->code_in(loop->module);
}

static enum mc_status try_to_open(const struct mc_device_ops *ops, int index)
{
    mc_free(mc_device.error);
    mc_device = (struct mc_device){.ops = ops, .is_timed = mc_is_profiling()};
    struct mc_shield shield;
    mc_raise_shield(&shield);
    enum mc_status status = ops->open(&mc_device, index);
    mc_lower_shield(&shield);
    return status;
}

static void open_named(const char *text)
{
    int index;
    if (strchr(text, '+'))
        mc_fail("MC_DEVICE=%s: sharing a loop between devices is not supported; name one", text);
    const struct mc_device_ops *ops = parse(text, &index);
    if (!ops)
        mc_fail("MC_DEVICE=%s: expected cuda, opencl or cpu, each with an optional :INDEX", text);
    if (try_to_open(ops, index) != MC_OK)
        mc_fail("MC_DEVICE=%s is not available: %s", text, mc_device.error);
    was_named = true;
}

static void open_best(const struct mc_loop *loop)
{
    for (int i = 0; i < KINDS; i++) {
        if (!has_code(by_preference[i], loop))
            continue;
        enum mc_status status = try_to_open(by_preference[i], -1);
        if (status == MC_OK)
            return;
        if (status == MC_FAILED)
            mc_note("not using %s: %s", by_preference[i]->name, mc_device.error);
    }
}

void mc_choose_device(const struct mc_loop *loop)
{
    if (mc_device.ops)
        return;
    const char *text = request();
    if (text)
        open_named(text);
    else if (loop->kernel_count > 0 && loop->placement != MC_ON_CPU)
        open_best(loop);
}

void *mc_program_of(struct mc_module *module)
{
    if (!module->state) {
        struct mc_shield shield;
        mc_raise_shield(&shield);
        MC_DEVICE_DO(load, mc_device.ops->code_in(module), &module->state);
        mc_lower_shield(&shield);
    }
    return module->state;
}

bool mc_device_was_named(void)
{
    return was_named;
}

const char *mc_device_name(void)
{
    int index;
    const struct mc_device_ops *ops = mc_device.ops;
    if (!ops && request())
        ops = parse(request(), &index);
    return (ops ? ops : &mc_cpu_ops)->name;
}

bool mc_check(enum mc_status status)
{
    if (status == MC_FAILED && mc_running_loop && mc_running_loop != mc_current_loop)
        mc_fail(
            "%s\n%s:%d: note: this loop was the last to start on the device, and may be the cause",
            mc_device.error, mc_running_loop->file, mc_running_loop->line);
    if (status == MC_FAILED)
        mc_fail("%s", mc_device.error);
    return status == MC_OK;
}
