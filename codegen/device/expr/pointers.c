/* Places and pointers.
 *
 * A pointer's address space, and whether it points to const, follow from the variable that it is
 * made from. Every cast repeats both, as OpenCL and C++ demand. */
#include "codegen/device/expr/expr.h"

#include "codegen/device/origin.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <assert.h>

struct qualifiers qualifiers_of(struct printer *printer, const struct ir_expr *pointer)
{
    const bool is_const = !printer->namer && is_read_only(&printer->usage, pointer);
    return (struct qualifiers){pointer_space(pointer), is_const};
}

static struct code pointer_cast(struct printer *printer, const struct ir_type *element,
                                struct qualifiers qualifiers, struct code operand)
{
    return cast_code(printer, pointer_declaration(printer, element, qualifiers, ""), operand);
}

static struct code subscripted(struct printer *printer, struct code base,
                               const struct ir_expr *index)
{
    return code_of(printer, PREC_POSTFIX, "%s[%s]", bracketed(printer, base, PREC_POSTFIX),
                   print_index(printer, index).text);
}

static struct code print_lane(struct printer *printer, const struct ir_expr *place)
{
    const struct ir_expr *vector = place->operands[0], *lane = place->operands[1];
    if (lane->kind == IR_INT)
        return code_of(printer, PREC_POSTFIX, "%s.%c",
                       bracketed(printer, print_place(printer, vector), PREC_POSTFIX),
                       "xyzw"[lane->integer]);
    const struct qualifiers qualifiers = qualifiers_of(printer, ir_address(printer->arena, vector));
    return subscripted(
        printer, pointer_cast(printer, place->type, qualifiers, print_address(printer, vector)),
        lane);
}

/* Whether the place reads best as `*p`: it is not one of several subscripts of that pointer. */
static bool is_plain_target(struct printer *printer, const struct ir_expr *place)
{
    if (place->kind != IR_INDEX || !ir_is_int(place->operands[1], 0))
        return false;
    const struct ir_expr *base = place->operands[0];
    return base->type->kind == IR_POINTER &&
           !(base->kind == IR_VAR && usage_of(&printer->usage, base->var)->is_indexed);
}

static struct code print_element(struct printer *printer, const struct ir_expr *place)
{
    const struct ir_expr *base = place->operands[0], *index = place->operands[1];
    if (base->type->kind == IR_VECTOR)
        return print_lane(printer, place);
    if (base->type->kind == IR_ARRAY) {
        if (index->kind == IR_INT && (uint64_t)index->integer >= (uint64_t)base->type->length)
            use_piece(printer, PIECE_NO_WARNINGS);
        return subscripted(printer, print_place(printer, base), index);
    }
    const struct code pointer = print_pointer(printer, base);
    if (is_plain_target(printer, place))
        return code_of(printer, PREC_PREFIX, "*%s", bracketed(printer, pointer, PREC_PREFIX));
    /* Without a cast, clang takes (&v.x)[k] for x, and drops the stores to its neighbours. */
    if (base->kind == IR_ADDRESS && base->operands[0]->kind == IR_MEMBER)
        return subscripted(
            printer, pointer_cast(printer, place->type, qualifiers_of(printer, base), pointer),
            index);
    return subscripted(printer, pointer, index);
}

struct code print_place(struct printer *printer, const struct ir_expr *place)
{
    if (place->kind == IR_VAR)
        return (struct code){var_name(printer, place->var), PREC_POSTFIX};
    if (place->kind == IR_INDEX)
        return print_element(printer, place);
    assert(place->kind == IR_MEMBER);
    const struct ir_expr *record = place->operands[0];
    const bool has_arrow = is_plain_target(printer, record);
    const struct code base = print_expr(printer, has_arrow ? record->operands[0] : record);
    return code_of(printer, PREC_POSTFIX, "%s%s%s", bracketed(printer, base, PREC_POSTFIX),
                   has_arrow ? "->" : ".", field_name(printer, record->type, place->field));
}

struct code print_address(struct printer *printer, const struct ir_expr *place)
{
    if (place->kind == IR_INDEX) {
        const struct ir_expr *base = place->operands[0], *index = place->operands[1];
        if (base->type->kind == IR_VECTOR) {
            /* OpenCL gives a lane no address. */
            const struct ir_expr *lanes =
                ir_cast(printer->arena, ir_pointer_to(printer->arena, place->type),
                        ir_address(printer->arena, base));
            return print_address(printer, ir_index(printer->arena, lanes, index));
        }
        if (ir_is_int(index, 0))
            return print_expr(printer, base);
    }
    return code_of(printer, PREC_PREFIX, "&%s", print_place(printer, place).text);
}

/* The address of an element, as `p + i`. */
static struct code print_offset(struct printer *printer, const struct ir_expr *place)
{
    const struct ir_expr *index = place->operands[1];
    const bool goes_back =
        index->type->is_signed &&
        (index->kind == IR_INT ? index->integer < 0 && index->integer > INT32_MIN
                               : index->kind == IR_UNARY && index->op == IR_NEGATE);
    if (goes_back)
        index =
            index->kind == IR_INT ? ir_unary(printer->arena, IR_NEGATE, index) : index->operands[0];
    const struct code offset = print_index(printer, index);
    if (offset.precedence < PREC_PRODUCT && !goes_back)
        return print_address(printer, place);
    return code_of(printer, PREC_SUM, OPEN "%s %c" GAP "%s" CLOSE,
                   bracketed(printer, print_pointer(printer, place->operands[0]), PREC_SUM),
                   goes_back ? '-' : '+', bracketed(printer, offset, PREC_PRODUCT));
}

static struct code print_link(struct printer *printer, const struct ir_expr *link)
{
    const struct ir_array *linked = array_of_var(printer->loop, link->var);
    assert(linked && linked->parent);
    const char *const arguments[] = {
        var_name(printer, linked->var),
        var_name(printer, linked->links),
        var_name(printer, linked->parent->var),
        print_address(printer, link->operands[0]).text,
    };
    return call_code(printer, use_piece(printer, PIECE_FOLLOW_LINK), COUNT_OF(arguments),
                     arguments);
}

/* Whatever a cast can turn into the pointer, whose own type no longer matters. */
static struct code print_castable(struct printer *printer, const struct ir_expr *pointer)
{
    if (pointer->kind == IR_CAST && pointer->operands[0]->type->kind == IR_POINTER)
        return print_castable(printer, pointer->operands[0]);
    if (pointer->kind == IR_CAST)
        return print_expr(printer, ir_cast(printer->arena, &ir_i64, pointer->operands[0]));
    if (pointer->kind == IR_INT)
        return print_literal(printer, ir_int(printer->arena, &ir_u64, pointer->integer),
                             LITERAL_BARE);
    if (pointer->kind == IR_LINK)
        return print_link(printer, pointer);
    if (pointer->kind == IR_ADDRESS)
        return print_address(printer, pointer->operands[0]);
    return ir_is_place(pointer) ? print_place(printer, pointer) : print_pointer(printer, pointer);
}

struct code print_pointer(struct printer *printer, const struct ir_expr *pointer)
{
    const struct qualifiers qualifiers = qualifiers_of(printer, pointer);
    if (pointer->kind == IR_ADDRESS) {
        const struct ir_expr *place = pointer->operands[0];
        const bool is_offset =
            place->kind == IR_INDEX && place->operands[0]->type->kind == IR_POINTER;
        return is_offset ? print_offset(printer, place) : print_address(printer, place);
    }
    if (pointer->kind == IR_SELECT)
        return select_code(printer, pointer->operands[0],
                           print_pointer_as(printer, pointer->operands[1], qualifiers),
                           print_pointer_as(printer, pointer->operands[2], qualifiers));
    if (pointer->kind == IR_VAR && !printer->namer &&
        !is_pointer_in_memory(&printer->usage, pointer))
        return print_place(printer, pointer);
    return pointer_cast(printer, pointer->type->element, qualifiers,
                        print_castable(printer, pointer));
}

struct code print_stored(struct printer *printer, const struct ir_expr *pointer)
{
    const struct code code = print_castable(printer, pointer);
    if (pointer->kind == IR_INT || is_pointer_in_memory(&printer->usage, pointer))
        return code;
    return cast_code(printer, use_piece(printer, PIECE_ADDRESS), code);
}

struct code print_pointer_as(struct printer *printer, const struct ir_expr *pointer,
                             struct qualifiers wanted)
{
    if (ir_is_int(pointer, 0))
        return (struct code){"0", PREC_POSTFIX};
    const struct qualifiers actual = qualifiers_of(printer, pointer);
    const struct ir_type *element = pointer->type->element;
    /* Only an address that is never followed changes its space. */
    if (actual.space != wanted.space)
        return pointer_cast(printer, element, wanted, print_stored(printer, pointer));
    /* C gives an array of const elements a type of its own. */
    if (actual.is_const != wanted.is_const && (actual.is_const || element->kind == IR_ARRAY))
        return pointer_cast(printer, element, wanted, print_castable(printer, pointer));
    return print_pointer(printer, pointer);
}
