#include "kernel/compile.h"

#include "analysis/dependence.h"
#include "analysis/footprint.h"
#include "kernel/form/in_place.h"
#include "kernel/form/sequence.h"
#include "kernel/form/streaming/panels.h"
#include "kernel/lower/lower.h"
#include "kernel/passes/build.h"
#include "kernel/plan/describe.h"
#include "kernel/pointers/pointers.h"
#include "kernel/tuning.h"
#include "kernel/vet/vet.h"

#include <string.h>

/* Whether a form's transform said it. What the planners say themselves is what they left undone. */
static bool is_note(plan_list plans, const char *decision)
{
    VEC_EACH (plan, plans)
        VEC_EACH (note, plan->form->notes)
            if (strcmp(*note, decision) == 0)
                return true;
    return false;
}

static void build_kernels(struct unit *unit, struct compiled_loop *compiled,
                          const struct form *plain, const struct kernel_options *options)
{
    struct arena *arena = plain->arena;
    string_list decisions = {0};
    compiled->keeps_latest = plain->latest.count > 0;
    plain = arena_copy(arena, plain, sizeof *plain);
    if (options->tuning)
        add_tuned_kernels(unit, compiled, plain, options);
    const plan_list plans = plan_loop(plain, options, &decisions);
    for (int at = 0; at < plans.count; at++) {
        const struct plan *plan = &plans.items[at];
        int namesakes = 0;
        for (int earlier = 0; earlier < at; earlier++)
            namesakes += !strcmp(plans.items[earlier].role, plan->role);
        const char *name = arena_format(arena, "%s_%s", compiled->loop->name, plan->role);
        struct kernel *kernel = build_kernel(
            plan, namesakes ? arena_format(arena, "%s_%d", name, namesakes + 1) : name);
        if (kernel->suits && ir_is_int(kernel->suits, false))
            continue;
        kernel->summary = summarise_plan(plan);
        VEC_PUSH(arena, compiled->kernels, kernel);
        describe_kernel(plan, kernel);
        if (!compiled->best_plan)
            compiled->best_plan = plan;
    }
    VEC_EACH (decision, decisions) {
        string_list *list = is_note(plans, *decision) ? &compiled->remarks : &compiled->omissions;
        VEC_PUSH(arena, *list, *decision);
    }
}

static void leave_on_host(struct unit *unit, struct compiled_loop *compiled,
                          const struct kernel_options *options, const char *obstacle,
                          struct loc loc)
{
    compiled->host_reason = obstacle;
    const bool is_serial = compiled->nest->serial_reason;
    if (compiled->needs_gpu) {
        diag_error(unit->diag, loc, "this loop must run on a GPU, which cannot have %s", obstacle);
        diag_note(unit->diag, compiled->loop->loc,
                  "move that out of the loop, or let the loop run on CPU threads with device(any)");
    } else if (is_serial) {
        diag_warning(unit->diag, loc, "this loop runs serially, because of %s", obstacle);
    } else if (!options->cpu_only) {
        diag_warning(unit->diag, loc, "this loop runs on CPU threads, because a GPU cannot have %s",
                     obstacle);
        diag_note(unit->diag, compiled->loop->loc,
                  "move that out of the loop, or say device(cpu) here");
    }
}

static struct compiled_loop *compile_loop(struct unit *unit, struct lowered_unit *shared,
                                          struct nest *nest, const struct kernel_options *options)
{
    struct compiled_loop *compiled = NEW(unit->arena, struct compiled_loop);
    const enum device_clause device = nest->directive->device;
    struct ir_loop *loop = lower_loop(unit, shared, nest);
    resolve_pointers(unit->arena, loop);
    const struct accesses *accesses = find_accesses(unit->arena, loop);
    if (!check_dependences(unit, nest, loop, accesses))
        return NULL;
    *compiled =
        (struct compiled_loop){.nest = nest,
                               .loop = loop,
                               .needs_gpu = device == DEVICE_GPU ||
                                            (device == DEVICE_UNSPECIFIED && options->require_gpu)};
    compiled->uses_fast_math = options->fast_math;
    compiled->accesses = accesses = separate_panels(loop, accesses);
    find_overwriters(accesses);
    compiled->grid = find_grid(accesses);
    compiled->footprint = find_footprint(accesses, &compiled->grid);
    if (nest->directive->standard != STANDARD_MC)
        leave_doubts_to_launch(compiled);

    struct form plain;
    const char *obstacle;
    if (device == DEVICE_CPU)
        compiled->host_reason = "device(cpu)";
    else if (nest->serial_reason)
        leave_on_host(unit, compiled, options, nest->serial_reason, nest->serial_loc);
    else if (loop->obstacle)
        leave_on_host(unit, compiled, options, loop->obstacle, loop->obstacle_loc);
    else if ((obstacle = plain_form(
                  add_pitches(loop, accesses, &compiled->grid, &compiled->pitches), &plain)))
        leave_on_host(unit, compiled, options, obstacle, loop->loc);
    else if (options->cpu_only)
        VEC_PUSH(unit->arena, compiled->remarks, "runs on CPU threads, the only target");
    else
        build_kernels(unit, compiled, &plain, options);
    return compiled;
}

compiled_loop_list compile_loops(struct unit *unit, const struct kernel_options *options)
{
    compiled_loop_list loops = {0};
    struct lowered_unit shared = {0};
    vet_loops(unit);
    check_atomics(unit);
    if (unit->diag->error_count)
        return loops;
    struct nest_cache nests = {0};
    VEC_EACH (directive, unit->parallel_loops) {
        struct nest *nest = (*directive)->outer ? NULL : analyse_nest(unit, &nests, *directive);
        struct compiled_loop *compiled = nest ? compile_loop(unit, &shared, nest, options) : NULL;
        if (compiled)
            VEC_PUSH(unit->arena, loops, compiled);
    }
    nest_cache_clear(&nests);
    if (options->tuning && !unit->diag->error_count)
        warn_of_changed_loops(unit, loops, options->tuning);
    return loops;
}
