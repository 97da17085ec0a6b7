/* The memory of a launch that is being checked: where each pointer may go, and copies of all that
 * the loop may write. The interpreter works on such copies, never on the program's own memory. */
#ifndef RT_CHECK_SURVEY_H
#define RT_CHECK_SURVEY_H

#include "rt/check/rounding.h"
#include "rt/support/ranges.h"

/* What the interpreter last stored in a grain of memory. */
struct mc_mark {
    enum {
        MC_UNMARKED,
        MC_HOLDS_BITS,
        MC_HOLDS_FLOAT,
        MC_HOLDS_DOUBLE,
        MC_HOLDS_TOTAL, /* A float sum, rounded once. Its error is only that of its terms. */
        MC_HOLDS_TAIL,  /* A later part of a float or a double. It repeats the error. */
        MC_HOLDS_POINTER,
        MC_HOLDS_ANYTHING /* It was never set, or it depends on the order of atomic updates. */
    } kind;
    union {
        struct mc_rounding rounding;
        const struct mc_origin *origin;
    };
};

/* When a grain of memory was used, by the interpreter's time; 0 for never. */
struct mc_stamp {
    long writer : 63;
    bool was_atomic : 1;
    long reader;
};

/* Memory that the loop may write. It holds all of each origin that it meets. */
struct mc_zone {
    struct mc_span span;
    int grain_shift;
    bool is_own;    /* A variable of the loop's own, which iterations do not share. */
    char *before;   /* What it held at the launch, */
    char *expected; /* and after the run that others are compared with; null until then. */
    char *work;     /* These three are the interpreter's. */
    struct mc_mark *marks;
    struct mc_stamp *stamps;
};

/* What a pointer came from: one of the launch's arrays, one of its rows, or a variable. */
struct mc_origin {
    long base;
    int variable; /* Among the replay's. */
    long slot;    /* Of a row: where its pointer is stored. */
    struct mc_span limits;
    const char *limiter;             /* What sets those limits, as in "its allocation". */
    struct mc_span reached, written; /* Within the limits: what the footprint allows. */
    struct mc_zone *zone;            /* Null if nothing in it is written. */
};

struct mc_survey {
    const struct mc_launch *launch;
    const struct mc_replay *replay;
    /* Variable v has those in [first_origin[v], first_origin[v + 1]), with rows by slot. */
    MC_LIST(struct mc_origin) origins;
    long *first_origin;
    MC_LIST(struct mc_zone) zones;
    bool is_proved; /* Its boxes show that no access strays, and that no iterations meet. */
    /* The runtime has seen that iterations may meet, and will keep their order. That is no mistake
     * of the user's, unless they meet at subscripts that come from data. */
    bool keeps_order, meets_by_data;
    bool has_other_writers; /* Other threads may change the gaps between its elements. */
};

/* Brings the launch's data home, and copies what it may write. Where that cannot be known, says why
 * and returns false. */
bool mc_make_survey(struct mc_survey *survey, const struct mc_launch *launch, char *reason,
                    size_t reason_size);
/* Makes an own array of variable length long enough to hold `address`, if it may be that long. */
bool mc_lengthen_own_array(struct mc_survey *survey, const struct mc_origin *origin, long address);
void mc_free_survey(struct mc_survey *survey);

/* Gives each zone a fresh `work`, marks and, if asked, stamps. */
void mc_prepare_zones(struct mc_survey *survey, bool with_stamps);

/* The row whose pointer is stored at `slot`, or null. */
const struct mc_origin *mc_row_at(const struct mc_survey *survey, int array, long slot);

static inline long mc_grain_at(const struct mc_zone *zone, long address)
{
    return (address >> zone->grain_shift) - (zone->span.low >> zone->grain_shift);
}

static inline char *mc_byte_in(const struct mc_zone *zone, char *copy, long address)
{
    return copy + (address - zone->span.low);
}

#endif
