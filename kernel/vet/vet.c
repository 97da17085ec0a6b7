#include "kernel/vet/vet.h"

#include "analysis/nest/atomic.h"
#include "analysis/nest/syntax.h"
#include "kernel/vet/candidate.h"
#include "parser/annotation.h"
#include "parser/walk.h"

#include <string.h>

/* ---- The loops that have pragmas */

static struct candidate *add_candidate(struct vetting *vetting, struct directive *directive)
{
    struct arena *arena = vetting->unit->arena;
    struct candidate *candidate = NEW(arena, struct candidate);
    candidate->directive = directive;
    VEC_PUSH(arena, vetting->candidates, candidate);
    table_put(arena, &vetting->by_loop, directive->body, candidate);
    return candidate;
}

/* What the nearest construct around the statement says of loops, if anything. */
static enum claim claim_around(const struct vetting *vetting, const struct stmt *stmt)
{
    for (; stmt; stmt = stmt->parent) {
        const struct candidate *loop = table_get(&vetting->by_loop, stmt);
        if (loop && loop->directive->inner_claim)
            return loop->directive->inner_claim;
        if (stmt->construct && stmt->construct->inner_claim)
            return stmt->construct->inner_claim;
    }
    return CLAIM_UNSAID;
}

/* `collapse(2)` says of each of two loops that it is independent, and may be wrong about either. */
static void split_collapse(struct unit *unit, struct directive *outer)
{
    struct stmt *loop = stmt_without_braces(outer->body->loop.body);
    if (outer->collapse > 1 && loop->kind == STMT_FOR) {
        struct directive *inner =
            imply_directive(unit->arena, loop, outer->function, outer->standard);
        inner->loc = outer->loc;
        inner->collapse = outer->collapse - 1;
        inner->claim = outer->claim;
        inner->privates = outer->privates;
        inner->firstprivates = outer->firstprivates;
        inner->lastprivates = outer->lastprivates;
        attach_directive(unit, inner);
    }
    outer->collapse = 1;
}

static bool is_in_own_loop(const struct directive *directive)
{
    while ((directive = directive->outer))
        if (directive->standard == STANDARD_MC)
            return true;
    return false;
}

/* Only declared loops stay in the tree. The others get their turn if no loop around them runs in
 * parallel. */
static void gather_candidates(struct vetting *vetting)
{
    struct unit *unit = vetting->unit;
    for (int at = 0; at < unit->parallel_loops.count; at++) {
        struct directive *directive = unit->parallel_loops.items[at];
        if (directive->standard == STANDARD_MC)
            continue;
        struct candidate *candidate = add_candidate(vetting, directive);
        const enum claim around = claim_around(vetting, directive->body);
        if (around == CLAIM_SERIAL || is_in_own_loop(directive))
            directive->claim = CLAIM_SERIAL;
        else if (!directive->claim)
            directive->claim = around ? around : CLAIM_INDEPENDENT;
        split_collapse(unit, directive);
        if (directive->fault) {
            candidate->fault = directive->fault->text;
            candidate->fault_loc = directive->fault->loc;
        }
        candidate->is_attached = directive->claim == CLAIM_INDEPENDENT && !candidate->fault;
        if (!candidate->is_attached) {
            detach_directive(unit, directive);
            at--;
        }
    }
}

/* ---- From the outside in */

struct search {
    struct vetting *vetting;
    struct symbol *function;
    const struct directive *rejected; /* The nearest around, or null. */
    int serial_loops;                 /* From the outermost rejected one inwards. */
};

/* A pragma for the C compiler must keep its loop. */
static bool has_host_pragma(const struct tokens *tokens, const struct stmt *loop)
{
    const struct token *first = &tokens->items[loop->tokens.first];
    const char *gap = tokens->preprocessed + first[-1].end_offset;
    const size_t length = (size_t)(first->offset - first[-1].end_offset);
    return memmem(gap, length, "#pragma GCC", strlen("#pragma GCC")) ||
           memmem(gap, length, "#pragma omp", strlen("#pragma omp"));
}

/* Inside a wrong annotation, an innermost loop under two serial ones is not worth its launches. */
static bool is_worth_trying(const struct search *search, const struct stmt *loop)
{
    return !has_host_pragma(&search->vetting->unit->tokens, loop) &&
           (claim_around(search->vetting, loop) == CLAIM_UNPROVED ||
            (search->rejected && (holds_loop(loop->loop.body) || search->serial_loops < 2)));
}

static struct candidate *imply_candidate(const struct search *search, struct stmt *loop)
{
    struct directive *directive =
        imply_directive(search->vetting->unit->arena, loop, search->function,
                        search->rejected ? search->rejected->standard : STANDARD_OPENACC);
    directive->claim = CLAIM_UNPROVED;
    /* Around an annotated loop it only widens that one's grid, and goes by its line. */
    const struct stmt *inner = stmt_without_braces(loop->loop.body);
    if (inner->kind == STMT_DIRECTIVE && inner->directive->kind == DIRECTIVE_PARALLEL_FOR)
        directive->loc = inner->directive->loc;
    return add_candidate(search->vetting, directive);
}

static bool runs_in_parallel(const struct search *search, struct candidate *candidate)
{
    struct vetting *vetting = search->vetting;
    struct directive *directive = candidate->directive;
    if (candidate->fault || directive->claim == CLAIM_SERIAL)
        return false;
    if (!candidate->is_attached) {
        attach_directive(vetting->unit, directive);
        nest_cache_clear(&vetting->nests);
    }
    candidate->is_attached = true;
    for (const struct stmt *outer = directive->stmt->parent; outer; outer = outer->parent) {
        const struct candidate *serial = table_get(&vetting->by_loop, outer);
        if (!serial)
            continue;
        inherit_clauses(vetting->unit->arena, directive, serial->directive, outer);
        directive->keeps_rounding |= serial->directive->claim == CLAIM_INDEPENDENT;
    }
    inherit_from_regions(vetting->unit, directive);
    try_candidate(vetting, candidate);
    return candidate->is_attached;
}

static bool visit(struct stmt *stmt, void *context)
{
    const struct search *search = context;
    if (stmt->kind == STMT_DIRECTIVE)
        return stmt->directive->standard != STANDARD_MC;
    if (stmt->kind != STMT_FOR)
        return true;
    struct candidate *candidate = table_get(&search->vetting->by_loop, stmt);
    if (!candidate && is_worth_trying(search, stmt))
        candidate = imply_candidate(search, stmt);
    if (candidate && runs_in_parallel(search, candidate))
        return false;
    struct search inside = *search;
    if (candidate && candidate->fault)
        inside.rejected = candidate->directive;
    inside.serial_loops += inside.rejected != NULL;
    walk_stmt(&(struct visitor){.stmt = visit, .context = &inside}, stmt->loop.body);
    return false;
}

/* ---- The loops that stay serial */

/* An atomic directive of a form that is not understood is dropped. That is sound because every loop
 * that could reach it has been rejected. */
static bool drop_malformed_atomic(struct stmt *stmt, void *context)
{
    struct unit *unit = context;
    struct atomic atomic;
    if (stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_ATOMIC &&
        stmt->directive->standard != STANDARD_MC &&
        !read_atomic(unit->arena, stmt->directive, &atomic))
        detach_directive(unit, stmt->directive);
    return true;
}

static bool report_fault(struct stmt *stmt, void *context)
{
    const struct vetting *vetting = context;
    const struct candidate *candidate = table_get(&vetting->by_loop, stmt);
    if (!candidate || !candidate->fault)
        return true;
    struct unit *unit = vetting->unit;
    const struct directive *directive = candidate->directive;
    struct serial_loop serial = {stmt->loc, candidate->fault, NULL};
    if (directive->claim == CLAIM_INDEPENDENT || directive->fault) {
        diag_warning(unit->diag, directive->loc, "the loop of line %d runs serially: %s",
                     stmt->loc.line, candidate->fault);
        diag_note(unit->diag, candidate->fault_loc, "that shows here");
        serial.loc = directive->loc;
        if (!parallel_loop_around(stmt) && !has_host_pragma(&unit->tokens, stmt) &&
            directive->tokens.first < stmt->tokens.first)
            serial.profiled = stmt;
    }
    VEC_PUSH(unit->arena, unit->serial_loops, serial);
    return true;
}

void vet_loops(struct unit *unit)
{
    struct vetting vetting = {.unit = unit};
    VEC_EACH (construct, unit->constructs)
        if ((*construct)->fault)
            diag_warning(unit->diag, (*construct)->fault->loc,
                         "the rest of this pragma is ignored: %s", (*construct)->fault->text);
    gather_candidates(&vetting);
    /* What a variable is to one loop depends on which others are parallel. */
    for (int settled = -1; settled < vetting.rejections;) {
        settled = vetting.rejections;
        VEC_EACH (function, unit->functions) {
            struct search search = {.vetting = &vetting, .function = *function};
            walk_stmt(&(struct visitor){.stmt = visit, .context = &search}, (*function)->body);
        }
    }
    nest_cache_clear(&vetting.nests);
    VEC_EACH (function, unit->functions) {
        const struct stmt *body = (*function)->body;
        walk_stmt(&(struct visitor){.stmt = drop_malformed_atomic, .context = unit}, body);
        walk_stmt(&(struct visitor){.stmt = report_fault, .context = &vetting}, body);
    }
}
