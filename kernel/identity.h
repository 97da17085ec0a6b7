/* How a tuning file knows a loop, whatever else has changed in its source. */
#ifndef KERNEL_IDENTITY_H
#define KERNEL_IDENTITY_H

struct nest;
struct unit;

struct loop_identity {
    /* A hash of its tokens, those of the functions that it calls, and the types of its variables.
     * Files hold it, so the way in which it is computed must never change. */
    const char *key;
    /* For people, and for saying which loop has changed. The ordinal counts from 1 among the
     * function's loops. */
    const char *file, *function;
    int line, ordinal;
};

struct loop_identity identify_loop(const struct unit *unit, const struct nest *nest);

#endif
