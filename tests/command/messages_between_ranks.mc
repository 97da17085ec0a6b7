// Every kind of MPI call that mesicc knows, on parts of arrays that stay on the device. Two ranks.
// A launch changes the array between calls, so a guard that is too narrow sends or keeps old data.
#include <mpi.h>
#include <stdio.h>

enum { SIDE = 256, RANKS = 2 };
#define WORLD MPI_COMM_WORLD

static unsigned grid[SIDE][SIDE];
static int rank, other;

static void stir(void)
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            grid[i][j] = grid[i][j] * 5 + i + j * 3 + rank;
}

// Its span has the first and last columns in its gaps.
static void stir_inside(void)
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < SIDE; i++)
        for (int j = 2; j < SIDE - 1; j++)
            grid[i][j] += i ^ j;
}

static void report(const char *name)
{
    unsigned sum = 0, sums[RANKS];
    stir();
#pragma mc parallel for collapse(2) reduction(+ : sum)
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            sum += grid[i][j] * (2 * (i * SIDE + j) + 1);
    MPI_Gather(&sum, 1, MPI_UNSIGNED, sums, 1, MPI_UNSIGNED, 0, WORLD);
    if (rank == 0)
        printf("%s %u %u\n", name, sums[0], sums[1]);
}

static void swap_as(const char *name, MPI_Datatype type)
{
    MPI_Type_commit(&type);
    MPI_Sendrecv(&grid[1][1], 2, type, other, 0, &grid[130][2], 2, type, other, 0, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    report(name);
}

static void datatypes(void)
{
    MPI_Datatype type, pair, wide;
    const int lengths[] = {2, 1, 3}, places[] = {900, 7, 300};
    const MPI_Aint bytes[] = {8000, 40, 2000};
    MPI_Type_vector(2, 1, 3, MPI_UNSIGNED, &pair);
    MPI_Type_create_resized(pair, 0, 400, &wide);
    MPI_Type_contiguous(5, wide, &type), swap_as("contiguous", type);
    MPI_Type_create_hvector(4, 2, 4096, pair, &type), swap_as("hvector", type);
    MPI_Type_indexed(3, lengths, places, pair, &type), swap_as("indexed", type);
    MPI_Type_create_hindexed(3, lengths, bytes, pair, &type), swap_as("hindexed", type);
    MPI_Type_create_indexed_block(3, 2, places, pair, &type), swap_as("block", type);
    MPI_Type_create_hindexed_block(3, 2, bytes, wide, &type), swap_as("hblock", type);
    const MPI_Datatype members[] = {pair, MPI_UNSIGNED, wide};
    MPI_Type_create_struct(3, lengths, bytes, members, &type), swap_as("struct", type);
    const int sizes[] = {4, 10, 64}, slab[] = {2, 3, 4}, corner[] = {1, 5, 33};
    MPI_Type_create_subarray(3, sizes, slab, corner, MPI_ORDER_C, pair, &type), swap_as("c", type);
    MPI_Type_create_subarray(3, sizes, slab, corner, MPI_ORDER_FORTRAN, pair, &type);
    swap_as("fortran", type);
}

static void requests(void)
{
    MPI_Datatype column;
    MPI_Request pair[2];
    MPI_Type_vector(SIDE, 1, SIDE, MPI_UNSIGNED, &column);
    MPI_Type_commit(&column);

    // The message lands after the launch, and must outlive the launch's copy of its bytes.
    MPI_Irecv(&grid[0][SIDE - 1], 1, column, other, 0, WORLD, &pair[0]);
    stir_inside();
    MPI_Barrier(WORLD);
    MPI_Isend(&grid[0][5], 1, column, other, 0, WORLD, &pair[1]);
    MPI_Barrier(WORLD);
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
    report("columns");

    MPI_Recv_init(&grid[0][0], 1, column, other, 1, WORLD, &pair[0]);
    MPI_Send_init(&grid[0][1], 1, column, other, 1, WORLD, &pair[1]);
    for (int round = 0, index, ended; round < 2; round++) {
        MPI_Startall(2, pair);
        stir_inside();
        MPI_Waitany(2, pair, &index, MPI_STATUS_IGNORE);
        do
            MPI_Test(&pair[1 - index], &ended, MPI_STATUS_IGNORE);
        while (!ended);
        report("persistent");
    }
    MPI_Request_free(&pair[0]), MPI_Request_free(&pair[1]);

    // Unknown code makes this request, which costs one trip of everything, and the message is short.
    int (*volatile receive)(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *) = MPI_Irecv;
    receive(grid[3], 9, MPI_UNSIGNED, other, 2, WORLD, &pair[0]);
    MPI_Send(grid[9], 4, MPI_UNSIGNED, other, 2, WORLD);
    MPI_Wait(&pair[0], MPI_STATUS_IGNORE);
    report("short");
}

static void collectives(void)
{
    const int counts[] = {3, 5}, places[] = {700, 20}, even[] = {4, 4};
    const MPI_Datatype u = MPI_UNSIGNED;
    MPI_Request request;
    unsigned *from = grid[10], *to = grid[20];
    MPI_Bcast(from, 9, u, 1, WORLD), report("bcast");
    MPI_Reduce(from, rank ? to : NULL, 9, u, MPI_SUM, 1, WORLD), report("reduce");
    MPI_Allreduce(MPI_IN_PLACE, to, 9, u, MPI_BXOR, WORLD), report("allreduce");
    MPI_Scan(from, to, 9, u, MPI_MAX, WORLD), report("scan");
    MPI_Reduce_scatter(from, to, counts, u, MPI_SUM, WORLD), report("reduce_scatter");
    MPI_Reduce_scatter_block(from, to, 4, u, MPI_SUM, WORLD), report("reduce_scatter_block");
    MPI_Gatherv(from, counts[rank], u, to, counts, places, rank ? MPI_DATATYPE_NULL : u, 0, WORLD);
    report("gatherv");
    MPI_Scatter(from, 6, u, rank ? MPI_IN_PLACE : to, 6, u, 1, WORLD), report("scatter");
    MPI_Scatterv(from, counts, places, u, to, counts[rank], u, 0, WORLD), report("scatterv");
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, to, 7, u, WORLD), report("allgather");
    MPI_Allgatherv(from, counts[rank], u, to, counts, places, u, WORLD), report("allgatherv");
    MPI_Alltoallv(from, even, places, u, to, even, places, u, WORLD), report("alltoallv");
    const MPI_Datatype types[] = {u, u};
    MPI_Alltoallw(from, even, places, types, to, even, places, types, WORLD), report("alltoallw");
    MPI_Ialltoall(from, 5, u, to, 5, u, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE), report("ialltoall");

    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &line);
    MPI_Neighbor_alltoall(from, 8, u, to, 8, u, line), report("neighbours");
    MPI_Comm_free(&line);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    other = 1 - rank;
    report("start");
    datatypes();
    collectives();
    requests();
    MPI_Finalize();
}
