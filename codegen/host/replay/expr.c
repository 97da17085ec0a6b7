/* Expressions and places as steps. An expression is pure, so it may be left in the register of a
 * variable that it names. */
#include "codegen/host/replay/recorder.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <assert.h>
#include <string.h>

static bool is_aggregate(const struct ir_type *type)
{
    return type->kind == IR_ARRAY || type->kind == IR_RECORD;
}

static bool is_own_memory(const struct recorder *recorder, const struct ir_var *var)
{
    return var->storage == IR_CONSTANT || is_aggregate(var->type) ||
           table_get(&recorder->addressed, var);
}

bool is_in_register(const struct recorder *recorder, const struct ir_expr *place)
{
    return place->kind == IR_VAR && !is_own_memory(recorder, place->var);
}

static int number_of_array(const struct ir_loop *loop, const struct ir_var *var)
{
    return index_of_array(loop, array_of_var(loop, var));
}

static int number_of_value(const struct ir_loop *loop, const struct ir_var *var)
{
    int number = 0;
    while (loop->values.items[number]->var != var)
        number++;
    return number;
}

int register_of(struct recorder *recorder, struct ir_var *var)
{
    struct arena *arena = recorder->arena;
    const struct ir_loop *loop = recorder->compiled->loop;
    const int *known = table_get(&recorder->registers, var);
    if (known)
        return *known;
    const int to = new_register(recorder);
    table_put(arena, &recorder->registers, var, arena_copy(arena, &to, sizeof to));
    if (var->storage == IR_VALUE) {
        VEC_PUSH(arena, recorder->setup,
                 (struct step){"ARGUMENT", var->type, to, .a = number_of_value(loop, var)});
    } else if (var->storage == IR_BUFFER) {
        VEC_PUSH(arena, recorder->setup,
                 (struct step){"ARRAY", .to = to, .a = number_of_array(loop, var)});
    } else if (is_own_memory(recorder, var)) {
        VEC_PUSH(arena, recorder->setup, (struct step){"OWN", .to = to, .a = recorder->own.count});
        VEC_PUSH(arena, recorder->own, var);
    }
    return to;
}

/* ---- Places */

typedef int recording(struct recorder *recorder, const struct ir_expr *expr);

static int record_choice(struct recorder *recorder, const struct ir_expr *condition,
                         const struct ir_expr *then, const struct ir_expr *otherwise,
                         recording *record_arm)
{
    int *second = new_step_label(recorder), *end = new_step_label(recorder);
    add_jump_unless(recorder, record_expr(recorder, condition), second);
    const int to = add_result(recorder, (struct step){"MOVE", .a = record_arm(recorder, then)});
    add_jump(recorder, end);
    place_step_label(recorder, second);
    add_step(recorder, (struct step){"MOVE", .to = to, .a = record_arm(recorder, otherwise)});
    place_step_label(recorder, end);
    return to;
}

static int record_address(struct recorder *recorder, const struct ir_expr *place);

/* Gives a step the pointer and the subscript of an IR_INDEX. */
static void record_element(struct recorder *recorder, const struct ir_expr *element,
                           struct step *step)
{
    const struct ir_expr *base = element->operands[0], *subscript = element->operands[1];
    const bool is_pointer = base->type->kind == IR_POINTER;
    const bool is_buffer = base->kind == IR_VAR && base->var->storage == IR_BUFFER;
    const bool may_be_own =
        is_pointer ? !is_buffer && recorder->own.count > 0 : ir_place_var(base) != NULL;
    recorder->hides_subscripts |= may_be_own && subscript->kind != IR_INT;
    step->a = is_pointer ? record_expr(recorder, base) : record_address(recorder, base);
    step->b = record_expr(recorder, subscript);
}

static int record_address(struct recorder *recorder, const struct ir_expr *place)
{
    const struct ir_expr *const *operands = place->operands;
    struct step step = {"OFFSET", .c = 1};
    switch (place->kind) {
    case IR_VAR:
        return register_of(recorder, place->var);
    case IR_SELECT:
        return record_choice(recorder, operands[0], operands[1], operands[2], record_address);
    case IR_MEMBER:
        step.a = record_address(recorder, operands[0]);
        step.b = constant_register(recorder, place->field->offset);
        break;
    default:
        assert(place->kind == IR_INDEX);
        record_element(recorder, place, &step);
        if (place->type->size <= INT32_MAX)
            step.c = (int)place->type->size;
        else
            step.b = add_result(recorder,
                                (struct step){"MUL", &ir_i64, .a = step.b,
                                              .b = constant_register(recorder, place->type->size)});
    }
    return step.b == ZERO_REGISTER ? step.a : add_result(recorder, step);
}

static struct loc loc_of_place(const struct ir_expr *place)
{
    while (!place->loc.file && place->operand_count > 0)
        place = place->operands[0];
    return place->loc;
}

static struct step access_step(struct recorder *recorder, const char *operation,
                               const struct ir_expr *place, enum sharing sharing)
{
    struct step step = {operation, .type = place->type};
    if (place->kind == IR_INDEX)
        record_element(recorder, place, &step);
    else
        step.a = record_address(recorder, place);
    step.c = add_access_site(recorder, loc_of_place(place), sharing);
    return step;
}

int record_load(struct recorder *recorder, const struct ir_expr *place, enum sharing sharing)
{
    if (is_in_register(recorder, place))
        return register_of(recorder, place->var);
    return add_result(recorder, access_step(recorder, "GET", place, sharing));
}

static void record_copy(struct recorder *recorder, const struct ir_expr *place,
                        const struct ir_expr *value, enum sharing sharing)
{
    struct step step = {"COPY", .b = (int)place->type->size};
    step.a = record_address(recorder, value);
    step.to = record_address(recorder, place);
    step.c = add_access_site(recorder, loc_of_place(place), sharing);
    add_access_site(recorder, loc_of_place(value), sharing_of_place(recorder, value, false));
    add_step(recorder, step);
}

void record_store(struct recorder *recorder, const struct ir_expr *place,
                  const struct ir_expr *value, enum sharing sharing)
{
    if (is_aggregate(place->type)) {
        record_copy(recorder, place, value, sharing);
        return;
    }
    const int result = record_expr(recorder, value);
    if (is_in_register(recorder, place)) {
        const int to = register_of(recorder, place->var);
        add_step(recorder, (struct step){"MOVE", .to = to, .a = result});
        return;
    }
    struct step step = access_step(recorder, "PUT", place, sharing);
    step.to = result;
    add_step(recorder, step);
}

static int record_link(struct recorder *recorder, const struct ir_expr *link)
{
    const struct ir_expr *slot = link->operands[0];
    const int address = record_address(recorder, slot);
    const int site = add_access_site(recorder, loc_of_place(slot), SHARING_ALONE);
    const int row = add_result(recorder, (struct step){"GET", &ir_u64, .a = address, .c = site});
    return add_result(recorder,
                      (struct step){"FOLLOW", .a = address, .b = row,
                                    .c = number_of_array(recorder->compiled->loop, link->var)});
}

/* ---- Operators */

static int record_operation(struct recorder *recorder, const char *operation,
                            const struct ir_expr *left, const struct ir_expr *right)
{
    struct step step = {operation, .type = left->type};
    step.a = record_expr(recorder, left);
    step.b = right ? record_expr(recorder, right) : ZERO_REGISTER;
    return add_result(recorder, step);
}

static int record_pointer_difference(struct recorder *recorder, const struct ir_expr *expr)
{
    const int bytes = record_operation(recorder, "SUB", expr->operands[0], expr->operands[1]);
    const int64_t size = expr->operands[0]->type->element->size;
    const int divisor = constant_register(recorder, size > 0 ? size : 1);
    return add_result(recorder, (struct step){"DIV", &ir_i64, .a = bytes, .b = divisor});
}

static int record_operator(struct recorder *recorder, const struct ir_expr *expr)
{
    static const char *const names[] = {
        [IR_ADD] = "ADD",     [IR_SUB] = "SUB",     [IR_MUL] = "MUL",   [IR_DIV] = "DIV",
        [IR_MOD] = "MOD",     [IR_BIT_AND] = "AND", [IR_BIT_OR] = "OR", [IR_BIT_XOR] = "XOR",
        [IR_SHL] = "SHL",     [IR_SHR] = "SHR",     [IR_MIN] = "MIN",   [IR_MAX] = "MAX",
        [IR_LT] = "LT",       [IR_LE] = "LE",       [IR_GT] = "LT",     [IR_GE] = "LE",
        [IR_EQ] = "EQ",       [IR_NE] = "NE",       [IR_NOT] = "EQ",    [IR_NEGATE] = "NEG",
        [IR_BIT_NOT] = "NOT",
    };
    const struct ir_expr *left = expr->operands[0];
    const struct ir_expr *right = expr->kind == IR_BINARY ? expr->operands[1] : NULL;
    if (expr->op == IR_AND)
        return record_choice(recorder, left, right, ir_int(recorder->arena, &ir_bool, false),
                             record_expr);
    if (expr->op == IR_OR)
        return record_choice(recorder, left, ir_int(recorder->arena, &ir_bool, true), right,
                             record_expr);
    if (expr->op == IR_SUB && left->type->kind == IR_POINTER)
        return record_pointer_difference(recorder, expr);
    if (right && (expr->op == IR_GT || expr->op == IR_GE))
        return record_operation(recorder, names[expr->op], right, left);
    return record_operation(recorder, names[expr->op], left, right);
}

/* `a < b ? a : b` and its kin come out nearly the same whichever way rounding tips the test. */
static int record_select(struct recorder *recorder, const struct ir_expr *expr)
{
    const struct ir_expr *test = expr->operands[0], *then = expr->operands[1],
                         *otherwise = expr->operands[2];
    if (expr->type->kind == IR_FLOAT && test->kind == IR_BINARY && ir_is_ordering(test->op)) {
        const bool is_less = test->op == IR_LT || test->op == IR_LE;
        const struct ir_expr *low = test->operands[!is_less], *high = test->operands[is_less];
        if (ir_equal(then, low) && ir_equal(otherwise, high))
            return record_operation(recorder, "LESSER", low, high);
        if (ir_equal(then, high) && ir_equal(otherwise, low))
            return record_operation(recorder, "GREATER", low, high);
    }
    return record_choice(recorder, test, then, otherwise, record_expr);
}

/* A register holds an integer sign- or zero-extended, as its type says. */
static bool keeps_bits(const struct ir_type *from, const struct ir_type *to)
{
    if (from->kind == IR_FLOAT || to->kind == IR_FLOAT)
        return ir_same_type(from, to);
    return to->size == ir_i64.size || from->kind == IR_BOOL ||
           (to->size > from->size && to->is_signed >= from->is_signed);
}

static int record_cast(struct recorder *recorder, const struct ir_expr *cast)
{
    const struct ir_expr *operand = cast->operands[0];
    if (cast->type->kind == IR_BOOL)
        return record_operation(recorder, "NE", operand, NULL);
    const int value = record_expr(recorder, operand);
    if (keeps_bits(operand->type, cast->type))
        return value;
    return add_result(recorder,
                      (struct step){"CONVERT", cast->type, .a = value, .from = operand->type});
}

static int record_call(struct recorder *recorder, const struct ir_expr *call)
{
    const int first = recorder->register_count;
    recorder->register_count += call->operand_count;
    for (int at = 0; at < call->operand_count; at++) {
        const int argument = record_expr(recorder, call->operands[at]);
        add_step(recorder, (struct step){"MOVE", .to = first + at, .a = argument});
    }
    return add_result(recorder, (struct step){"APPLY", call->type, .a = first,
                                              .c = add_named_site(recorder, call->text)});
}

int record_expr(struct recorder *recorder, const struct ir_expr *expr)
{
    int64_t bits;
    switch (expr->kind) {
    case IR_INT:
        return constant_register(recorder, expr->integer);
    case IR_REAL:
        memcpy(&bits, &expr->real, sizeof bits);
        return constant_register(recorder, bits);
    case IR_ADDRESS:
        return record_address(recorder, expr->operands[0]);
    case IR_UNARY:
    case IR_BINARY:
        return record_operator(recorder, expr);
    case IR_SELECT:
        return record_select(recorder, expr);
    case IR_CAST:
        return record_cast(recorder, expr);
    case IR_CALL:
        return record_call(recorder, expr);
    case IR_LINK:
        return record_link(recorder, expr);
    default:
        assert(ir_is_place(expr));
        return record_load(recorder, expr, sharing_of_place(recorder, expr, false));
    }
}
