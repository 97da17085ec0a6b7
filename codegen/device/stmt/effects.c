/* Statements that do more than store: output, failures, copies, and exchanges between threads. */
#include "codegen/device/stmt/stmt.h"

#include "ir/build.h"
#include "rt/mc_rt.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static void print_call_statement(struct printer *printer, const char *function, int count,
                                 const char *const *arguments)
{
    lay_out_code(&printer->out, "%s;", call_code(printer, function, count, arguments).text);
}

/* Where a format's conversion after the first `count` starts, or where it ends. */
static const char *past_conversions(const char *format, int count)
{
    for (; *format; format++) {
        if (*format != '%')
            continue;
        if (format[1] == '%')
            format++;
        else if (count-- == 0)
            break;
    }
    return format;
}

static void print_printf(struct printer *printer, const ir_expr_list *arguments)
{
    const char *format = arguments->items[0]->text;
    int next = 1;
    do {
        const char *end = past_conversions(format, MOST_PRINTF_VALUES);
        const char *texts[1 + MOST_PRINTF_VALUES] = {
            c_string_literal(printer->arena, format, (size_t)(end - format))};
        int count = 1;
        while (count <= MOST_PRINTF_VALUES && next < arguments->count)
            texts[count++] = print_expr(printer, arguments->items[next++]).text;
        print_call_statement(printer, "printf", count, texts);
        format = end;
    } while (*format);
}

/* In the words of glibc's assert. */
static void print_failure(struct printer *printer, const struct ir_expr *const *arguments)
{
    const char *message = arena_format(printer->arena, "%s:%" PRId64 ": %s: Assertion `%s' failed.",
                                       arguments[1]->text, arguments[2]->integer,
                                       arguments[3]->text, arguments[0]->text);
    const size_t length = strnlen(message, sizeof((struct mc_failure *)NULL)->message - 1);
    const char *const texts[] = {FAILURE_NAME, c_string_literal(printer->arena, message, length)};
    print_call_statement(printer, use_piece(printer, PIECE_FAIL), COUNT_OF(texts), texts);
}

static const char *address_text(struct printer *printer, const struct ir_expr *pointer)
{
    if (pointer->kind == IR_ADDRESS)
        return print_address(printer, pointer->operands[0]).text;
    return print_pointer(printer, pointer).text;
}

static void print_copy(struct printer *printer, const struct ir_expr *const *arguments)
{
    const int bytes = (int)arguments[2]->integer;
    const struct ir_type *lane = bytes == 4 ? &ir_u8 : &ir_u32;
    const struct piece_arguments variant = {
        .type = ir_vector_of(printer->arena, lane, bytes / (int)lane->size), .number = bytes};
    const char *const texts[] = {address_text(printer, arguments[0]),
                                 address_text(printer, arguments[1])};
    const enum piece_id piece = bytes == 16 ? PIECE_COPY_LINE_ASYNC : PIECE_COPY_ASYNC;
    print_call_statement(printer, use_piece_for(printer, piece, variant), COUNT_OF(texts), texts);
}

static void print_mma(struct printer *printer, const ir_expr_list *arguments)
{
    const char **texts = NEW_ARRAY(printer->arena, const char *, arguments->count);
    for (int at = 0; at < arguments->count; at++)
        texts[at] = print_expr(printer, arguments->items[at]).text;
    print_call_statement(printer, use_piece(printer, PIECE_MMA), arguments->count, texts);
}

void print_effect(struct printer *printer, const struct ir_stmt *stmt)
{
    const struct ir_expr *const *arguments = stmt->arguments.items;
    if (is_effect(stmt, IR_PRINTF)) {
        print_printf(printer, &stmt->arguments);
    } else if (is_effect(stmt, IR_ASSERT_FAIL)) {
        print_failure(printer, arguments);
    } else if (is_effect(stmt, IR_COPY_ASYNC)) {
        print_copy(printer, arguments);
    } else if (is_effect(stmt, IR_COMMIT_COPIES)) {
        print_call_statement(printer, use_piece(printer, PIECE_COMMIT_COPIES), 0, NULL);
    } else if (is_effect(stmt, IR_AWAIT_COPIES)) {
        const struct piece_arguments pending = {.number = (int)arguments[0]->integer};
        print_call_statement(printer, use_piece_for(printer, PIECE_AWAIT_COPIES, pending), 0, NULL);
    } else {
        assert(is_effect(stmt, IR_MMA_F64));
        print_mma(printer, &stmt->arguments);
    }
}

void print_exchange(struct printer *printer, const struct ir_stmt *stmt)
{
    const struct ir_type *type = stmt->var->type->size < 4 ? &ir_i32 : stmt->var->type;
    assert(ir_is_number(type));
    const struct piece_arguments variant = {.type = type, .number = (int)type->size / 4};
    const char *const texts[] = {
        LANES_NAME,
        print_expr(printer, ir_cast(printer->arena, type, stmt->value)).text,
        print_index(printer, stmt->step).text,
    };
    const int first = printer->dialect->exchanges_in_shared ? 0 : 1;
    const struct code call = call_code(printer, use_piece_for(printer, PIECE_EXCHANGE, variant),
                                       COUNT_OF(texts) - first, texts + first);
    bind_var(printer, stmt->var);
    print_local(printer, stmt->var, call.text);
}
