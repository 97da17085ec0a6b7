/* The OpenCL kernels of saxpy.mc, written by mesicc. */

/* saxpy.mc:4: Each thread does 4 iterations, with wide accesses. */
/* Passes: coarsen widen */
__kernel void
saxpy_4_wide(int i_first, int i_count, const __global char *restrict x_buffer, long x_origin,
             __global char *restrict y_buffer, long y_origin, int n, float a)
{
    const __global float *x = (const __global float *)(x_buffer + x_origin);
    __global float *y = (__global float *)(y_buffer + y_origin);

    const int i_at = (int)get_group_id(0) * ((int)get_local_size(0) * 4) + (int)get_local_id(0) * 4;
    if (i_at + 3 < i_count) {
        __attribute__((aligned(16))) float x_run[4];
        *(float4 *)x_run = *(const __global float4 *)&x[i_first + i_at];
        __attribute__((aligned(16))) float y_run[4];
        *(float4 *)y_run = *(__global float4 *)&y[i_first + i_at];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            y_run[i_copy] = a * x_run[i_copy] + y_run[i_copy];
        *(__global float4 *)&y[i_first + i_at] = *(float4 *)y_run;
    } else {
        #pragma unroll 1
        for (int i_copy = 0; i_copy < 4; i_copy++) {
            if (i_at + i_copy < i_count) {
                const int i = i_first + (i_at + i_copy);
                y[i] = a * x[i] + y[i];
            }
        }
    }
}

/* saxpy.mc:4: Each thread does 4 iterations. */
/* Passes: coarsen */
__kernel void
saxpy_4_coarse(int i_first, int i_count, const __global char *restrict x_buffer, long x_origin,
               __global char *restrict y_buffer, long y_origin, int n, float a)
{
    const __global float *x = (const __global float *)(x_buffer + x_origin);
    __global float *y = (__global float *)(y_buffer + y_origin);

    const int i_at = (int)get_group_id(0) * ((int)get_local_size(0) * 4) + (int)get_local_id(0);
    if (i_at + 3 * (int)get_local_size(0) < i_count) {
        float x_run[4];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            x_run[i_copy] = x[i_first + (i_at + i_copy * (int)get_local_size(0))];
        float y_run[4];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            y_run[i_copy] = y[i_first + (i_at + i_copy * (int)get_local_size(0))];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            y_run[i_copy] = a * x_run[i_copy] + y_run[i_copy];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            y[i_first + (i_at + i_copy * (int)get_local_size(0))] = y_run[i_copy];
    } else {
        #pragma unroll 1
        for (int i_copy = 0; i_copy < 4; i_copy++) {
            if (i_at + i_copy * (int)get_local_size(0) < i_count) {
                const int i = i_first + (i_at + i_copy * (int)get_local_size(0));
                y[i] = a * x[i] + y[i];
            }
        }
    }
}

/* saxpy.mc:4: One thread for each iteration; it assumes nothing about its arrays. */
__kernel void
saxpy_4_plain(int i_first, int i_count, const __global char *x_buffer, long x_origin,
              __global char *y_buffer, long y_origin, int n, float a)
{
    const __global float *x = (const __global float *)(x_buffer + x_origin);
    __global float *y = (__global float *)(y_buffer + y_origin);

    const int i_at = (int)get_group_id(0) * (int)get_local_size(0) + (int)get_local_id(0);
    const int i = i_first + i_at;
    if (i_at < i_count)
        y[i] = a * x[i] + y[i];
}
