#include "analysis/host/strays.h"

#include "analysis/host/guarding.h"
#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"

/* In bytes. mc_guard_object finds the array of a pointer that lies this close before it. */
enum { HARMLESS_STEP_BACK = 16 };

struct offset {
    const struct expr *count;
    const struct type *pointer;
    const struct symbol *holder; /* As in the search. */
};

struct stray_search {
    const struct host_program *program;
    const struct host_function *function; /* Null among the globals. */
    struct strays strays;
    VEC(struct offset) offsets;
    struct table passed_on; /* The variables whose value, moved or not, is kept somewhere else. */
    /* Or null. The pointer that is being followed goes to this local, which no guard can name. */
    const struct symbol *holder;
    const struct stmt *directive; /* Around the pointer, or null. Its text is not edited. */
    bool directive_adds, directive_stores;
};

int64_t lowest_harmless_offset(const struct type *pointer)
{
    const int64_t size = type_size(pointer->base);
    return size > 0 ? -(HARMLESS_STEP_BACK / size) : 0;
}

/* ---- How a kept pointer was made */

static void note_step(struct stray_search *search, const struct type *pointer, enum op op,
                      const struct expr *count)
{
    const int64_t lowest = lowest_harmless_offset(pointer);
    int64_t constant;
    const bool is_constant = const_int(count, &constant);
    const bool steps_back =
        op == OP_SUB ? !is_constant || constant > -lowest : is_constant && constant < lowest;
    const bool is_in_doubt = op == OP_ADD && !is_constant && !is_never_negative(count);
    if (search->directive)
        search->directive_adds |= steps_back || is_in_doubt;
    else if (steps_back)
        search->strays.are_assumed = true;
    else if (is_in_doubt)
        VEC_PUSH(search->program->unit->arena, search->offsets,
                 (struct offset){count, pointer, search->holder});
}

static void follow_pointer(struct stray_search *search, const struct expr *pointer);

static void follow_place(struct stray_search *search, const struct expr *place)
{
    if (place->kind == EXPR_MEMBER) {
        follow_place(search, place->member.base);
    } else if (place->kind == EXPR_DEREF) {
        follow_pointer(search, place->operand);
    } else if (place->kind == EXPR_INDEX && place->index.base->type->kind == TYPE_POINTER) {
        note_step(search, place->index.base->type, OP_ADD, place->index.index);
        follow_pointer(search, place->index.base);
    }
}

static void follow_pointer(struct stray_search *search, const struct expr *pointer)
{
    if (!pointer || pointer->type->kind != TYPE_POINTER)
        return;
    if (pointer->kind == EXPR_NAME && pointer->symbol != search->holder) {
        table_put(search->program->unit->arena, &search->passed_on, pointer->symbol, pointer);
    } else if (changed_lvalue(pointer)) {
        follow_pointer(search, changed_lvalue(pointer));
    } else if (pointer->kind == EXPR_CONDITIONAL) {
        follow_pointer(search, pointer->conditional.then ?: pointer->conditional.condition);
        follow_pointer(search, pointer->conditional.otherwise);
    } else if (pointer->kind == EXPR_COMMA) {
        follow_pointer(search, pointer->binary.right);
    } else if (pointer->kind == EXPR_BINARY) {
        note_step(search, pointer->type, pointer->binary.op, pointer->binary.right);
        follow_pointer(search, pointer->binary.left);
    } else if (pointer->kind == EXPR_CAST) {
        (pointer->cast.kind == CAST_CONVERT ? follow_pointer : follow_place)(search,
                                                                             pointer->cast.operand);
    } else if (pointer->kind == EXPR_ADDRESS) {
        follow_place(search, pointer->operand);
    } else if (pointer->kind == EXPR_STATEMENT) {
        const struct stmt *last = VEC_LAST(pointer->block->block);
        follow_pointer(search, last->kind == STMT_EXPR ? last->expr : NULL);
    }
}

/* ---- Where pointers are kept */

/* Whether a variable lives wholly inside code that has no hoisted guard of its own: a function that
 * its callers guard, or an innermost loop. The guards in front see how its value was made. */
static bool is_unseen_by_guards(const struct stray_search *search, const struct symbol *variable)
{
    if (!variable || variable->type->kind != TYPE_POINTER ||
        variable->storage != STORAGE_AUTOMATIC || variable->is_address_taken)
        return false;
    if (!search->function->guards_itself)
        return true;
    const struct stmt *loop = variable->declaration;
    while (loop && !stmt_is_loop(loop))
        loop = loop->parent;
    return loop && !holds_loop(loop->loop.body) &&
           is_guarded_once(search->program, search->function, loop);
}

/* `variable` is all that receives the value, or else null. */
static void keep_in(struct stray_search *search, const struct symbol *variable,
                    const struct expr *value)
{
    if (!value || value->type->kind != TYPE_POINTER)
        return;
    search->holder = is_unseen_by_guards(search, variable) ? variable : NULL;
    follow_pointer(search, value);
}

static void search_initializer(struct stray_search *search, const struct symbol *variable,
                               const struct initializer *initializer)
{
    if (initializer)
        VEC_EACH (item, initializer->items)
            keep_in(search, variable, item->value);
}

static void search_assignment(struct stray_search *search, const struct expr *expr)
{
    const struct expr *target = expr->assign.target;
    const struct symbol *root = expr_root_variable(target);
    search->directive_stores |=
        !root ||
        (target->kind != EXPR_NAME && search->directive &&
         (root->storage != STORAGE_AUTOMATIC || root->token < search->directive->tokens.first));
    keep_in(search, root, expr->assign.op == OP_NONE ? expr->assign.value : target);
    if (expr->assign.op != OP_NONE)
        note_step(search, expr->type, expr->assign.op, expr->assign.value);
}

static bool search_expr(struct expr *expr, void *context)
{
    struct stray_search *search = context;
    if (expr->kind == EXPR_ASSIGN && expr->type->kind == TYPE_POINTER)
        search_assignment(search, expr);
    else if (expr->kind == EXPR_COMPOUND_LITERAL)
        search_initializer(search, NULL, expr->literal.initializer);
    else if (expr->kind == EXPR_CALL && !find_callee(search->program, expr).library)
        VEC_EACH (argument, expr->call.arguments)
            keep_in(search, NULL, *argument);
    return true;
}

static bool search_stmt(struct stmt *stmt, void *context)
{
    struct stray_search *search = context;
    if (stmt->kind == STMT_RETURN) {
        keep_in(search, NULL, stmt->expr);
    } else if (stmt->kind == STMT_DECLARATION) {
        VEC_EACH (symbol, stmt->declared)
            search_initializer(search, *symbol, (*symbol)->initializer);
    } else if (stmt->kind == STMT_DIRECTIVE && !search->directive) {
        /* Pointers leave a parallel loop through memory, as when it fills a row table. */
        search->directive = stmt;
        search->directive_adds = search->directive_stores = false;
        walk_stmt_children(&(struct visitor){search_expr, search_stmt, search}, stmt);
        search->strays.are_assumed |= search->directive_adds && search->directive_stores;
        search->directive = NULL;
        return false;
    }
    return true;
}

struct strays find_strays(const struct host_program *program)
{
    struct stray_search search = {.program = program};
    VEC_EACH (global, program->unit->globals)
        search_initializer(&search, NULL, (*global)->initializer);
    VEC_EACH (function, program->unit->functions) {
        search.function = host_function(program, *function);
        walk_stmt(&(struct visitor){search_expr, search_stmt, &search}, (*function)->body);
    }
    VEC_EACH (offset, search.offsets)
        if (!offset->holder || table_get(&search.passed_on, offset->holder))
            table_put(program->unit->arena, &search.strays.offsets, offset->count, offset->pointer);
    return search.strays;
}
