// A search over centres does eight at once, and still takes them in order, each once.
// ARGS: 19 37
// ARGS: 8 16
// ARGS: 3 20
// EXPLAIN: does 8 passes at once
// OCLGRIND
#include <stdio.h>
#include <stdlib.h>

enum { N = 531 };

int main(int argc, char **argv)
{
    int centres = argc > 2 ? atoi(argv[1]) : 1, width = argc > 2 ? atoi(argv[2]) : 1;
    int *point = malloc(N * width * sizeof *point), *centre = malloc(centres * width * sizeof *centre);
    unsigned trail[N];
    for (int i = 0; i < N * width; i++)
        point[i] = i * 31 % 17;
    for (int i = 0; i < centres * width; i++)
        centre[i] = i * 7 % 19;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        unsigned hash = 1;
        int least = 1 << 30;
        for (int c = 1; c <= centres; c++) {
            const int *row = centre + (c - 1) * width;
            int sum = c;
            for (int d = 0; d < width; d++) {
                int gap = point[i * width + d] - row[d];
                sum += gap * gap;
            }
            hash = hash * 31 + sum;
            if (sum >= least)
                continue;
            least = sum;
            hash ^= c;
        }
        trail[i] = hash;
    }
    unsigned total = 0;
    for (int i = 0; i < N; i++)
        total = total * 3 + trail[i];
    printf("%u\n", total);
    free(point);
    free(centre);
    return 0;
}
