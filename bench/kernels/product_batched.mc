// 512 small matrix products, with the work of one of side n.
// Usage: product_batched [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3 plain=sgemm
// ARGS: 133 2
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 3);
    int batch = 512, side = n / 8;
    size_t count = (size_t)batch * side * side;
    float *a = random_floats(count), *b = random_floats(count), *c = random_floats(count);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(3)
        for (int m = 0; m < batch; m++)
            for (int i = 0; i < side; i++)
                for (int j = 0; j < side; j++) {
                    float sum = 0;
                    for (int k = 0; k < side; k++)
                        sum += a[(m * side + i) * side + k] * b[(m * side + k) * side + j];
                    c[(m * side + i) * side + j] = sum;
                }
    }
    REPORT(c, count);
}
