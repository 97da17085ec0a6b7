#include "codegen/device/host_expr.h"

#include "codegen/device/expr/expr.h"
#include "ir/build.h"
#include "ir/walk.h"

static const char *function_name(struct arena *arena, const struct intrinsic *function)
{
    return arena_format(arena, "__builtin_%s", function->name);
}

static const struct dialect host_dialect = {
    .bool_type = "_Bool",
    .truth = {"0", "1"},
    .integer_types = {{"unsigned char", "signed char"},
                      {"unsigned short", "short"},
                      {"unsigned", "int"},
                      {"unsigned long", "long"}},
    .float_extremes = {{"__builtin_fminf", "__builtin_fmaxf"},
                       {"__builtin_fmin", "__builtin_fmax"}},
    .function_name = function_name,
    .pieces = {[PIECE_ADDRESS] = {"void *", NULL},
               [PIECE_INFINITY] = {"__builtin_inff()", NULL},
               [PIECE_NAN] = {"__builtin_nanf(\"\")", NULL}},
};

/* ---- Putting an expression in terms of numbers and bytes */

static const struct ir_type *host_type(struct arena *arena, const struct ir_type *type)
{
    if (type->kind == IR_POINTER && !ir_is_number(type->element))
        return ir_pointer_to(arena, &ir_void);
    return type;
}

static const struct ir_expr *in_host_terms(struct arena *arena, const struct ir_expr *expr);

static const struct ir_expr *as_bytes(struct arena *arena, const struct ir_expr *pointer)
{
    return ir_cast(arena, ir_pointer_to(arena, &ir_u8), pointer);
}

/* A pointer to the place, of any type. */
static const struct ir_expr *locate(struct arena *arena, const struct ir_expr *place)
{
    if (place->kind == IR_VAR)
        return ir_address(arena, place);
    const struct ir_expr *whole = place->operands[0];
    const struct ir_expr *base =
        whole->type->kind == IR_POINTER ? in_host_terms(arena, whole) : locate(arena, whole);
    if (place->kind == IR_MEMBER)
        return ir_address(arena, ir_index(arena, as_bytes(arena, base),
                                          ir_int(arena, &ir_i64, place->field->offset)));
    const struct ir_expr *index = in_host_terms(arena, place->operands[1]);
    if (ir_is_number(place->type))
        return ir_address(
            arena, ir_index(arena, ir_cast(arena, ir_pointer_to(arena, place->type), base), index));
    const struct ir_expr *offset =
        ir_binary_int(arena, IR_MUL, ir_cast(arena, &ir_i64, index), place->type->size);
    return ir_address(arena, ir_index(arena, as_bytes(arena, base), offset));
}

static const struct ir_expr *pointer_difference(struct arena *arena, const struct ir_expr *expr)
{
    const struct ir_expr *bytes =
        ir_binary(arena, IR_SUB, as_bytes(arena, in_host_terms(arena, expr->operands[0])),
                  as_bytes(arena, in_host_terms(arena, expr->operands[1])));
    return ir_binary_int(arena, IR_DIV, bytes, expr->operands[0]->type->element->size);
}

static const struct ir_expr *in_host_terms(struct arena *arena, const struct ir_expr *expr)
{
    const struct ir_type *type = host_type(arena, expr->type);
    if (expr->kind == IR_INDEX || expr->kind == IR_MEMBER)
        return ir_index(arena, ir_cast(arena, ir_pointer_to(arena, type), locate(arena, expr)),
                        ir_int(arena, &ir_i32, 0));
    if (expr->kind == IR_ADDRESS)
        return ir_cast(arena, type, locate(arena, expr->operands[0]));
    if (expr->kind == IR_BINARY && expr->op == IR_SUB &&
        expr->operands[0]->type->kind == IR_POINTER)
        return pointer_difference(arena, expr);
    struct ir_expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->type = type;
    for (int at = 0; at < expr->operand_count; at++)
        copy->operands[at] = in_host_terms(arena, expr->operands[at]);
    return copy;
}

const char *print_host_expr(struct arena *arena, const struct ir_expr *expr, host_var_namer *namer,
                            void *context)
{
    struct printer printer = {.arena = arena,
                              .dialect = &host_dialect,
                              .usage = {.arena = arena},
                              .namer = namer,
                              .namer_context = context};
    expr = in_host_terms(arena, expr);
    const struct code code =
        ir_is_place(expr) ? print_place(&printer, expr) : print_expr(&printer, expr);
    return without_marks(arena, code.text);
}

const char *print_host_type(struct arena *arena, const struct ir_type *type)
{
    struct printer printer = {.arena = arena, .dialect = &host_dialect};
    type = host_type(arena, type);
    if (type->kind == IR_POINTER)
        return pointer_declaration(&printer, type->element, (struct qualifiers){0}, "");
    return printed_type(&printer, type);
}
