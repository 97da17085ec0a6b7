/* Variables that always hold their initial value, and string literals. A number becomes a constant
 * of the kernel, and anything larger a table in the module, so that no launch need pass it. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "parser/constant.h"
#include "parser/walk.h"

#include <string.h>

/* Devices promise 64 KiB of constant memory for a module. Most is kept for what can go nowhere
 * else. */
enum { UNIT_TABLE_BYTES = 56 * 1024, OPTIONAL_TABLE_BYTES = 16 * 1024 };

/* Up to this, a variable that never changes may well be the bound of a loop worth unrolling. */
enum { MAX_SMALL_CONSTANT = 256 };

static bool keeps_initial_value(struct lowering *l, const struct symbol *symbol)
{
    unsigned qualifiers = type_innermost_element(symbol->type)->qualifiers;
    if (symbol->kind != SYMBOL_VARIABLE || !symbol->initializer || symbol->is_weak ||
        (qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)))
        return false;
    return (qualifiers & QUALIFIER_CONST) ||
           (symbol->linkage != LINKAGE_EXTERNAL && !symbol->is_address_taken &&
            !is_ever_assigned(l, symbol));
}

static value_ref fold_number(struct lowering *l, const struct expr *expr)
{
    int64_t integer;
    long double real;
    if (type_is_integer(expr->type) && type_size(expr->type) <= 8 && const_int(expr, &integer))
        return constant(l, lower_type(l, expr->type), integer);
    if ((expr->type->kind == TYPE_FLOAT || expr->type->kind == TYPE_DOUBLE) &&
        const_float(expr, &real))
        return ir_real(l->arena, lower_type(l, expr->type), (double)real);
    return NULL;
}

/* Whether it is arithmetic on integers that were declared before `user`, and are known. */
static bool is_made_of_constants(struct lowering *l, const struct expr *expr,
                                 const struct symbol *user)
{
    if (!type_is_integer(expr->type) || type_size(expr->type) > 8)
        return false;
    if (expr->kind == EXPR_CAST)
        return is_made_of_constants(l, expr->cast.operand, user);
    if (expr->kind == EXPR_BINARY)
        return is_made_of_constants(l, expr->binary.left, user) &&
               is_made_of_constants(l, expr->binary.right, user);
    if (expr->kind == EXPR_NAME)
        return expr->symbol->id < user->id && keeps_initial_value(l, expr->symbol) &&
               lower_name(l, expr->symbol).place->kind == IR_INT;
    return expr->kind == EXPR_INTEGER;
}

value_ref known_constant(struct lowering *l, const struct symbol *symbol)
{
    if (!type_is_arithmetic(symbol->type) || symbol->type->kind == TYPE_COMPLEX ||
        !keeps_initial_value(l, symbol) || symbol->initializer->items.count != 1)
        return NULL;
    const struct expr *initial = symbol->initializer->items.items[0].value;
    value_ref number = fold_number(l, initial);
    if (!number && is_made_of_constants(l, initial, symbol))
        number = lower_value(l, initial);
    return number && number->operand_count == 0 ? number : NULL;
}

/* Short loops gain from known bounds. Other variables read better by their names. */
bool is_worth_building_in(value_ref number, const struct symbol *symbol)
{
    bool is_small = number->kind == IR_INT && number->integer >= -MAX_SMALL_CONSTANT &&
                    number->integer <= MAX_SMALL_CONSTANT;
    return is_small || (symbol->type->qualifiers & QUALIFIER_CONST);
}

/* ---- Tables */

static bool write_item(struct lowering *l, const struct init_item *item, unsigned char *bytes)
{
    int64_t size = type_size(item->type);
    if (item->type->kind == TYPE_ARRAY) {
        int64_t given = item->value->string.size;
        memset(bytes, 0, (size_t)size);
        memcpy(bytes, item->value->string.bytes, (size_t)(given < size ? given : size));
        return true;
    }
    value_ref number = fold_number(l, item->value);
    if (!number)
        return false;
    if (item->bit_field) {
        for (int bit = 0; bit < item->bit_field->bit_width; bit++) {
            int at = item->bit_field->bit_offset + bit;
            bytes[at / 8] &= ~(1 << at % 8);
            bytes[at / 8] |= (number->integer >> bit & 1) << at % 8;
        }
    } else if (item->type->kind == TYPE_FLOAT) {
        memcpy(bytes, &(float){(float)number->real}, sizeof(float));
    } else {
        memcpy(bytes, number->kind == IR_REAL ? (const void *)&number->real : &number->integer,
               (size_t)size);
    }
    return true;
}

/* `key` is a symbol or a string literal. */
static bool has_room(const struct lowering *l, const void *key, int64_t size, int64_t limit)
{
    return table_get(&l->shared->tables, key) ||
           (size > 0 && l->shared->table_bytes + size <= limit);
}

static struct lvalue add_table(struct lowering *l, const void *key, const char *name,
                               const struct type *type, const unsigned char *bytes)
{
    struct ir_var *var = table_get(&l->shared->tables, key);
    if (!var) {
        var = ir_new_var(l->arena, IR_CONSTANT, name, lower_type(l, type));
        var->bytes = bytes;
        l->shared->table_bytes += var->type->size;
        table_put(l->arena, &l->shared->tables, key, var);
    }
    bool is_listed = false;
    VEC_EACH (table, l->loop->tables)
        is_listed |= *table == var;
    if (!is_listed)
        VEC_PUSH(l->arena, l->loop->tables, var);
    return plain_lvalue(type, ir_use(l->arena, var));
}

bool make_table(struct lowering *l, const struct symbol *symbol, bool is_needed,
                struct lvalue *table)
{
    int64_t size = type_size(symbol->type);
    if (!keeps_initial_value(l, symbol) ||
        !has_room(l, symbol, size, is_needed ? UNIT_TABLE_BYTES : OPTIONAL_TABLE_BYTES))
        return false;
    unsigned char *bytes = arena_alloc(l->arena, (size_t)size);
    VEC_EACH (item, symbol->initializer->items)
        if (item->offset >= size || !write_item(l, item, bytes + item->offset))
            return false;
    *table = add_table(l, symbol, symbol->name, symbol->type, bytes);
    return true;
}

struct lvalue lower_string(struct lowering *l, const struct expr *expr)
{
    if (!has_room(l, expr, expr->string.size, UNIT_TABLE_BYTES))
        obstacle(l, "more string literals than fit in constant memory");
    return add_table(l, expr, "text", expr->type, (const void *)expr->string.bytes);
}
