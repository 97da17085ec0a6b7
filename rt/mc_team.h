/* For --from=openmp: whether a function of another file needs the real team of the region that
 * calls it, as one that asks for its thread's number does. Each file answers for its own functions,
 * and a region asks once, as the program starts. A function with no answer needs none. */
#ifndef MC_TEAM_H
#define MC_TEAM_H

#define MC_NEEDS_TEAM(f)                                                      \
    (__extension__({                                                          \
        extern int mc_needs_team_##f(const void *) __attribute__((__weak__)); \
        int (*volatile mc_answer)(const void *) = mc_needs_team_##f;          \
        mc_answer &&mc_answer(mc_question);                                   \
    }))

/* Each question visits a function once, so recursion ends. */
#define MC_TEAM_ANSWER(f, answer)                                            \
    __attribute__((__weak__)) int mc_needs_team_##f(const void *mc_question) \
    {                                                                        \
        static const void *mc_last_question;                                 \
        if (mc_question == mc_last_question)                                 \
            return 0;                                                        \
        mc_last_question = mc_question;                                      \
        return answer;                                                       \
    }

#define MC_TEAM_QUESTION(flag, answer)                             \
    static __attribute__((__constructor__)) void flag##_init(void) \
    {                                                              \
        const void *mc_question = &(flag);                         \
        (flag) = answer;                                           \
    }

#endif
