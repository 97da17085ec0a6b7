// Mappings keep their results through mremap, mprotect and a partial munmap, and a shared one's
// reach its file. A heap block that has had a guard page still ends when it is freed.
// SANITIZE
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void advance(int *data, long n)
{
#pragma mc parallel for
    for (long i = 0; i < n; i++)
        data[i] = 3 * data[i] + i % 11;
}

static long total(const int *data, long n)
{
    long sum = 0;
#pragma mc parallel for reduction(+ : sum)
    for (long i = 0; i < n; i++)
        sum += data[i * i % n];
    return sum;
}

// The block is large enough that `free` unmaps it, so results that came home later would fault.
static void use_guarded_block(long page)
{
    long n = 64 * page;
    char *block = aligned_alloc(page, page + n * sizeof(int));
    mprotect(block, page, PROT_NONE);
    mprotect(block, page, PROT_READ | PROT_WRITE);
    int *data = (int *)(block + page);
    for (long i = 0; i < n; i++)
        data[i] = 1;
    advance(data, n);
    printf("guarded %d\n", data[5]);
    free(block);
}

int main(void)
{
    long page = sysconf(_SC_PAGESIZE), n = page / sizeof(int);
    use_guarded_block(page);
    int *data = mmap(NULL, 4 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    advance(data, 4 * n);
    data = mremap(data, 4 * page, 64 * page, MREMAP_MAYMOVE);
    advance(data, 64 * n);
    munmap(data + 8 * n, 8 * page);
    printf("before %ld\nafter %ld\n", total(data, 8 * n), total(data + 16 * n, 48 * n));
    advance(data, 8 * n);
    mprotect(data, 4 * page, PROT_READ);
    mprotect(data + 4 * n, page, PROT_NONE);
    printf("protected %d %ld\n", data[5], total(data, 4 * n));

    FILE *file = tmpfile();
    if (!file || ftruncate(fileno(file), page) != 0)
        return 1;
    int *shared = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0), seen = 0;
    advance(shared, n);
    if (pwrite(fileno(file), &(int){100}, sizeof(int), sizeof(int)) < 0)
        return 1;
    advance(shared, n);
    munmap(shared, page);
    if (pread(fileno(file), &seen, sizeof seen, sizeof(int)) < 0)
        return 1;
    printf("file %d\n", seen);
}
