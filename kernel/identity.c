/* A loop's key. It is made of tokens, so comments, layout and the rest of the file have no part in
 * it; and of nothing that this compiler decides, so it holds in later releases. */
#include "kernel/identity.h"

#include "analysis/nest.h"
#include "parser/walk.h"

#include <inttypes.h>
#include <string.h>

struct hasher {
    const struct unit *unit;
    struct table seen; /* The functions that are in it. */
    uint64_t hash;
};

/* FNV-1a, over the word and its ending. */
static void hash_word(struct hasher *hasher, const char *word)
{
    for (size_t at = 0, length = strlen(word); at <= length; at++)
        hasher->hash = (hasher->hash ^ (unsigned char)word[at]) * UINT64_C(0x100000001b3);
}

static void hash_tokens(struct hasher *hasher, struct token_range range)
{
    for (int at = range.first; at <= range.last; at++) {
        const struct token *token = &hasher->unit->tokens.items[at];
        if (token->kind != TOKEN_PRAGMA && token->kind != TOKEN_PRAGMA_END)
            hash_word(hasher, token->text);
    }
}

/* The size of its elements is what a setting depends on. */
static void hash_type(struct hasher *hasher, const struct type *type)
{
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = type->base;
    const bool is_number = type->kind >= TYPE_BOOL && type->kind <= TYPE_COMPLEX;
    if (is_number || (type->tag && type->tag->is_complete))
        hash_word(hasher, arena_format(hasher->unit->arena, "%" PRId64, type_size(type)));
}

static bool hash_name(struct expr *expr, void *context)
{
    struct hasher *hasher = context;
    const struct symbol *symbol = expr->kind == EXPR_NAME ? expr->symbol : NULL;
    if (!symbol || table_get(&hasher->seen, symbol))
        return true;
    table_put(hasher->unit->arena, &hasher->seen, symbol, symbol);
    hash_type(hasher, symbol->type);
    if (symbol->body) {
        hash_tokens(hasher, symbol->body->tokens);
        walk_stmt(&(struct visitor){.expr = hash_name, .context = hasher}, symbol->body);
    }
    return true;
}

struct loop_identity identify_loop(const struct unit *unit, const struct nest *nest)
{
    const struct directive *directive = nest->directive;
    struct hasher hasher = {.unit = unit, .hash = UINT64_C(0xcbf29ce484222325)};
    hash_tokens(&hasher, directive->stmt->tokens);
    walk_stmt(&(struct visitor){.expr = hash_name, .context = &hasher}, directive->body);

    struct loop_identity identity = {.key = arena_format(unit->arena, "%016" PRIx64, hasher.hash),
                                     .file = directive->loc.file->name,
                                     .function = nest->function->name,
                                     .line = directive->loc.line};
    VEC_EACH (other, unit->parallel_loops)
        identity.ordinal += !(*other)->outer && (*other)->function == directive->function &&
                            (*other)->tokens.first <= directive->tokens.first;
    return identity;
}
