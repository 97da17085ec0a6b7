/* The printer's state, and the names, types and prelude of the file that it writes.
 * Code is built as strings that hold layout.h's marks. */
#ifndef CODEGEN_DEVICE_PRINTER_H
#define CODEGEN_DEVICE_PRINTER_H

#include "codegen/device/dialect/dialect.h"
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

    /* Of the kernel that is being printed. */
    struct text out;
    const struct ir_loop *loop;
    struct loc line; /* The latest that was noted. */
    struct usage usage;
    unsigned needs; /* NEEDS_... */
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
void print_guarded(struct printer *printer, struct text *out, unsigned needs, const char *condition,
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
struct qualifiers {
    enum ir_space space;
    bool is_const;
};

/* `name` may be empty. A pointer is declared as it is stored: see is_pointer_in_memory. */
const char *declaration(struct printer *printer, const struct ir_type *type, const char *name);
const char *printed_type(struct printer *printer, const struct ir_type *type);
const char *pointer_declaration(struct printer *printer, const struct ir_type *element,
                                struct qualifiers qualifiers, const char *name);
const char *type_word(const struct ir_type *number); /* As in vectors' names: `uchar`. */
const char *field_name(struct printer *printer, const struct ir_type *record,
                       const struct ir_field *field);
const char *aligned_to(struct printer *printer, int64_t bytes);

/* ---- line_marks.c. These print nothing unless the printer marks lines. */

void note_line(struct printer *printer, struct loc loc);
/* A statement that a pass made up belongs to the elements that it touches, or else to `around`. */
struct loc line_of(const struct ir_stmt *stmt, struct loc around);
/* Once a kernel is whole, repeats each note on the lines that follow it. */
void repeat_line_marks(struct printer *printer);

/* ---- kernel.c */

/* `owner` is the kernel itself, or the one whose partial results it combines. */
void print_kernel(struct printer *printer, const struct ir_loop *loop, const struct kernel *kernel,
                  const struct kernel *owner);

/* The printer's own variables. */
#define LANES_NAME "mc_lanes"
#define FAILURE_NAME "mc_failure"

#endif
