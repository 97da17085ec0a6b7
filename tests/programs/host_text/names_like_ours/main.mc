// A Monte Carlo code's names start as those of generated code do, and still mean its own things.
#include <stdio.h>

#define MC_DEPTH 2
enum { MC_READ = 3 };
struct mc_loop {
    int mc_first;
};
double mc_count = 7, mc_table[10][10];
extern int mc_limit;
double mc_summed(void);

static double mc_part(double mc_share)
{
    return 2 * mc_share;
}

int main(void)
{
    double mc_step = 0.5, mc_threads = 0;
    struct mc_loop mc_this = {MC_READ};
#pragma mc parallel for collapse(MC_DEPTH) reduction(+ : mc_threads)
    for (int mc_thread = 0; mc_thread < mc_limit; mc_thread++)
        for (int j = 0; j < 10; j++) {
            mc_table[mc_thread][j] = mc_part(mc_thread * mc_step) + mc_count + mc_this.mc_first;
            mc_threads += j;
        }
    printf("mc_step %g %g\n", mc_summed(), mc_threads);
}
