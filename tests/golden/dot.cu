/* The CUDA kernels of dot.mc, written by mesicc. */

/* dot.mc:5: Each thread does 2 iterations, with wide accesses. */
/* Passes: coarsen widen reduce */
extern "C" __global__ void __launch_bounds__(1024)
dot_5_wide(int i_first, int i_count, const double *__restrict__ sum_unused,
           const double *__restrict__ x, const double *__restrict__ y, int n, double *sum_parts)
{
    __shared__ __align__(16) double results[1024];

    const int thread = threadIdx.x;
    double sum = 0.0;
    for (int i_block = (int)blockIdx.x * ((int)blockDim.x * 2); i_block < i_count;
         i_block += (int)gridDim.x * ((int)blockDim.x * 2)) {
        const int i_at = i_block + (int)threadIdx.x * 2;
        if (i_at + 1 < i_count) {
            __align__(16) double x_run[2];
            *(double2 *)x_run = *(const double2 *)&x[i_first + i_at];
            __align__(16) double y_run[2];
            *(double2 *)y_run = *(const double2 *)&y[i_first + i_at];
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
    __syncthreads();
    for (int round = 1; round < 11; round++) {
        const int distance = 1024 >> round;
        if (thread < distance && thread + distance < (int)blockDim.x)
            results[thread] += results[thread + distance];
        __syncthreads();
    }
    sum = results[0];
    __syncthreads();
    if (thread == 0)
        sum_parts[blockIdx.x] = sum;
}

/* dot.mc:5: Joins the partial results, in a fixed order, with the first values. */
extern "C" __global__ void __launch_bounds__(256)
dot_5_wide_combine(int i_first, int i_count, double *sum, const double *x, const double *y, int n,
                   const double *sum_parts, int blocks, int block_threads)
{
    __shared__ __align__(16) double results[256];

    const int thread = threadIdx.x;
    for (long element = blockIdx.x; element < 1; element += (int)gridDim.x) {
        double total = 0.0;
        for (int part = thread; part < blocks; part += (int)blockDim.x)
            total += sum_parts[part];
        results[thread] = total;
        __syncthreads();
        for (int round = 1; round < 9; round++) {
            const int distance = 256 >> round;
            if (thread < distance && thread + distance < (int)blockDim.x)
                results[thread] += results[thread + distance];
            __syncthreads();
        }
        total = results[0];
        __syncthreads();
        if (thread == 0)
            *sum += total;
    }
}

/* dot.mc:5: Each thread does 4 iterations. */
/* Passes: coarsen reduce */
extern "C" __global__ void __launch_bounds__(1024)
dot_5_coarse(int i_first, int i_count, const double *__restrict__ sum_unused,
             const double *__restrict__ x, const double *__restrict__ y, int n, double *sum_parts)
{
    __shared__ __align__(16) double results[1024];

    const int thread = threadIdx.x;
    double sum = 0.0;
    for (int i_block = (int)blockIdx.x * ((int)blockDim.x * 4); i_block < i_count;
         i_block += (int)gridDim.x * ((int)blockDim.x * 4)) {
        const int i_at = i_block + (int)threadIdx.x;
        if (i_at + 3 * (int)blockDim.x < i_count) {
            double x_run[4];
            #pragma unroll
            for (int i_copy = 0; i_copy < 4; i_copy++)
                x_run[i_copy] = x[i_first + (i_at + i_copy * (int)blockDim.x)];
            double y_run[4];
            #pragma unroll
            for (int i_copy = 0; i_copy < 4; i_copy++)
                y_run[i_copy] = y[i_first + (i_at + i_copy * (int)blockDim.x)];
            #pragma unroll
            for (int i_copy = 0; i_copy < 4; i_copy++)
                sum += x_run[i_copy] * y_run[i_copy];
        } else {
            #pragma unroll 1
            for (int i_copy = 0; i_copy < 4; i_copy++) {
                if (i_at + i_copy * (int)blockDim.x < i_count) {
                    const int i = i_first + (i_at + i_copy * (int)blockDim.x);
                    sum += x[i] * y[i];
                }
            }
        }
    }

    /* Leave the block's part of sum for the combine kernel. */
    results[thread] = sum;
    __syncthreads();
    for (int round = 1; round < 11; round++) {
        const int distance = 1024 >> round;
        if (thread < distance && thread + distance < (int)blockDim.x)
            results[thread] += results[thread + distance];
        __syncthreads();
    }
    sum = results[0];
    __syncthreads();
    if (thread == 0)
        sum_parts[blockIdx.x] = sum;
}

/* dot.mc:5: Joins the partial results, in a fixed order, with the first values. */
extern "C" __global__ void __launch_bounds__(256)
dot_5_coarse_combine(int i_first, int i_count, double *sum, const double *x, const double *y, int n,
                     const double *sum_parts, int blocks, int block_threads)
{
    __shared__ __align__(16) double results[256];

    const int thread = threadIdx.x;
    for (long element = blockIdx.x; element < 1; element += (int)gridDim.x) {
        double total = 0.0;
        for (int part = thread; part < blocks; part += (int)blockDim.x)
            total += sum_parts[part];
        results[thread] = total;
        __syncthreads();
        for (int round = 1; round < 9; round++) {
            const int distance = 256 >> round;
            if (thread < distance && thread + distance < (int)blockDim.x)
                results[thread] += results[thread + distance];
            __syncthreads();
        }
        total = results[0];
        __syncthreads();
        if (thread == 0)
            *sum += total;
    }
}

/* dot.mc:5: One thread for each iteration; it assumes nothing about its arrays. */
/* Passes: reduce */
extern "C" __global__ void __launch_bounds__(1024)
dot_5_plain(int i_first, int i_count, const double *sum_unused, const double *x, const double *y,
            int n, double *sum_parts)
{
    __shared__ __align__(16) double results[1024];

    const int thread = threadIdx.x;
    double sum = 0.0;
    for (int i_block = (int)blockIdx.x * (int)blockDim.x; i_block < i_count;
         i_block += (int)gridDim.x * (int)blockDim.x) {
        const int i_at = i_block + (int)threadIdx.x;
        const int i = i_first + i_at;
        if (i_at < i_count)
            sum += x[i] * y[i];
    }

    /* Leave the block's part of sum for the combine kernel. */
    results[thread] = sum;
    __syncthreads();
    for (int round = 1; round < 11; round++) {
        const int distance = 1024 >> round;
        if (thread < distance && thread + distance < (int)blockDim.x)
            results[thread] += results[thread + distance];
        __syncthreads();
    }
    sum = results[0];
    __syncthreads();
    if (thread == 0)
        sum_parts[blockIdx.x] = sum;
}

/* dot.mc:5: Joins the partial results, in a fixed order, with the first values. */
extern "C" __global__ void __launch_bounds__(256)
dot_5_plain_combine(int i_first, int i_count, double *sum, const double *x, const double *y, int n,
                    const double *sum_parts, int blocks, int block_threads)
{
    __shared__ __align__(16) double results[256];

    const int thread = threadIdx.x;
    for (long element = blockIdx.x; element < 1; element += (int)gridDim.x) {
        double total = 0.0;
        for (int part = thread; part < blocks; part += (int)blockDim.x)
            total += sum_parts[part];
        results[thread] = total;
        __syncthreads();
        for (int round = 1; round < 9; round++) {
            const int distance = 256 >> round;
            if (thread < distance && thread + distance < (int)blockDim.x)
                results[thread] += results[thread + distance];
            __syncthreads();
        }
        total = results[0];
        __syncthreads();
        if (thread == 0)
            *sum += total;
    }
}
