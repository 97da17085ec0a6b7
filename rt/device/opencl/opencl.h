/* What the files of the OpenCL back end share. */
#ifndef RT_DEVICE_OPENCL_OPENCL_H
#define RT_DEVICE_OPENCL_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "rt/device/device.h"

#define CL_FUNCTIONS(F)             \
    F(clGetPlatformIDs)             \
    F(clGetDeviceIDs)               \
    F(clGetDeviceInfo)              \
    F(clCreateContext)              \
    F(clCreateCommandQueue)         \
    F(clCreateProgramWithSource)    \
    F(clCreateProgramWithBinary)    \
    F(clGetProgramInfo)             \
    F(clReleaseProgram)             \
    F(clBuildProgram)               \
    F(clGetProgramBuildInfo)        \
    F(clCreateKernel)               \
    F(clGetKernelWorkGroupInfo)     \
    F(clSetKernelArg)               \
    F(clCreateBuffer)               \
    F(clReleaseMemObject)           \
    F(clEnqueueWriteBuffer)         \
    F(clEnqueueReadBuffer)          \
    F(clEnqueueWriteBufferRect)     \
    F(clEnqueueReadBufferRect)      \
    F(clEnqueueCopyBuffer)          \
    F(clEnqueueNDRangeKernel)       \
    F(clEnqueueMapBuffer)           \
    F(clEnqueueMarkerWithWaitList)  \
    F(clEnqueueBarrierWithWaitList) \
    F(clGetEventInfo)               \
    F(clWaitForEvents)              \
    F(clGetEventProfilingInfo)      \
    F(clReleaseEvent)               \
    F(clFlush)                      \
    F(clFinish)

extern struct opencl_loader {
#define DECLARE(name) __typeof__(name) *name;
    CL_FUNCTIONS(DECLARE)
#undef DECLARE
} mc_cl;

struct opencl {
    cl_device_id id;
    cl_context context;
    cl_command_queue queues[MC_QUEUES];
    cl_ulong local_bytes, largest_buffer;
    /* Drivers allocate at first use, too late to make room, so we count for ourselves. */
    long free_bytes;
    int queued; /* Launches since the last wait. */
    bool is_nvidia, is_pocl, has_doubles, has_wide_atomics;
    char options[160];
    cl_event events[MC_TIMERS];
};

enum mc_status mc_cl_failure(struct mc_device *device, const char *call, cl_int error);

#define TRY(name, ...)                                   \
    do {                                                 \
        cl_int error_ = mc_cl.name(__VA_ARGS__);         \
        if (error_ != CL_SUCCESS)                        \
            return mc_cl_failure(device, #name, error_); \
    } while (0)

#define CREATE(result, name, ...)                        \
    do {                                                 \
        cl_int error_;                                   \
        (result) = mc_cl.name(__VA_ARGS__, &error_);     \
        if (error_ != CL_SUCCESS)                        \
            return mc_cl_failure(device, #name, error_); \
    } while (0)

/* ---- open.c: `describe` and `open` of the table */

enum mc_status mc_cl_describe(struct mc_device *device, int index);
enum mc_status mc_cl_open(struct mc_device *device, int index);

/* ---- program.c: `load` and `find` */

enum mc_status mc_cl_load(struct mc_device *device, const void *code, void **program);
enum mc_status mc_cl_find(struct mc_device *device, void *program, const struct mc_kernel *kernel,
                          struct mc_function *function);

#endif
