/* What generated code shares with libmc has the layout that MC_ABI_SUFFIX stands for. A change that
 * fails here would crash objects built before it: change the suffix too, and then these numbers. */
#include "rt/mc_mpi.h"
#include "rt/mc_rt.h"
#include "tests/unit/check.h"

int main(void)
{
    CHECK(sizeof(struct mc_module) == 24);
    CHECK(sizeof(struct mc_kernel) == 96);
    CHECK(sizeof(struct mc_failure) == 512);
    CHECK(sizeof(struct mc_tuning) == 40);
    CHECK(sizeof(struct mc_loop) == 96);
    CHECK(sizeof(struct mc_level) == 40);
    CHECK(sizeof(struct mc_step) == 16);
    CHECK(sizeof(struct mc_array) == 128);
    CHECK(sizeof(struct mc_access) == 64);
    CHECK(sizeof(struct mc_value) == 16);
    CHECK(sizeof(struct mc_scratch) == 16);
    CHECK(sizeof(struct mc_choice) == 88);
    CHECK(sizeof(struct mc_launch) == 184);
    CHECK(sizeof(struct mc_clearing) == 24);
    CHECK(sizeof(struct mc_target) == 24);
    CHECK(sizeof(struct mc_static) == 24);
    CHECK(sizeof(struct mc_replay_step) == 20);
    CHECK(sizeof(struct mc_replay_site) == 16);
    CHECK(sizeof(struct mc_replay_layout) == 40);
    CHECK(sizeof(struct mc_replay_variable) == 40);
    CHECK(sizeof(struct mc_replay_index) == 16);
    CHECK(sizeof(struct mc_replay) == 64);
    CHECK(sizeof(struct mc_datatype) == 48);
    CHECK(sizeof(struct mc_datatype_reader) == 24);

    /* The last constant of each numbered list moves if one is put before it. */
    CHECK(MC_ON_GPU == 2);
    CHECK(MC_EITHER == 15);
    CHECK(MC_MERGE_OR == 11);
    CHECK(MC_TRUTH == 3);
    CHECK(MC_HOST_OVERWRITES == 2);
    CHECK(MC_BYTES == 18);
    CHECK(MC_OP_END == 44);
    CHECK(MC_PEEKS == 5);
    CHECK(MC_AS_SUBARRAY_FORTRAN == 11);
}
