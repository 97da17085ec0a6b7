#include "parser/annotation.h"

#include "parser/walk.h"

struct directive *imply_directive(struct arena *arena, struct stmt *loop, struct symbol *function,
                                  enum standard standard)
{
    struct stmt *stmt = NEW(arena, struct stmt);
    *stmt = (struct stmt){.kind = STMT_DIRECTIVE, .loc = loop->loc, .tokens = loop->tokens};
    struct directive *directive = directive_new(arena, stmt, function, standard);
    directive->tokens.last = directive->tokens.first - 1;
    directive->body = loop;
    return directive;
}

/* Where its parent keeps a statement that a pragma may stand before. */
static struct stmt **slot_of(const struct stmt *stmt)
{
    struct stmt *parent = stmt->parent;
    switch (parent->kind) {
    case STMT_BLOCK: {
        struct stmt **item = parent->block.items;
        while (*item != stmt)
            item++;
        return item;
    }
    case STMT_IF:
        return parent->branch.then == stmt ? &parent->branch.then : &parent->branch.otherwise;
    case STMT_SWITCH:
        return &parent->choice.body;
    case STMT_CASE:
        return &parent->option.body;
    case STMT_LABEL:
        return &parent->label.body;
    case STMT_DIRECTIVE:
        return &parent->directive->body;
    default:
        return &parent->loop.body;
    }
}

static void replace(struct stmt *old, struct stmt *with)
{
    *slot_of(old) = with;
    with->parent = old->parent;
}

static bool set_outer(struct stmt *stmt, void *outer)
{
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    stmt->directive->outer = outer;
    return stmt->directive->kind != DIRECTIVE_PARALLEL_FOR;
}

struct directive *parallel_loop_around(const struct stmt *stmt)
{
    while ((stmt = stmt->parent))
        if (stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_PARALLEL_FOR)
            return stmt->directive;
    return NULL;
}

void attach_directive(struct unit *unit, struct directive *directive)
{
    replace(directive->body, directive->stmt);
    directive->body->parent = directive->stmt;
    directive->outer = parallel_loop_around(directive->stmt);
    if (directive->kind != DIRECTIVE_PARALLEL_FOR)
        return;
    walk_stmt(&(struct visitor){.stmt = set_outer, .context = directive}, directive->body);
    VEC_PUSH(unit->arena, unit->parallel_loops, directive);
    struct directive **at = &VEC_LAST(unit->parallel_loops);
    for (; at > unit->parallel_loops.items && at[-1]->tokens.first > directive->tokens.first; at--)
        at[0] = at[-1];
    *at = directive;
}

void detach_directive(struct unit *unit, struct directive *directive)
{
    replace(directive->stmt, directive->body);
    walk_stmt(&(struct visitor){.stmt = set_outer, .context = directive->outer}, directive->body);
    int kept = 0;
    VEC_EACH (other, unit->parallel_loops)
        if (*other != directive)
            unit->parallel_loops.items[kept++] = *other;
    unit->parallel_loops.count = kept;
}
