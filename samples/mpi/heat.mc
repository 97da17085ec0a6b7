// Heat spreads over a plate from one hot edge, on one rank for each GPU. Usage: heat [n] [steps]
//
// Each rank has a band of the plate's rows, and one more row on each side, the halo. The band stays
// on the rank's device. Run it with MC_PROFILE=1: a step copies one row each way per neighbour.
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

// One Jacobi step on the rows from `first` to `last`. Returns the largest change.
static double relax(int n, int first, int last, double old[][n], double new[][n])
{
    double change = 0;
#pragma mc parallel for collapse(2) reduction(max : change)
    for (int i = first; i <= last; i++)
        for (int j = 1; j < n - 1; j++) {
            new[i][j] = (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]) / 4;
            change = fmax(change, fabs(new[i][j] - old[i][j]));
        }
    return change;
}

// The inner rows need no halo, so they are computed while it travels.
static double step(int n, int rows, int above, int below, double old[][n], double new[][n])
{
    MPI_Request requests[4];
    MPI_Irecv(old[0], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(old[rows + 1], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(old[1], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(old[rows], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
    double change = relax(n, 2, rows - 1, old, new);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    change = fmax(change, relax(n, 1, 1, old, new));
    return fmax(change, relax(n, rows, rows, old, new));
}

static double total_heat(int n, int rows, double plate[][n])
{
    double sum = 0;
#pragma mc parallel for collapse(2) reduction(+ : sum)
    for (int i = 1; i <= rows; i++)
        for (int j = 0; j < n; j++)
            sum += plate[i][j];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int n = argc > 1 ? atoi(argv[1]) : 2048, steps = argc > 2 ? atoi(argv[2]) : 1000;
    if (n - 2 < ranks) {
        if (rank == 0)
            fprintf(stderr, "heat: n must be at least %d, so that each rank has a row\n", ranks + 2);
        MPI_Finalize();
        return 1;
    }

    // The plate's first and last rows never change. They are the halos of the outermost ranks.
    int rows = (n - 2) / ranks + (rank < (n - 2) % ranks);
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    double(*old)[n] = calloc(rows + 2, sizeof *old), (*new)[n] = calloc(rows + 2, sizeof *new);
    for (int j = 0; rank == 0 && j < n; j++)
        old[0][j] = new[0][j] = 100;

    for (int done = 1; done <= steps; done++) {
        double change = step(n, rows, above, below, old, new), largest;
        if (done % 100 == 0 || done == steps) {
            MPI_Reduce(&change, &largest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
            if (rank == 0)
                printf("step %d changes a point by at most %.6f\n", done, largest);
        }
        double(*swap)[n] = old;
        old = new;
        new = swap;
    }
    double heat = total_heat(n, rows, old);
    if (rank == 0)
        printf("the mean is %.6f degrees\n", heat / n / (n - 2));
    free(old);
    free(new);
    MPI_Finalize();
}
