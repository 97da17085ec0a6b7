#include "analysis/host/mpi.h"

#include "analysis/host/syntax.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

struct entry {
    const char *names; /* Without MPI_, separated by spaces. */
    struct mpi_function function;
};

/* Each has a form that posts, MPI_Isend for MPI_Send, and one that prepares, MPI_Send_init. Their
 * first arguments are the same. */
static const struct message {
    const char *names;
    const char *group; /* Of a collective: its communicator, and its operation or 0. */
    const char *sends, *receives;
} messages[] = {
    {"Bsend Rsend Send Ssend", NULL, "if ($3 != MPI_PROC_NULL) MC_SENDS($0, $1, $2);", ""},
    {"Recv", NULL, "", "if ($3 != MPI_PROC_NULL) MC_RECEIVES($0, $1, $2);"},
    {"Mrecv Sendrecv_replace", NULL, "", "MC_RECEIVES($0, $1, $2);"},
    {"Sendrecv", NULL, "if ($3 != MPI_PROC_NULL) MC_SENDS($0, $1, $2);",
     "if ($8 != MPI_PROC_NULL) MC_RECEIVES($5, $6, $7);"},
    {"Bcast", "$4, 0", "if ($3 == MC_RANK) MC_SENDS($0, $1, $2);",
     "if ($3 != MC_RANK) MC_RECEIVES($0, $1, $2);"},
    {"Reduce", "$6, $4", "MC_SENDS($0, $2, $3);", "if ($5 == MC_RANK) MC_RECEIVES($1, $2, $3);"},
    {"Allreduce Exscan Scan", "$5, $4", "MC_SENDS($0, $2, $3);", "MC_RECEIVES($1, $2, $3);"},
    {"Reduce_scatter_block", "$5, $4", "MC_SENDS($0, $2 * MC_RANKS, $3);",
     "MC_RECEIVES($1, $0 == MPI_IN_PLACE ? $2 * MC_RANKS : $2, $3);"},
    {"Reduce_scatter", "$5, $4", "MC_SENDS_BLOCKS($0, MC_RANKS, $2, 0, $3);",
     "MC_RECEIVES_BLOCKS($1, $0 == MPI_IN_PLACE ? MC_RANKS : 0, $2, 0, $3);\n"
     "MC_RECEIVES($1, $2[MC_RANK], $3);"},
    {"Gather", "$7, 0", "MC_SENDS($0, $1, $2);",
     "if ($6 == MC_RANK) MC_RECEIVES($3, $4 * MC_RANKS, $5);"},
    {"Gatherv", "$8, 0", "MC_SENDS($0, $1, $2);",
     "if ($7 == MC_RANK) MC_RECEIVES_BLOCKS($3, MC_RANKS, $4, $5, $6);"},
    {"Scatter", "$7, 0", "if ($6 == MC_RANK) MC_SENDS($0, $1 * MC_RANKS, $2);",
     "MC_RECEIVES($3, $4, $5);"},
    {"Scatterv", "$8, 0", "if ($7 == MC_RANK) MC_SENDS_BLOCKS($0, MC_RANKS, $1, $2, $3);",
     "MC_RECEIVES($4, $5, $6);"},
    {"Allgather", "$6, 0", "MC_SENDS($0, $1, $2);", "MC_RECEIVES($3, $4 * MC_RANKS, $5);"},
    {"Allgatherv", "$7, 0", "MC_SENDS($0, $1, $2);",
     "MC_RECEIVES_BLOCKS($3, MC_RANKS, $4, $5, $6);"},
    {"Alltoall", "$6, 0", "MC_SENDS($0, $1 * MC_RANKS, $2);",
     "MC_RECEIVES($3, $4 * MC_RANKS, $5);"},
    {"Alltoallv", "$8, 0", "MC_SENDS_BLOCKS($0, MC_RANKS, $1, $2, $3);",
     "MC_RECEIVES_BLOCKS($4, MC_RANKS, $5, $6, $7);"},
    {"Alltoallw", "$8, 0", "MC_SENDS_MIXED($0, MC_RANKS, $1, $2, $3);",
     "MC_RECEIVES_MIXED($4, MC_RANKS, $5, $6, $7);"},
    {"Neighbor_allgather", "$6, 0", "MC_SENDS($0, $1, $2);",
     "MC_RECEIVES($3, $4 * MC_SOURCES, $5);"},
    {"Neighbor_allgatherv", "$7, 0", "MC_SENDS($0, $1, $2);",
     "MC_RECEIVES_BLOCKS($3, MC_SOURCES, $4, $5, $6);"},
    {"Neighbor_alltoall", "$6, 0", "MC_SENDS($0, $1 * MC_DESTINATIONS, $2);",
     "MC_RECEIVES($3, $4 * MC_SOURCES, $5);"},
    {"Neighbor_alltoallv", "$8, 0", "MC_SENDS_BLOCKS($0, MC_DESTINATIONS, $1, $2, $3);",
     "MC_RECEIVES_BLOCKS($4, MC_SOURCES, $5, $6, $7);"},
    {"Neighbor_alltoallw", "$8, 0", "MC_SENDS_MIXED($0, MC_DESTINATIONS, $1, $2, $3);",
     "MC_RECEIVES_MIXED($4, MC_SOURCES, $5, $6, $7);"},
};

static const struct entry entries[] = {
    {"Abort Alloc_mem Cart_coords Cart_create Cart_get Cart_rank Cart_shift Cart_sub Cartdim_get "
     "Comm_compare Comm_create Comm_group Comm_remote_size Comm_split Comm_split_type "
     "Comm_test_inter Dims_create Dist_graph_create_adjacent Dist_graph_neighbors "
     "Dist_graph_neighbors_count Error_class Error_string Get_library_version Get_processor_name "
     "Get_version Graph_create Group_excl Group_free Group_incl Group_rank Group_size "
     "Group_translate_ranks Pack_size Query_thread Topo_test Type_contiguous Type_create_hindexed "
     "Type_create_hindexed_block Type_create_hvector Type_create_indexed_block "
     "Type_create_resized Type_create_struct Type_create_subarray Type_dup Type_free "
     "Type_get_extent Type_get_true_extent Type_indexed Type_vector",
     {MPI_IS_LOCAL, ""}},
    {"Comm_dup Comm_free Finalize", {MPI_CALLS_BACK, ""}},
    {"Init Init_thread", {MPI_STARTS_UP, ""}},
    {"Barrier Wtime", {MPI_WAITS_FOR_DEVICE, ""}},
    {"Cancel Comm_rank Comm_size Finalized Get_count Get_elements Improbe Initialized Iprobe "
     "Mprobe Probe Test_cancelled Type_commit Type_size Wtick",
     {MPI_BLOCKS, ""}},
    {"Get_address", {MPI_BLOCKS, "(void)$0;"}},
    {"Pack", {MPI_BLOCKS, "MC_SENDS($0, $1, $2);\nMC_RECEIVES($3, $4, MPI_BYTE);"}},
    {"Unpack", {MPI_BLOCKS, "MC_SENDS($0, $1, MPI_BYTE);\nMC_RECEIVES($3, $4, $5);"}},
    {"Start", {MPI_BLOCKS, "mc_mpi_start(1, $0);"}},
    {"Startall", {MPI_BLOCKS, "mc_mpi_start($0, $1);"}},
    {"Request_free", {MPI_BLOCKS, "mc_mpi_free($0);"}},
    {"Ibarrier", {MPI_POSTS, ""}},
    {"File_iread File_iread_all", {MPI_POSTS, "MC_RECEIVES($1, $2, $3);"}},
    {"File_iread_at File_iread_at_all", {MPI_POSTS, "MC_RECEIVES($2, $3, $4);"}},
    {"File_read File_read_all", {MPI_BLOCKS, "MC_RECEIVES($1, $2, $3);"}},
    {"File_read_at File_read_at_all", {MPI_BLOCKS, "MC_RECEIVES($2, $3, $4);"}},
    {"File_write File_write_all", {MPI_BLOCKS, "MC_SENDS($1, $2, $3);"}},
    {"File_write_at File_write_at_all", {MPI_BLOCKS, "MC_SENDS($2, $3, $4);"}},
    {"Win_create", {MPI_EXPOSES, "MC_RECEIVES($0, $1, MPI_BYTE);"}},
    {"Win_attach", {MPI_EXPOSES, "MC_RECEIVES($1, $2, MPI_BYTE);"}},
    /* Its functions may run at calls that are listed here as harmless. */
    {"Type_create_keyval", {MPI_EXPOSES, "mc_add_everything(mc_message, MC_HOST_WRITES);"}},
    {"Get", {MPI_EXPOSES, "MC_RECEIVES($0, $1, $2);"}},
    {"Test Wait", {MPI_COMPLETES, "1, $0"}},
    {"Testall Testany Testsome Waitall Waitany Waitsome", {MPI_COMPLETES, "$0, $1"}},
};

static const char *touches_of(struct arena *arena, const struct message *message)
{
    if (message->group)
        return arena_format(arena, "MC_IN_GROUP(%s) {\n    %s\n    %s\n}", message->group,
                            message->sends, message->receives);
    return arena_format(arena, "%s%s%s", message->sends,
                        *message->sends && *message->receives ? "\n" : "", message->receives);
}

static const struct mpi_function *find_message(struct arena *arena, const char *name)
{
    struct mpi_function *found = NEW(arena, struct mpi_function);
    int length = (int)strlen(name), suffix = (int)strlen("_init");
    const char *blocking = name;
    found->manner = MPI_BLOCKS;
    if (length > suffix && strcmp(name + length - suffix, "_init") == 0) {
        blocking = arena_format(arena, "%.*s", length - suffix, name);
        found->manner = MPI_PREPARES;
    } else if (name[0] == 'I' && name[1]) {
        blocking = arena_format(arena, "%c%s", toupper((unsigned char)name[1]), name + 2);
        found->manner = MPI_POSTS;
    }
    for (int i = 0; i < COUNT_OF(messages) && !found->touches; i++)
        if (is_one_of(blocking, messages[i].names))
            found->touches = touches_of(arena, &messages[i]);
    return found->touches ? found : NULL;
}

const struct mpi_function *find_mpi_function(const struct unit *unit, const struct symbol *function)
{
    if (!starts_with(function->name, "MPI_") || function->body ||
        function->linkage != LINKAGE_EXTERNAL || !function->type->has_prototype)
        return NULL;
    /* A program may bring a few functions of its own, for running on one rank without MPI. Such a
     * stand-in has no profiling interface. */
    if (!unit_mentions(unit, "PMPI_Type_get_true_extent_x"))
        return NULL;
    const char *name = function->name + strlen("MPI_");
    for (int i = 0; i < COUNT_OF(entries); i++)
        if (is_one_of(name, entries[i].names))
            return &entries[i].function;
    return find_message(unit->arena, name);
}

bool mpi_has_buffers(const struct mpi_function *function)
{
    return strstr(function->touches, "MC_SENDS") || strstr(function->touches, "MC_RECEIVES");
}
