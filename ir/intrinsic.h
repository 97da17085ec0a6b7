/* What the IR may call: pure functions (IR_CALL) and effects (IR_EFFECT).
 *
 * A function means what the C library's or gcc's function of that name means, and touches no
 * memory. Lowering expands all others into plain IR: those that take pointers, and all complex
 * arithmetic. fmin and fmax are IR_MIN and IR_MAX. */
#ifndef IR_INTRINSIC_H
#define IR_INTRINSIC_H

#include "ir/type.h"

struct intrinsic {
    const char *name; /* An IR_CALL's text. */
    const struct ir_type *result;
    int arity;
    const struct ir_type *parameters[3]; /* The arguments have exactly these types. */
    /* The function that takes those arguments in each dialect. Its result may have another integer
     * type there (OpenCL's abs is unsigned), so an integer result needs a cast. */
    const char *cuda, *opencl;
};

/* Null if there is none. */
const struct intrinsic *find_intrinsic(const char *name);

/* In a loop with an obstacle, an IR_CALL of this gives a value about which nothing is known, and
 * an IR_EFFECT of it does something unknown. Their arguments are what they are known to read. */
#define IR_UNKNOWN "unknown"

/* Arguments: an IR_STRING format, then one value for each conversion. The format has no `*` and
 * only these conversions, with flags, width and precision:
 *   d i o u x X c  of a 32-bit integer      ld li lo lu lx lX  of a 64-bit integer
 *   f F e E g G a A  of an ir_f64           s  of an IR_STRING          %% */
#define IR_PRINTF "printf"

/* Stops the program, as a failed `assert` does.
 * Arguments: the condition's text, the file (IR_STRINGs), the line (an ir_u32 constant) and the
 * function (an IR_STRING). */
#define IR_ASSERT_FAIL "assert_fail"

/* Arguments: an address in shared memory, one in global memory, and a constant 4, 8 or 16. Starts a
 * copy of that many bytes, to which both addresses are aligned. */
#define IR_COPY_ASYNC "copy_async"
/* No arguments. Makes a group of the copies that the thread has started since the last group. */
#define IR_COMMIT_COPIES "commit_copies"
/* Argument: a constant. Waits until at most that many of the thread's latest groups are unfinished.
 * Other threads see the bytes only after a barrier. */
#define IR_AWAIT_COPIES "await_copies"

/* A warp adds the product of a 16x4 and a 4x8 matrix of doubles to a 16x8 one, as PTX's mma.m16n8k4
 * does. Arguments: four places of the sum, two values of the first factor and one of the second.
 * Only in a kernel that needs_mma. */
#define IR_MMA_F64 "mma_f64"
enum { IR_MMA_PLACES = 4 };

#endif
