/* What the CPU version of a loop calls. Like mc_rt.h, it includes nothing. */
#ifndef MC_CPU_H
#define MC_CPU_H

/* The iterations of a loop that runs, and whose index may go `reach` past its first value. */
static __inline__ long mc_trips(unsigned long reach, long step)
{
    return (long)(reach / (step < 0 ? 0 - (unsigned long)step : (unsigned long)step) + 1);
}

/* That reach, for a limit that is a real number `distance` away. */
static __inline__ unsigned long mc_real_reach(long double distance, int excludes_limit)
{
    unsigned long whole = (unsigned long)distance;
    return excludes_limit && !((long double)whole < distance) ? whole - 1 : whole;
}

/* The iterations of one loop that the host runs, where other devices run the rest. */
struct mc_share {
    long mc_skipped, mc_length;
};

/* The iterations numbered [begin, end), counted through all the loops that threads share. */
struct mc_part {
    long mc_begin, mc_end; /* Named where the user's macros are in force. */
};

/* What a thread does in one round. The rounds deal the parts out back and forth, which evens out
 * work that grows or shrinks along the loop. Nothing depends on timing, so sums repeat exactly. */
static __inline__ struct mc_part mc_deal(long iterations, int thread, int threads, int round,
                                         int rounds)
{
    long parts = (long)threads * rounds, size = iterations / parts, longer = iterations % parts;
    long number = (long)round * threads + (round % 2 ? threads - 1 - thread : thread);
    struct mc_part part;
    part.mc_begin = number * size + (number < longer ? number : longer);
    part.mc_end = part.mc_begin + size + (number < longer);
    return part;
}

/* The piece of a part that lies in one row of `width` iterations, counted from the row's start. */
static __inline__ struct mc_part mc_in_row(struct mc_part part, long row, long width)
{
    long start = row * width;
    part.mc_begin = part.mc_begin > start ? part.mc_begin - start : 0;
    part.mc_end = part.mc_end - start < width ? part.mc_end - start : width;
    return part;
}

/* Memory for a thread's own copy of an array, on cache lines of its own. It holds the bytes at
 * `contents`, unless that is null. Running out of memory ends the program with a message. */
void *mc_new_copy(const volatile void *contents, unsigned long bytes);
void mc_free_copy(void *copy);

/* Around an atomic statement whose target no instruction can update. They may nest. */
void mc_begin_atomic(void);
void mc_end_atomic(void);

#endif
