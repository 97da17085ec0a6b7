#include "analysis/nest/check.h"

enum privacy privacy_of(const struct checker *checker, const struct symbol *symbol)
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

bool has_foreign_pragma(const struct checker *checker)
{
    return checker->nest->directive->standard != STANDARD_MC;
}

bool needs_proof(const struct checker *checker)
{
    return checker->nest->directive->claim == CLAIM_UNPROVED;
}
