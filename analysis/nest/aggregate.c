/* The role of an array or a struct that the nest changes. It is private if it is each iteration's
 * working space, or if a clause says so. One that stays shared is checked for races on the IR. */
#include "analysis/nest/check.h"

#include "analysis/nest/liveness.h"
#include "analysis/nest/scratch.h"

/* That it looks like working space is enough under mesicc's own pragma. Another standard's would
 * have made a shared one private by a clause, so it must be plain that no value comes in. */
static bool may_be_scratch(struct checker *checker, const struct symbol *symbol, event_list events)
{
    return !has_foreign_pragma(checker) || privacy_of(checker, symbol) != NO_CLAUSE ||
           is_overwritten(checker->flow, events) ||
           (!needs_proof(checker) && !may_hold_value(checker, symbol));
}

void assign_aggregate_role(struct checker *checker, struct nest_variable *variable,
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
