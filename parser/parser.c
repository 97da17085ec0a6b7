#include "parser/parser.h"

#include "parser/expr/builtin.h"
#include "parser/syntax/feed.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct unit *parse_unit(struct arena *arena, struct diag *diag, const char *preprocessed,
                        size_t length, unsigned standards)
{
    if (length > INT_MAX / 2) {
        diag_error(diag, (struct loc){0}, "the preprocessed file is over 1 GiB: split it");
        return NULL;
    }
    int earlier_errors = diag->error_count;
    struct unit *unit = NEW(arena, struct unit);
    unit->arena = arena;
    unit->diag = diag;

    struct parser parser = {.arena = arena, .diag = diag, .unit = unit};
    unit->tokens = lex(arena, diag, preprocessed, (int)length, standards, &parser.dialect);
    if (diag->error_count > earlier_errors)
        return NULL;
    parser.tokens = unit->tokens.items;
    builtin_types_init(&parser);
    scope_open(&parser);
    parse_tokens(&parser);
    return diag->error_count > earlier_errors ? NULL : unit;
}

bool has_pragma(const char *preprocessed, size_t length, unsigned standards)
{
    const char *end = preprocessed + length;
    for (const char *at = preprocessed; (at = memchr(at, '#', (size_t)(end - at))); at++)
        if ((at == preprocessed || at[-1] == '\n') && standard_of_pragma(at, standards) >= 0)
            return true;
    return false;
}

static int compare_to_definition(const void *token, const void *function)
{
    const struct token_range range = (*(struct symbol *const *)function)->definition;
    return (*(const int *)token > range.last) - (*(const int *)token < range.first);
}

struct symbol *function_around(const struct unit *unit, int token)
{
    if (unit->functions.count == 0)
        return NULL;
    struct symbol *const *found =
        bsearch(&token, unit->functions.items, (size_t)unit->functions.count,
                sizeof(struct symbol *), compare_to_definition);
    return found ? *found : NULL;
}

const char *expr_text(const struct unit *unit, const struct expr *expr)
{
    return tokens_text(unit->arena, &unit->tokens, expr->tokens);
}
