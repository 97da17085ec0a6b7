/* A trial takes a loop through the steps that could refuse it, with their messages held back. */
#include "kernel/vet/candidate.h"

#include "analysis/dependence.h"
#include "analysis/dependence/maps.h"
#include "analysis/dependence/proof.h"
#include "analysis/nest/syntax.h"
#include "ir/walk.h"
#include "kernel/lower/lower.h"
#include "kernel/pointers/pointers.h"
#include "parser/annotation.h"

#include <string.h>

struct trial {
    struct vetting *vetting;
    struct unit unit; /* With the trial's diag. */
    struct diag diag;
    struct diag_message error;
    const struct accesses *accesses;
};

static void start_trial(struct trial *trial, struct vetting *vetting)
{
    *trial = (struct trial){.vetting = vetting, .unit = *vetting->unit};
    trial->diag.first_error = &trial->error;
    trial->unit.diag = &trial->diag;
}

static void reject(struct vetting *vetting, struct candidate *candidate, struct loc loc,
                   const char *fault)
{
    detach_directive(vetting->unit, candidate->directive);
    nest_cache_clear(&vetting->nests);
    candidate->is_attached = false;
    candidate->fault = arena_format(vetting->unit->arena, "%s", fault);
    candidate->fault_loc = loc;
    vetting->rejections++;
}

/* Whether the steps so far found nothing. If they did, the candidate is rejected. */
static bool has_passed(struct trial *trial, struct candidate *candidate, const struct nest *nest)
{
    if (trial->diag.error_count)
        reject(trial->vetting, candidate, trial->error.loc, trial->error.text);
    else if (nest->serial_reason)
        reject(trial->vetting, candidate, nest->serial_loc,
               arena_format(trial->unit.arena, "it has %s", nest->serial_reason));
    return candidate->is_attached;
}

/* A nest is checked with the loops inside it, so the innermost go first. */
static void try_inner_nests(struct vetting *vetting, const struct directive *outer)
{
    for (int at = vetting->unit->parallel_loops.count - 1; at >= 0; at--) {
        const struct directive *inner = vetting->unit->parallel_loops.items[at];
        struct candidate *candidate = table_get(&vetting->by_loop, inner->body);
        if (!candidate || !stmt_contains(outer->body, inner->stmt))
            continue;
        struct trial trial;
        start_trial(&trial, vetting);
        has_passed(&trial, candidate, analyse_nest(&trial.unit, &vetting->nests, inner));
    }
}

static void judge_loop(struct trial *trial, struct candidate *candidate, const struct ir_stmt *loop)
{
    const struct dependence found =
        worst_dependence(trial->accesses, loop, candidate->directive->claim == CLAIM_INDEPENDENT);
    if (found.kind >= DEPENDS_PERHAPS)
        reject(trial->vetting, candidate, access_loc(found.other),
               arena_format(trial->unit.arena, "its iterations %s on each other through '%s'",
                            found.kind == DEPENDS_ALWAYS ? "depend" : "may depend",
                            array_name(found.write->array)));
}

/* IR loops are matched to candidates by location. The loops that one macro makes share theirs, so
 * they are rejected together. */
static bool judge_inner_loop(struct ir_stmt *stmt, void *context)
{
    struct trial *trial = context;
    if (stmt->kind != IR_FOR || !stmt->parallel)
        return false;
    for (int at = trial->vetting->candidates.count - 1; at >= 0; at--) {
        struct candidate *candidate = trial->vetting->candidates.items[at];
        if (candidate->is_attached && same_loc(candidate->directive->body->loc, stmt->loc))
            judge_loop(trial, candidate, stmt);
    }
    return false;
}

/* A host loop around the nest may run over the same range as the nest's outermost loop, as k does
 * in Floyd-Warshall. Some iteration then has i == k, which lets a race be proved. */
static void note_matching_host_loops(const struct nest *nest, const struct ir_loop *loop)
{
    const struct counted_loop *own = &nest->levels.items[0];
    for (const struct stmt *stmt = own->stmt->parent; stmt; stmt = stmt->parent) {
        struct counted_loop outer;
        if (stmt->kind != STMT_FOR || !find_counted_loop(stmt, &outer) || outer.step || own->step ||
            outer.compare != own->compare || !same_expr(outer.first, own->first) ||
            !same_expr(outer.limit, own->limit))
            continue;
        VEC_EACH (value, loop->values)
            if ((*value)->host_text && strcmp((*value)->host_text, outer.index->name) == 0)
                (*value)->is_some_index = true;
    }
}

void try_candidate(struct vetting *vetting, struct candidate *candidate)
{
    try_inner_nests(vetting, candidate->directive);
    struct trial trial;
    start_trial(&trial, vetting);
    struct nest *nest = analyse_nest(&trial.unit, &vetting->nests, candidate->directive);
    if (!has_passed(&trial, candidate, nest))
        return;
    struct ir_loop *loop = lower_loop(&trial.unit, &(struct lowered_unit){0}, nest);
    resolve_pointers(trial.unit.arena, loop);
    if (loop->obstacle && candidate->directive->claim != CLAIM_INDEPENDENT) {
        reject(vetting, candidate, loop->obstacle_loc,
               arena_format(trial.unit.arena, "it has %s", loop->obstacle));
        return;
    }
    note_matching_host_loops(nest, loop);
    trial.accesses = find_accesses(trial.unit.arena, loop);
    const struct ir_stmt *outermost = loop->nest.items[0];
    judge_loop(&trial, candidate, outermost);
    if (!candidate->is_attached)
        return;

    const int rejections = vetting->rejections;
    ir_any_stmt(&outermost->body, judge_inner_loop, &trial);
    if (vetting->rejections == rejections) {
        check_dependences(&trial.unit, nest, loop, trial.accesses);
        if (has_passed(&trial, candidate, nest))
            make_scatters_atomic(vetting, candidate->directive, trial.accesses);
    } else if (candidate->is_attached) {
        try_candidate(vetting, candidate); /* With fewer levels, variables may have other roles. */
    }
}
