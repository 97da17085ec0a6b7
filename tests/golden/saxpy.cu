/* The CUDA kernels of saxpy.mc, written by mesicc. */

/* saxpy.mc:4: Each thread does 4 iterations, with wide accesses. */
/* Passes: coarsen widen */
extern "C" __global__ void __launch_bounds__(1024)
saxpy_4_wide(int i_first, int i_count, const float *__restrict__ x, float *__restrict__ y, int n,
             float a)
{
    const int i_at = (int)blockIdx.x * ((int)blockDim.x * 4) + (int)threadIdx.x * 4;
    if (i_at + 3 < i_count) {
        __align__(16) float x_run[4];
        *(float4 *)x_run = *(const float4 *)&x[i_first + i_at];
        __align__(16) float y_run[4];
        *(float4 *)y_run = *(float4 *)&y[i_first + i_at];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            y_run[i_copy] = a * x_run[i_copy] + y_run[i_copy];
        *(float4 *)&y[i_first + i_at] = *(float4 *)y_run;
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
extern "C" __global__ void __launch_bounds__(1024)
saxpy_4_coarse(int i_first, int i_count, const float *__restrict__ x, float *__restrict__ y, int n,
               float a)
{
    const int i_at = (int)blockIdx.x * ((int)blockDim.x * 4) + (int)threadIdx.x;
    if (i_at + 3 * (int)blockDim.x < i_count) {
        float x_run[4];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            x_run[i_copy] = x[i_first + (i_at + i_copy * (int)blockDim.x)];
        float y_run[4];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            y_run[i_copy] = y[i_first + (i_at + i_copy * (int)blockDim.x)];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            y_run[i_copy] = a * x_run[i_copy] + y_run[i_copy];
        #pragma unroll
        for (int i_copy = 0; i_copy < 4; i_copy++)
            y[i_first + (i_at + i_copy * (int)blockDim.x)] = y_run[i_copy];
    } else {
        #pragma unroll 1
        for (int i_copy = 0; i_copy < 4; i_copy++) {
            if (i_at + i_copy * (int)blockDim.x < i_count) {
                const int i = i_first + (i_at + i_copy * (int)blockDim.x);
                y[i] = a * x[i] + y[i];
            }
        }
    }
}

/* saxpy.mc:4: One thread for each iteration; it assumes nothing about its arrays. */
extern "C" __global__ void __launch_bounds__(1024)
saxpy_4_plain(int i_first, int i_count, const float *x, float *y, int n, float a)
{
    const int i_at = (int)blockIdx.x * (int)blockDim.x + (int)threadIdx.x;
    const int i = i_first + i_at;
    if (i_at < i_count)
        y[i] = a * x[i] + y[i];
}
