#include "rt/tune/modules.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

static MC_LIST(void *) programs;

/* With a zero after it. It is never freed, since a driver may read it as late as a first launch. */
static const char *read_code(const char *path)
{
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (!file)
        return NULL;
    char *code = fstat(fileno(file), &status) == 0 ? mc_allocate(status.st_size + 1) : NULL;
    bool is_whole = code && fread(code, 1, status.st_size, file) == (size_t)status.st_size;
    fclose(file);
    return is_whole ? code : NULL;
}

/* OpenCL's kernels are compiled here, so each module gets a thread; and a copy of the device, for
 * its error message. */
void mc_load_modules(const struct mc_device *device, const char *prefix, int first, int count)
{
    while (programs.count < first + count)
        MC_PUSH(programs, NULL);
#pragma omp parallel for num_threads(count)
    for (int number = first; number < first + count; number++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%d", prefix, number);
        struct mc_device own = *device;
        own.error = NULL;
        const char *code = read_code(path);
        void *program;
        if (code && own.ops->load(&own, code, &program) == MC_OK)
            programs.items[number] = program;
        mc_free(own.error);
    }
}

void *mc_loaded_module(int number)
{
    return number < programs.count ? programs.items[number] : NULL;
}
