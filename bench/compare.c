/* Compares every element of two results that workload.h saved: compare EXPECTED ACTUAL.
 *
 * Integers must be equal. A real may be off by a small share of its own size plus the array's
 * typical size, since a sum of both signs can end near zero. Prints the largest such share. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct result {
    int type; /* 'f', 'd' or 'i'. */
    size_t count;
    void *values;
};

static struct result load(const char *path)
{
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    if (length < 2 || fseek(file, 0, SEEK_SET) != 0) {
        fprintf(stderr, "%s holds no result\n", path);
        exit(1);
    }
    struct result result = {.type = fgetc(file), .values = malloc(length - 1)};
    size_t size = result.type == 'd' ? 8 : 4;
    result.count = (length - 1) / size;
    if (!result.values || fread(result.values, size, result.count, file) != result.count) {
        perror(path);
        exit(1);
    }
    fclose(file);
    return result;
}

static double element(const struct result *result, size_t at)
{
    if (result->type == 'd')
        return ((const double *)result->values)[at];
    if (result->type == 'f')
        return ((const float *)result->values)[at];
    return ((const int *)result->values)[at];
}

static int compare(const struct result *expected, const struct result *actual)
{
    if (expected->type != actual->type || expected->count != actual->count) {
        fprintf(stderr, "the results differ in type or length\n");
        return 1;
    }
    double typical = 0, worst = 0;
    for (size_t at = 0; at < expected->count; at++)
        typical += fabs(element(expected, at)) / expected->count;
    double tolerance = expected->type == 'f' ? 5e-5 : expected->type == 'd' ? 1e-11 : 0;
    for (size_t at = 0; at < expected->count; at++) {
        double wanted = element(expected, at), got = element(actual, at);
        if (wanted == got)
            continue;
        double error = fabs(wanted - got) / (fabs(wanted) + typical);
        if (isnan(error) || error > tolerance) {
            fprintf(stderr, "element %zu is %.9g, not %.9g\n", at, got, wanted);
            return 1;
        }
        worst = error > worst ? error : worst;
    }
    printf("%.1e\n", worst);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: compare EXPECTED ACTUAL\n");
        return 1;
    }
    struct result expected = load(argv[1]), actual = load(argv[2]);
    int status = compare(&expected, &actual);
    free(expected.values);
    free(actual.values);
    return status;
}
