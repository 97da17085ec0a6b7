#include "codegen/openmp/lowering.h"

#include "analysis/nest/counted.h"
#include "analysis/nest/syntax.h"
#include "analysis/openmp/sharing.h"
#include "codegen/patch.h"
#include "parser/walk.h"
#include "support/text.h"

struct lowerer {
    struct arena *arena;
    const struct unit *unit;
    struct patch patch;
};

/* What stands in the place of a pragma, and after its statement. */
struct brackets {
    struct text opening, closing;
};

/* ---- Private copies */

/* The operators that may meet the original value twice start from it. */
static void print_reduced_copy(struct brackets *outer, struct brackets *inner,
                               const struct private_copy *copy)
{
    const char *name = copy->symbol->name, *op = reduction_spelling(copy->op);
    bool is_sum = copy->op == REDUCE_ADD || copy->op == REDUCE_SUB;
    const char *start = is_sum || copy->op == REDUCE_BIT_XOR ? "0"
                        : copy->op == REDUCE_MUL             ? "1"
                                                             : name;
    text_print(&outer->opening, " __typeof__(%s) mc_part_%s = %s;", name, name, start);
    text_print(&inner->opening, " __typeof__(%s) %s = mc_part_%s;", name, name, name);
    text_print(&inner->closing, " mc_part_%s = %s;", name, name);
    if (copy->op == REDUCE_MIN || copy->op == REDUCE_MAX)
        text_print(&outer->closing, " if (mc_part_%s %c %s) %s = mc_part_%s;", name,
                   copy->op == REDUCE_MIN ? '<' : '>', name, name, name);
    else
        text_print(&outer->closing, " %s = %s %s mc_part_%s;", name, name, is_sum ? "+" : op, name);
}

static void print_copy(struct brackets *outer, struct brackets *inner,
                       const struct private_copy *copy)
{
    const char *name = copy->symbol->name;
    if (copy->kind == COPY_REDUCED) {
        print_reduced_copy(outer, inner, copy);
    } else if (copy->kind == COPY_FRESH) {
        text_print(&inner->opening, " __typeof__(%s) %s;", name, name);
    } else if (copy->symbol->type->kind == TYPE_ARRAY) {
        text_print(&outer->opening, " const void *mc_outer_%s = %s;", name, name);
        text_print(&inner->opening,
                   " __typeof__(%s) %s; __builtin_memcpy(%s, mc_outer_%s, sizeof %s);", name, name,
                   name, name, name);
    } else {
        text_print(&outer->opening, " __typeof__(%s) mc_outer_%s = %s;", name, name, name);
        text_print(&inner->opening, " __typeof__(%s) %s = mc_outer_%s;", name, name, name);
    }
}

/* ---- Loops */

static const char *item_text(const struct lowerer *lowerer, const struct omp_item *item)
{
    return item->tokens.last ? tokens_text(lowerer->arena, &lowerer->unit->tokens, item->tokens)
                             : item->symbol->name;
}

static void print_list(const struct lowerer *lowerer, struct text *out, const char *clause,
                       omp_items items)
{
    VEC_EACH (item, items)
        text_print(out, " %s(%s)", clause, item_text(lowerer, item));
}

/* The variable that holds the value of a region's `if` clause. */
static const char *condition_name(struct arena *arena, const struct directive *region)
{
    return arena_format(arena, "mc_if_%d", region->tokens.first);
}

/* A loop is serial where the `if` clause of a region around it is false. */
static const char *loop_condition(struct arena *arena, const struct directive *loop)
{
    const char *condition = loop->openmp->condition;
    for (const struct directive *outer = loop;
         (outer = enclosing_construct(outer)) && !is_loop_construct(outer);)
        if (outer->openmp->condition)
            condition = arena_format(arena, "%s && (%s)", condition_name(arena, outer),
                                     condition ? condition : "1");
    return condition;
}

static void print_loop_pragma(const struct lowerer *lowerer, struct text *out,
                              const struct directive *directive)
{
    struct loop_clauses clauses = find_loop_clauses(lowerer->unit, directive);
    const char *condition = loop_condition(lowerer->arena, directive);
    text_print(out, "\n#pragma mc openmp parallel for collapse(%d)", clauses.collapse);
    print_list(lowerer, out, "private", clauses.privates);
    print_list(lowerer, out, "firstprivate", clauses.firstprivates);
    print_list(lowerer, out, "lastprivate", clauses.lastprivates);
    print_list(lowerer, out, "map", clauses.maps);
    VEC_EACH (item, clauses.reductions)
        text_print(out, " reduction(%s: %s)", reduction_spelling(item->op),
                   item_text(lowerer, item));
    if (condition)
        text_print(out, " if(%s)", condition);
}

/* Each iteration works out a linear variable from its own number. */
static const char *linear_starts(const struct lowerer *lowerer, struct text *opening,
                                 const struct directive *directive)
{
    struct text starts = {.arena = lowerer->arena};
    struct counted_loop loop;
    VEC_EACH (item, directive->openmp->linears) {
        if (!find_counted_loop(directive->body, &loop) || item->symbol == loop.index)
            continue;
        const char *name = item->symbol->name, *first = expr_text(lowerer->unit, loop.first);
        text_print(opening, " __typeof__(%s) mc_start_%s = %s;", name, name, name);
        text_print(&starts, "%s = mc_start_%s + (long)((%s) - (%s)) / (%s) * (%s); ", name, name,
                   loop.subtracts ? first : loop.index->name,
                   loop.subtracts ? loop.index->name : first,
                   loop.step ? expr_text(lowerer->unit, loop.step) : "1", item->step);
    }
    return text_string(&starts);
}

/* ---- Constructs */

static void take_atomic(struct lowerer *lowerer, const struct directive *directive)
{
    patch_pragma(&lowerer->patch, directive,
                 arena_format(lowerer->arena, "#pragma mc openmp atomic %s%s",
                              atomic_spelling(directive->atomic),
                              directive->captures ? " capture" : ""));
}

static void take_region(struct lowerer *lowerer, const struct directive *directive, bool launches)
{
    struct arena *arena = lowerer->arena;
    struct brackets outer = {{.arena = arena}, {.arena = arena}}, inner = outer;
    bool is_loop = is_loop_construct(directive);
    if (directive->openmp->condition && !is_loop)
        text_print(&outer.opening, " const int %s = !!(%s);", condition_name(arena, directive),
                   directive->openmp->condition);
    private_copies copies = find_private_copies(lowerer->unit, directive);
    VEC_EACH (copy, copies)
        print_copy(&outer, &inner, copy);
    const char *starts = is_loop ? linear_starts(lowerer, &inner.opening, directive) : "";
    if (is_loop && launches)
        print_loop_pragma(lowerer, &inner.opening, directive);

    bool has_outer = outer.opening.length > 0;
    patch_pragma(&lowerer->patch, directive,
                 arena_format(arena, "{%s%s%s", text_string(&outer.opening), has_outer ? " {" : "",
                              text_string(&inner.opening)));
    patch_wrap(&lowerer->patch, directive->body->tokens, "",
               arena_format(arena, "%s%s%s }", text_string(&inner.closing), has_outer ? " }" : "",
                            text_string(&outer.closing)));
    if (*starts)
        patch_wrap(&lowerer->patch, directive->body->loop.body->tokens,
                   arena_format(arena, "{ %s", starts), " }");
}

static void take_construct(struct lowerer *lowerer, const struct directive *directive,
                           bool launches)
{
    if (directive->openmp->parts == OMP_ATOMIC)
        take_atomic(lowerer, directive);
    else if (directive->kind == DIRECTIVE_REGION && directive->openmp->parts != OMP_DATA)
        take_region(lowerer, directive, launches);
    else if (directive->kind == DIRECTIVE_REGION || directive->openmp->parts != OMP_HINT)
        patch_pragma(&lowerer->patch, directive, ""); /* Declarations stay. */
}

static bool add_label(struct stmt *stmt, void *context)
{
    if (stmt->kind == STMT_LABEL)
        text_print(context, " __label__ %s;", stmt->label.name);
    return true;
}

static const char *team_flag(struct arena *arena, const struct team_choice *choice)
{
    return arena_format(arena, "mc_team_is_needed_%d", choice->directive->tokens.first);
}

/* mesicc's version comes first: only the first is tied to the columns of the user's file. */
static void write_both_versions(struct lowerer *lowerer, const struct team_choice *choice)
{
    struct arena *arena = lowerer->arena;
    const struct directive *directive = choice->directive;
    struct text test = {.arena = arena}, labels = {.arena = arena};
    text_print(&test, "{ if (omp_get_level() == 0");
    if (choice->use.external.count > 0)
        text_print(&test, " && !%s", team_flag(arena, choice));
    if (directive->openmp->condition && choice->use.has_orphans)
        text_print(&test, " && (%s)", directive->openmp->condition);
    text_print(&test, ") ");
    walk_stmt(&(struct visitor){.stmt = add_label, .context = &labels}, directive->stmt);
    patch_wrap(&lowerer->patch, directive->stmt->tokens, text_string(&test),
               arena_format(arena, " else {%s%s} }", text_string(&labels),
                            patch_original(&lowerer->patch, directive->stmt->tokens)));
}

static void give_team_size(struct lowerer *lowerer, const struct team_choice *choice)
{
    const char *asked = choice->directive->openmp->team_size;
    VEC_EACH (call, choice->size_calls)
        patch_replace(&lowerer->patch, (*call)->tokens,
                      asked ? arena_format(lowerer->arena, "(int)(%s)", asked)
                            : "omp_get_max_threads()");
}

static void lower_choice(struct lowerer *lowerer, const struct team_choice *choice)
{
    const struct directive *root = choice->directive;
    if (choice->fate == FATE_KEPT)
        return;
    if (choice->fate == FATE_BOTH)
        write_both_versions(lowerer, choice);
    give_team_size(lowerer, choice);
    take_construct(lowerer, root, choice->fate != FATE_PLAIN);
    if (root->openmp->parts == OMP_DATA)
        return;
    VEC_EACH (inner, lowerer->unit->constructs)
        if (*inner != root && (*inner)->openmp && stmt_contains(root->stmt, (*inner)->stmt))
            take_construct(lowerer, *inner, choice->fate != FATE_PLAIN);
}

/* The target is the host, and a block whose life libmc sees may stay on the device. */
static bool lower_allocation(struct expr *call, void *context)
{
    struct lowerer *lowerer = context;
    const char *name = library_callee(call);
    if (!is_one_of(name, "omp_target_alloc omp_target_free") || call->call.arguments.count != 2)
        return true;
    const struct expr *device = call->call.arguments.items[1];
    if (expr_has_side_effects(device) && !*library_callee(device))
        return true;
    patch_replace(&lowerer->patch, call->call.callee->tokens,
                  is_one_of(name, "omp_target_free") ? "__builtin_free" : "__builtin_malloc");
    patch_replace(
        &lowerer->patch,
        (struct token_range){call->call.arguments.items[0]->tokens.last + 1, device->tokens.last},
        "");
    return true;
}

static bool asks_other_files(const struct team_choice *choice)
{
    return choice->fate == FATE_BOTH && choice->use.external.count > 0;
}

const char *lower_openmp(const struct unit *unit, const struct teams *teams)
{
    struct lowerer lowerer = {unit->arena, unit, patch_new(unit)};
    struct text declarations = {.arena = unit->arena};
    text_line(&declarations, "extern int omp_get_level(void), omp_get_max_threads(void);");
    VEC_EACH (choice, teams->choices) {
        lower_choice(&lowerer, choice);
        if (asks_other_files(choice))
            text_line(&declarations, "static int %s;", team_flag(unit->arena, choice));
    }
    VEC_EACH (function, unit->functions)
        walk_stmt(&(struct visitor){.expr = lower_allocation, .context = &lowerer},
                  (*function)->body);
    return lowerer.patch.has_edits ? patch_print(&lowerer.patch, text_string(&declarations)) : NULL;
}

/* ---- Across files */

static const char *any_needs_team(struct arena *arena, symbol_list functions)
{
    struct text test = {.arena = arena};
    VEC_EACH (function, functions)
        text_print(&test, "%sMC_NEEDS_TEAM(%s)", test.length ? " || " : "", (*function)->name);
    return text_string(&test);
}

const char *team_needs_text(const struct unit *unit, const struct teams *teams)
{
    struct text out = {.arena = unit->arena};
    VEC_EACH (function, teams->functions) {
        const struct symbol *symbol = function->symbol;
        const struct team_use *use = &function->use;
        bool needs = team_need_of(use).what;
        if (symbol->linkage == LINKAGE_EXTERNAL && (needs || use->external.count > 0))
            text_line(&out, "MC_TEAM_ANSWER(%s, %s)", symbol->name,
                      needs ? "1" : any_needs_team(unit->arena, use->external));
    }
    VEC_EACH (choice, teams->choices)
        if (asks_other_files(choice))
            text_line(&out, "MC_TEAM_QUESTION(%s, %s)", team_flag(unit->arena, choice),
                      any_needs_team(unit->arena, choice->use.external));
    return out.length ? arena_format(unit->arena, "#include \"mc_team.h\"\n%s", text_string(&out))
                      : "";
}
