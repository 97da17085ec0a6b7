// Neither a copy nor a halo reaches past an array's ends where the loop's own test keeps it inside.
// OCLGRIND: --stage=always --shared-mem=2048
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RADIUS = 3 };

static void blur(int rows, int cols, const int *in, int *out)
{
#pragma mc parallel for collapse(2)
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < cols; x++) {
            int sum = 0;
            for (int dy = -RADIUS; dy <= RADIUS; dy++)
                for (int dx = -RADIUS; dx <= RADIUS; dx++)
                    if (y + dy >= 0 && y + dy < rows && x + dx >= 0 && x + dx < cols)
                        sum += (in[(y + dy) * cols + x + dx] + 1) * (dy + 2 * dx + 10);
            out[y * cols + x] = sum;
        }
}

int main(void)
{
    enum { ROWS = 75, COLS = 109, COUNT = ROWS * COLS };
    static int out[COUNT];
    size_t page = sysconf(_SC_PAGESIZE), size = (sizeof out + page - 1) / page * page;
    char *fenced = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fenced == MAP_FAILED || mprotect(fenced + page, size, PROT_READ | PROT_WRITE))
        return 1;
    int *placed[2] = {(int *)(fenced + page), (int *)(fenced + page + size) - COUNT};
    for (int side = 0; side < 2; side++) { // An unreadable page lies just before, then just after.
        for (int i = 0; i < COUNT; i++)
            placed[side][i] = (i * 29 + side) % 61;
        blur(ROWS, COLS, placed[side], out);
        long sum = 0;
        for (int i = 0; i < COUNT; i++)
            sum += (long)out[i] * (i % 251 + 1);
        printf("sum %ld\nfirst %d\nlast %d\n", sum, out[0], out[COUNT - 1]);
    }
    return 0;
}
