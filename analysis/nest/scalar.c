/* The role of a scalar that the nest changes. It may be private if no iteration reads what another
 * left in it; one that carries a value needs a reduction clause or atomic statements. */
#include "analysis/nest/check.h"

#include "analysis/nest/flow/paths.h"
#include "analysis/nest/liveness.h"
#include "analysis/nest/reduction.h"
#include "analysis/nest/syntax.h"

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
    const bool can_be_listed = !is_out_of_reach(checker, read->symbol);
    const char *op = can_be_listed ? likely_operator(write) : NULL;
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
    if (!can_be_listed)
        diag_note(checker->diag, read->symbol->loc,
                  "all iterations share this static variable; make it an ordinary local, or change "
                  "it only under '#pragma mc atomic'");
    else if (privacy_of(checker, read->symbol) != NO_CLAUSE)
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
    bool has_several_cases = writes.count > 1 || read->is_optional;
    VEC_EACH (write, writes) {
        if ((*write)->is_pinned) /* `if (i == 0) last = 0;` starts a value that is handed on. */
            return false;
        has_several_cases |= (*write)->loop && (*write)->loop != read->loop;
    }
    return has_several_cases && writes.count > 0 && VEC_LAST(writes)->number < read->number;
}

/* For a read that some path reaches before any write. False after an error. */
static bool judge_exposed_read(struct checker *checker, struct path_query query,
                               const struct event *read)
{
    bool sees_original = false;
    query.assumes_entry = true;
    const struct event *certain = carried_read(&query, &sees_original);
    if (certain && (has_foreign_pragma(checker) || !may_cover(certain, query.writes))) {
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

void assign_scalar_role(struct checker *checker, struct nest_variable *variable, event_list events,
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
