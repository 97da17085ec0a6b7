#include "driver/nvcc.h"

#include "driver/files.h"
#include "driver/subprocess.h"
#include "driver/words.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *find_nvcc(struct arena *arena)
{
    const char *chosen = getenv("MESICC_NVCC"), *path = getenv("PATH");
    if (chosen)
        return *chosen ? chosen : NULL;
    for (char *rest = arena_format(arena, "%s:/usr/local/cuda/bin", path ? path : ""); rest;) {
        const char *candidate = arena_format(arena, "%s/nvcc", strsep(&rest, ":"));
        if (access(candidate, X_OK) == 0)
            return candidate;
    }
    return NULL;
}

unsigned targets_of(const struct job *job)
{
    /* The OpenCL driver compiles its kernels when the program runs, so they need no tool here. */
    if (job->options->targets)
        return job->options->targets;
    return TARGET_CPU | TARGET_OPENCL | (find_nvcc(job->arena) ? TARGET_CUDA : 0);
}

string_list nvcc_flags(const struct job *job, string_list architectures)
{
    struct arena *arena = job->arena;
    string_list flags = {0};
    PUSH_WORDS(arena, &flags, "-fatbin", "-Wno-deprecated-gpu-targets");
    if (job->options->kernel.fast_math)
        PUSH_WORDS(arena, &flags, "--use_fast_math");
    /* nvcc names files from the root, and ptxas cannot read a name that has a quote in it. */
    if (job->options->debugs &&
        (job->options->emit_folder || !strchr(path_absolute(arena, "."), '"')))
        PUSH_WORDS(arena, &flags, "-lineinfo");
    if (architectures.count > 1)
        PUSH_WORDS(arena, &flags, "--threads=0");
    /* Machine code for each, and PTX, which the driver compiles for any later GPU. */
    VEC_EACH (name, architectures)
        PUSH_WORDS(arena, &flags,
                   arena_format(arena, "-gencode=arch=compute_%s,code=[sm_%s,compute_%s]", *name,
                                *name, *name));
    return flags;
}

string_list portable_architectures(struct arena *arena, const char *oldest)
{
    string_list names = {0};
    PUSH_WORDS(arena, &names, "80", "90");
    if (!has_word(names, oldest))
        PUSH_WORDS(arena, &names, oldest);
    return names;
}

string_list present_architectures(struct arena *arena)
{
    enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 }; /* Of CUdevice_attribute. */
    string_list names = {0};
    void *cuda = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!cuda)
        return names;
    int (*start)(unsigned flags) = dlsym(cuda, "cuInit");
    int (*get_count)(int *count) = dlsym(cuda, "cuDeviceGetCount");
    int (*get_device)(int *device, int ordinal) = dlsym(cuda, "cuDeviceGet");
    int (*get)(int *value, int attribute, int device) = dlsym(cuda, "cuDeviceGetAttribute");
    int count, device, major, minor;
    if (!start || !get_count || !get_device || !get || start(0) != 0 || get_count(&count) != 0)
        return names;
    for (int ordinal = 0; ordinal < count; ordinal++) {
        if (get_device(&device, ordinal) != 0 || get(&major, CAPABILITY_MAJOR, device) != 0 ||
            get(&minor, CAPABILITY_MINOR, device) != 0)
            continue;
        const char *name = arena_format(arena, "%d%d", major, minor);
        if (!has_word(names, name))
            PUSH_WORDS(arena, &names, name);
    }
    return names;
}

/* Oldest first. */
static string_list supported_architectures(struct job *job, const char *nvcc)
{
    string_list command = {0}, names = {0};
    PUSH_WORDS(job->arena, &command, nvcc, "--list-gpu-arch");
    const char *list = tool_output(job, command);
    while (list && (list = strstr(list, "compute_"))) {
        list += strlen("compute_");
        PUSH_WORDS(job->arena, &names, arena_strndup(job->arena, list, strcspn(list, "\n")));
    }
    if (!names.count)
        JOB_ERROR(job, "'%s' lists no GPU architectures; --target=opencl,cpu builds without it",
                  nvcc);
    return names;
}

string_list choose_architectures(struct job *job, const char *nvcc)
{
    struct arena *arena = job->arena;
    string_list supported = supported_architectures(job, nvcc), chosen = {0};
    const char *asked = job->options->arch;
    if (!supported.count)
        return chosen;
    if (asked) {
        if (has_word(supported, arena_strndup(arena, asked, strcspn(asked, "af"))))
            PUSH_WORDS(arena, &chosen, asked);
        else
            JOB_ERROR(job, "--arch=sm_%s is unknown to this nvcc, which has sm_NN for NN in: %s",
                      asked, shell_line(arena, supported));
        return chosen;
    }
    string_list wanted = present_architectures(arena);
    bool known = wanted.count > 0;
    VEC_EACH (name, wanted)
        known &= has_word(supported, *name);
    if (!known)
        wanted = portable_architectures(arena, supported.items[0]);
    VEC_EACH (name, wanted)
        if (has_word(supported, *name))
            PUSH_WORDS(arena, &chosen, *name);
    return chosen;
}
