/* What the files of lowering share.
 *
 * Lowering an expression appends its side effects to the current block, and gives a pure IR
 * expression that has its value until something further is appended. A struct's value is always a
 * place; a complex number's is a place or a pair of parts. */
#ifndef KERNEL_LOWER_CONTEXT_H
#define KERNEL_LOWER_CONTEXT_H

#include "analysis/nest.h"
#include "ir/build.h"
#include "ir/loop.h"
#include "ir/rewrite.h"
#include "ir/walk.h"
#include "kernel/lower/lower.h"

typedef const struct ir_expr *value_ref;

enum lvalue_form {
    LVALUE_PLAIN,    /* `place` is the object. For a substituted name it may be any value. */
    LVALUE_ELEMENTS, /* An array: `place` is its first element of a fixed size. */
    LVALUE_BYTES,    /* A bit-field, or an object that may be misaligned: its first byte. */
};

struct lvalue {
    const struct type *type;
    value_ref place;
    enum lvalue_form form;
    int bit_offset, bit_width; /* The width is 0 unless it is a bit-field. */
};

struct complex_parts {
    value_ref re, im;
};

/* The nest itself, or one inlined call. */
struct frame {
    struct frame *caller;
    const struct symbol *function; /* Null for the nest. */
    struct table labels;           /* From a label to its IR name; from a case to its type. */
    struct ir_var *end;            /* Where `return` goes, */
    value_ref result;              /* and what it sets, or null. */
};

struct lowering {
    struct arena *arena;
    struct unit *unit;
    struct lowered_unit *shared;
    const struct nest *nest;
    struct ir_loop *loop;

    ir_block *block; /* Where statements go. */
    ir_block *scope; /* The block of the C statement at hand, which outlives its expressions. */
    struct loc loc;
    struct frame *frame;
    int64_t work;          /* Expressions so far, which bounds inlining. */
    ir_expr_list counters; /* Of the levels. */

    struct table scanned;             /* Statements whose variables are in the next two. */
    struct table assigned, addressed; /* Symbols that are, in whole or part, and their locals. */
    struct table jump_counts; /* From a label, in the tree or the IR, to its gotos, an int. */
    struct table bindings;    /* From a symbol to its lvalue. */
    struct table lengths;     /* From the expression of a variable length to an ir_i64. */
    struct table definitions; /* From a local that never changes to its value. */
};

/* ---- emit.c: shorthands for building IR at the current place */

struct ir_stmt *emit(struct lowering *l, struct ir_stmt stmt);
void emit_assign(struct lowering *l, value_ref target, value_ref value);
void emit_all(struct lowering *l, const ir_block *block);
value_ref emit_declaration(struct lowering *l, const char *name, const struct ir_type *type);
value_ref emit_variable(struct lowering *l, const char *name, value_ref value);
/* The same, for a local that is never assigned. */
value_ref define(struct lowering *l, const char *name, value_ref value);
/* Sends statements to `block`. Returns where they went before, for the caller to restore. */
ir_block *divert(struct lowering *l, ir_block *block);
/* for (name = 0; name < count; name++), whose body the caller fills. */
struct ir_stmt *emit_count(struct lowering *l, const char *name, value_ref count);

value_ref constant(struct lowering *l, const struct ir_type *type, int64_t value);
value_ref address_of(struct lowering *l, value_ref place);
value_ref unary(struct lowering *l, enum ir_op op, value_ref operand);
value_ref binary(struct lowering *l, enum ir_op op, value_ref left, value_ref right);
value_ref binary_int(struct lowering *l, enum ir_op op, value_ref left, int64_t right);
value_ref choose(struct lowering *l, value_ref condition, value_ref then, value_ref otherwise);
value_ref cast(struct lowering *l, const struct ir_type *type, value_ref value);
value_ref truth(struct lowering *l, value_ref value);
value_ref reinterpret(struct lowering *l, const struct ir_type *type, value_ref number);
/* Calls an intrinsic, converting the arguments. Those beyond its arity are ignored. */
value_ref intrinsic(struct lowering *l, const char *name, value_ref a, value_ref b, value_ref c);
/* The same for a function of <math.h>, in the precision of `a`. */
value_ref math(struct lowering *l, const char *name, value_ref a, value_ref b);

/* Records the first thing that no device can run. */
void obstacle(struct lowering *l, const char *format, ...) PRINTF_LIKE(2, 3);
/* After an obstacle: a value that may differ in each iteration, and that reads `a` and `b`. */
value_ref unknown(struct lowering *l, const struct ir_type *type, value_ref a, value_ref b);

/* ---- effects.c: what may change what */

/* Notes the variables that the nest or a function's body assigns or takes the address of. */
void scan_variables(struct lowering *l, const struct stmt *stmt);
bool is_ever_assigned(struct lowering *l, const struct symbol *symbol); /* In the whole unit. */
bool never_changes(const struct lowering *l, const struct symbol *symbol);
/* Whether only an assignment that names one of its variables can change the value. */
bool is_sheltered(const struct lowering *l, value_ref value);
/* Whether nothing at all can change it. */
bool is_unchanging(const struct lowering *l, value_ref value);
bool is_cheap(value_ref value);
/* A value that is cheap to repeat, and that no store to memory changes: itself, or a new local. */
value_ref hold(struct lowering *l, const char *name, value_ref value);
/* The same, which no assignment changes either. */
value_ref freeze(struct lowering *l, const char *name, value_ref value);
/* Whether running the block may change the value. Distinct arrays are taken not to overlap. */
bool may_disturb(struct lowering *l, const ir_block *block, value_ref value);
/* False only where two places lie in different variables, one of them the iteration's own. */
bool may_share_object(const struct lowering *l, value_ref a, value_ref b);
/* Whether the block does anything but work out locals of its own. */
bool has_outward_effects(const ir_block *block);
/* Replaces the locals that a block defines by their values. False if it does anything else. */
bool fold_definitions(struct lowering *l, const ir_block *block, value_ref *value);

/* ---- types.c */

const struct ir_type *lower_type(struct lowering *l, const struct type *type);
/* The type that a pointer to `target` steps by: variable dimensions are flattened. */
const struct ir_type *lower_target_type(struct lowering *l, const struct type *target);
/* How many of those make one `type`, as an ir_i64. */
value_ref flat_count(struct lowering *l, const struct type *type);
/* Evaluates the variable lengths of a type that are written within `tokens`. */
void evaluate_lengths(struct lowering *l, const struct type *type, struct token_range tokens);
/* Takes the variable lengths of an outside type from `text`, an lvalue of it on the host. */
void import_lengths(struct lowering *l, const struct type *type, const char *name,
                    const char *text);
struct lvalue member_of(struct lowering *l, struct lvalue record, const struct member *member);

/* ---- place.c */

value_ref place_at(struct lowering *l, value_ref pointer, value_ref index);
value_ref place_after(struct lowering *l, value_ref place, int64_t count);
value_ref first_byte(struct lowering *l, struct lvalue object);
struct lvalue plain_lvalue(const struct type *type, value_ref place);
struct lvalue object_at(struct lowering *l, const struct type *type, value_ref pointer,
                        value_ref index);
struct lvalue element_of(struct lowering *l, struct lvalue array, value_ref index);
struct lvalue part_of(struct lowering *l, struct lvalue number, bool imaginary);
/* A pointer to the object, or to an array's first element. */
value_ref pointer_to(struct lowering *l, struct lvalue object);
/* Also takes a struct or a complex number that is no lvalue. */
struct lvalue lower_lvalue(struct lowering *l, const struct expr *expr);
value_ref load(struct lowering *l, struct lvalue object);
void store(struct lowering *l, struct lvalue object, value_ref value);

/* ---- variables.c, outside.c and initializer.c */

void bind_name(struct lowering *l, const struct symbol *symbol, struct lvalue object);
/* A local for the symbol, which is bound to it. The caller declares it, if anything does. */
struct ir_var *new_local(struct lowering *l, const struct symbol *symbol);
void declare_local(struct lowering *l, const struct symbol *symbol, struct ir_var *var);
/* Makes workspaces of the large locals that lowering itself has added, such as a call's result. */
void mark_large_temporaries(struct lowering *l, const ir_block *block);
struct lvalue lower_name(struct lowering *l, const struct symbol *symbol);
void lower_declaration(struct lowering *l, const struct stmt *stmt);

struct lvalue import_variable(struct lowering *l, const struct symbol *symbol);
value_ref import_value(struct lowering *l, const char *name, const struct ir_type *type,
                       const char *text);
/* The memory that the variable is. */
struct ir_array *import_object(struct lowering *l, const struct symbol *symbol);
/* The memory that `text`, a pointer on the host, points into. */
struct ir_array *import_pointer(struct lowering *l, const char *name, const struct type *target,
                                const char *text);
void import_maps(struct lowering *l);

void initialize(struct lowering *l, struct lvalue object, const struct initializer *initializer);
struct lvalue lower_compound_literal(struct lowering *l, const struct expr *expr);
struct lvalue lower_string(struct lowering *l, const struct expr *expr);
/* Makes a variable a constant table, if its initialiser is all numbers and it fits. */
bool make_table(struct lowering *l, const struct symbol *symbol, bool is_needed,
                struct lvalue *table);
/* The number that a variable is known always to hold, or null. */
value_ref known_constant(struct lowering *l, const struct symbol *symbol);
/* Whether kernels should hold that number, rather than take the variable from the host. */
bool stands_for_name(value_ref number, const struct symbol *symbol);

/* ---- expression.c, assignment.c and complex.c */

value_ref lower_value(struct lowering *l, const struct expr *expr); /* Null if it is void. */
value_ref lower_condition(struct lowering *l, const struct expr *expr);
/* `left && second` or `left || second`. The effects of `second` happen only if it is needed. */
value_ref lower_lazily(struct lowering *l, enum ir_op op, value_ref left,
                       const struct expr *second);
void lower_effects(struct lowering *l, const struct expr *expr);
/* Converts between real scalar types, as C does. */
value_ref lower_conversion(struct lowering *l, value_ref value, const struct type *to);
/* `left op right` in `type`, which may be that of a pointer on the left. */
value_ref operate(struct lowering *l, enum op op, const struct type *type, value_ref left,
                  value_ref right);

void store_expr(struct lowering *l, struct lvalue object, const struct expr *expr);
/* An assignment or an increment. Returns its value if that is wanted. */
value_ref lower_update(struct lowering *l, const struct expr *expr, bool wants_value);

/* Takes a real number too, and then leaves `im` null. */
struct complex_parts lower_complex(struct lowering *l, const struct expr *expr);
struct complex_parts load_complex(struct lowering *l, struct lvalue object);
void store_complex(struct lowering *l, struct lvalue object, struct complex_parts z);
/* Either operand may lack `im`. */
struct complex_parts operate_complex(struct lowering *l, enum op op, struct complex_parts a,
                                     struct complex_parts b);
/* Both parts, as `part`. */
struct complex_parts convert_complex(struct lowering *l, struct complex_parts z,
                                     const struct ir_type *part);
struct complex_parts hold_complex(struct lowering *l, struct complex_parts z);
value_ref complex_place(struct lowering *l, const struct type *type, struct complex_parts z);
value_ref complex_truth(struct lowering *l, struct complex_parts z);

/* ---- Calls. Each family of library functions returns false, having appended nothing, for a call
 * that is not its own; else it sets the result, if there is one. */

struct library_call {
    const char *name; /* Without `__builtin_`. */
    const struct type *type;
    int count;
    struct expr *const *arguments;
    bool wants_value;
    value_ref result;
};

value_ref lower_call(struct lowering *l, const struct expr *call, bool wants_value);
/* The values of the first `count` expressions, evaluated in the host compiler's order. */
value_ref *lower_arguments(struct lowering *l, struct expr *const *arguments, int count);
/* Whether the arguments are, in order: i integers, r real numbers, z any numbers, p pointers. */
bool takes(const struct library_call *call, const char *kinds);
bool is_call_of(const struct library_call *call, const char *name, const char *kinds);

value_ref inline_call(struct lowering *l, const struct symbol *function, const struct expr *call);
void lower_return(struct lowering *l, const struct stmt *stmt);

bool lower_math_call(struct lowering *l, struct library_call *call);
bool lower_builtin_call(struct lowering *l, struct library_call *call);
bool lower_complex_call(struct lowering *l, struct library_call *call);
bool lower_memory_call(struct lowering *l, struct library_call *call);
bool lower_print_call(struct lowering *l, struct library_call *call);
bool lower_atomic_call(struct lowering *l, struct library_call *call);

/* These take places of any IR type, arrays too. */
void copy_place(struct lowering *l, value_ref target, value_ref source);
void zero_place(struct lowering *l, value_ref place);
/* `count` places, starting at these two. */
void copy_places(struct lowering *l, value_ref target, value_ref source, value_ref count);

/* ---- statement.c, loops.c and atomic.c */

void lower_stmt(struct lowering *l, const struct stmt *stmt);
void lower_into(struct lowering *l, const struct stmt *stmt, ir_block *block);
value_ref lower_statement_expr(struct lowering *l, const struct stmt *block, bool wants_value);

/* A counted loop in the IR's terms. */
struct counter {
    struct ir_stmt loop; /* An IR_FOR, without its body. */
    value_ref index;     /* The user's index in terms of the loop's variable. */
};

/* Lowers the limit and step of a plain header. A pointer `first` must outlast the loop. */
struct counter lower_counter(struct lowering *l, const struct counted_loop *header,
                             value_ref first);
/* Any loop but a level. `parallel` counts the annotated loops that start here. */
void lower_any_loop(struct lowering *l, const struct stmt *stmt, int parallel);

void lower_atomic(struct lowering *l, const struct directive *directive);
/* Does the step, and binds the old value if it is captured. False unless the target is a shared
 * complex number. */
bool lower_complex_step(struct lowering *l, const struct atomic *atomic, struct lvalue target);
/* Opens an atomic step, whose `var` is the old value and whose `value` the caller may set. Null if
 * the object needs none or can have none. */
struct ir_stmt *begin_atomic(struct lowering *l, struct lvalue object);

/* ---- jumps.c and locals.c */

/* Emits a block and the label after it, unless if and else can do the work of its jumps there. */
void emit_with_end(struct lowering *l, ir_block *block, struct ir_var *end);
bool jumps_to(const ir_block *block, const struct ir_var *label);
struct table labels_in(const struct lowering *l, const ir_block *block); /* That a goto names. */
/* Whether a goto or a switch outside the block may jump into it. */
bool has_entries(const struct lowering *l, const ir_block *block);
/* Moves declarations so that no jump passes one, which C++ forbids. */
void shield_declarations(struct lowering *l, ir_block *block);
/* Declares each local where it gets its value, and drops what nothing reads. */
void tidy_locals(struct lowering *l, ir_block *block);

#endif
