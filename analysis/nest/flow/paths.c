#include "analysis/nest/flow/paths.h"

/* carried_read tries every outcome of at most this many tests. */
enum { MAX_CASES = 8 };

struct cases {
    const struct condition *conditions[MAX_CASES];
    bool truths[MAX_CASES];
    int count, decided;
};

enum mark { UNSEEN, REACHED, BLOCKS };

static bool is_ruled_out(const struct cases *cases, const struct event *event)
{
    for (int i = 0; cases && i < cases->decided; i++)
        if (event->condition == cases->conditions[i] && event->truth != cases->truths[i])
            return true;
    return false;
}

/* The first of `goals` that some path reaches without passing one of `blocks`. */
static const struct event *first_reached(const struct path_query *query, const struct cases *cases,
                                         const struct event *start, event_list blocks,
                                         event_list goals)
{
    struct arena *scratch = arena_new();
    unsigned char *marks = NEW_ARRAY(scratch, unsigned char, query->flow->events.count);
    VEC_EACH (event, blocks)
        marks[(*event)->number] = BLOCKS;
    VEC(const struct event *) pending = {0}, waiting = {0};
    bool starts_at_entry = start->number == 0; /* Elsewhere, a loop may have repeated already. */
    VEC_PUSH(scratch, pending, start);
    while (pending.count > 0) {
        const struct event *event = pending.items[--pending.count];
        if (marks[event->number] != UNSEEN || is_ruled_out(cases, event) ||
            (event->skips && query->assumes_entry))
            continue;
        if (event->after && starts_at_entry && marks[event->after->number] != REACHED) {
            VEC_PUSH(scratch, waiting, event);
            continue;
        }
        marks[event->number] = REACHED;
        VEC_EACH (next, event->next)
            VEC_PUSH(scratch, pending, *next);
        VEC_EACH (waiter, waiting)
            if ((*waiter)->after == event)
                VEC_PUSH(scratch, pending, *waiter);
    }
    const struct event *found = NULL;
    VEC_EACH (goal, goals)
        if (!found && marks[(*goal)->number] == REACHED)
            found = *goal;
    arena_free(scratch);
    return found;
}

const struct event *exposed_read(const struct path_query *query, const struct event *start)
{
    return first_reached(query, NULL, start, query->writes, query->reads);
}

bool reaches_exit(const struct flow *flow, const struct event *start)
{
    struct event *exit = flow->exit;
    return first_reached(&(struct path_query){.flow = flow}, NULL, start, (event_list){0},
                         (event_list){&exit, 1, 1});
}

bool always_writes(const struct path_query *query)
{
    struct event *exit = query->flow->exit;
    return !first_reached(query, NULL, query->flow->events.items[0], query->writes,
                          (event_list){&exit, 1, 1});
}

static void add_cases(struct cases *cases, event_list events, bool invariant)
{
    VEC_EACH (event, events)
        for (const struct guard *guard = (*event)->guards; guard; guard = guard->outer) {
            bool is_wanted = guard->condition->is_invariant == invariant;
            for (int i = 0; i < cases->count; i++)
                is_wanted &= cases->conditions[i] != guard->condition;
            if (is_wanted && cases->count < MAX_CASES)
                cases->conditions[cases->count++] = guard->condition;
        }
}

static const struct event *carried_in_cases(const struct path_query *query, struct cases cases,
                                            bool *sees_original)
{
    const struct event *entry = query->flow->events.items[0];
    const struct event *read = first_reached(query, &cases, entry, query->writes, query->reads);
    if (!read)
        return NULL;
    bool holds_for_all = cases.decided == 0 || cases.conditions[cases.decided - 1]->is_invariant;
    if (holds_for_all && !first_reached(query, &cases, entry, (event_list){0}, query->writes)) {
        *sees_original = true;
        return NULL;
    }
    if (cases.decided == cases.count)
        return read;
    int next = cases.decided++;
    for (int truth = 0; truth < 2; truth++) {
        cases.truths[next] = truth;
        if ((read = carried_in_cases(query, cases, sees_original)))
            return read;
    }
    return NULL;
}

const struct event *carried_read(const struct path_query *query, bool *sees_original)
{
    /* Invariant tests come first: only they can show that no iteration writes. */
    struct cases cases = {0};
    add_cases(&cases, query->writes, true);
    add_cases(&cases, query->writes, false);
    return carried_in_cases(query, cases, sees_original);
}
