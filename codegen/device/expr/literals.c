/* Constants: numbers that read back as the same bits, and tables as typed initialisers. */
#include "codegen/device/expr/expr.h"

#include "ir/build.h"
#include "kernel/gpu.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct code print_integer(struct printer *printer, const struct ir_expr *literal,
                                 enum literal_style style)
{
    static const char *const suffixes[2][2] = {{"u", ""}, {"UL", "L"}};
    const struct ir_type *type = literal->type;
    const int64_t value = literal->integer;
    const bool is_negative = type->is_signed && value < 0;
    const bool fits_int = is_negative ? value > INT32_MIN : (uint64_t)value <= INT32_MAX;
    const bool is_bare = type->size < 4 || (style != LITERAL_TYPED && fits_int);
    const char *suffix = is_bare ? "" : suffixes[type->size == 8][type->is_signed];
    /* C has no negative literals, and the least number's magnitude has a wider type. */
    if (is_negative && value == (type->size == 8 ? INT64_MIN : INT32_MIN))
        return code_of(printer, PREC_SUM, "%" PRId64 "%s - 1", value + 1, suffix);
    if (is_negative)
        return code_of(printer, PREC_PREFIX, "%" PRId64 "%s", value, suffix);
    if ((style == LITERAL_MASK && (uint64_t)value >= 255) || (uint64_t)value > INT64_MAX)
        return code_of(printer, PREC_POSTFIX, "0x%" PRIx64 "%s", (uint64_t)value, suffix);
    return code_of(printer, PREC_POSTFIX, "%" PRId64 "%s", value, suffix);
}

/* The fewest digits that give the number back. */
static const char *shortest_digits(struct arena *arena, double value, bool is_single)
{
    char digits[32];
    for (int count = 1; count <= 17; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        if (is_single ? strtof(digits, NULL) == (float)value : strtod(digits, NULL) == value)
            break;
    }
    if (strstr(digits, "e+") && fabs(value) < 1e7)
        return arena_format(arena, "%.1f", value);
    return arena_format(arena, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static struct code print_real(struct printer *printer, const struct ir_expr *literal)
{
    const double value = literal->real;
    const bool is_single = literal->type->size == 4;
    const char *type = printed_type(printer, literal->type);
    const enum precedence precedence = signbit(value) ? PREC_PREFIX : PREC_POSTFIX;
    if (isfinite(value))
        return code_of(printer, precedence, "%s%s",
                       shortest_digits(printer->arena, value, is_single), is_single ? "f" : "");
    const struct code code = code_of(printer, precedence, "%s%s", signbit(value) ? "-" : "",
                                     use_piece(printer, isnan(value) ? PIECE_NAN : PIECE_INFINITY));
    return is_single ? code : cast_code(printer, type, code);
}

struct code print_literal(struct printer *printer, const struct ir_expr *literal,
                          enum literal_style style)
{
    if (literal->kind == IR_REAL)
        return print_real(printer, literal);
    if (literal->type->kind == IR_BOOL)
        return (struct code){printer->dialect->truth[literal->integer], PREC_POSTFIX};
    return print_integer(printer, literal, style);
}

/* ---- Tables. Hosts and devices are all little-endian. */

static const struct ir_expr *number_at(struct arena *arena, const struct ir_type *type,
                                       const unsigned char *bytes)
{
    union {
        int64_t integer;
        float single;
        double real;
    } number = {0};
    memcpy(&number, bytes, (size_t)type->size);
    if (type->kind == IR_FLOAT)
        return ir_real(arena, type, type->size == 4 ? number.single : number.real);
    return ir_int(arena, type->kind == IR_POINTER ? &ir_u64 : type, number.integer);
}

static bool is_all_zero(const unsigned char *bytes, int64_t size)
{
    while (size > 0 && !bytes[size - 1])
        size--;
    return size == 0;
}

static void initialise(struct printer *printer, struct text *out, const struct ir_type *type,
                       const unsigned char *bytes);

static void initialise_padding(struct printer *printer, struct text *out,
                               const unsigned char *bytes, int64_t size)
{
    initialise(printer, out, ir_array_of(printer->arena, &ir_u8, size), bytes);
}

/* In step with the fields and the padding that types.c declares. */
static void initialise_record(struct printer *printer, struct text *out,
                              const struct ir_type *record, const unsigned char *bytes)
{
    if (record->is_union || !record->fields.count) {
        initialise_padding(printer, out, bytes, record->size);
        return;
    }
    int64_t end = 0;
    VEC_EACH (field, record->fields) {
        if (field != record->fields.items)
            text_print(out, "," GAP);
        if (field->offset > end) {
            initialise_padding(printer, out, bytes + end, field->offset - end);
            text_print(out, "," GAP);
        }
        initialise(printer, out, field->type, bytes + field->offset);
        end = field->offset + field->type->size;
    }
    if (!is_all_zero(bytes + end, record->size - end)) {
        text_print(out, "," GAP);
        initialise_padding(printer, out, bytes + end, record->size - end);
    }
}

static void initialise(struct printer *printer, struct text *out, const struct ir_type *type,
                       const unsigned char *bytes)
{
    if (type->kind != IR_RECORD && type->kind != IR_ARRAY) {
        const struct ir_expr *number = number_at(printer->arena, type, bytes);
        text_print(out, "%s", print_literal(printer, number, LITERAL_BARE).text);
        return;
    }
    text_print(out, "{" OPEN);
    if (type->kind == IR_RECORD) {
        initialise_record(printer, out, type, bytes);
    } else {
        const int64_t size = type->element->size;
        int64_t length = type->length;
        while (length > 1 && is_all_zero(bytes + (length - 1) * size, size))
            length--;
        for (int64_t at = 0; at < length; at++) {
            text_print(out, "%s", at ? "," GAP : "");
            initialise(printer, out, type->element, bytes + at * size);
        }
    }
    text_print(out, CLOSE "}");
}

static bool is_same_table(const struct ir_var *a, const struct ir_var *b)
{
    return !strcmp(a->name, b->name) && ir_same_type(a->type, b->type) &&
           !memcmp(a->bytes, b->bytes, (size_t)a->type->size);
}

void define_table(struct printer *printer, const struct ir_var *table)
{
    struct arena *arena = printer->arena;
    VEC_EACH (defined, printer->defined_tables)
        if (is_same_table(*defined, table)) {
            table_put(arena, &printer->names, table, var_name(printer, *defined));
            return;
        }
    VEC_PUSH(arena, printer->defined_tables, table);
    /* At file scope, the bare name might be that of any built-in function. */
    const char *name = take_name(
        printer, &printer->variables,
        strstr(table->name, "table") ? table->name : arena_format(arena, "%s_table", table->name));
    table_put(arena, &printer->names, table, name);

    struct text value = {.arena = arena}, definition = {.arena = arena};
    initialise(printer, &value, table->type, table->bytes);
    const bool may_be_widened = table->type->kind == IR_ARRAY && table->type->align < WIDEST_ACCESS;
    lay_out_code(&definition, "%s %s%s%s =" HANG "%s;", printer->dialect->table_qualifier,
                 may_be_widened ? aligned_to(printer, WIDEST_ACCESS) : "",
                 may_be_widened ? " " : "", declaration(printer, table->type, name),
                 text_string(&value));
    print_guarded(printer, &printer->tables, needs_of_type(table->type), NULL,
                  text_string(&definition));
    text_line(&printer->tables, "%s", "");
}
