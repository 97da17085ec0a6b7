#include "analysis/openmp/sharing.h"

#include "analysis/nest/counted.h"
#include "analysis/nest/syntax.h"
#include "parser/walk.h"
#include "support/table.h"

bool is_loop_construct(const struct directive *directive)
{
    return directive->openmp->parts & OMP_ANY_LOOP && directive->body &&
           directive->body->kind == STMT_FOR;
}

const struct directive *enclosing_construct(const struct directive *directive)
{
    const struct directive *outer = directive->region;
    while (outer && (!outer->openmp || outer->openmp->parts == OMP_DATA))
        outer = outer->region;
    return outer;
}

static bool is_declared_in(const struct stmt *stmt, const struct symbol *symbol)
{
    return symbol->declaration && stmt_contains(stmt, symbol->declaration);
}

static bool makes_private(const struct omp_construct *construct, const struct symbol *symbol)
{
    return find_omp_item(construct->privates, symbol) ||
           find_omp_item(construct->firstprivates, symbol);
}

bool is_per_thread(const struct directive *team, const struct symbol *variable)
{
    if (team && makes_private(team->openmp, variable))
        return true;
    return variable->storage == STORAGE_AUTOMATIC &&
           (!team || is_declared_in(team->stmt, variable));
}

static bool has_clause(const struct omp_construct *construct, const struct symbol *symbol)
{
    return makes_private(construct, symbol) || find_omp_item(construct->lastprivates, symbol) ||
           find_omp_item(construct->linears, symbol) ||
           find_omp_item(construct->reductions, symbol);
}

/* ---- What a statement changes */

/* An array that decays may be written by whoever is given it. */
static bool may_write(const struct stmt *stmt, const struct symbol *symbol)
{
    if (type_innermost_element(symbol->type)->qualifiers & QUALIFIER_CONST)
        return false;
    return stmt_may_change(stmt, symbol) ||
           (!type_is_scalar(symbol->type) && symbol->is_address_taken && stmt_names(stmt, symbol));
}

struct gathering {
    struct arena *arena;
    const struct stmt *stmt;
    struct table seen;
    symbol_list variables;
};

static bool gather_written(struct expr *expr, void *context)
{
    struct gathering *gathering = context;
    struct symbol *symbol = expr->kind == EXPR_NAME ? expr->symbol : NULL;
    if (symbol && symbol->kind == SYMBOL_VARIABLE && !table_get(&gathering->seen, symbol)) {
        table_put(gathering->arena, &gathering->seen, symbol, symbol);
        if (!is_declared_in(gathering->stmt, symbol) && may_write(gathering->stmt, symbol))
            VEC_PUSH(gathering->arena, gathering->variables, symbol);
    }
    return true;
}

/* The variables from outside it that the statement may write. */
static symbol_list written_variables(struct arena *arena, const struct stmt *stmt)
{
    struct gathering gathering = {.arena = arena, .stmt = stmt};
    walk_stmt(&(struct visitor){.expr = gather_written, .context = &gathering}, stmt);
    return gathering.variables;
}

/* ---- Levels */

static const struct stmt *next_level(const struct stmt *loop)
{
    const struct stmt *inner = stmt_without_braces(loop->loop.body);
    return inner->kind == STMT_FOR ? inner : NULL;
}

/* OpenMP lets code stand between collapsed loops; only those above it form a grid. */
static int count_levels(const struct directive *directive)
{
    int count = 1;
    for (const struct stmt *loop = directive->body;
         count < directive->collapse && (loop = next_level(loop));)
        count++;
    return count;
}

static bool is_index(const struct directive *directive, const struct symbol *symbol)
{
    const struct stmt *loop = is_loop_construct(directive) ? directive->body : NULL;
    struct counted_loop level;
    for (int depth = 0; loop && depth < directive->collapse; depth++, loop = next_level(loop))
        if (read_loop_header(loop, &level, NULL) && level.index == symbol && !level.runs_init)
            return true;
    return false;
}

/* A declaration here would part two loops that form one grid. */
static bool continues_grid(const struct directive *directive)
{
    const struct directive *outer = enclosing_construct(directive);
    while (outer && !is_loop_construct(outer))
        outer = enclosing_construct(outer);
    const struct stmt *around = directive->stmt->parent;
    while (around && around->kind == STMT_BLOCK)
        around = around->parent;
    return outer && around && around->kind == STMT_FOR &&
           stmt_without_braces(around->loop.body) == stmt_without_braces(directive->stmt);
}

/* ---- Copies */

/* A scalar that `target` does not map is firstprivate. One that is reduced inside is meant to come
 * out, as it did before OpenMP 4.5. */
static bool stays_on_target(const struct unit *unit, const struct directive *directive,
                            const struct symbol *symbol)
{
    const struct omp_construct *construct = directive->openmp;
    const struct omp_item *map = find_omp_item(construct->maps, symbol);
    if (!(construct->parts & OMP_TARGET) || construct->shares_scalars ||
        !type_is_scalar(symbol->type) || symbol->storage != STORAGE_AUTOMATIC ||
        has_clause(construct, symbol) || is_index(directive, symbol) ||
        (map && map->tokens.first == map->tokens.last))
        return false;
    VEC_EACH (inner, unit->constructs)
        if ((*inner)->openmp && stmt_contains(directive->stmt, (*inner)->stmt) &&
            find_omp_item((*inner)->openmp->reductions, symbol))
            return false;
    return true;
}

private_copies find_private_copies(const struct unit *unit, const struct directive *directive)
{
    const struct omp_construct *construct = directive->openmp;
    private_copies copies = {0};
    symbol_list written = written_variables(unit->arena, directive->body);
    bool keeps_index = construct->parts & (OMP_SIMD | OMP_LOOP);
    VEC_EACH (each, written) {
        const struct symbol *symbol = *each;
        const struct omp_item *reduction = find_omp_item(construct->reductions, symbol);
        struct private_copy copy = {symbol, .kind = COPY_FRESH};
        if (find_omp_item(construct->lastprivates, symbol) ||
            find_omp_item(construct->linears, symbol))
            continue;
        if (reduction && !is_loop_construct(directive) && type_is_arithmetic(symbol->type))
            copy = (struct private_copy){symbol, COPY_REDUCED, reduction->op};
        else if (find_omp_item(construct->firstprivates, symbol) ||
                 stays_on_target(unit, directive, symbol))
            copy.kind = COPY_INITIALISED;
        else if (continues_grid(directive) || !(find_omp_item(construct->privates, symbol) ||
                                                (is_index(directive, symbol) && !keeps_index)))
            continue;
        VEC_PUSH(unit->arena, copies, copy);
    }
    /* Something else may change the original meanwhile. */
    VEC_EACH (item, construct->firstprivates)
        if (type_is_scalar(item->symbol->type) && !may_write(directive->body, item->symbol) &&
            (item->symbol->is_address_taken || item->symbol->storage != STORAGE_AUTOMATIC))
            VEC_PUSH(unit->arena, copies,
                     (struct private_copy){item->symbol, .kind = COPY_INITIALISED});
    return copies;
}

/* ---- A loop's clauses */

/* How a loop names one variable. */
struct mentions {
    const struct directive *loop;
    const struct symbol *symbol;
    int all, in_sums, at_index;
};

static bool count_mentions(struct expr *expr, void *context)
{
    struct mentions *mentions = context;
    const struct symbol *symbol = mentions->symbol;
    mentions->all += expr->kind == EXPR_NAME && expr->symbol == symbol;
    if (expr->kind == EXPR_INCREMENT)
        mentions->in_sums += named_variable(expr->increment.target) == symbol;
    if (expr->kind == EXPR_ASSIGN && named_variable(expr->assign.target) == symbol) {
        const struct expr *value = without_conversions(expr->assign.value);
        if (expr->assign.op == OP_ADD || expr->assign.op == OP_SUB)
            mentions->in_sums++;
        else if (expr->assign.op == OP_NONE && value->kind == EXPR_BINARY &&
                 value->binary.op == OP_ADD && named_variable(value->binary.left) == symbol)
            mentions->in_sums += 2;
    }
    if (expr->kind == EXPR_INDEX && expr_root_variable(expr) == symbol) {
        const struct symbol *subscript = named_variable(expr->index.index);
        mentions->at_index += subscript && is_index(mentions->loop, subscript);
    }
    return true;
}

/* A variable of which each thread has its own, and which no clause of the loop lists. It is working
 * space, unless it gathers the thread's part of a sum or has an element for each iteration. */
static void add_per_thread(struct arena *arena, struct loop_clauses *clauses,
                           const struct directive *loop, struct symbol *symbol)
{
    struct mentions mentions = {.loop = loop, .symbol = symbol};
    walk_stmt(&(struct visitor){.expr = count_mentions, .context = &mentions}, loop->body);
    struct omp_item item = {.symbol = symbol, .op = REDUCE_ADD};
    if (mentions.in_sums == mentions.all && type_is_arithmetic(symbol->type))
        VEC_PUSH(arena, clauses->reductions, item);
    else if (mentions.at_index != mentions.all)
        VEC_PUSH(arena, clauses->privates, item);
}

/* The nearest construct that says how the variable is shared decides. */
static void add_inherited(struct arena *arena, struct loop_clauses *clauses,
                          const struct directive *loop, struct symbol *symbol, bool is_written)
{
    unsigned parts = loop->openmp->parts;
    bool shares_threads = parts & OMP_SHARES_LOOP && !(parts & OMP_STARTS_TEAM);
    const struct directive *outer = enclosing_construct(loop);
    for (; outer; outer = enclosing_construct(outer)) {
        const struct omp_item *reduction = find_omp_item(outer->openmp->reductions, symbol);
        if (reduction) {
            VEC_PUSH(arena, clauses->reductions, *reduction);
            return;
        }
        if (is_loop_construct(outer) && !(outer->openmp->parts & OMP_STARTS_TEAM))
            shares_threads = false;
        if (outer->openmp->parts & OMP_TARGET && !(outer->openmp->parts & OMP_STARTS_TEAM))
            return;
        if (makes_private(outer->openmp, symbol) ||
            outer->openmp->parts & (parts & OMP_FOR ? OMP_PARALLEL : OMP_STARTS_TEAM))
            break;
    }
    if (is_written && shares_threads && is_per_thread(outer, symbol))
        add_per_thread(arena, clauses, loop, symbol);
}

static bool is_listed(const struct loop_clauses *clauses, const struct directive *loop,
                      const struct symbol *symbol)
{
    return has_clause(loop->openmp, symbol) || is_index(loop, symbol) ||
           find_omp_item(clauses->reductions, symbol) || find_omp_item(clauses->privates, symbol);
}

struct namesake_search {
    const struct symbol *symbol;
    bool found;
};

static bool find_namesake(struct stmt *stmt, void *context)
{
    struct namesake_search *search = context;
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (symbol, stmt->declared)
            search->found |= (*symbol)->name == search->symbol->name;
    return !search->found;
}

/* Whether the item's text means the same everywhere in the statement. */
static bool is_steady(const struct omp_item *item, const struct stmt *stmt)
{
    VEC_EACH (symbol, item->named) {
        struct namesake_search search = {.symbol = *symbol};
        walk_stmt(&(struct visitor){.stmt = find_namesake, .context = &search}, stmt);
        if (search.found || stmt_may_change(stmt, *symbol))
            return false;
    }
    return true;
}

/* An array's declaration gives its extent, so only what pointers lead to needs one. */
static omp_items find_extents(struct arena *arena, const struct directive *loop)
{
    omp_items extents = {0};
    for (const struct directive *at = loop; at; at = at->region) {
        omp_items nearer = extents;
        VEC_EACH (item, (at->openmp ? at->openmp->maps : (omp_items){0}))
            if (item->is_section && item->symbol->type->kind != TYPE_ARRAY &&
                !find_omp_item(nearer, item->symbol) && stmt_names(loop->body, item->symbol) &&
                is_steady(item, at->body))
                VEC_PUSH(arena, extents, *item);
    }
    return extents;
}

struct loop_clauses find_loop_clauses(const struct unit *unit, const struct directive *directive)
{
    struct arena *arena = unit->arena;
    const struct omp_construct *construct = directive->openmp;
    struct loop_clauses clauses = {.collapse = count_levels(directive),
                                   .maps = find_extents(arena, directive)};
    VEC_EACH (item, construct->reductions)
        VEC_PUSH(arena, clauses.reductions, *item);
    symbol_list written = written_variables(arena, directive->body);
    VEC_EACH (each, written) {
        struct omp_item item = {.symbol = *each};
        if (is_index(directive, *each))
            continue;
        if (find_omp_item(construct->privates, *each))
            VEC_PUSH(arena, clauses.privates, item);
        if (find_omp_item(construct->firstprivates, *each))
            VEC_PUSH(arena, clauses.firstprivates, item);
        if (find_omp_item(construct->lastprivates, *each) ||
            find_omp_item(construct->linears, *each))
            VEC_PUSH(arena, clauses.lastprivates, item);
        if (!is_listed(&clauses, directive, *each))
            add_inherited(arena, &clauses, directive, *each, true);
    }
    /* A section that a region reduces is written through its pointer. */
    for (const struct directive *outer = directive; (outer = enclosing_construct(outer));)
        VEC_EACH (item, outer->openmp->reductions)
            if (!is_listed(&clauses, directive, item->symbol) &&
                stmt_names(directive->body, item->symbol))
                add_inherited(arena, &clauses, directive, item->symbol, false);
    return clauses;
}
