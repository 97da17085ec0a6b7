#include "parser/directive.h"

#include "parser/omp_construct.h"

struct directive *directive_new(struct arena *arena, struct stmt *stmt, struct symbol *function,
                                enum standard standard)
{
    stmt->directive = NEW(arena, struct directive);
    *stmt->directive = (struct directive){.standard = standard,
                                          .loc = stmt->loc,
                                          .tokens = stmt->tokens,
                                          .stmt = stmt,
                                          .function = function,
                                          .collapse = 1,
                                          .collapse_loc = stmt->loc,
                                          .device_loc = stmt->loc};
    return stmt->directive;
}

bool clause_lists(clause_items items, const struct symbol *symbol)
{
    VEC_EACH (item, items)
        if (item->symbol == symbol)
            return true;
    return false;
}

const struct omp_item *find_omp_item(omp_items items, const struct symbol *symbol)
{
    VEC_EACH (item, items)
        if (item->symbol == symbol)
            return item;
    return NULL;
}

const char *reduction_spelling(enum reduction_op op)
{
    static const char *const spellings[] = {
        [REDUCE_ADD] = "+",   [REDUCE_SUB] = "-",     [REDUCE_MUL] = "*",    [REDUCE_MIN] = "min",
        [REDUCE_MAX] = "max", [REDUCE_BIT_AND] = "&", [REDUCE_BIT_OR] = "|", [REDUCE_BIT_XOR] = "^",
        [REDUCE_AND] = "&&",  [REDUCE_OR] = "||",
    };
    return spellings[op];
}

const char *atomic_spelling(enum atomic_form form)
{
    static const char *const spellings[] = {
        [ATOMIC_UPDATE] = "update",
        [ATOMIC_READ] = "read",
        [ATOMIC_WRITE] = "write",
        [ATOMIC_COMPARE] = "compare",
    };
    return spellings[form];
}
