/* What every benchmark program needs: its arguments, random input, a timer and a checksum.
 * bench/run.py sets BENCH_LOCK and BENCH_RESULT; without them a program prints its checksum. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>

static inline long argument(int argc, char **argv, int index, long fallback)
{
    return index < argc ? strtol(argv[index], NULL, 10) : fallback;
}

/* 24 random bits. */
static inline uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 40);
}

static inline float *random_floats(size_t count)
{
    float *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = next_random() / 16777216.0F;
    return values;
}

static inline double *random_doubles(size_t count)
{
    double *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = next_random() / 16777216.0;
    return values;
}

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static double timing_start;

/* Programs may fill their input side by side, but only one at a time goes on from here. */
static inline void start_timing(void)
{
    const char *lock = getenv("BENCH_LOCK");
    if (lock && flock(open(lock, O_RDONLY), LOCK_EX) != 0) {
        perror(lock);
        exit(1);
    }
    timing_start = seconds_now();
}

/* For bench/compare.c: a letter for the type, then every element. */
static inline void save_result(const char *path, char type, const void *values, size_t bytes)
{
    printf("seconds %.9f\n", seconds_now() - timing_start);
    FILE *file = fopen(path, "wb");
    if (!file || fputc(type, file) == EOF || fwrite(values, 1, bytes, file) != bytes ||
        fclose(file) != 0) {
        perror(path);
        exit(1);
    }
}

#define TYPE_LETTER(value) _Generic(value, float : 'f', double : 'd', int : 'i', unsigned : 'i')

/* The checksum is weighted by position, so that a misplaced value shows. Over a large array
 * errors average out, so a sum of 64 scattered elements is printed too. */
#define REPORT(values, count)                                                                \
    do {                                                                                     \
        const char *path = getenv("BENCH_RESULT");                                           \
        if (path) {                                                                          \
            save_result(path, TYPE_LETTER((values)[0]), values, sizeof *(values) * (count)); \
            break;                                                                           \
        }                                                                                    \
        double total = 0, sample = 0;                                                        \
        for (size_t at = 0; at < (size_t)(count); at++)                                      \
            total += fabs((double)(values)[at]) * (double)(at % 251);                        \
        for (size_t at = 1; at <= 64 && (count) > 0; at++)                                   \
            sample += fabs((double)(values)[at * 2654435761U % (size_t)(count)]) * at;       \
        printf("sample %.9e\nchecksum %.9e\n", sample, total);                               \
    } while (0)

#endif
