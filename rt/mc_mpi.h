/* What libmc is told of MPI calls, so that only the bytes of a message move.
 *
 * A host file that calls MPI ends with this header, and with a wrapper for each function that it
 * calls. So the second half is compiled against the program's own mpi.h, and libmc needs no MPI:
 * it sees handles only as longs. All names are ours, since the user's macros are in force. */
#ifndef MC_MPI_H
#define MC_MPI_H

#include "mc_cpu.h"
#include "mc_guard.h"

/* ---- libmc's half */

/* How a datatype was made. Its arguments are those of MPI_Type_get_contents. */
enum mc_combiner {
    MC_AS_OPAQUE, /* Only its bounds are known. */
    MC_AS_SAME,
    MC_AS_CONTIGUOUS,
    MC_AS_VECTOR,
    MC_AS_HVECTOR,
    MC_AS_INDEXED,
    MC_AS_HINDEXED,
    MC_AS_INDEXED_BLOCK,
    MC_AS_HINDEXED_BLOCK,
    MC_AS_STRUCT,
    MC_AS_SUBARRAY_C,
    MC_AS_SUBARRAY_FORTRAN
};

struct mc_datatype {
    long mc_size, mc_extent, mc_true_low, mc_true_extent;
    int mc_integer_count, mc_address_count, mc_type_count; /* All 0 for a predefined type. */
};

struct mc_datatype_reader {
    void (*mc_measure)(long mc_type, struct mc_datatype *mc_facts);
    /* Each of the types that this gives must be released. */
    enum mc_combiner (*mc_decode)(long mc_type, const struct mc_datatype *mc_facts,
                                  int *mc_integers, long *mc_addresses, long *mc_types);
    void (*mc_release)(long mc_type);
};

/* The bytes that one call reads and writes. Null, which the others take too, if they cannot matter.
 * A message that `mc_lasts` beyond its call always may. */
struct mc_message *mc_new_message(const struct mc_datatype_reader *mc_reader, int mc_lasts);
/* `mc_count` elements, from that many past the start. */
void mc_add_elements(struct mc_message *mc_message, enum mc_use mc_use,
                     const volatile void *mc_start, long mc_skipped, long mc_count, long mc_type);
void mc_add_everything(struct mc_message *mc_message, enum mc_use mc_use);

/* Before the call: makes its bytes current on the host. */
void mc_guard_message(const struct mc_message *mc_message);
void mc_free_message(struct mc_message *mc_message);

/* These take the message over, as what a request stands for. While that is active, MPI may write
 * its bytes at any time, and no device keeps them. */
void mc_post_message(struct mc_message *mc_message, long mc_request);
void mc_keep_message(struct mc_message *mc_message, long mc_request); /* A persistent one. */
void mc_expose_message(struct mc_message *mc_message);                /* Active for ever. */

/* Before a request is started, awaited or tested. One from unknown code may use any byte. */
void mc_start_request(long mc_request);
int mc_guard_request(long mc_request); /* Returns whether it is persistent. */
void mc_end_request(long mc_request);
void mc_free_request(long mc_request);

/* Threads that are made between these are the library's, and never touch the program's data. */
void mc_library_starts(void);
void mc_library_has_started(void);

/* ---- The program's half */

#ifdef MPI_VERSION

/* The profile blames the call, and not a line of its wrapper. */
#undef MC_BLAME
#define MC_BLAME(kind) ((void)0)

#define MC_MPI static __inline__ __attribute__((__unused__))

MC_MPI void mc_mpi_measure(long mc_type, struct mc_datatype *mc_facts)
{
    MPI_Count mc_low, mc_extent, mc_size;
    int mc_combiner;
    MPI_Type_size_x((MPI_Datatype)mc_type, &mc_size);
    mc_facts->mc_size = (long)mc_size;
    MPI_Type_get_extent_x((MPI_Datatype)mc_type, &mc_low, &mc_extent);
    mc_facts->mc_extent = (long)mc_extent;
    MPI_Type_get_true_extent_x((MPI_Datatype)mc_type, &mc_low, &mc_extent);
    mc_facts->mc_true_low = (long)mc_low;
    mc_facts->mc_true_extent = (long)mc_extent;
    MPI_Type_get_envelope((MPI_Datatype)mc_type, &mc_facts->mc_integer_count,
                          &mc_facts->mc_address_count, &mc_facts->mc_type_count, &mc_combiner);
}

MC_MPI int mc_mpi_combiner(long mc_type)
{
    int mc_counts[3], mc_combiner;
    MPI_Type_get_envelope((MPI_Datatype)mc_type, mc_counts, mc_counts + 1, mc_counts + 2,
                          &mc_combiner);
    return mc_combiner;
}

MC_MPI enum mc_combiner mc_mpi_decode(long mc_type, const struct mc_datatype *mc_facts,
                                      int *mc_integers, long *mc_addresses, long *mc_types)
{
    MPI_Datatype *mc_handles =
        (MPI_Datatype *)mc_new_copy(0, (unsigned long)mc_facts->mc_type_count * sizeof *mc_handles);
    int mc_at, mc_how = mc_mpi_combiner(mc_type);
    MPI_Type_get_contents((MPI_Datatype)mc_type, mc_facts->mc_integer_count,
                          mc_facts->mc_address_count, mc_facts->mc_type_count, mc_integers,
                          (MPI_Aint *)mc_addresses, mc_handles);
    for (mc_at = 0; mc_at < mc_facts->mc_type_count; mc_at++)
        mc_types[mc_at] = (long)mc_handles[mc_at];
    mc_free_copy(mc_handles);
    if (mc_how == MPI_COMBINER_SUBARRAY)
        return mc_integers[3 * *mc_integers + 1] == MPI_ORDER_C ? MC_AS_SUBARRAY_C
                                                                : MC_AS_SUBARRAY_FORTRAN;
    return mc_how == MPI_COMBINER_DUP || mc_how == MPI_COMBINER_RESIZED ? MC_AS_SAME
           : mc_how == MPI_COMBINER_CONTIGUOUS                          ? MC_AS_CONTIGUOUS
           : mc_how == MPI_COMBINER_VECTOR                              ? MC_AS_VECTOR
           : mc_how == MPI_COMBINER_HVECTOR                             ? MC_AS_HVECTOR
           : mc_how == MPI_COMBINER_INDEXED                             ? MC_AS_INDEXED
           : mc_how == MPI_COMBINER_HINDEXED                            ? MC_AS_HINDEXED
           : mc_how == MPI_COMBINER_INDEXED_BLOCK                       ? MC_AS_INDEXED_BLOCK
           : mc_how == MPI_COMBINER_HINDEXED_BLOCK                      ? MC_AS_HINDEXED_BLOCK
           : mc_how == MPI_COMBINER_STRUCT                              ? MC_AS_STRUCT
                                                                        : MC_AS_OPAQUE;
}

MC_MPI void mc_mpi_release(long mc_type)
{
    MPI_Datatype mc_handle = (MPI_Datatype)mc_type;
    int mc_how = mc_mpi_combiner(mc_type);
    if (mc_how != MPI_COMBINER_NAMED && mc_how != MPI_COMBINER_F90_REAL &&
        mc_how != MPI_COMBINER_F90_COMPLEX && mc_how != MPI_COMBINER_F90_INTEGER)
        MPI_Type_free(&mc_handle);
}

MC_MPI struct mc_message *mc_mpi_message(int mc_lasts)
{
    static const struct mc_datatype_reader mc_reader = {mc_mpi_measure, mc_mpi_decode,
                                                        mc_mpi_release};
    return mc_new_message(&mc_reader, mc_lasts);
}

/* ---- Buffers. What MPI would refuse is left for the call itself to report. */

MC_MPI void mc_mpi_elements(struct mc_message *mc_message, enum mc_use mc_use, const void *mc_start,
                            long mc_skipped, long mc_count, MPI_Datatype mc_type)
{
    if (mc_start != MPI_IN_PLACE && mc_type != MPI_DATATYPE_NULL)
        mc_add_elements(mc_message, mc_use, mc_start, mc_skipped, mc_count, (long)mc_type);
}

/* These are for wrappers, which have an `mc_message`. */
#define MC_SENDS(start, count, type) \
    mc_mpi_elements(mc_message, MC_HOST_READS, start, 0, count, type)
#define MC_RECEIVES(start, count, type) \
    mc_mpi_elements(mc_message, MC_HOST_WRITES, start, 0, count, type)
#define MC_SENDS_BLOCKS(start, blocks, counts, places, type) \
    mc_mpi_blocks(mc_message, MC_HOST_READS, start, blocks, counts, places, type)
#define MC_RECEIVES_BLOCKS(start, blocks, counts, places, type) \
    mc_mpi_blocks(mc_message, MC_HOST_WRITES, start, blocks, counts, places, type)

/* Each block has a type of its own, and its place is in bytes. */
#define MC_SENDS_MIXED(...) MC_MIXED_BLOCKS(MC_SENDS, __VA_ARGS__)
#define MC_RECEIVES_MIXED(...) MC_MIXED_BLOCKS(MC_RECEIVES, __VA_ARGS__)
#define MC_MIXED_BLOCKS(add, start, blocks, counts, places, types)               \
    do {                                                                         \
        long mc_at, mc_blocks = (start) == MPI_IN_PLACE ? 0 : (blocks);          \
        mc_read(counts, mc_blocks *(long)sizeof *(counts));                      \
        mc_read(places, mc_blocks *(long)sizeof *(places));                      \
        mc_read(types, mc_blocks *(long)sizeof *(types));                        \
        for (mc_at = 0; mc_at < mc_blocks; mc_at++)                              \
            add(MC_AT(start, (places)[mc_at]), (counts)[mc_at], (types)[mc_at]); \
    } while (0)

/* Without places, the blocks follow each other. */
MC_MPI void mc_mpi_blocks(struct mc_message *mc_message, enum mc_use mc_use, const void *mc_start,
                          long mc_blocks, const int *mc_counts, const int *mc_places,
                          MPI_Datatype mc_type)
{
    long mc_at, mc_passed = 0;
    if (mc_start == MPI_IN_PLACE || !mc_message || !mc_counts)
        return;
    mc_read(mc_counts, mc_blocks * (long)sizeof *mc_counts);
    mc_read(mc_places, mc_blocks * (long)sizeof *mc_places);
    for (mc_at = 0; mc_at < mc_blocks; mc_passed += mc_counts[mc_at++])
        mc_mpi_elements(mc_message, mc_use, mc_start, mc_places ? mc_places[mc_at] : mc_passed,
                        mc_counts[mc_at], mc_type);
}

/* ---- Collectives */

/* Between two groups the rules are others, and an operation of the program's may read anything. */
MC_MPI int mc_mpi_is_plain(struct mc_message *mc_message, MPI_Comm mc_group, MPI_Op mc_op)
{
    int mc_is_plain, mc_is_between = 1;
    if (!mc_message)
        return 0;
    if (mc_group != MPI_COMM_NULL)
        MPI_Comm_test_inter(mc_group, &mc_is_between);
    mc_is_plain =
        !mc_is_between &&
        (!mc_op || mc_op == MPI_SUM || mc_op == MPI_MAX || mc_op == MPI_MIN || mc_op == MPI_PROD ||
         mc_op == MPI_LAND || mc_op == MPI_LOR || mc_op == MPI_LXOR || mc_op == MPI_BAND ||
         mc_op == MPI_BOR || mc_op == MPI_BXOR || mc_op == MPI_MAXLOC || mc_op == MPI_MINLOC);
    if (!mc_is_plain)
        mc_add_everything(mc_message, MC_HOST_WRITES);
    return mc_is_plain;
}

MC_MPI long mc_mpi_rank(MPI_Comm mc_group)
{
    int mc_rank;
    MPI_Comm_rank(mc_group, &mc_rank);
    return mc_rank;
}

MC_MPI long mc_mpi_ranks(MPI_Comm mc_group)
{
    int mc_ranks;
    MPI_Comm_size(mc_group, &mc_ranks);
    return mc_ranks;
}

/* Those that this rank sends to, or else receives from. */
MC_MPI long mc_mpi_neighbours(MPI_Comm mc_group, enum mc_use mc_use)
{
    int mc_topology, mc_in = 0, mc_out = 0, mc_is_weighted;
    MPI_Topo_test(mc_group, &mc_topology);
    if (mc_topology == MPI_CART)
        MPI_Cartdim_get(mc_group, &mc_in);
    else if (mc_topology == MPI_GRAPH)
        MPI_Graph_neighbors_count(mc_group, (int)mc_mpi_rank(mc_group), &mc_in);
    else if (mc_topology == MPI_DIST_GRAPH)
        MPI_Dist_graph_neighbors_count(mc_group, &mc_in, &mc_out, &mc_is_weighted);
    return mc_topology == MPI_CART                                    ? 2 * mc_in
           : mc_topology == MPI_DIST_GRAPH && mc_use == MC_HOST_READS ? mc_out
                                                                      : mc_in;
}

#define MC_IN_GROUP(group, op)         \
    const MPI_Comm mc_group = (group); \
    if (mc_mpi_is_plain(mc_message, mc_group, op))
#define MC_RANK mc_mpi_rank(mc_group)
#define MC_RANKS mc_mpi_ranks(mc_group)
#define MC_SOURCES mc_mpi_neighbours(mc_group, MC_HOST_WRITES)
#define MC_DESTINATIONS mc_mpi_neighbours(mc_group, MC_HOST_READS)

/* ---- Requests */

MC_MPI void mc_mpi_start(int mc_count, const MPI_Request *mc_requests)
{
    int mc_at;
    mc_write(mc_requests, mc_count * (long)sizeof *mc_requests);
    for (mc_at = 0; mc_requests && mc_at < mc_count; mc_at++)
        mc_start_request((long)mc_requests[mc_at]);
}

MC_MPI void mc_mpi_free(const MPI_Request *mc_request)
{
    mc_write(mc_request, (long)sizeof *mc_request);
    if (mc_request)
        mc_free_request((long)*mc_request);
}

struct mc_awaited {
    MPI_Request mc_request;
    int mc_is_persistent;
};

/* A call that completes a request sets its handle to null, unless it is persistent. */
MC_MPI struct mc_awaited *mc_mpi_await(int mc_count, const MPI_Request *mc_requests)
{
    struct mc_awaited *mc_awaited;
    int mc_at;
    if (mc_count <= 0 || !mc_requests)
        return 0;
    mc_write(mc_requests, mc_count * (long)sizeof *mc_requests);
    mc_awaited = (struct mc_awaited *)mc_new_copy(0, (unsigned long)mc_count * sizeof *mc_awaited);
    for (mc_at = 0; mc_at < mc_count; mc_at++) {
        mc_awaited[mc_at].mc_request = mc_requests[mc_at];
        mc_awaited[mc_at].mc_is_persistent =
            mc_requests[mc_at] != MPI_REQUEST_NULL && mc_guard_request((long)mc_requests[mc_at]);
    }
    return mc_awaited;
}

MC_MPI void mc_mpi_note_ends(int mc_count, const MPI_Request *mc_requests,
                             struct mc_awaited *mc_awaited)
{
    int mc_at;
    if (!mc_awaited)
        return;
    for (mc_at = 0; mc_at < mc_count; mc_at++) {
        int mc_has_ended = mc_requests[mc_at] != mc_awaited[mc_at].mc_request;
        if (!mc_has_ended && mc_awaited[mc_at].mc_is_persistent)
            MPI_Request_get_status(mc_requests[mc_at], &mc_has_ended, MPI_STATUS_IGNORE);
        if (mc_has_ended)
            mc_end_request((long)mc_awaited[mc_at].mc_request);
    }
    mc_free_copy(mc_awaited);
}

#endif
#endif
