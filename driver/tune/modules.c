#include "driver/tune/modules.h"

#include "codegen/device/device_file.h"
#include "driver/files.h"
#include "driver/nvcc.h"
#include "driver/subprocess.h"
#include "driver/tune/clock.h"
#include "driver/tune/subject.h"
#include "driver/words.h"

#include <string.h>
#include <unistd.h>

/* nvcc counts as hung after this many seconds for each kernel of its module. */
static const double SECONDS_A_KERNEL = 60;
enum { POLL_MICROSECONDS = 5000 };

bool prepare_module_maker(struct module_maker *maker, struct job *job, bool is_cuda)
{
    *maker = (struct module_maker){.job = job, .is_cuda = is_cuda};
    if (!is_cuda)
        return true;
    const char *nvcc = find_nvcc(job->arena); /* The program has been built with it. */
    const string_list architectures = choose_architectures(job, nvcc);
    PUSH_WORDS(job->arena, &maker->nvcc, nvcc);
    push_list(job->arena, &maker->nvcc, nvcc_flags(job, architectures));
    return architectures.count;
}

static bool write_source(const struct module_maker *maker, const struct compiled_loop *compiled,
                         const struct module *module, const char *path)
{
    struct arena *arena = arena_new();
    struct compiled_loop part = *compiled, *only = &part;
    memset(&part.kernels, 0, sizeof part.kernels);
    VEC_EACH (index, module->kernels) {
        struct kernel *kernel = arena_copy(arena, compiled->kernels.items[*index], sizeof *kernel);
        kernel->is_on_trial = false;
        VEC_PUSH(arena, part.kernels, kernel);
    }
    const char *text =
        print_device_file(arena, &(compiled_loop_list){&only, 1, 1},
                          maker->is_cuda ? &cuda_dialect : &opencl_dialect, "a trial", false);
    const bool is_written = write_text(maker->job->diag, path, text);
    arena_free(arena);
    return is_written;
}

static pid_t start_nvcc(const struct module_maker *maker, const char *source, const char *path)
{
    struct tool tool = {.output = "/dev/null", .errors = "/dev/null"};
    push_list(maker->job->arena, &tool.command, maker->nvcc);
    PUSH_WORDS(maker->job->arena, &tool.command, source, "-o", path);
    return start_tool(maker->job, &tool);
}

bool make_modules(struct module_maker *maker, const struct compiled_loop *compiled,
                  struct module *modules, int count)
{
    struct job *job = maker->job;
    pid_t *compilers = NEW_ARRAY(job->arena, pid_t, count);
    bool succeeded = true;
    for (int at = 0; at < count && succeeded; at++) {
        const char *path = module_path(job, modules[at].number = ++maker->made);
        const char *source = maker->is_cuda ? arena_format(job->arena, "%s.cu", path) : path;
        succeeded = write_source(maker, compiled, &modules[at], source);
        if (succeeded && maker->is_cuda)
            succeeded = (compilers[at] = start_nvcc(maker, source, path)) != 0;
    }
    const double start = seconds_now();
    for (int at = 0; at < count && compilers[at]; at++) {
        while (succeeded && !tool_has_ended(compilers[at]) && !is_interrupted() &&
               seconds_now() < start + SECONDS_A_KERNEL * modules[at].kernels.count)
            usleep(POLL_MICROSECONDS);
        if (stop_tool(job, compilers[at]) != 0)
            unlink(module_path(job, modules[at].number));
    }
    return succeeded;
}
