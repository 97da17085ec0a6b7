// Where the runtime cannot see an array's ends, guards and ragged bounds keep its copies inside.
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { N = 32, COUNT = N * N };

static void work(int n, const int *in, int *out, const unsigned char *keys, int use_stray, int *stray)
{
    int count = n * n;
#pragma mc parallel for
    for (int i = 0; i < count; i++)
        out[i] = (i > 0 ? in[i - 1] : 0) + (i != count - 1 ? in[i + 1] : 0);
#pragma mc parallel for
    for (size_t i = 0; i < (size_t)count; i++) {
        if (i < 2 || i + 2 >= (size_t)count)
            continue;
        out[i] += in[i - 2] - in[i + 2];
    }
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++)
            out[i * n + j] += in[j - i];
#pragma mc parallel for
    for (int first = 0; first < count; first += 100)
        for (int i = first; i < (first + 100 < count ? first + 100 : count); i++)
            out[i] += in[(i + 5) % count] + in[i * 3 & 1023] + in[keys[i % 4] * 4];
#pragma mc parallel for
    for (int i = 0; i < count; i++) {
        int k = out[i] % 3000 - 100;
        if (k >= 0 && k < count)
            out[i] += in[k];
        if (use_stray)
            out[i] += stray[i];
    }
}

int main(void)
{
    // Mapped behind the C library's back, with an unreadable page on each side of each array.
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = (char *)syscall(SYS_mmap, NULL, 5 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_READ | PROT_WRITE) ||
        mprotect(pages + 3 * page, page, PROT_READ | PROT_WRITE))
        return 1;
    int *in = (int *)(pages + page), *out = (int *)(pages + 3 * page);
    const unsigned char keys[4] = {0, 255, 17, 80};
    for (int i = 0; i < COUNT; i++)
        in[i] = i * 37 % 211;
    work(N, in, out, keys, 0, (int *)pages);
    for (int i = 0; i < COUNT; i++)
        printf("%d\n", out[i]);
}
