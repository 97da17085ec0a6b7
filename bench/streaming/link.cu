// The link's rate from pinned memory, in bytes a second: to the device, and then to the host.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(1);
    }
}

static double best_rate(void *to, const void *from, size_t bytes)
{
    double best = 0;
    for (int run = 0; run < 5; run++) {
        auto start = std::chrono::steady_clock::now();
        check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
        std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        best = std::max(best, bytes / seconds.count());
    }
    return best;
}

int main()
{
    const size_t bytes = 1 << 30;
    void *host, *device;
    check(cudaMallocHost(&host, bytes));
    check(cudaMalloc(&device, bytes));
    printf("%.0f\n", best_rate(device, host, bytes));
    printf("%.0f\n", best_rate(host, device, bytes));
}
