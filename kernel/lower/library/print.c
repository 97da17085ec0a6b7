/* printf and assert, in the form that both CUDA and OpenCL print alike: see ir/intrinsic.h. */
#include "ir/intrinsic.h"
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/library/library.h"
#include "support/text.h"

#include <string.h>

enum { MAX_TEXT_CHOICES = 4 }; /* Each doubles the code. */

/* One conversion of a format, with the text before it. */
struct conversion {
    const char *before; /* Up to its length modifier. */
    char letter;        /* 0 after the last. */
    int size;           /* Of an integer, in bytes. */
};

typedef VEC(struct conversion) conversion_list;

/* The text of a literal, under any casts; or null. */
static const char *literal_text(const struct expr *expr)
{
    while (expr->kind == EXPR_CAST)
        expr = expr->cast.operand;
    return expr->kind == EXPR_STRING && type_size(expr->type->base) == 1 ? expr->string.bytes
                                                                         : NULL;
}

/* False for a format that a device cannot print. */
static bool read_format(struct lowering *l, const char *format, conversion_list *list)
{
    const char *start = format;
    for (const char *at = format; (at = strchr(at, '%'));) {
        if (*++at == '%') {
            at++;
            continue;
        }
        at += strspn(at, "-+ #0123456789.");
        struct conversion next = {arena_strndup(l->arena, start, (size_t)(at - start)), 0, 4};
        if (*at == 'h')
            next.size = at[1] == 'h' ? 1 : 2;
        else if (*at && strchr("ljzt", *at))
            next.size = 8;
        at += strspn(at, "hljzt");
        next.letter = *at;
        if (!*at || !strchr(next.size == 4 ? "diouxXcsfFeEgGaA" : "diouxXfFeEgGaA", *at))
            return false;
        VEC_PUSH(l->arena, *list, next);
        start = ++at;
    }
    VEC_PUSH(l->arena, *list, (struct conversion){start, 0, 0});
    return true;
}

/* A literal, or a choice between such strings. */
static bool is_printable_text(const struct expr *expr)
{
    expr = expr_without_implicit_casts(expr);
    return literal_text(expr) || (expr->kind == EXPR_CONDITIONAL && expr->conditional.then &&
                                  is_printable_text(expr->conditional.then) &&
                                  is_printable_text(expr->conditional.otherwise));
}

/* The tests of a choice are made ahead of the call, each only if control has reached it. */
static value_ref lower_text(struct lowering *l, const struct expr *expr, value_ref is_reached)
{
    expr = expr_without_implicit_casts(expr);
    if (literal_text(expr))
        return ir_string(l->arena, literal_text(expr));
    value_ref test =
        freeze(l, "which", lower_lazily(l, IR_AND, is_reached, expr->conditional.condition));
    value_ref then = lower_text(l, expr->conditional.then, test);
    value_ref has_failed = binary(l, IR_AND, is_reached, unary(l, IR_NOT, test));
    return choose(l, test, then, lower_text(l, expr->conditional.otherwise, has_failed));
}

static bool suits(const struct conversion *conversion, const struct expr *argument)
{
    if (conversion->letter == 's')
        return is_printable_text(argument);
    return strchr("fFeEgGaA", conversion->letter) ? argument->type->kind == TYPE_DOUBLE
                                                  : type_is_integer(argument->type);
}

static value_ref as_printed(struct lowering *l, const struct conversion *conversion,
                            value_ref value)
{
    if (value->type->kind != IR_FLOAT) {
        bool is_signed = strchr("dic", conversion->letter) != NULL;
        value = cast(l, ir_integer_type(conversion->size, is_signed), value);
        value = cast(l, ir_integer_type(conversion->size == 8 ? 8 : 4, is_signed), value);
    }
    return value;
}

/* OpenCL prints only literal strings, so a choice between two becomes a choice between calls. */
static void emit_printf(struct lowering *l, const ir_expr_list *arguments)
{
    int choice = 0;
    while (choice < arguments->count && (arguments->items[choice]->kind != IR_SELECT ||
                                         ir_is_number(arguments->items[choice]->type)))
        choice++;
    if (choice == arguments->count) {
        emit(l, (struct ir_stmt){.kind = IR_EFFECT, .text = IR_PRINTF, .arguments = *arguments});
        return;
    }
    value_ref select = arguments->items[choice];
    struct ir_stmt *branch = emit(l, (struct ir_stmt){.kind = IR_IF, .value = select->operands[0]});
    for (int arm = 1; arm <= 2; arm++) {
        ir_expr_list copy = {0};
        for (int i = 0; i < arguments->count; i++)
            VEC_PUSH(l->arena, copy, i == choice ? select->operands[arm] : arguments->items[i]);
        ir_block *outer = emit_into(l, arm == 1 ? &branch->body : &branch->otherwise);
        emit_printf(l, &copy);
        emit_into(l, outer);
    }
}

static bool lower_printf(struct lowering *l, const char *format, struct expr *const *arguments,
                         int count)
{
    conversion_list list = {0};
    bool is_printable = format && read_format(l, format, &list) && list.count - 1 == count;
    int choices = 0;
    for (int i = 0; is_printable && i < count; i++) {
        choices += list.items[i].letter == 's' && !literal_text(arguments[i]);
        is_printable = suits(&list.items[i], arguments[i]) && choices <= MAX_TEXT_CHOICES;
    }
    if (!is_printable) {
        obstacle(l, "a 'printf' of anything but numbers and string literals");
        return false;
    }
    expr_list numbers = {0};
    for (int i = 0; i < count; i++)
        if (list.items[i].letter != 's')
            VEC_PUSH(l->arena, numbers, arguments[i]);
    const value_ref *number = lower_arguments(l, numbers.items, numbers.count);

    struct text plain = {.arena = l->arena};
    ir_expr_list values = {0};
    VEC_PUSH(l->arena, values, NULL);
    for (int i = 0; i <= count; i++) {
        const struct conversion *next = &list.items[i];
        text_append(&plain, next->before, strlen(next->before));
        if (i == count)
            break;
        value_ref value = next->letter == 's'
                              ? lower_text(l, arguments[i], constant(l, &ir_bool, true))
                              : as_printed(l, next, *number++);
        if (value->type->kind == IR_INTEGER && value->type->size == 8)
            text_append(&plain, "l", 1);
        text_append(&plain, &next->letter, 1);
        VEC_PUSH(l->arena, values, value);
    }
    values.items[0] = ir_string(l->arena, text_string(&plain));
    emit_printf(l, &values);
    l->loop->prints = true;
    return true;
}

static bool lower_failed_assertion(struct lowering *l, const struct library_call *call)
{
    struct ir_stmt effect = {.kind = IR_EFFECT, .text = IR_ASSERT_FAIL};
    for (int i = 0; i < call->count; i++) {
        const char *text = literal_text(call->arguments[i]);
        if (i != 2 && !text)
            return false;
        VEC_PUSH(l->arena, effect.arguments,
                 text ? ir_string(l->arena, text)
                      : cast(l, &ir_u32, lower_value(l, call->arguments[i])));
    }
    emit(l, effect);
    l->loop->prints = true;
    return true;
}

static bool is_stdout(const struct expr *stream)
{
    stream = expr_without_implicit_casts(stream);
    return stream->kind == EXPR_NAME && stream->symbol->in_system_header &&
           strcmp(stream->symbol->name, "stdout") == 0;
}

bool lower_print_call(struct lowering *l, struct library_call *call)
{
    struct expr *const *arguments = call->arguments;
    if (is_call_of(call, "__assert_fail", "ppip"))
        return lower_failed_assertion(l, call);
    if (call->wants_value) /* A device does not count what it prints. */
        return false;
    if (strcmp(call->name, "printf") == 0 && call->count >= 1)
        return lower_printf(l, literal_text(arguments[0]), arguments + 1, call->count - 1);
    if (strcmp(call->name, "fprintf") == 0 && call->count >= 2 && is_stdout(arguments[0]))
        return lower_printf(l, literal_text(arguments[1]), arguments + 2, call->count - 2);
    if (is_call_of(call, "puts", "p") && is_printable_text(arguments[0]))
        return lower_printf(l, "%s\n", arguments, 1);
    return is_call_of(call, "putchar", "i") && lower_printf(l, "%c", arguments, 1);
}
