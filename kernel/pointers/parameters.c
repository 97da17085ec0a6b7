/* The loop's values and arrays: making those that the host works out, and dropping unused ones. */
#include "ir/build.h"
#include "ir/walk.h"
#include "kernel/pointers/steps.h"
#include "support/text.h"

#include <ctype.h>

/* ---- Making */

/* `m->rows[2]` gives m_rows_2. */
static const char *identifier_of(struct arena *arena, const char *spelling)
{
    struct text name = {.arena = arena};
    bool is_after_gap = false;
    for (const char *at = spelling; *at; at++) {
        bool is_gap = ispunct((unsigned char)*at) ? *at != '_' : *at == ' ';
        if (!is_gap && is_after_gap && name.length > 0)
            text_append(&name, "_", 1);
        if (!is_gap)
            text_append(&name, at, 1);
        is_after_gap = is_gap;
    }
    return isdigit((unsigned char)*text_string(&name)) ? "chosen" : text_string(&name);
}

static struct ir_var *value_for(struct resolver *resolver, const struct ir_expr *source)
{
    struct arena *arena = resolver->arena;
    VEC_EACH (value, resolver->loop->values)
        if ((*value)->place && ir_equal((*value)->place, source))
            return (*value)->var;
    const char *name = identifier_of(arena, spell_expr(resolver, source));
    if (source->kind == IR_CAST)
        name = arena_format(arena, "%s_address", name);
    struct ir_value *value = NEW(arena, struct ir_value);
    value->var = ir_new_var(arena, IR_VALUE, name, source->type);
    value->place = source;
    VEC_PUSH(arena, resolver->loop->values, value);
    return value->var;
}

static struct ir_var *array_for(struct resolver *resolver, const struct ir_expr *source)
{
    struct arena *arena = resolver->arena;
    VEC_EACH (array, resolver->loop->arrays)
        if ((*array)->place && ir_equal((*array)->place, source))
            return (*array)->var;
    struct ir_array *array = NEW(arena, struct ir_array);
    array->spelling = spell_expr(resolver, source);
    array->var = ir_new_var(arena, IR_BUFFER, identifier_of(arena, array->spelling), source->type);
    array->place = source;
    VEC_PUSH(arena, resolver->loop->arrays, array);
    return array->var;
}

const struct ir_expr *host_parameter(struct resolver *resolver, const struct ir_expr *source)
{
    bool is_pointer = source->type->kind == IR_POINTER;
    struct ir_var *var = is_pointer ? array_for(resolver, source) : value_for(resolver, source);
    return ir_located(resolver->arena, ir_use(resolver->arena, var), source->loc);
}

/* ---- Dropping */

struct users {
    struct arena *arena;
    const struct ir_loop *loop;
    struct table kernel, host; /* The variables that each needs. */
};

static bool note_host_use(const struct ir_expr *expr, void *context);

/* The host computes the variable, so it needs what that is computed from. */
static void need_on_host(struct users *users, const struct ir_var *var)
{
    if (table_get(&users->host, var))
        return;
    table_put(users->arena, &users->host, var, var);
    VEC_EACH (value, users->loop->values)
        if ((*value)->var == var)
            ir_any_expr((*value)->place, note_host_use, users);
    const struct ir_array *array = array_of_var(users->loop, var);
    if (array)
        ir_any_expr(array->place, note_host_use, users);
}

static bool note_host_use(const struct ir_expr *expr, void *context)
{
    if (expr->kind == IR_VAR)
        need_on_host(context, expr->var);
    return false;
}

static void need_in_kernel(struct users *users, const struct ir_var *var)
{
    table_put(users->arena, &users->kernel, var, var);
    need_on_host(users, var);
}

static bool note_kernel_use(const struct ir_expr *expr, void *context)
{
    if (expr->kind == IR_VAR || expr->kind == IR_LINK)
        need_in_kernel(context, expr->var);
    return false;
}

/* Keeps in `all` those that kernels need, and moves to `host_only` those that only the host does.
 */
#define SORT_BY_USER(users, all, host_only)                  \
    do {                                                     \
        int kept = 0;                                        \
        VEC_EACH (each, all) {                               \
            if (table_get(&(users).kernel, (*each)->var))    \
                (all).items[kept++] = *each;                 \
            else if (table_get(&(users).host, (*each)->var)) \
                VEC_PUSH((users).arena, host_only, *each);   \
        }                                                    \
        (all).count = kept;                                  \
    } while (0)

void prune_parameters(struct resolver *resolver)
{
    struct ir_loop *loop = resolver->loop;
    struct users users = {.arena = resolver->arena, .loop = loop};
    ir_any_expr_in(&loop->nest, note_kernel_use, &users);
    VEC_EACH (reduction, loop->reductions) {
        need_in_kernel(&users, reduction->array->var);
        ir_any_expr(reduction->first, note_kernel_use, &users);
        ir_any_expr(reduction->length, note_kernel_use, &users);
    }
    VEC_EACH (result, loop->results)
        need_in_kernel(&users, result->array->var);
    SORT_BY_USER(users, loop->values, loop->host_values);
    SORT_BY_USER(users, loop->arrays, loop->host_arrays);
}
