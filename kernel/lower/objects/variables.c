/* Names and the declarations of an iteration's own variables. */
#include "ir/rewrite.h"
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"

/* A device sets memory aside for the locals of each of its hundreds of thousands of threads. So a
 * local above the first size lies in scratch memory, and so does an array of variable length at a
 * launch where it is above the second. */
enum { MAX_LOCAL_BYTES = 32 * 1024, VARIABLE_ARRAY_BYTES = 8 * 1024 };

/* A shorter const array is better off in registers than in a table. */
enum { MIN_TABLE_ITEMS = 32 };

void bind_name(struct lowering *l, const struct symbol *symbol, struct lvalue object)
{
    table_put(l->arena, &l->bindings, symbol, arena_copy(l->arena, &object, sizeof object));
}

/* A definition that reads something which may have changed since no longer gives the value. */
static value_ref look_up_definition(struct ir_rewrite *rewrite, value_ref expr)
{
    const struct lowering *l = rewrite->context;
    value_ref value = expr->kind == IR_VAR ? table_get(&l->definitions, expr->var) : NULL;
    return value && is_unchanging(l, value) ? ir_rewrite_expr(rewrite, value) : NULL;
}

static value_ref element_count(struct lowering *l, const struct symbol *symbol)
{
    struct ir_rewrite rewrite = {.arena = l->arena, .expr = look_up_definition, .context = l};
    return ir_rewrite_expr(&rewrite, flat_count(l, symbol->type));
}

static bool is_fixed_count(value_ref count)
{
    return count->kind == IR_INT && count->integer > 0 && count->integer <= INT32_MAX;
}

static bool is_flat_array(const struct symbol *symbol)
{
    return symbol->type->kind == TYPE_ARRAY && type_size(symbol->type) <= 0;
}

static bool has_variable_length(struct lowering *l, const struct symbol *symbol)
{
    return is_flat_array(symbol) && !is_fixed_count(element_count(l, symbol));
}

/* A device must know an array's size beforehand. One of variable length gets a fixed amount of
 * room, for the kernels that run where that is enough. */
static const struct ir_type *flat_array_type(struct lowering *l, const struct symbol *symbol)
{
    const struct ir_type *element = lower_target_type(l, symbol->type);
    if (!has_variable_length(l, symbol))
        return ir_array_of(l->arena, element, element_count(l, symbol)->integer);
    const struct nest_variable *outside = nest_variable(l->nest, symbol);
    if (outside && outside->is_live)
        obstacle(l, "the variable-length array '%s'", symbol->name);
    return ir_array_of(l->arena, element,
                       (VARIABLE_ARRAY_BYTES + element->size - 1) / element->size);
}

void declare_local(struct lowering *l, const struct symbol *symbol, struct ir_var *var)
{
    value_ref length = var->has_variable_length ? element_count(l, symbol) : NULL;
    emit(l, (struct ir_stmt){.kind = IR_DECLARE, .var = var, .limit = length});
}

static void make_workspace(struct lowering *l, struct ir_var *var)
{
    var->is_workspace = true;
    if (ir_holds_pointer(var->type))
        obstacle(l, "'%s', a large private variable that holds pointers", var->name);
}

static bool mark_if_large(struct ir_stmt *stmt, void *context)
{
    struct lowering *l = context;
    if (stmt->kind == IR_DECLARE && stmt->var->type->size > MAX_LOCAL_BYTES) {
        l->loc = stmt->loc;
        make_workspace(l, stmt->var);
    }
    return false;
}

void mark_large_temporaries(struct lowering *l, const ir_block *block)
{
    ir_any_stmt(block, mark_if_large, l);
}

struct ir_var *new_local(struct lowering *l, const struct symbol *symbol)
{
    bool is_flat = is_flat_array(symbol);
    const struct ir_type *type = is_flat ? flat_array_type(l, symbol) : lower_type(l, symbol->type);
    struct ir_var *var = ir_new_var(l->arena, IR_LOCAL, symbol->name, type);
    var->has_variable_length = has_variable_length(l, symbol);
    if (type->size > MAX_LOCAL_BYTES || var->has_variable_length)
        make_workspace(l, var);
    if (table_get(&l->assigned, symbol))
        table_put(l->arena, &l->assigned, var, var);
    if (table_get(&l->addressed, symbol))
        table_put(l->arena, &l->addressed, var, var);

    struct lvalue object = plain_lvalue(symbol->type, ir_use(l->arena, var));
    if (is_flat) {
        object.form = LVALUE_ELEMENTS;
        object.place = first_element(l, object.place);
    }
    bind_name(l, symbol, object);
    return var;
}

struct lvalue lower_name(struct lowering *l, const struct symbol *symbol)
{
    const struct lvalue *known = table_get(&l->bindings, symbol);
    if (known)
        return *known;
    struct lvalue object = import_variable(l, symbol);
    bind_name(l, symbol, object);
    return object;
}

/* Declares a variable together with its value, unless working that out needs the variable. */
static void define_variable(struct lowering *l, const struct symbol *symbol, struct ir_var *var,
                            const struct expr *initial)
{
    ir_block before = {0};
    ir_block *outer = emit_into(l, &before);
    value_ref value = lower_value(l, initial);
    emit_into(l, outer);
    if (ir_mentions(value, var) || ir_block_mentions(&before, var)) {
        emit(l, (struct ir_stmt){.kind = IR_DECLARE, .var = var});
        emit_all(l, &before);
        emit_assign(l, ir_use(l->arena, var), value);
        return;
    }
    emit_all(l, &before);
    emit(l, (struct ir_stmt){.kind = IR_DECLARE, .var = var, .value = value});
    if (never_changes(l, symbol))
        table_put(l->arena, &l->definitions, var, value);
}

/* The one expression that gives the whole variable, or null. */
static const struct expr *whole_value(const struct symbol *symbol)
{
    const struct initializer *initializer = symbol->initializer;
    if (!initializer || initializer->items.count != 1 || symbol->type->kind == TYPE_ARRAY ||
        symbol->type->kind == TYPE_COMPLEX)
        return NULL;
    const struct init_item *item = initializer->items.items;
    return item->type->kind == symbol->type->kind && item->type->tag == symbol->type->tag
               ? item->value
               : NULL;
}

static void declare_variable(struct lowering *l, const struct symbol *symbol)
{
    if (symbol->cleanup)
        obstacle(l, "the cleanup attribute of '%s'", symbol->name);
    struct lvalue table;
    if (symbol->initializer && symbol->initializer->items.count >= MIN_TABLE_ITEMS &&
        make_table(l, symbol, false, &table)) {
        bind_name(l, symbol, table);
        return;
    }
    struct ir_var *var = new_local(l, symbol);
    const struct expr *initial = whole_value(symbol);
    if (!initial) {
        declare_local(l, symbol, var);
        if (symbol->initializer)
            initialize(l, lower_name(l, symbol), symbol->initializer);
        return;
    }
    define_variable(l, symbol, var, initial);
    /* C does not count a const int as a constant, but users size their arrays with one. */
    value_ref value = table_get(&l->definitions, var);
    if (value && value->kind == IR_INT && (symbol->type->qualifiers & QUALIFIER_CONST))
        bind_name(l, symbol, plain_lvalue(symbol->type, value));
}

void lower_declaration(struct lowering *l, const struct stmt *stmt)
{
    VEC_EACH (each, stmt->declared) {
        const struct symbol *symbol = *each;
        if (symbol->declaration != stmt || symbol->kind == SYMBOL_FUNCTION)
            continue;
        l->loc = symbol->loc;
        evaluate_lengths(l, symbol->type, stmt->tokens);
        if (symbol->kind == SYMBOL_VARIABLE && symbol->storage == STORAGE_AUTOMATIC)
            declare_variable(l, symbol);
    }
}
