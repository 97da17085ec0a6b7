/* The types of the kernel IR: C's, with every size settled and nothing that depends on a value.
 * Pointers carry no address space; pointer variables do. Types are immutable. */
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include "support/vec.h"

#include <stdbool.h>
#include <stdint.h>

enum ir_type_kind {
    IR_VOID,
    IR_BOOL, /* Of conditions and locals. A _Bool in memory is an ir_u8. */
    IR_INTEGER,
    IR_FLOAT,
    IR_POINTER,
    IR_ARRAY,
    IR_VECTOR, /* 2 or 4 scalars, aligned to their whole size, moved by one instruction. */
    IR_RECORD,
    IR_OPAQUE, /* No device has it, such as long double: only in a loop with an obstacle. */
};

/* Bit-fields are not fields: lowering turns them into shifts and masks of bytes. */
struct ir_field {
    const char *name;
    const struct ir_type *type;
    int64_t offset;
};

struct ir_type {
    enum ir_type_kind kind;
    int64_t size, align;
    bool is_signed;
    const struct ir_type *element; /* Of a pointer, an array or a vector. */
    int64_t length;                /* Of an array or a vector. */
    /* Of a record, of which there is one object for each C type. Its name may not be unique.
     * Fields may leave gaps, or be misaligned (packed); those of a union all have offset 0. */
    const char *name;
    bool is_union;
    bool has_bit_fields; /* So its gaps hold data. */
    VEC(struct ir_field) fields;
};

extern const struct ir_type ir_void, ir_bool, ir_i8, ir_u8, ir_i16, ir_u16, ir_i32, ir_u32, ir_i64,
    ir_u64, ir_f32, ir_f64;

const struct ir_type *ir_integer_type(int64_t size, bool is_signed);
const struct ir_type *ir_pointer_to(struct arena *arena, const struct ir_type *element);
const struct ir_type *ir_array_of(struct arena *arena, const struct ir_type *element,
                                  int64_t length);
const struct ir_type *ir_vector_of(struct arena *arena, const struct ir_type *element, int length);
const struct ir_type *ir_stored_type(const struct ir_type *type); /* As it lies in memory. */

/* What is left of a type without its array dimensions. */
const struct ir_type *ir_innermost_element(const struct ir_type *type);

bool ir_same_type(const struct ir_type *a, const struct ir_type *b);
bool ir_is_number(const struct ir_type *type);     /* An integer or a float. */
bool ir_holds_pointer(const struct ir_type *type); /* It is one, or a part of it is. */

#endif
