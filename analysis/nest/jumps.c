/* A jump that leaves a parallel loop, or lands in one, would decide which iterations run. */
#include "analysis/nest/check.h"

#include "analysis/nest/syntax.h"
#include "parser/walk.h"

static void report_exit(struct checker *checker, struct loc loc, const char *jump)
{
    diag_error(checker->diag, loc, "'%s' cannot leave a parallel loop", jump);
    diag_note(checker->diag, checker->nest->directive->loc,
              "this pragma lets its iterations run in any order; use 'continue', and keep what was "
              "found in a reduction such as reduction(min: first) or reduction(||: failed)");
}

static void report_entry(struct checker *checker, struct loc loc, const char *jump)
{
    diag_error(checker->diag, loc, "'%s' cannot enter a parallel loop", jump);
    diag_note(checker->diag, checker->nest->directive->loc,
              "the loop must start at its header; jump to a label before this pragma");
}

static bool check_jump(struct stmt *stmt, void *context)
{
    struct checker *checker = context;
    const struct stmt *body = checker->nest->body, *whole = checker->nest->directive->body;
    bool is_inside = stmt_contains(body, stmt);
    switch (stmt->kind) {
    case STMT_RETURN:
        if (is_inside)
            report_exit(checker, stmt->loc, "return");
        break;
    case STMT_BREAK:
        if (is_inside && !stmt_contains(body, stmt->jump.target))
            report_exit(checker, stmt->loc, "break");
        break;
    case STMT_GOTO:
        if (is_inside && !stmt_contains(body, stmt->jump.target))
            report_exit(checker, stmt->loc, "goto");
        else if (!is_inside && stmt_contains(whole, stmt->jump.target))
            report_entry(checker, stmt->loc, "goto");
        break;
    case STMT_COMPUTED_GOTO:
        if (is_inside)
            report_exit(checker, stmt->loc, "goto *");
        break;
    case STMT_LABEL:
        if (is_inside && stmt->label.is_address_taken)
            report_entry(checker, stmt->loc, "goto *");
        break;
    case STMT_SWITCH:
        VEC_EACH (option, stmt->choice.cases)
            if (!is_inside && stmt_contains(whole, *option))
                report_entry(checker, (*option)->loc, "case");
        break;
    default:
        break;
    }
    return true;
}

void check_jumps(struct checker *checker)
{
    const struct stmt *whole = checker->nest->directive->body;
    bool can_be_entered = stmt_holds(whole, stmt_is_label);
    walk_stmt(&(struct visitor){.stmt = check_jump, .context = checker},
              can_be_entered ? checker->nest->function->body : whole);

    /* An iteration that calls setjmp may be the target of its own longjmp. */
    const struct expr *leap = NULL;
    VEC_EACH (call, checker->flow->library_calls) {
        if (is_setjmp((*call)->expr))
            return;
        if (!leap && is_one_of(library_callee((*call)->expr), "longjmp _longjmp siglongjmp"))
            leap = (*call)->expr;
    }
    if (leap)
        report_exit(checker, leap->loc, "longjmp");
}
