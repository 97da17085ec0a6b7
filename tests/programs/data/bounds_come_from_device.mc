// A loop's bounds and clauses, and the lengths of arrays, read what the loop before them wrote.
#include <stdarg.h>
#include <stdio.h>

static int limits[4], data[40][50];

static int width(void)
{
    return limits[1];
}

static int sizes[2], evaluations;

static void grow(void)
{
#pragma mc parallel for
    for (int i = 0; i < 2; i++)
        sizes[i] += 1 + i;
}

static int second_size(void)
{
    evaluations++;
    return sizes[1];
}

static size_t guarded_itself(int a[][sizes[1]])
{
    return sizeof *a;
}

static size_t guarded_by_caller(const int *lengths, int a[][lengths[1]])
{
    return sizeof *a;
}

static size_t old_style(a, lengths)
int *lengths;
int a[][lengths[1]];
{
    return sizeof *a;
}

size_t launches_too(int a[][second_size()])
{
    grow();
    return sizeof *a;
}

size_t only_pointed_to(int a[][sizes[1]])
{
    return sizeof *a;
}

static size_t among_variable_arguments(int count, ...)
{
    va_list list;
    va_start(list, count);
    __auto_type a = va_arg(list, int(*)[sizes[1]]);
    va_end(list);
    return sizeof *a;
}

#define AFTER_LAUNCH(...) (grow(), printf("%zu\n", __VA_ARGS__))

static void print_lengths(void *any)
{
    size_t (*volatile pointers[])(int(*)[]) = {launches_too, only_pointed_to};
    AFTER_LAUNCH(guarded_itself(any));
    AFTER_LAUNCH(old_style(any, sizes));
    AFTER_LAUNCH(launches_too(any));
    AFTER_LAUNCH(pointers[0](any));
    AFTER_LAUNCH(pointers[1](any));
    AFTER_LAUNCH(among_variable_arguments(1, any));
    AFTER_LAUNCH(sizeof(int[sizes[1]]));
    AFTER_LAUNCH((size_t)((char *)((int(*)[sizes[1]])any + 1) - (char *)any));
    grow();
    typedef int row[sizes[1]];
    grow();
    for (int i = 0; i < 2; i++)
        printf("%zu %zu %d\n", sizeof(row), guarded_by_caller(sizes, any), evaluations);
}

int main(void)
{
    print_lengths(data);
    for (int round = 1; round <= 3; round++) {
#pragma mc parallel for
        for (int i = 0; i < 4; i++)
            limits[i] += 4 + i;
        if (round != 2)
#pragma mc parallel for collapse(2) if (limits[2] > 0) block(limits[3])
            for (int y = limits[2] / 9; y < limits[0]; y++)
                for (int x = 0; x < width(); x++)
                    data[y][x] += y + x;
        else
            limits[0]++;
    }
    long sum = 0;
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 50; x++)
            sum += data[y][x] * (y * 50 + x);
    printf("%ld\n", sum);
}
