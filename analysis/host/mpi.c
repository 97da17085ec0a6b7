#include "analysis/host/mpi.h"

#include <ctype.h>
#include <string.h>

#define TO(rank, statement) "if (" rank " != MPI_PROC_NULL)\n    " statement
#define GROUP(group, op) "if (mc_mpi_is_plain(mc_message, " group ", " op ")) {\n"
#define ALL(group) "mc_mpi_ranks(" group ")"
#define IF_ROOT(root, group) "if (mc_mpi_rank(" group ") == " root ")\n    "
#define IN(group) "mc_mpi_neighbours(" group ", MC_HOST_WRITES)"
#define OUT(group) "mc_mpi_neighbours(" group ", MC_HOST_READS)"
#define NO_OP "MPI_OP_NULL"

struct entry {
    const char *names; /* Without MPI_, each between spaces. */
    struct mpi_function function;
};

/* Each has a form that posts, MPI_Isend for MPI_Send, and one that prepares, MPI_Send_init. Their
 * first arguments are the same. */
static const struct {
    const char *names, *touches;
} messages[] = {
    {" Bsend Rsend Send Ssend ", TO("$3", "MC_SENDS($0, $1, $2);")},
    {" Recv ", TO("$3", "MC_RECEIVES($0, $1, $2);")},
    {" Mrecv ", "MC_RECEIVES($0, $1, $2);"},
    {" Sendrecv ", TO("$3", "MC_SENDS($0, $1, $2);\n") TO("$8", "MC_RECEIVES($5, $6, $7);")},
    {" Sendrecv_replace ", "MC_RECEIVES($0, $1, $2);"},
    {" Bcast ", GROUP("$4", NO_OP) IF_ROOT("$3", "$4") "MC_SENDS($0, $1, $2);\n"
                                                       "else\n    MC_RECEIVES($0, $1, $2);\n}"},
    {" Reduce ",
     GROUP("$6", "$4") "MC_SENDS($0, $2, $3);\n" IF_ROOT("$5", "$6") "MC_RECEIVES($1, $2, $3);\n}"},
    {" Allreduce Exscan Scan ",
     GROUP("$5", "$4") "MC_SENDS($0, $2, $3);\nMC_RECEIVES($1, $2, $3);\n}"},
    {" Reduce_scatter_block ",
     GROUP("$5", "$4") "MC_SENDS($0, $2 * " ALL(
         "$5") ", $3);\n"
               "MC_RECEIVES($1, $2 * ($0 == MPI_IN_PLACE ? " ALL("$5") " : 1), $3);\n}"},
    {" Reduce_scatter ",
     GROUP("$5", "$4") "MC_SENDS_BLOCKS($0, " ALL(
         "$5") ", $2, 0, $3);\n"
               "if ($0 == MPI_IN_PLACE)\n    MC_RECEIVES_BLOCKS($1, " ALL(
                   "$5") ", $2, 0, $3);\n"
                         "else\n    MC_RECEIVES($1, $2[mc_mpi_rank($5)], $3);\n}"},
    {" Gather ", GROUP("$7", NO_OP) "MC_SENDS($0, $1, $2);\n" IF_ROOT(
                     "$6", "$7") "MC_RECEIVES($3, $4 * " ALL("$7") ", $5);\n}"},
    {" Gatherv ", GROUP("$8", NO_OP) "MC_SENDS($0, $1, $2);\n" IF_ROOT(
                      "$7", "$8") "MC_RECEIVES_BLOCKS($3, " ALL("$8") ", $4, $5, $6);\n}"},
    {" Scatter ", GROUP("$7", NO_OP) "MC_RECEIVES($3, $4, $5);\n" IF_ROOT(
                      "$6", "$7") "MC_SENDS($0, $1 * " ALL("$7") ", $2);\n}"},
    {" Scatterv ", GROUP("$8", NO_OP) "MC_RECEIVES($4, $5, $6);\n" IF_ROOT(
                       "$7", "$8") "MC_SENDS_BLOCKS($0, " ALL("$8") ", $1, $2, $3);\n}"},
    {" Allgather ", GROUP("$6", NO_OP) "MC_SENDS($0, $1, $2);\n"
                                       "MC_RECEIVES($3, $4 * " ALL("$6") ", $5);\n}"},
    {" Allgatherv ", GROUP("$7", NO_OP) "MC_SENDS($0, $1, $2);\n"
                                        "MC_RECEIVES_BLOCKS($3, " ALL("$7") ", $4, $5, $6);\n}"},
    {" Alltoall ", GROUP("$6", NO_OP) "MC_SENDS($0, $1 * " ALL("$6") ", $2);\n"
                                                                     "MC_RECEIVES($3, $4 * " ALL(
                                                                         "$6") ", $5);\n}"},
    {" Alltoallv ", GROUP("$8", NO_OP) "MC_SENDS_BLOCKS($0, " ALL(
                        "$8") ", $1, $2, $3);\n"
                              "MC_RECEIVES_BLOCKS($4, " ALL("$8") ", $5, $6, $7);\n}"},
    {" Neighbor_allgather ", GROUP("$6", NO_OP) "MC_SENDS($0, $1, $2);\n"
                                                "MC_RECEIVES($3, $4 * " IN("$6") ", $5);\n}"},
    {" Neighbor_allgatherv ",
     GROUP("$7", NO_OP) "MC_SENDS($0, $1, $2);\n"
                        "MC_RECEIVES_BLOCKS($3, " IN("$7") ", $4, $5, $6);\n}"},
    {" Neighbor_alltoall ", GROUP("$6", NO_OP) "MC_SENDS($0, $1 * " OUT(
                                "$6") ", $2);\n"
                                      "MC_RECEIVES($3, $4 * " IN("$6") ", $5);\n}"},
    {" Neighbor_alltoallv ", GROUP("$8", NO_OP) "MC_SENDS_BLOCKS($0, " OUT(
                                 "$8") ", $1, $2, $3);\n"
                                       "MC_RECEIVES_BLOCKS($4, " IN("$8") ", $5, $6, $7);\n}"},
    {" Alltoallw ", GROUP("$8", NO_OP) "MC_SENDS_MIXED($0, " ALL(
                        "$8") ", $1, $2, $3);\n"
                              "MC_RECEIVES_MIXED($4, " ALL("$8") ", $5, $6, $7);\n}"},
    {" Neighbor_alltoallw ", GROUP("$8", NO_OP) "MC_SENDS_MIXED($0, " OUT(
                                 "$8") ", $1, $2, $3);\n"
                                       "MC_RECEIVES_MIXED($4, " IN("$8") ", $5, $6, $7);\n}"},
};

static const struct entry entries[] = {
    {" Abort Alloc_mem Cart_coords Cart_create Cart_get Cart_rank Cart_shift Cart_sub Cartdim_get "
     "Comm_compare Comm_create Comm_group Comm_remote_size Comm_split Comm_split_type "
     "Comm_test_inter Dims_create Dist_graph_create_adjacent Dist_graph_neighbors "
     "Dist_graph_neighbors_count Error_class Error_string Get_library_version Get_processor_name "
     "Get_version Graph_create Group_excl Group_free Group_incl Group_rank Group_size "
     "Group_translate_ranks Pack_size Query_thread Topo_test Type_contiguous Type_create_hindexed "
     "Type_create_hindexed_block Type_create_hvector Type_create_indexed_block Type_create_resized "
     "Type_create_struct Type_create_subarray Type_get_extent Type_get_true_extent Type_indexed "
     "Type_vector ",
     {MPI_IS_LOCAL, ""}},
    {" Comm_dup Comm_free Finalize Type_dup Type_free ", {MPI_CALLS_BACK, ""}},
    {" Init Init_thread ", {MPI_STARTS_UP, ""}},
    {" Barrier Wtime ", {MPI_WAITS_FOR_DEVICE, ""}},
    {" Cancel Comm_rank Comm_size Finalized Get_count Get_elements Improbe Initialized Iprobe "
     "Mprobe Probe Test_cancelled Type_commit Type_size Wtick ",
     {MPI_BLOCKS, ""}},
    {" Get_address ", {MPI_BLOCKS, "(void)$0;"}},
    {" Pack ", {MPI_BLOCKS, "MC_SENDS($0, $1, $2);\nMC_RECEIVES($3, $4, MPI_BYTE);"}},
    {" Unpack ", {MPI_BLOCKS, "MC_SENDS($0, $1, MPI_BYTE);\nMC_RECEIVES($3, $4, $5);"}},
    {" Start ", {MPI_BLOCKS, "mc_mpi_start(1, $0);"}},
    {" Startall ", {MPI_BLOCKS, "mc_mpi_start($0, $1);"}},
    {" Request_free ", {MPI_BLOCKS, "mc_mpi_free($0);"}},
    {" Ibarrier ", {MPI_POSTS, ""}},
    {" File_iread File_iread_all ", {MPI_POSTS, "MC_RECEIVES($1, $2, $3);"}},
    {" File_iread_at File_iread_at_all ", {MPI_POSTS, "MC_RECEIVES($2, $3, $4);"}},
    {" File_read File_read_all ", {MPI_BLOCKS, "MC_RECEIVES($1, $2, $3);"}},
    {" File_read_at File_read_at_all ", {MPI_BLOCKS, "MC_RECEIVES($2, $3, $4);"}},
    {" File_write File_write_all ", {MPI_BLOCKS, "MC_SENDS($1, $2, $3);"}},
    {" File_write_at File_write_at_all ", {MPI_BLOCKS, "MC_SENDS($2, $3, $4);"}},
    {" Win_create ", {MPI_EXPOSES, "MC_RECEIVES($0, $1, MPI_BYTE);"}},
    {" Win_attach ", {MPI_EXPOSES, "MC_RECEIVES($1, $2, MPI_BYTE);"}},
    {" Get ", {MPI_EXPOSES, "MC_RECEIVES($0, $1, $2);"}},
    {" Test Wait ", {MPI_COMPLETES, "1, $0"}},
    {" Testall Testany Testsome Waitall Waitany Waitsome ", {MPI_COMPLETES, "$0, $1"}},
};

/* A program may bring a few functions of its own, for running on one rank without MPI. */
static bool has_whole_library(const struct unit *unit)
{
    VEC_EACH (token, unit->tokens)
        if (token->text && strcmp(token->text, "PMPI_Type_get_true_extent_x") == 0)
            return true;
    return false;
}

static const struct mpi_function *find_message(struct arena *arena, const char *name)
{
    struct mpi_function *found = NEW(arena, struct mpi_function);
    int length = (int)strlen(name), suffix = (int)strlen("_init");
    const char *blocking = arena_format(arena, " %s ", name);
    found->manner = MPI_BLOCKS;
    if (length > suffix && strcmp(name + length - suffix, "_init") == 0) {
        blocking = arena_format(arena, " %.*s ", length - suffix, name);
        found->manner = MPI_PREPARES;
    } else if (name[0] == 'I' && name[1]) {
        blocking = arena_format(arena, " %c%s ", toupper((unsigned char)name[1]), name + 2);
        found->manner = MPI_POSTS;
    }
    for (int i = 0; i < COUNT_OF(messages) && !found->touches; i++)
        if (strstr(messages[i].names, blocking))
            found->touches = messages[i].touches;
    return found->touches ? found : NULL;
}

const struct mpi_function *find_mpi_function(const struct unit *unit, const struct symbol *function)
{
    if (strncmp(function->name, "MPI_", 4) != 0 || function->body ||
        function->linkage != LINKAGE_EXTERNAL || !function->type->has_prototype ||
        !has_whole_library(unit))
        return NULL;
    const char *name = function->name + 4, *spaced = arena_format(unit->arena, " %s ", name);
    for (int i = 0; i < COUNT_OF(entries); i++)
        if (strstr(entries[i].names, spaced))
            return &entries[i].function;
    return find_message(unit->arena, name);
}
