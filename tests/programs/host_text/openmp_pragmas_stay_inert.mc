// Without -fopenmp the user's own OpenMP pragmas mean nothing, as in the serial build.
#include <stdio.h>

int main(void)
{
    int data[100], wrong_if_private = 1;
#pragma mc parallel for
    for (int i = 0; i < 100; i++)
        data[i] = i;
#pragma omp parallel num_threads(3) private(wrong_if_private)
    wrong_if_private = printf("%d\n", data[9]);
    printf("%d\n", wrong_if_private);
}
