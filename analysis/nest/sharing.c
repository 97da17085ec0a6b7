/* Gives each variable its role, from what an iteration does with it. A variable may be private if
 * no iteration reads what another left in it; one that carries a value needs a reduction clause or
 * atomic statements. Arrays that stay shared are checked by analysis/dependence.h. */
#include "analysis/nest/check.h"

#include "analysis/nest/paths.h"
#include "analysis/nest/syntax.h"
#include "parser/walk.h"

static const struct reduction_clause *own_reduction(const struct directive *directive,
                                                    const struct symbol *symbol)
{
    VEC_EACH (reduction, directive->reductions)
        if (reduction->item.symbol == symbol)
            return reduction;
    return NULL;
}

const struct reduction_clause *reduction_of(const struct checker *checker,
                                            const struct symbol *symbol)
{
    const struct reduction_clause *clause = NULL;
    VEC_EACH (directive, checker->merged)
        clause = clause ? clause : own_reduction(*directive, symbol);
    for (const struct directive *outer = checker->nest->directive->outer; outer && !clause;
         outer = outer->outer)
        clause = own_reduction(outer, symbol);
    return clause;
}

enum privacy { NO_CLAUSE, PRIVATE_CLAUSE, FIRSTPRIVATE_CLAUSE };

static enum privacy privacy_of(const struct checker *checker, const struct symbol *symbol)
{
    const directive_list both[] = {checker->merged, checker->deeper};
    for (int i = 0; i < COUNT_OF(both); i++)
        VEC_EACH (each, both[i]) {
            if (clause_lists((*each)->firstprivates, symbol))
                return FIRSTPRIVATE_CLAUSE;
            if (clause_lists((*each)->privates, symbol) ||
                clause_lists((*each)->lastprivates, symbol))
                return PRIVATE_CLAUSE;
        }
    return NO_CLAUSE;
}

void run_serially(struct checker *checker, struct loc loc, const char *reason)
{
    if (checker->nest->serial_reason)
        return;
    checker->nest->serial_reason = reason;
    checker->nest->serial_loc = loc;
}

static bool is_foreign(const struct checker *checker)
{
    return checker->nest->directive->standard != STANDARD_MC;
}

/* Whether no pragma says that the iterations are independent. */
static bool needs_proof(const struct checker *checker)
{
    return checker->nest->directive->claim == CLAIM_UNPROVED;
}

/* ---- Scalars */

/* The clause for the update that this write makes, as far as its spelling shows. */
static const char *likely_operator(const struct event *write)
{
    const struct stmt *stmt = write->stmt;
    const struct expr *expr = stmt->kind == STMT_EXPR ? stmt->expr : NULL;
    if (!expr || expr->kind != EXPR_ASSIGN)
        return expr && expr->kind == EXPR_INCREMENT ? "+" : NULL;
    const struct expr *value = without_conversions(expr->assign.value);
    enum op op = expr->assign.op;
    if (op == OP_NONE && value->kind == EXPR_BINARY &&
        (same_expr(value->binary.left, write->expr) || same_expr(value->binary.right, write->expr)))
        op = value->binary.op;
    if (op == OP_ADD || op == OP_SUB)
        return "+";
    if (op == OP_MUL || op == OP_AND || op == OP_OR || (op >= OP_BIT_AND && op <= OP_BIT_XOR))
        return op_spelling(op);
    if (is_one_of(library_callee(value), "fmax fmaxf fmaxl"))
        return "max";
    if (is_one_of(library_callee(value), "fmin fminf fminl"))
        return "min";
    const struct condition *test = write->guards ? write->guards->condition : NULL;
    if (!test || (test->op != OP_LT && test->op != OP_GT))
        return NULL;
    if (same_expr(test->right, write->expr) && same_expr(test->left, value))
        return test->op == OP_GT ? "max" : "min";
    if (same_expr(test->left, write->expr) && same_expr(test->right, value))
        return test->op == OP_GT ? "min" : "max";
    return NULL;
}

static void report_carried(struct checker *checker, const struct event *read, event_list writes)
{
    const char *name = read->symbol->name;
    const struct event *write = first_event(writes, EVENT_WRITE);
    VEC_EACH (each, writes)
        if ((*each)->stmt == read->stmt)
            write = *each;
    const char *op = likely_operator(write);
    struct loc pragma = checker->nest->directive->loc;
    if (op) {
        diag_error(checker->diag, write->expr->loc,
                   "iterations of a parallel loop update '%s' without a reduction", name);
        diag_note(checker->diag, pragma,
                  "add 'reduction(%s: %s)' to this pragma, or put '#pragma mc atomic' before the "
                  "update",
                  op, name);
        return;
    }
    diag_error(checker->diag, read->expr->loc,
               "'%s' carries a value from one iteration of a parallel loop to the next", name);
    diag_note(checker->diag, write->expr->loc, "an earlier iteration writes it here");
    if (privacy_of(checker, read->symbol) != NO_CLAUSE)
        diag_note(checker->diag, pragma,
                  "a private copy would change the result; set '%s' at the top of the body", name);
    else
        diag_note(checker->diag, pragma,
                  "set '%s' at the top of the body, or add a reduction clause; if each iteration "
                  "does set it before reading it, add 'private(%s)'",
                  name, name);
}

static void make_private_scalar(struct checker *checker, struct nest_variable *variable,
                                const struct path_query *query, event_list events, bool copies)
{
    const struct symbol *symbol = variable->symbol;
    variable->role = copies && may_hold_value(checker, symbol) ? ROLE_FIRSTPRIVATE : ROLE_PRIVATE;
    variable->is_live = is_live_after(checker, symbol);
    variable->always_set = variable->is_live && always_writes(query);
    bool is_assigned_whole = !first_event(events, EVENT_ADDRESS);
    VEC_EACH (event, events)
        is_assigned_whole &= (*event)->kind != EVENT_WRITE || (*event)->is_whole;
    if (variable->is_live && !variable->always_set && !is_assigned_whole)
        run_serially(
            checker, first_event(events, EVENT_WRITE)->expr->loc,
            arena_format(checker->arena, "the value that '%s' has after the loop", symbol->name));
}

/* A private clause is trusted, unless an iteration is seen to read before it writes. A firstprivate
 * one says that it does. */
static bool clause_explains(const struct checker *checker, const struct event *read,
                            event_list writes)
{
    const struct event *write = first_event(writes, EVENT_WRITE);
    return privacy_of(checker, read->symbol) == PRIVATE_CLAUSE &&
           (read->number > write->number || (read->is_optional && read->stmt != write->stmt));
}

/* Whether the writes look meant to cover every case before the read, as the arms of an `else if`
 * chain do, or a search that always finds something. One test alone covers nothing. */
static bool may_cover(const struct event *read, event_list writes)
{
    bool is_plural = writes.count > 1 || read->is_optional;
    VEC_EACH (write, writes) {
        if ((*write)->is_pinned) /* `if (i == 0) last = 0;` starts a value that is handed on. */
            return false;
        is_plural |= (*write)->loop && (*write)->loop != read->loop;
    }
    return is_plural && writes.count > 0 && VEC_LAST(writes)->number < read->number;
}

/* For a read that some path reaches before any write. False after an error. */
static bool judge_exposed_read(struct checker *checker, struct path_query query,
                               const struct event *read)
{
    bool sees_original = false;
    query.assumes_entry = true;
    const struct event *certain = carried_read(&query, &sees_original);
    if (certain && (is_foreign(checker) || !may_cover(certain, query.writes))) {
        report_carried(checker, certain, query.writes);
        return false;
    }
    /* Where nothing gave it a value before the loop, nothing was meant to be carried. */
    if (!needs_proof(checker) && starts_undefined(checker, read->symbol) &&
        may_cover(read, query.writes))
        return true;
    const char *name = read->symbol->name;
    run_serially(checker, read->expr->loc,
                 arena_format(checker->arena,
                              "a read of '%s' that may see an earlier iteration's value (if it "
                              "never does, add 'private(%s)')",
                              name, name));
    return true;
}

static void share_scalar(struct checker *checker, struct nest_variable *variable, event_list events,
                         const struct reduction_clause *reduction)
{
    struct path_query query = {.flow = checker->flow};
    bool has_atomic = first_event(events, EVENT_ESCAPE), is_pinned = true;
    VEC_EACH (each, events) {
        struct event *event = *each;
        is_pinned &= event->is_pinned;
        has_atomic |= event->is_atomic;
        if (event->kind == EVENT_READ)
            VEC_PUSH(checker->arena, query.reads, event);
        if (event->kind == EVENT_WRITE && !event->is_atomic)
            VEC_PUSH(checker->arena, query.writes, event);
    }
    event_list writes = query.writes;
    bool sees_original = false;
    const struct event *read = carried_read(&query, &sees_original);
    if (reduction && (read || sees_original)) {
        make_reduction(checker, variable, reduction, events);
        return;
    }
    if (read && !has_atomic && needs_proof(checker) && find_reduction(checker, variable, events))
        return;
    if (has_atomic && (writes.count == 0 || sees_original || (read && read->is_atomic))) {
        variable->role = ROLE_ATOMIC;
        return;
    }
    if (read && is_pinned) {
        variable->role = ROLE_SHARED;
        return;
    }
    if (read && !clause_explains(checker, read, writes) &&
        !judge_exposed_read(checker, query, read))
        return;
    make_private_scalar(checker, variable, &query, events, read || sees_original);
}

/* ---- Arrays and structs */

/* That it looks like working space is enough under mesicc's own pragma. Another standard's would
 * have made a shared one private by a clause, so it must be plain that no value comes in. */
static bool may_be_scratch(struct checker *checker, const struct symbol *symbol, event_list events)
{
    return !is_foreign(checker) || privacy_of(checker, symbol) != NO_CLAUSE ||
           is_overwritten(checker->flow, events) ||
           (!needs_proof(checker) && !may_hold_value(checker, symbol));
}

static void share_aggregate(struct checker *checker, struct nest_variable *variable,
                            event_list events)
{
    const struct symbol *symbol = variable->symbol;
    bool is_restored = false;
    if (!is_scratch(checker->flow, events) || !may_be_scratch(checker, symbol, events)) {
        enum privacy privacy = privacy_of(checker, symbol);
        if (privacy == NO_CLAUSE)
            return;
        is_restored = privacy == FIRSTPRIVATE_CLAUSE && undoes_its_writes(events);
        const struct event *read =
            is_restored ? NULL
                        : inherited_read(checker->flow, events, privacy == FIRSTPRIVATE_CLAUSE);
        if (read)
            run_serially(checker, read->expr->loc,
                         arena_format(checker->arena,
                                      "a read of '%s' that may see what an earlier iteration wrote",
                                      symbol->name));
    }
    bool copies = !is_overwritten(checker->flow, events) && may_hold_value(checker, symbol);
    variable->role = copies ? ROLE_FIRSTPRIVATE : ROLE_PRIVATE;
    variable->is_live = variable->always_set = !is_restored && is_live_after(checker, symbol);
    if (variable->is_live && !last_iteration_decides(checker->flow, events))
        run_serially(checker, events.items[0]->expr->loc,
                     arena_format(checker->arena,
                                  "the value that '%s' has after the loop (declare it in the body "
                                  "if that is not needed)",
                                  symbol->name));
}

/* ---- Headers */

static const struct counted_loop *level_of(const struct nest *nest, const struct symbol *symbol)
{
    VEC_EACH (level, nest->levels)
        if (level->index == symbol)
            return level;
    return NULL;
}

static bool check_bound(struct expr *expr, void *context)
{
    struct checker *checker = context;
    const struct symbol *symbol = expr_is_lvalue(expr) ? expr_root_variable(expr) : NULL;
    if (!symbol || level_of(checker->nest, symbol))
        return true;
    event_list events = events_of(checker->flow, symbol, false);
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_WRITE &&
            ((*event)->is_whole || same_expr((*event)->expr, expr))) {
            diag_error(checker->diag, (*event)->expr->loc,
                       "'%s' bounds a parallel loop, and cannot change inside it", symbol->name);
            diag_note(checker->diag, expr->loc,
                      "this is read once, before the first iteration; change a copy instead");
            return false;
        }
    return true;
}

static void check_headers(struct checker *checker)
{
    struct visitor bounds = {.expr = check_bound, .context = checker};
    VEC_EACH (level, checker->nest->levels) {
        const struct event *write =
            first_event(events_of(checker->flow, level->index, false), EVENT_WRITE);
        if (write) {
            diag_error(checker->diag, write->expr->loc,
                       "'%s' is the index of a parallel loop, and cannot change inside it",
                       level->index->name);
            diag_note(checker->diag, level->stmt->loc,
                      "only this header may set it; use another variable");
        }
        if (level != checker->nest->levels.items)
            walk_expr(&bounds, level->first);
        walk_expr(&bounds, level->limit);
        walk_expr(&bounds, level->step);
        walk_expr(&bounds, level->bias);
    }
}

/* ---- All variables */

static void add_variable(struct checker *checker, struct symbol *symbol)
{
    struct nest *nest = checker->nest;
    if (symbol->kind != SYMBOL_VARIABLE || nest_variable(nest, symbol))
        return;
    const struct counted_loop *outermost = &nest->levels.items[0];
    bool is_inside = symbol->declaration && stmt_contains(outermost->stmt, symbol->declaration);
    /* `end` in `for (int i = 0, end = n; ...)` is set before the loop starts. */
    if (outermost->runs_init && symbol->declaration == outermost->stmt->loop.init)
        is_inside = symbol == outermost->index && outermost->declares_index;
    if (symbol->storage != STORAGE_AUTOMATIC || !is_inside)
        VEC_PUSH(checker->arena, nest->variables, (struct nest_variable){.symbol = symbol});
}

static bool add_named(struct expr *expr, void *checker)
{
    if (expr->kind == EXPR_NAME)
        add_variable(checker, expr->symbol);
    return true;
}

static void assign_role(struct checker *checker, struct nest_variable *variable)
{
    const struct symbol *symbol = variable->symbol;
    const struct reduction_clause *reduction = reduction_of(checker, symbol);
    bool is_pointer_section =
        reduction && reduction->item.length && symbol->type->kind == TYPE_POINTER;
    event_list events = events_of(checker->flow, symbol, false);
    event_list section = is_pointer_section ? events_of(checker->flow, symbol, true) : events;
    VEC_EACH (event, events)
        variable->named_by_callee |= (*event)->is_in_callee &&
                                     symbol->storage != STORAGE_AUTOMATIC &&
                                     expr_root_variable((*event)->expr) == symbol;

    bool is_scalar = type_is_scalar(symbol->type);
    bool changes = first_event(events, EVENT_WRITE) || first_event(events, EVENT_ESCAPE);
    variable->role = is_scalar && !first_event(events, EVENT_ADDRESS) ? ROLE_VALUE : ROLE_SHARED;
    if (level_of(checker->nest, symbol)) {
        variable->role = ROLE_INDEX;
        variable->is_live = is_live_after(checker, symbol);
    } else if (is_scalar && changes) {
        share_scalar(checker, variable, events, is_pointer_section ? NULL : reduction);
    } else if (reduction && (is_pointer_section || !is_scalar)) {
        /* Plain stores, as in `seen[k] = 1`, need no partial results. */
        if (first_event(section, EVENT_ESCAPE) ||
            (first_event(section, EVENT_READ) && first_event(section, EVENT_WRITE)))
            make_reduction(checker, variable, reduction, section);
    } else if (changes) {
        share_aggregate(checker, variable, events);
    }
}

void assign_roles(struct checker *checker)
{
    int errors = checker->diag->error_count;
    check_headers(checker);
    if (checker->diag->error_count > errors)
        return;
    walk_stmt(&(struct visitor){.expr = add_named, .context = checker},
              checker->nest->directive->stmt);
    VEC_EACH (event, checker->flow->events)
        if ((*event)->symbol)
            add_variable(checker, (*event)->symbol);
    VEC_EACH (variable, checker->nest->variables)
        assign_role(checker, variable);
}
