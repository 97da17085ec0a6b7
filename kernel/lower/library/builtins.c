/* The integer and character functions of the C library and of gcc, and gcc's hints. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/library/library.h"
#include "kernel/lower/objects/objects.h"

#include <string.h>

/* Each takes an ir_u32 or an ir_u64. */
typedef value_ref bit_function(struct lowering *l, value_ref x);

static value_ref count_ones(struct lowering *l, value_ref x)
{
    return intrinsic(l, x->type->size == 8 ? "popcountl" : "popcount", x, NULL, NULL);
}

static value_ref leading_zeros(struct lowering *l, value_ref x)
{
    return intrinsic(l, x->type->size == 8 ? "clzl" : "clz", x, NULL, NULL);
}

static value_ref trailing_zeros(struct lowering *l, value_ref x)
{
    x = hold(l, "bits", x);
    return count_ones(l,
                      binary(l, IR_BIT_AND, unary(l, IR_BIT_NOT, x), binary_int(l, IR_SUB, x, 1)));
}

static value_ref first_set(struct lowering *l, value_ref x)
{
    x = hold(l, "bits", x);
    return choose(l, truth(l, x), binary_int(l, IR_ADD, trailing_zeros(l, x), 1),
                  constant(l, &ir_i32, 0));
}

static value_ref parity(struct lowering *l, value_ref x)
{
    return binary_int(l, IR_BIT_AND, count_ones(l, x), 1);
}

static value_ref spare_sign_bits(struct lowering *l, value_ref x)
{
    x = hold(l, "bits", cast(l, ir_integer_type(x->type->size, true), x));
    value_ref sign = binary_int(l, IR_SHR, x, 8 * x->type->size - 1);
    return binary_int(l, IR_SUB, leading_zeros(l, binary(l, IR_BIT_XOR, x, sign)), 1);
}

static const struct {
    const char *name;
    bit_function *function;
} bit_functions[] = {
    {"popcount", count_ones}, {"clz", leading_zeros}, {"ctz", trailing_zeros},
    {"ffs", first_set},       {"parity", parity},     {"clrsb", spare_sign_bits},
};

static bool lower_bit_count(struct lowering *l, struct library_call *call)
{
    for (int i = 0; i < COUNT_OF(bit_functions); i++) {
        size_t length = strlen(bit_functions[i].name);
        if (strncmp(call->name, bit_functions[i].name, length) != 0 || !takes(call, "i"))
            continue;
        const char *suffix = call->name + length;
        if (*suffix && strcmp(suffix, "l") != 0 && strcmp(suffix, "ll") != 0)
            continue;
        value_ref x = cast(l, *suffix ? &ir_u64 : &ir_u32, lower_value(l, call->arguments[0]));
        call->result = bit_functions[i].function(l, x);
        return true;
    }
    return false;
}

/* glibc's bswap_32 and htobe32 call __bswap_32, whose body is in a system header. */
static bool lower_byte_swap(struct lowering *l, struct library_call *call)
{
    for (int bits = 16; bits <= 64; bits *= 2) {
        if (!is_call_of(call, arena_format(l->arena, "bswap%d", bits), "i") &&
            !is_call_of(call, arena_format(l->arena, "__bswap_%d", bits), "i"))
            continue;
        const struct ir_type *word = bits == 64 ? &ir_u64 : &ir_u32;
        value_ref x = hold(l, "bits", cast(l, word, lower_value(l, call->arguments[0])));
        call->result = constant(l, word, 0);
        for (int at = 0; at < bits; at += 8) {
            value_ref byte = binary_int(l, IR_BIT_AND, binary_int(l, IR_SHR, x, at), 0xff);
            call->result =
                binary(l, IR_BIT_OR, call->result, binary_int(l, IR_SHL, byte, bits - 8 - at));
        }
        return true;
    }
    return false;
}

static bool lower_division(struct lowering *l, struct library_call *call)
{
    if (!(is_call_of(call, "div", "ii") || is_call_of(call, "ldiv", "ii") ||
          is_call_of(call, "lldiv", "ii")) ||
        call->type->kind != TYPE_STRUCT || call->type->tag->members.count != 2)
        return false;
    value_ref *x = lower_arguments(l, call->arguments, 2);
    value_ref top = hold(l, "top", x[0]), bottom = hold(l, "bottom", x[1]);
    call->result = emit_declaration(l, "division", lower_type(l, call->type));
    VEC_EACH (member, call->type->tag->members) {
        enum ir_op op = member == call->type->tag->members.items ? IR_DIV : IR_MOD;
        store(l, member_of(l, plain_lvalue(call->type, call->result), *member),
              binary(l, op, top, bottom));
    }
    return true;
}

/* glibc's <ctype.h> looks characters up in tables that run from -128 to 255. The host passes
 * those of its locale. */
static value_ref character_table(struct lowering *l, const char *function, const struct type *entry)
{
    const char *text = arena_format(l->arena, "(*%s())", function);
    VEC_EACH (array, l->loop->arrays)
        if (strcmp((*array)->host_text, text) == 0)
            return ir_use(l->arena, (*array)->var);
    struct ir_array *array = import_pointer(l, "characters", entry, text);
    array->extent_text = arena_format(l->arena, "%s - 128", text);
    array->extent_bytes_text = arena_format(l->arena, "384 * %d", (int)type_size(entry));
    return ir_use(l->arena, array->var);
}

static bool lower_character_call(struct lowering *l, struct library_call *call)
{
    if (is_call_of(call, "toupper", "i") || is_call_of(call, "tolower", "i")) {
        const char *function = arena_format(l->arena, "__ctype_%s_loc", call->name);
        value_ref table = character_table(l, function, call->type);
        call->result = place_at(l, table, lower_value(l, call->arguments[0]));
    } else if (is_call_of(call, "__ctype_b_loc", "") ||
               is_call_of(call, "__ctype_toupper_loc", "") ||
               is_call_of(call, "__ctype_tolower_loc", "")) {
        value_ref table = character_table(l, call->name, call->type->base->base);
        call->result = address_of(l, define(l, "table", table));
    }
    return call->result != NULL;
}

static bool lower_hint(struct lowering *l, struct library_call *call)
{
    static const char *const passing[] = {"expect", "expect_with_probability", "assume_aligned",
                                          "prefetch"};
    for (int i = 0; i < COUNT_OF(passing); i++) {
        if (strcmp(call->name, passing[i]) == 0 && call->count > 0) {
            call->result = lower_arguments(l, call->arguments, call->count)[0];
            return true;
        }
    }
    return strcmp(call->name, "unreachable") == 0 || strcmp(call->name, "constant_p") == 0;
}

bool lower_builtin_call(struct lowering *l, struct library_call *call)
{
    bool is_long = is_call_of(call, "labs", "i") || is_call_of(call, "llabs", "i") ||
                   is_call_of(call, "imaxabs", "i");
    if (is_long || is_call_of(call, "abs", "i")) {
        call->result =
            intrinsic(l, is_long ? "labs" : "abs", lower_value(l, call->arguments[0]), NULL, NULL);
        return true;
    }
    return lower_bit_count(l, call) || lower_byte_swap(l, call) || lower_division(l, call) ||
           lower_character_call(l, call) || lower_hint(l, call);
}
