/* Whether a launch's arrays overlap, and whether that makes its iterations depend on each other. */
#ifndef RT_JOB_OVERLAP_H
#define RT_JOB_OVERLAP_H

#include "rt/job/conflict.h"
#include "rt/job/job.h"

/* The worst conflict of a write with another access, and the two arrays, which may be one. */
struct mc_verdict {
    enum mc_conflict conflict;
    int first, second;
};

/* A loop's latest verdicts, each with all the numbers that it came from. */
struct mc_verdicts {
    struct {
        MC_LIST(long) key;
        struct mc_verdict verdict;
    } latest[32]; /* A multigrid cycle comes back after all its levels. */
    int next;
};

/* Every linked region has its table. */
struct mc_verdict mc_judge_overlap(const struct mc_job *job, struct mc_verdicts *verdicts);

/* For two regions of which the first is linked: the worst conflict of their rows
 * (rt/job/row_overlap.c). Its verdict on a single region is that on rows that the table holds
 * twice, or that overlap. */
enum mc_conflict mc_compare_rows(const struct mc_job *job, int first, int second);

#endif
