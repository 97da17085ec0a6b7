/* The mesicc command. */
#include "driver/build.h"
#include "driver/devices.h"
#include "driver/emit/emit.h"
#include "driver/files.h"
#include "driver/query.h"
#include "driver/tune/tune.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const char help[] =
    "Usage: mesicc [options] file...\n"
    "       mesicc tune [options] file... [-- arguments]\n"
    "                           Searches for faster plans, and writes NAME.tune.json.\n"
    "       mesicc devices      Lists this machine's devices, and why a back end is unavailable.\n"
    "Builds C whose loops are marked '#pragma mc parallel for' for CUDA, OpenCL and CPU threads.\n"
    "Files are .mc and .c sources, objects and libraries.\n"
    "\n"
    "  -o FILE  -c  -E      As in cc. So are -I -D -U -L -l -O -g -std= -W... -MMD and the rest.\n"
    "  --target=LIST        Any of cuda, opencl and cpu, with commas. Default: all that can be\n"
    "                       built here; cuda needs nvcc.\n"
    "  --arch=sm_NN         The CUDA architecture. Default: the GPU present, else any GPU.\n"
    "  --from=LIST          openmp, openacc or both: their loop directives count as annotations.\n"
    "  --explain            Says how each loop runs, what is staged, and where data moves.\n"
    "  --emit=DIR           Writes NAME.host.c, NAME.cu, NAME.cl and a Makefile there, and stops.\n"
    "  --shared-mem=BYTES   The most shared memory that a block may use. 0 turns staging off.\n"
    "  --stage=auto|always  Stages arrays where it pays (the default), or wherever they are "
    "reused.\n"
    "  --tuned=FILE         Builds with the plans that 'mesicc tune' found.\n"
    "  --random-plans=SEED  Gives each loop a plan by chance, to test the compiler.\n"
    "  --direct             One thread for each iteration, and no optimising passes.\n"
    "  --require-gpu        A loop that cannot run on a GPU is an error.\n"
    "  -ffast-math          Allows faster and less exact arithmetic, in kernels too.\n"
    "  --cc=PROGRAM         The C compiler. Default: $MESICC_CC, else cc.\n"
    "  --link-flags         Prints what cc or c++ needs to link mesicc's objects.\n"
    "  -v                   Shows the commands that are run.\n"
    "  --help  --version\n"
    "\n"
    "For tune, which uses the device that MC_DEVICE names, or else the best:\n"
    "  --budget=SECONDS     When to stop. Default: 120, and none for an exhaustive search.\n"
    "  --strategy=guided|random|exhaustive  --seed=NUMBER\n"
    "\n"
    "A built program reads these, and more that 'man mesicc' lists:\n"
    "  MC_DEVICE=cuda       Or opencl or cpu. With cuda+cpu, both share each loop.\n"
    "  MC_DEVICE_MEM=512M   The most device memory to use. Larger data is streamed.\n"
    "  MC_PROFILE=1         Prints times and bytes at exit. A path writes them as JSON.\n"
    "  MC_CHECK=1           Checks each loop for races, and against a serial run.\n";

/* Trees are walked by recursion, and generated C has very long expressions. */
static void deepen_stack(void)
{
    const rlim_t wanted = 100 << 20;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < wanted) {
        limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
        setrlimit(RLIMIT_STACK, &limit);
    }
}

/* A standard stream that is closed would give its number to the next file that is opened. So it is
 * opened the wrong way round: its number is taken, and using it still fails. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static bool reach_goal(struct job *job)
{
    switch (job->options->goal) {
    case GOAL_QUERY:
        return answer_query(job);
    case GOAL_EMIT:
        return emit_sources(job);
    case GOAL_TUNE:
        return tune(job);
    default:
        return build(job);
    }
}

static bool run(struct arena *arena, int argc, char **argv)
{
    struct diag diag = {0};
    if (argc > 1 && strcmp(argv[1], "devices") == 0) {
        if (argc == 2)
            return print_devices(arena, &diag);
        if (strcmp(argv[2], "--help") == 0)
            return print_text(&diag, help);
        diag_error(&diag, (struct loc){0}, "'mesicc devices' takes no arguments, but got '%s'",
                   argv[2]);
        return false;
    }
    struct options options = read_options(arena, &diag, argc, argv);
    if (diag.error_count)
        return false;
    if (options.help)
        return print_text(&diag, help);
    struct job job = {.arena = arena, .diag = &diag, .options = &options};
    return job_start(&job) && job_finish(&job, reach_goal(&job));
}

int main(int argc, char **argv)
{
    occupy_closed_streams();
    deepen_stack();
    struct arena *arena = arena_new();
    bool succeeded = run(arena, argc, argv);
    arena_free(arena);
    return succeeded ? 0 : 1;
}
