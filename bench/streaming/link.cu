// The link's rate from pinned memory, in bytes a second: up, down, and each when both run.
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

static const size_t bytes = 1 << 30;

struct Direction {
    void *host, *device;
    cudaStream_t stream;
};

// Either may be null.
static double best_rate(const Direction *up, const Direction *down)
{
    double best = 0;
    for (int run = 0; run < 5; run++) {
        auto start = std::chrono::steady_clock::now();
        if (up)
            check(cudaMemcpyAsync(up->device, up->host, bytes, cudaMemcpyDefault, up->stream));
        if (down)
            check(cudaMemcpyAsync(down->host, down->device, bytes, cudaMemcpyDefault, down->stream));
        check(cudaDeviceSynchronize());
        std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        best = std::max(best, bytes / seconds.count());
    }
    return best;
}

int main()
{
    Direction up, down;
    for (Direction *each : {&up, &down}) {
        check(cudaMallocHost(&each->host, bytes));
        check(cudaMalloc(&each->device, bytes));
        check(cudaStreamCreate(&each->stream));
    }
    printf("%.0f\n", best_rate(&up, nullptr));
    printf("%.0f\n", best_rate(nullptr, &down));
    printf("%.0f\n", best_rate(&up, &down));
}
