/* An OpenCL that fails when it is told to. Its devices also lack whatever LACKS names: an
 * extension, `compiler`, `1.2`, or `room` for more than the least that the standard allows. */
#include "rt/device/opencl/opencl.h"
#include "tests/faults/faulty.h"

enum { GLOBAL_BYTES = 16 << 20, LOCAL_BYTES = 32 << 10, PARAMETER_BYTES = 1024 };

/* The functions that return an object, and which of their arguments takes the error. */
static const struct {
    const char *name;
    int error_place;
} creators[] = {
    {"clCreateContext", 5},           {"clCreateCommandQueue", 3}, {"clCreateProgramWithSource", 4},
    {"clCreateProgramWithBinary", 6}, {"clCreateKernel", 2},       {"clCreateBuffer", 4},
    {"clEnqueueMapBuffer", 9}};

static long fail(const char *name, const long *words, cl_int error)
{
    for (int i = 0; i < MC_COUNT(creators); i++) {
        cl_int *place = mc_pointer(words[creators[i].error_place]);
        if (strcmp(name, creators[i].name) != 0)
            continue;
        if (place)
            *place = error;
        return 0;
    }
    return error;
}

static bool lacks(const char *what)
{
    const char *lacking = getenv("LACKS");
    return lacking && strstr(lacking, what);
}

/* Each with what keeps a source that still uses it from being built. */
static const struct {
    const char *name, *ban;
} extensions[] = {{"cl_khr_fp64", "#undef cl_khr_fp64\n#define double @\n#define double2 @\n"
                                  "#pragma clang diagnostic error \"-Wdouble-promotion\"\n"},
                  {"cl_khr_int64_base_atomics",
                   "#undef cl_khr_int64_base_atomics\n#define atom_add @\n"
                   "#define atom_cmpxchg @\n"}};

static void belittle(cl_device_info question, void *answer)
{
    for (int i = 0; question == CL_DEVICE_EXTENSIONS && i < MC_COUNT(extensions); i++)
        if (lacks(extensions[i].name) && strstr(answer, extensions[i].name))
            memset(strstr(answer, extensions[i].name), ' ', strlen(extensions[i].name));
    if (question == CL_DEVICE_VERSION && lacks("1.2"))
        strcpy(answer, "OpenCL 1.1 old");
    if (question == CL_DEVICE_COMPILER_AVAILABLE && lacks("compiler"))
        *(cl_bool *)answer = CL_FALSE;
    if (!lacks("room"))
        return;
    if (question == CL_DEVICE_GLOBAL_MEM_SIZE)
        *(cl_ulong *)answer = GLOBAL_BYTES;
    if (question == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        *(cl_ulong *)answer = GLOBAL_BYTES / 4;
    if (question == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)answer = LOCAL_BYTES;
    if (question == CL_DEVICE_MAX_PARAMETER_SIZE)
        *(size_t *)answer = PARAMETER_BYTES;
}

static long create_program(const char *name, long *words)
{
    static __thread const char *sources[MC_COUNT(extensions) + 1]; /* `words` outlives us. */
    int count = 0;
    for (int i = 0; i < MC_COUNT(extensions); i++)
        if (lacks(extensions[i].name))
            sources[count++] = extensions[i].ban;
    sources[count++] = *(const char **)mc_pointer(words[2]);
    words[1] = count;
    words[2] = mc_address(sources);
    return call_real(name, words);
}

static long handle(const char *name, long *words)
{
    cl_int error = planned_error(name);
    if (strcmp(name, "clCreateBuffer") == 0 && lacks("room") && words[2] > GLOBAL_BYTES / 4)
        error = CL_INVALID_BUFFER_SIZE;
    if (error)
        return fail(name, words, error);
    if (strcmp(name, "clCreateProgramWithSource") == 0)
        return create_program(name, words);
    long result = call_real(name, words);
    if (strcmp(name, "clGetDeviceInfo") == 0 && words[3])
        belittle((cl_device_info)words[1], mc_pointer(words[3]));
    return result;
}

#define DEFINE(name) STAND_IN(name, #name, handle)
CL_FUNCTIONS(DEFINE)
