/* Finds the loops of a nest that are parallel together. A level may always be given up: it then
 * runs serially within an iteration, which is what the serial program does. */
#include "analysis/nest/check.h"

#include "analysis/nest/liveness.h"
#include "analysis/nest/syntax.h"
#include "parser/walk.h"

static bool read_level(struct checker *checker, const struct directive *directive,
                       const struct stmt *stmt, struct counted_loop *level)
{
    struct loop_fault fault;
    if (read_loop_header(stmt, level, &fault))
        return true;
    diag_error(checker->diag, fault.loc, "cannot count the iterations of this loop: %s",
               fault.problem);
    diag_note(checker->diag, directive->loc,
              "a parallel loop has the form 'for (i = first; i < limit; i += step)'; work out "
              "anything else from 'i' in the body");
    return false;
}

static bool is_for_loop(const struct stmt *stmt)
{
    return stmt->kind == STMT_FOR;
}

static void report_collapse(struct checker *checker, const struct directive *directive,
                            const struct stmt *body, int found)
{
    diag_error(checker->diag, directive->collapse_loc,
               "collapse(%d) needs %d perfectly nested loops, but there %s only %d",
               directive->collapse, directive->collapse, found == 1 ? "is" : "are", found);
    if (stmt_holds(body, is_for_loop))
        diag_note(checker->diag, body->loc,
                  "this body is more than a loop; move the rest into the inner loop, or write "
                  "collapse(%d) and give the inner loop a pragma of its own",
                  found);
    else
        diag_note(checker->diag, body->loc, "this body is not a 'for' loop; write collapse(%d)",
                  found);
}

static bool names_an_index(const struct nest *nest, const struct expr *expr)
{
    VEC_EACH (level, nest->levels)
        if (expr_names(expr, level->index))
            return true;
    return false;
}

static bool may_read_memory(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREF || expr->kind == EXPR_CALL;
}

static bool header_reads_memory(const struct counted_loop *level)
{
    return expr_holds(level->first, may_read_memory) || expr_holds(level->limit, may_read_memory) ||
           expr_holds(level->step, may_read_memory);
}

struct purity {
    int calls_left;
    bool holds;
};

static bool check_purity(struct expr *expr, void *context)
{
    struct purity *purity = context;
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INCREMENT || expr->kind == EXPR_STATEMENT ||
        (expr->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)))
        purity->holds = false;
    if (expr->kind != EXPR_CALL || is_one_of(library_callee(expr), "abs labs llabs"))
        return purity->holds;
    const struct symbol *function = expr_called_function(expr);
    const struct stmt *only =
        function && function->body ? stmt_without_braces(function->body) : NULL;
    purity->holds &= only && only->kind == STMT_RETURN && purity->calls_left-- > 0;
    if (purity->holds)
        walk_expr(&(struct visitor){.expr = check_purity, .context = purity}, only->expr);
    return purity->holds;
}

/* Whether the header only computes, calling at most functions that are one such `return`. */
static bool header_is_pure(const struct counted_loop *level)
{
    enum { MOST_CALLS = 8 }; /* This also ends recursion. */
    struct purity purity = {.calls_left = MOST_CALLS, .holds = true};
    const struct visitor visitor = {.expr = check_purity, .context = &purity};
    walk_expr(&visitor, level->first);
    walk_expr(&visitor, level->limit);
    walk_expr(&visitor, level->step);
    return purity.holds;
}

static bool can_join(struct checker *checker, const struct counted_loop *level)
{
    const struct nest *nest = checker->nest;
    if (!level->is_plain || !header_is_pure(level) || expr_names(level->first, level->index))
        return false;
    /* The host works out a live index from the headers, and the device may hold what they read. */
    bool reads_memory = header_reads_memory(level);
    for (int i = 0; i < nest->levels.count; i++) {
        if (nest->levels.items[i].index == level->index)
            return false;
        reads_memory |= i > 0 && header_reads_memory(&nest->levels.items[i]);
    }
    return !reads_memory || level->declares_index || !is_live_after(checker, level->index);
}

static bool item_is_invariant(const struct nest *nest, const struct clause_item *item)
{
    return !names_an_index(nest, item->base) && !names_an_index(nest, item->lower) &&
           !names_an_index(nest, item->length);
}

/* Whether its clauses would mean the same on the outermost loop. */
static bool can_merge(const struct nest *nest, const struct directive *inner)
{
    VEC_EACH (reduction, inner->reductions)
        if (!item_is_invariant(nest, &reduction->item))
            return false;
    return true;
}

static void merge_clauses(struct checker *checker, const struct directive *inner)
{
    struct nest *nest = checker->nest;
    struct directive merged = *nest->directive;
    if (merged.device == DEVICE_UNSPECIFIED) {
        merged.device = inner->device;
        merged.device_loc = inner->device_loc;
    }
    bool takes_block = inner->block_count > 0 && inner->block_count + merged.block_count <= 3;
    for (int i = 0; i < inner->block_count; i++)
        takes_block &= !names_an_index(nest, inner->block[i]);
    if (takes_block) {
        merged.block_count += inner->block_count;
        for (int i = 0; i < merged.block_count; i++)
            merged.block[i] = i < inner->block_count
                                  ? inner->block[i]
                                  : nest->directive->block[i - inner->block_count];
    }
    if (takes_block || merged.device != nest->directive->device)
        nest->directive = arena_copy(checker->arena, &merged, sizeof merged);
}

static const struct directive *parallel_directive(const struct stmt *stmt)
{
    return stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_PARALLEL_FOR
               ? stmt->directive
               : NULL;
}

/* Takes the clauses of a directive that is all there is in an iteration. Returns whether its loop
 * may become a level too. */
static bool take_clauses(struct checker *checker, const struct directive *inner)
{
    if (!can_merge(checker->nest, inner))
        return false;
    VEC_PUSH(checker->arena, checker->merged, inner);
    return !inner->condition;
}

/* Adds the directive's loops for as long as *joins holds, and checks them all. */
static bool add_levels(struct checker *checker, const struct directive *directive, bool *joins)
{
    struct nest *nest = checker->nest;
    const struct stmt *stmt = directive->body;
    for (int depth = 0; depth < directive->collapse; depth++) {
        const struct directive *inner = parallel_directive(stmt);
        if (inner) {
            stmt = inner->body;
            *joins = *joins && take_clauses(checker, inner);
        }
        if (stmt->kind != STMT_FOR) {
            report_collapse(checker, directive, stmt, depth);
            return false;
        }
        struct counted_loop level;
        if (!read_level(checker, directive, stmt, &level))
            return false;
        *joins = *joins && (nest->levels.count == 0 || can_join(checker, &level));
        if (*joins) {
            VEC_PUSH(checker->arena, nest->levels, level);
            nest->body = stmt->loop.body;
        }
        stmt = stmt_without_braces(stmt->loop.body);
    }
    return true;
}

static bool collect_deeper(struct stmt *stmt, void *context)
{
    struct checker *checker = context;
    if (parallel_directive(stmt))
        VEC_PUSH(checker->arena, checker->deeper, stmt->directive);
    return true;
}

static void add_maps(struct checker *checker, const struct directive *directive)
{
    struct nest *nest = checker->nest;
    VEC_EACH (map, directive->maps) {
        bool is_outermost = directive == checker->merged.items[0];
        bool is_usable = item_is_invariant(nest, &map->item);
        VEC_EACH (earlier, nest->maps)
            is_usable &= !same_expr(earlier->item.base, map->item.base);
        if (is_outermost || is_usable)
            VEC_PUSH(checker->arena, nest->maps, *map);
    }
}

bool find_levels(struct checker *checker)
{
    struct nest *nest = checker->nest;
    bool joins = true;
    const struct directive *directive = nest->directive;
    VEC_PUSH(checker->arena, checker->merged, directive);
    do {
        if (!add_levels(checker, directive, &joins))
            return false;
        directive = parallel_directive(stmt_without_braces(nest->body));
    } while (joins && directive && take_clauses(checker, directive));

    walk_stmt(&(struct visitor){.stmt = collect_deeper, .context = checker}, nest->body);
    VEC_EACH (merged, checker->merged) {
        if (merged != checker->merged.items)
            merge_clauses(checker, *merged);
        add_maps(checker, *merged);
    }
    return true;
}
