/* What `mesicc tune` and the program that it has built say to each other, over a socket that keeps
 * messages apart. The program announces each launch and then obeys orders, answering each, up to
 * and including an MC_ORDER_GO. Both ends come from one release, so nothing here is stable. */
#ifndef RT_TUNE_PROTOCOL_H
#define RT_TUNE_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

/* Holds the socket's descriptor, a colon, and the prefix of the modules' paths. */
#define MC_TUNER_VARIABLE "MC_TUNER"

/* An announcement holds up to MC_SAMPLED of the launch's values, and as many of its pointers. */
enum { MC_SAMPLED = 64, MC_MODEL_BYTES = 128 };

/* In place of a kernel's index: the one that an untuned build would choose. */
enum { MC_USUAL_KERNEL = -1 };

struct mc_announcement {
    int probe_number, value_count, pointer_count;
    int64_t iterations;
    int64_t values[MC_SAMPLED], pointers[MC_SAMPLED];
};

enum mc_order_kind {
    MC_ORDER_GO,      /* Run the launch as usual, and go on with the program. */
    MC_ORDER_LOAD,    /* Load `count` modules, from number `module` on. */
    MC_ORDER_TIME,    /* Run a kernel of `module`. */
    MC_ORDER_AFRESH,  /* The same, with all data as it was when the launch was announced. */
    MC_ORDER_COMPARE, /* Compare what that has left with the usual kernel's results. */
};

struct mc_order {
    enum mc_order_kind kind;
    int kernel;
    int module, count; /* Module 0 is the loop's own. */
};

enum mc_answer_kind {
    MC_ANSWER_DONE,
    MC_ANSWER_UNBUILT, /* Its module did not load. */
    MC_ANSWER_UNFIT,   /* It could not be launched; for the usual kernel, on any device. */
    MC_ANSWER_DIFFERS,
};

struct mc_answer {
    enum mc_answer_kind kind;
    double seconds; /* Of its kernels, by the device's events. */
    bool arrays_overlap;
    int units; /* The rest describes the device. */
    bool is_gpu;
    char model[MC_MODEL_BYTES];
};

#endif
