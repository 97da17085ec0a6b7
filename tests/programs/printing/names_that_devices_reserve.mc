// Variables, fields, tags, tables and labels may have names that a device's compiler has taken.
// OCLGRIND
#include <stdio.h>

struct timespec {
    int class, half, uint4;
};
struct dim3 {
    short x;
    long BUFSIZ_, M_PI;
};

enum { N = 100 };
static const int step[4] = {3, 5, 7, 11}, select[2] = {-1, 1};
static long out[N], out_buffer[N];

int main(void)
{
    int mc_follow = 2, CLK_LOCAL_MEM_FENCE = 3, FLT_MAX = 4, out_origin = 5, _Odd = 6, __global = 7;
#pragma mc parallel for
    for (int π = 0; π < N; π++) {
        int pi = π + 1, Δt = 2, größe = π % 7, cost$ = π / 3, cost_ = 1, cudaStreamDefault = π & 1;
        int min = π < 50 ? π : 50, max = π * 2, sqrt = 9, blockIdx = π ^ 5, INFINITY = π | 8;
        struct timespec this = {π, pi, Δt};
        struct dim3 true = {(short)π, π * 3, step[π % 4]};
        if (π % 9 == 0)
            goto new;
        int x = größe + cost$;
        {
            int x_2 = x + 1, x = x_2 * 2;
            out_buffer[π] = x + x_2;
        }
    new:
        out[π] = this.class + this.half * this.uint4 + true.x + true.BUFSIZ_ * true.M_PI + min + max +
                 sqrt * blockIdx + INFINITY * select[cudaStreamDefault] + cost_ + mc_follow +
                 CLK_LOCAL_MEM_FENCE * FLT_MAX + out_origin * _Odd + __global;
    }
    for (int i = 0; i < N; i++)
        printf("%ld %ld\n", out[i], out_buffer[i]);
}
