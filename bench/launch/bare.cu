// small_loop.mc as bare CUDA launches: prints the microseconds for one.
#include <chrono>
#include <cstdio>

constexpr int N = 1000, BLOCK = N / 8, LAUNCHES = 100000;

__global__ void increment(float *values) { values[blockIdx.x * BLOCK + threadIdx.x] += 1; }

static double time_launches(int launches, float *values)
{
    auto start = std::chrono::steady_clock::now();
    for (int r = 0; r < launches; r++)
        increment<<<N / BLOCK, BLOCK>>>(values);
    cudaDeviceSynchronize();
    std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return elapsed.count() / launches;
}

int main()
{
    float *values, last = 0;
    cudaMalloc(&values, N * sizeof *values);
    cudaMemset(values, 0, N * sizeof *values);
    time_launches(1, values);
    printf("%.3f\n", 1e6 * time_launches(LAUNCHES, values));
    cudaMemcpy(&last, values + N - 1, sizeof last, cudaMemcpyDeviceToHost);
    return last != 1 + LAUNCHES;
}
