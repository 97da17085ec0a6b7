/* What the printer's files share. Code is built as strings that hold layout.h's marks. */
#ifndef CODEGEN_DEVICE_PRINTER_H
#define CODEGEN_DEVICE_PRINTER_H

#include "codegen/device/dialect.h"
#include "codegen/device/host_expr.h"
#include "codegen/device/layout.h"
#include "codegen/device/usage.h"
#include "kernel/kernel.h"

/* The names that are taken in one C name space. */
struct name_set {
    struct table taken;
    string_list order; /* So that a scope can give its names back. */
};

struct printer {
    struct arena *arena;
    const struct dialect *dialect;
    bool marks_lines;

    /* The sections of the file, in order. */
    struct text directives, undefinitions, definitions, tables, functions, kernels;
    struct table printed; /* For is_first_time. */
    struct table names;   /* Of variables, records and fields. */
    struct name_set variables, tags;
    VEC(const struct ir_var *) defined_tables;

    /* Of the kernel in hand. */
    struct text out;
    const struct ir_loop *loop;
    struct loc line; /* The latest that was noted. */
    struct usage usage;
    unsigned needs;
    struct name_set labels;
    struct table label_names;

    /* Set only for host code. */
    host_var_namer *namer;
    void *namer_context;
};

/* ---- prelude.c */

struct piece_arguments {
    const struct ir_type *type;
    enum ir_space space;
    int number;
};

/* Each gives the piece's name, and sees that the file defines it. */
const char *use_piece(struct printer *printer, enum piece_id id);
const char *use_piece_for(struct printer *printer, enum piece_id id,
                          struct piece_arguments arguments);

/* What a device may lack. Code that needs it must not keep the rest of the file from building. */
enum { NEEDS_DOUBLES = 1 << PIECE_DOUBLES, NEEDS_WIDE_ATOMICS = 1 << PIECE_WIDE_ATOMICS };
unsigned needs_of_type(const struct ir_type *type);
/* Prints whole lines under an #if for those needs, and for `condition` unless that is null. */
void print_if_able(struct printer *printer, struct text *out, unsigned needs, const char *condition,
                   const char *lines);

/* False if it has been asked about the same text before. */
bool is_first_time(struct printer *printer, const char *text);

/* ---- names.c */

/* Takes a name that is as near to `wanted` as all dialects and the set allow. */
const char *take_name(struct printer *printer, struct name_set *set, const char *wanted);
void release_names(struct printer *printer, struct name_set *set, int kept);
/* Names a variable whose scope starts here. */
const char *bind_var(struct printer *printer, const struct ir_var *var);
const char *var_name(struct printer *printer, const struct ir_var *var);

/* ---- types.c */

/* What the IR's pointer types leave unsaid of what they point to. */
struct pointee {
    enum ir_space space;
    bool is_const;
};

/* `name` may be empty. A pointer is declared as it is stored: see is_pointer_in_memory. */
const char *declaration(struct printer *printer, const struct ir_type *type, const char *name);
const char *printed_type(struct printer *printer, const struct ir_type *type);
const char *pointer_declaration(struct printer *printer, const struct ir_type *element,
                                struct pointee pointee, const char *name);
const char *type_word(const struct ir_type *number); /* As in vectors' names: `uchar`. */
const char *field_name(struct printer *printer, const struct ir_type *record,
                       const struct ir_field *field);
const char *aligned_to(struct printer *printer, int64_t bytes);

/* ---- Expressions */

enum precedence {
    PREC_SELECT,
    PREC_OR,
    PREC_AND,
    PREC_BIT_OR,
    PREC_BIT_XOR,
    PREC_BIT_AND,
    PREC_EQUALITY,
    PREC_RELATION,
    PREC_SHIFT,
    PREC_SUM,
    PREC_PRODUCT,
    PREC_PREFIX,
    PREC_POSTFIX,
};

struct code {
    const char *text;
    enum precedence precedence; /* Of its outermost operator. */
};

/* expr.c */
struct code code_of(struct printer *printer, enum precedence precedence, const char *format, ...)
    PRINTF_LIKE(3, 4);
const char *bracketed(struct printer *printer, struct code code, enum precedence least);
struct code cast_code(struct printer *printer, const char *type, struct code operand);
struct code call_code(struct printer *printer, const char *function, int count,
                      const char *const *arguments);
struct code select_code(struct printer *printer, const struct ir_expr *condition, struct code then,
                        struct code otherwise);
const char *operator_text(enum ir_op op); /* Null for IR_MIN and IR_MAX. */
/* Code of exactly the expression's type, or of the type that C promotes that to. */
struct code print_expr(struct printer *printer, const struct ir_expr *expr);
/* Code of the same value, for where C itself converts it to the expression's type. */
struct code print_converted(struct printer *printer, const struct ir_expr *expr);
/* Code of the same value, for where any integer type will do. */
struct code print_index(struct printer *printer, const struct ir_expr *expr);
/* The right operand of `left op right`, where left has been printed exactly. */
struct code print_right(struct printer *printer, enum ir_op op, const struct ir_expr *right);
/* Sees to it that constant operands which C leaves undefined or pointless give no warning. */
void note_odd_operands(struct printer *printer, enum ir_op op, const struct ir_expr *left,
                       const struct ir_expr *right);
struct code print_condition(struct printer *printer, const struct ir_expr *expr);

/* pointers.c */
struct code print_place(struct printer *printer, const struct ir_expr *place);
struct code print_pointer(struct printer *printer, const struct ir_expr *pointer);
struct code print_pointer_as(struct printer *printer, const struct ir_expr *pointer,
                             struct pointee wanted);
struct code print_address(struct printer *printer, const struct ir_expr *place);
/* A pointer as memory holds it. */
struct code print_stored(struct printer *printer, const struct ir_expr *pointer);
struct pointee describe_pointee(struct printer *printer, const struct ir_expr *pointer);

/* literals.c */
enum literal_style { LITERAL_TYPED, LITERAL_BARE, LITERAL_MASK };
struct code print_literal(struct printer *printer, const struct ir_expr *literal,
                          enum literal_style style);
void define_table(struct printer *printer, const struct ir_var *table);

/* calls.c. An integer result may have another integer type. */
struct code print_call(struct printer *printer, const struct ir_expr *call);
struct code print_extreme(struct printer *printer, const struct ir_expr *extreme);

/* ---- Statements */

/* stmt.c */
void print_statements(struct printer *printer, const ir_block *block);
/* Declares a local. `value` is null if it has none. */
void print_local(struct printer *printer, const struct ir_var *var, const char *value);
const char *print_value_for(struct printer *printer, const struct ir_expr *place,
                            const struct ir_expr *value);

/* atomic.c */
void print_atomic(struct printer *printer, const struct ir_stmt *stmt);
bool is_plain_call(struct printer *printer,
                   const struct ir_stmt *atomic); /* It declares nothing. */

/* effects.c */
enum { MOST_PRINTF_VALUES = 31 }; /* In one call, on CUDA. */
void print_effect(struct printer *printer, const struct ir_stmt *stmt);
void print_exchange(struct printer *printer, const struct ir_stmt *stmt);

/* line_marks.c. These print nothing unless the printer marks lines. */
void note_line(struct printer *printer, struct loc loc);
/* A statement that a pass made up belongs to the elements that it touches, or else to `around`. */
struct loc line_of(const struct ir_stmt *stmt, struct loc around);
/* Ends the kernel in hand. */
void spread_line_marks(struct printer *printer);

/* kernel.c */
void print_kernel(struct printer *printer, const struct ir_loop *loop, const struct kernel *kernel,
                  const struct kernel *owner);

/* The printer's own variables. */
#define LANES_NAME "mc_lanes"
#define FAILURE_NAME "mc_failure"

#endif
