/* The OpenCL kernels of dot.mc, written by mesicc. */

/* The runtime says how much local memory the device has. */
#ifndef MC_LOCAL_BYTES
#define MC_LOCAL_BYTES 49152
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if defined cl_khr_fp64 && MC_LOCAL_BYTES >= 8192
/* dot.mc:5: Each thread does 2 iterations, with wide accesses. */
/* Passes: coarsen widen reduce */
__kernel void
dot_5_wide(int i_first, int i_count, const __global char *restrict sum_buffer, long sum_origin,
           const __global char *restrict x_buffer, long x_origin,
           const __global char *restrict y_buffer, long y_origin, int n, __global double *sum_parts)
{
    const __global double *x = (const __global double *)(x_buffer + x_origin);
    const __global double *y = (const __global double *)(y_buffer + y_origin);
    __local __attribute__((aligned(16))) double results[1024];

    const int thread = get_local_id(0);
    double sum = 0.0;
    for (int i_block = (int)get_group_id(0) * ((int)get_local_size(0) * 2); i_block < i_count;
         i_block += (int)get_num_groups(0) * ((int)get_local_size(0) * 2)) {
        const int i_at = i_block + (int)get_local_id(0) * 2;
        if (i_at + 1 < i_count) {
            __attribute__((aligned(16))) double x_run[2];
            *(double2 *)x_run = *(const __global double2 *)&x[i_first + i_at];
            __attribute__((aligned(16))) double y_run[2];
            *(double2 *)y_run = *(const __global double2 *)&y[i_first + i_at];
            #pragma unroll
            for (int i_copy = 0; i_copy < 2; i_copy++)
                sum += x_run[i_copy] * y_run[i_copy];
        } else {
            #pragma unroll 1
            for (int i_copy = 0; i_copy < 2; i_copy++) {
                if (i_at + i_copy < i_count) {
                    const int i = i_first + (i_at + i_copy);
                    sum += x[i] * y[i];
                }
            }
        }
    }

    /* Leave the block's part of sum for the combine kernel. */
    results[thread] = sum;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int round = 1; round < 11; round++) {
        const int distance = 1024 >> round;
        if (thread < distance && thread + distance < (int)get_local_size(0))
            results[thread] += results[thread + distance];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    sum = results[0];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (thread == 0)
        sum_parts[get_group_id(0)] = sum;
}

/* dot.mc:5: Joins the partial results, in a fixed order, with the first values. */
__kernel void
dot_5_wide_combine(int i_first, int i_count, __global char *sum_buffer, long sum_origin,
                   const __global char *x_buffer, long x_origin,
                   const __global char *y_buffer, long y_origin, int n,
                   const __global double *sum_parts, int blocks, int block_threads)
{
    __global double *sum = (__global double *)(sum_buffer + sum_origin);
    __local __attribute__((aligned(16))) double results[256];

    const int thread = get_local_id(0);
    for (long element = get_group_id(0); element < 1; element += (int)get_num_groups(0)) {
        double total = 0.0;
        for (int part = thread; part < blocks; part += (int)get_local_size(0))
            total += sum_parts[part];
        results[thread] = total;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int round = 1; round < 9; round++) {
            const int distance = 256 >> round;
            if (thread < distance && thread + distance < (int)get_local_size(0))
                results[thread] += results[thread + distance];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        }
        total = results[0];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (thread == 0)
            *sum += total;
    }
}
#endif

#if defined cl_khr_fp64 && MC_LOCAL_BYTES >= 8192
/* dot.mc:5: Each thread does 4 iterations. */
/* Passes: coarsen reduce */
__kernel void
dot_5_coarse(int i_first, int i_count, const __global char *restrict sum_buffer, long sum_origin,
             const __global char *restrict x_buffer, long x_origin,
             const __global char *restrict y_buffer, long y_origin, int n,
             __global double *sum_parts)
{
    const __global double *x = (const __global double *)(x_buffer + x_origin);
    const __global double *y = (const __global double *)(y_buffer + y_origin);
    __local __attribute__((aligned(16))) double results[1024];

    const int thread = get_local_id(0);
    double sum = 0.0;
    for (int i_block = (int)get_group_id(0) * ((int)get_local_size(0) * 4); i_block < i_count;
         i_block += (int)get_num_groups(0) * ((int)get_local_size(0) * 4)) {
        const int i_at = i_block + (int)get_local_id(0);
        if (i_at + 3 * (int)get_local_size(0) < i_count) {
            double x_run[4];
            #pragma unroll
            for (int i_copy = 0; i_copy < 4; i_copy++)
                x_run[i_copy] = x[i_first + (i_at + i_copy * (int)get_local_size(0))];
            double y_run[4];
            #pragma unroll
            for (int i_copy = 0; i_copy < 4; i_copy++)
                y_run[i_copy] = y[i_first + (i_at + i_copy * (int)get_local_size(0))];
            #pragma unroll
            for (int i_copy = 0; i_copy < 4; i_copy++)
                sum += x_run[i_copy] * y_run[i_copy];
        } else {
            #pragma unroll 1
            for (int i_copy = 0; i_copy < 4; i_copy++) {
                if (i_at + i_copy * (int)get_local_size(0) < i_count) {
                    const int i = i_first + (i_at + i_copy * (int)get_local_size(0));
                    sum += x[i] * y[i];
                }
            }
        }
    }

    /* Leave the block's part of sum for the combine kernel. */
    results[thread] = sum;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int round = 1; round < 11; round++) {
        const int distance = 1024 >> round;
        if (thread < distance && thread + distance < (int)get_local_size(0))
            results[thread] += results[thread + distance];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    sum = results[0];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (thread == 0)
        sum_parts[get_group_id(0)] = sum;
}

/* dot.mc:5: Joins the partial results, in a fixed order, with the first values. */
__kernel void
dot_5_coarse_combine(int i_first, int i_count, __global char *sum_buffer, long sum_origin,
                     const __global char *x_buffer, long x_origin,
                     const __global char *y_buffer, long y_origin, int n,
                     const __global double *sum_parts, int blocks, int block_threads)
{
    __global double *sum = (__global double *)(sum_buffer + sum_origin);
    __local __attribute__((aligned(16))) double results[256];

    const int thread = get_local_id(0);
    for (long element = get_group_id(0); element < 1; element += (int)get_num_groups(0)) {
        double total = 0.0;
        for (int part = thread; part < blocks; part += (int)get_local_size(0))
            total += sum_parts[part];
        results[thread] = total;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int round = 1; round < 9; round++) {
            const int distance = 256 >> round;
            if (thread < distance && thread + distance < (int)get_local_size(0))
                results[thread] += results[thread + distance];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        }
        total = results[0];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (thread == 0)
            *sum += total;
    }
}
#endif

#if defined cl_khr_fp64 && MC_LOCAL_BYTES >= 8192
/* dot.mc:5: One thread for each iteration; it assumes nothing about its arrays. */
/* Passes: reduce */
__kernel void
dot_5_plain(int i_first, int i_count, const __global char *sum_buffer, long sum_origin,
            const __global char *x_buffer, long x_origin,
            const __global char *y_buffer, long y_origin, int n, __global double *sum_parts)
{
    const __global double *x = (const __global double *)(x_buffer + x_origin);
    const __global double *y = (const __global double *)(y_buffer + y_origin);
    __local __attribute__((aligned(16))) double results[1024];

    const int thread = get_local_id(0);
    double sum = 0.0;
    for (int i_block = (int)get_group_id(0) * (int)get_local_size(0); i_block < i_count;
         i_block += (int)get_num_groups(0) * (int)get_local_size(0)) {
        const int i_at = i_block + (int)get_local_id(0);
        const int i = i_first + i_at;
        if (i_at < i_count)
            sum += x[i] * y[i];
    }

    /* Leave the block's part of sum for the combine kernel. */
    results[thread] = sum;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int round = 1; round < 11; round++) {
        const int distance = 1024 >> round;
        if (thread < distance && thread + distance < (int)get_local_size(0))
            results[thread] += results[thread + distance];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    sum = results[0];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (thread == 0)
        sum_parts[get_group_id(0)] = sum;
}

/* dot.mc:5: Joins the partial results, in a fixed order, with the first values. */
__kernel void
dot_5_plain_combine(int i_first, int i_count, __global char *sum_buffer, long sum_origin,
                    const __global char *x_buffer, long x_origin,
                    const __global char *y_buffer, long y_origin, int n,
                    const __global double *sum_parts, int blocks, int block_threads)
{
    __global double *sum = (__global double *)(sum_buffer + sum_origin);
    __local __attribute__((aligned(16))) double results[256];

    const int thread = get_local_id(0);
    for (long element = get_group_id(0); element < 1; element += (int)get_num_groups(0)) {
        double total = 0.0;
        for (int part = thread; part < blocks; part += (int)get_local_size(0))
            total += sum_parts[part];
        results[thread] = total;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int round = 1; round < 9; round++) {
            const int distance = 256 >> round;
            if (thread < distance && thread + distance < (int)get_local_size(0))
                results[thread] += results[thread + distance];
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        }
        total = results[0];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (thread == 0)
            *sum += total;
    }
}
#endif
