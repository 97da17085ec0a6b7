/* One annotated loop nest in the IR, with all that it takes from the host and gives back.
 * It is still serial code: kernels are made from it. */
#ifndef IR_LOOP_H
#define IR_LOOP_H

#include "ir/ir.h"

/* A scalar that the host passes by value. Its source is one of `host_text` and `place`. */
struct ir_value {
    struct ir_var *var;
    const char *host_text; /* A C expression that is valid where the loop stands. */
    bool is_exposed;       /* host_text is a variable that a pointer may reach. */
    /* A place in host memory that no iteration changes, such as m->rows, or an expression that
     * reads no memory, such as an array's host address. It is written in terms of other values
     * and arrays. The loop may never have read it. */
    const struct ir_expr *place;
    const struct ir_expr *known; /* Or null. The integer that it always is, for proving races. */
    bool is_some_index; /* Also for that: it always lies in the outermost loop's own range. */
};

/* Memory that the loop reaches through `var`, an IR_BUFFER. A variable of the user's that is an
 * array, a struct, or a scalar that the loop changes, is reached through its address.
 * The pointer's source is one of `host_text`, `place` (as for a value) and `parent`. */
struct ir_array {
    struct ir_var *var;
    const char *host_text;
    bool is_exposed; /* As for a value. */
    const struct ir_expr *place;
    const char *spelling; /* For messages, where that is not var's name: `m->values`, `a[]`. */
    /* C expressions for the start and the bytes of its declaration or map clause, or null. */
    const char *extent_text, *extent_bytes_text;
    bool is_mapped; /* The extent comes from a map clause. */
    /* Or null. An ir_bool, in terms of values, under which the launch must show that iterations do
     * not meet in it. */
    const struct ir_expr *doubt;
    bool is_variable; /* It comes home as the launch ends, since host code reads it unguarded. */
    const struct ir_array *overwriter; /* Or null. See kernel/form/in_place.h. */
    /* For a linked array, which holds the rows that another array's pointers lead to. Its `var` is
     * the pool of rows. rt/mc_rt.h says how the slots describe where those pointers lie. */
    const struct ir_array *parent;
    struct ir_var *links;
    int64_t slot_offset, slot_stride, more_slots;
};

static inline const char *array_name(const struct ir_array *array)
{
    return array->spelling ? array->spelling : array->var->name;
}

/* Whether it is a variable whose declaration gives its extent. */
static inline bool array_is_declared(const struct ir_array *array)
{
    return array->extent_text && !array->is_mapped;
}

/* `op` is IR_ADD, IR_MUL, IR_MIN, IR_MAX, IR_BIT_AND, IR_BIT_OR, IR_BIT_XOR, IR_AND or IR_OR.
 * A complex sum is a section of two floats for each number. */
struct ir_reduction {
    enum ir_op op;
    struct ir_array *array;     /* The user's variable or array. */
    const struct ir_type *type; /* Of one element: a number. */
    /* For a scalar: the local that the body updates in its stead, which no statement declares. */
    struct ir_var *partial;
    const struct ir_expr *start; /* Its first value, or null for the operator's identity. */
    bool start_means_unset;      /* A total that equals it is not joined to the variable. */
    /* For a section, which the body updates in place: in elements of `type` from the array's
     * pointer. Both are ir_i64, written in terms of values. */
    const struct ir_expr *first, *length;
};

/* A private variable whose serial value is read after the loop. (The host works out the final
 * indices of the annotated loops.) */
struct ir_result {
    struct ir_var *var;     /* A local that no statement declares. */
    struct ir_array *array; /* The user's variable. */
    /* Each iteration of the innermost loop of the perfect nest sets it. Otherwise it is a number
     * whose address is never taken, and the last iteration that assigns it decides. */
    bool always_set;
};

/* With a global's name after it, a function at the end of the host file that gives its address. */
#define IR_ADDRESS_OF "mc_address_of_"

struct ir_loop {
    const char *name; /* Unique in the unit, and fit to start an identifier: `multiply_12`. */
    struct loc loc;   /* The pragma's. */
    /* One statement, a parallel IR_FOR, whose bounds use only values. The body of each loop of a
     * collapsed or directly nested set is exactly the next loop. */
    ir_block nest;
    VEC(struct ir_value *) values;
    VEC(struct ir_array *) arrays;
    /* No kernel takes these: the host needs them to find the `place` of another. */
    VEC(struct ir_value *) host_values;
    VEC(struct ir_array *) host_arrays;
    ir_var_list tables;
    string_list hidden_globals; /* Those that host texts reach through IR_ADDRESS_OF. */
    VEC(struct ir_reduction) reductions;
    VEC(struct ir_result) results;
    /* Or null. An ir_bool, in terms of values, without which no kernel can run, and why not. */
    const struct ir_expr *needs;
    const char *unfit_reason;
    bool is_serial_if_unfit; /* Its iterations may then meet. */
    bool has_block_clause;
    int64_t block[3];    /* The clause's sizes where all are constants; else zeros. */
    bool prints;         /* It holds a printf or an assertion. */
    bool keeps_rounding; /* No product may be fused with a sum, and no inner sum reordered. */
    /* The first construct that no device can run, such as "a call to 'fwrite'", or null. The nest
     * then holds what can be said of the loop, for finding races; it is never printed. */
    const char *obstacle;
    struct loc obstacle_loc;
};

struct ir_array *array_of_var(const struct ir_loop *loop, const struct ir_var *var); /* Or null. */
int index_of_array(const struct ir_loop *loop, const struct ir_array *array);
bool array_is_reduced(const struct ir_loop *loop, const struct ir_array *array);
/* The place that an array points to, taken as a `type`. */
const struct ir_expr *whole_array(struct arena *arena, const struct ir_array *array,
                                  const struct ir_type *type);

#endif
