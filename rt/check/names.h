/* From an address back to the element, as the user would write it: `cells[3][7].speed`. */
#ifndef RT_CHECK_NAMES_H
#define RT_CHECK_NAMES_H

#include "rt/check/survey.h"

/* Text that is cut short if it does not fit. A zeroed one is empty. */
struct mc_words {
    char text[1024];
};

void mc_say(struct mc_words *words, const char *format, ...) MC_PRINTF(2);

/* A number, or bytes of which the declarations say less. */
struct mc_leaf {
    struct mc_span span;
    enum mc_replay_type type; /* MC_STRUCT for padding. */
};

/* Finds the smallest part that holds `size` bytes at `address`, and names it if given `name`. */
struct mc_leaf mc_find_leaf(const struct mc_survey *survey, const struct mc_origin *origin,
                            long address, long size, struct mc_words *name);

void mc_say_value(struct mc_words *words, enum mc_replay_type type, const void *bytes);

#endif
