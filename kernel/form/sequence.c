#include "kernel/form/sequence.h"

#include "ir/build.h"
#include "kernel/form/transforms/transforms.h"

const char *plain_form(const struct accesses *accesses, struct form *form)
{
    *form = (struct form){.arena = accesses->arena,
                          .loop = accesses->loop,
                          .accesses = accesses,
                          .grid = find_grid(accesses),
                          .assumes = ir_int(accesses->arena, &ir_bool, true)};
    form_set_body(form, without_continues(form->arena, form->grid.body));
    if (!store_results(form))
        return "a private array or struct that is read after a nest whose last iteration is not "
               "known";
    if (form->loop->keeps_rounding)
        round_products(form);
    const char *obstacle = measure_workspaces(form);
    map_levels(form);
    return obstacle;
}

/* Applies the transforms that every optimised form gets, once its levels are settled. */
static struct form *finished(struct form form)
{
    square_grid(&form);
    if (form.has_own_grid)
        form.footprint = find_footprint(form.accesses, &form.grid);
    settle_interior(&form);
    promote_accumulators(&form);
    if (!form.loop->keeps_rounding)
        use_reciprocal_roots(&form);
    map_levels(&form);
    align_first_index(&form);
    return arena_copy(form.arena, &form, sizeof form);
}

static bool sink_all(struct form *form)
{
    bool has_sunk = false;
    /* A block clause counts the axes of the grid that the user wrote. */
    while (!form->loop->has_block_clause && sink_inner_loop(form))
        has_sunk = form->has_own_grid = true;
    return has_sunk;
}

/* The form with the largest grid that can be had. False if only the plain kernel can run. */
static bool widest_form(const struct form *plain, struct form *form)
{
    *form = *plain;
    if (plain->fits_privately)
        form_assume(form, plain->fits_privately);
    form->fits_privately = NULL;
    if (ir_is_int(form->assumes, false))
        return false;
    sink_all(form);
    /* Recomputing costs work, and pays only by a larger grid. */
    struct form without_rows = *form;
    if (recompute_rows(&without_rows) && sink_all(&without_rows))
        *form = without_rows;
    return true;
}

const struct form *in_place_form(const struct form *plain)
{
    bool has_overwriter = false;
    VEC_EACH (array, plain->loop->arrays)
        has_overwriter |= (*array)->overwriter != NULL;
    struct form form;
    if (!has_overwriter || !widest_form(plain, &form) ||
        form.grid.levels.count <= plain->grid.levels.count)
        return NULL;
    form.footprint = find_footprint(form.accesses, &form.grid);
    map_levels(&form);
    return arena_copy(form.arena, &form, sizeof form);
}

form_list optimised_forms(const struct form *plain)
{
    form_list forms = {0};
    struct form form;
    if (!widest_form(plain, &form))
        return forms;
    /* These suit only some sizes, so the form without them stays too. */
    struct form absorbed = form, special = form;
    if (absorb_stores(&absorbed) && sink_all(&absorbed))
        VEC_PUSH(form.arena, forms, finished(absorbed));
    if (unflatten_grid(&special) || gather_sections(&special) || jam_serial_loop(&special))
        VEC_PUSH(form.arena, forms, finished(special));
    const struct form *usual = finished(form);
    struct form even = *usual;
    if (even_inner_loops(&even))
        VEC_PUSH(form.arena, forms, arena_copy(form.arena, &even, sizeof even));
    VEC_PUSH(form.arena, forms, usual);
    return forms;
}
