#include "kernel/pointers/pointers.h"

#include "kernel/pointers/steps.h"

void resolve_pointers(struct arena *arena, struct ir_loop *loop)
{
    struct resolver resolver = {.arena = arena, .loop = loop};

    /* The fields of a record that was split may be fixed, or point to other local records. */
    do {
        forward_local_addresses(&resolver);
        hoist_fixed_loads(&resolver);
        remove_dead_locals(&resolver);
    } while (split_local_records(&resolver));

    do
        find_targets(&resolver);
    while (restore_hoisted_rows(&resolver));
    link_row_tables(&resolver);
    use_host_addresses(&resolver);
    remove_dead_locals(&resolver);
    check_pointers(&resolver);
    if (!loop->obstacle) {
        separate_spaces(&resolver);
        remove_dead_locals(&resolver);
    }
    prune_parameters(&resolver);
}
