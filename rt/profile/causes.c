#include "rt/profile/causes.h"

#include <stdlib.h>
#include <string.h>

#include "rt/job/table.h"

/* A guard's line, or else a loop's. */
struct blame {
    const char *guard;
    const struct mc_loop *loop;
};

/* What is known of the object at one address. It outlives the object's mirror. */
struct history {
    struct mc_node node; /* The object's first byte. */
    const char *name;
    bool is_scalar;
    struct mc_record *writer;
    struct mc_ranges sent;
    struct blame loss;
};

struct account {
    struct blame blame;
    struct mc_cause cause;
};

__thread const char *mc_blamed;

const char **mc_blamed_address(void)
{
    return &mc_blamed;
}

static struct mc_node *histories;
static MC_LIST(struct account) accounts;
static long explained[2]; /* Bytes of this launch that mirrors have copied, by direction. */

static struct history *history_at(long address)
{
    const struct mc_span span = {address, address + 1};
    struct history *history = (struct history *)mc_tree_first(histories, span);
    if (!history) {
        history = mc_allocate(sizeof *history);
        history->node.span = span;
        mc_tree_insert(&histories, &history->node);
    }
    return history;
}

static void name_object(const struct mc_job *job, int a, long address, struct mc_record *record)
{
    struct history *history = history_at(address);
    history->name = job->launch->arrays[a].name;
    history->is_scalar = mc_array_is(job, a, MC_ARRAY_VARIABLE);
    if (!mc_is_empty(job->regions[a].written))
        history->writer = record;
}

void mc_name_objects(const struct mc_job *job, struct mc_record *record)
{
    for (int a = 0; a < job->launch->array_count; a++) {
        const struct mc_region *region = &job->regions[a];
        const struct mc_span span =
            mc_is_empty(region->object.span) ? region->span : region->object.span;
        if (!region->table && !mc_is_empty(span))
            name_object(job, a, span.low, record);
        for (long r = 0; region->table && r < region->table->rows.count; r++)
            name_object(job, a, region->table->rows.items[r].object.span.low, record);
    }
}

/* ---- Accounts */

static struct blame current_blame(void)
{
    const char *guard = mc_blamed ? mc_blamed : MC_BY_LAUNCH;
    return (struct blame){guard, guard[1] ? NULL : mc_current_loop};
}

static bool is_kind(struct blame blame, const char *kind)
{
    return *blame.guard == *kind;
}

static const char *reason_for(struct blame blame, enum mc_direction direction,
                              const struct history *history, bool is_temporary)
{
    if (is_kind(blame, MC_BY_ACCESS))
        return direction == MC_TO_HOST ? "host code uses it here" : "host code writes it here";
    if (is_kind(blame, MC_BY_ANYTHING))
        return "the code here may touch anything; --explain says why";
    if (is_kind(blame, MC_BY_RETURN))
        return "this function returns to code that mesicc did not compile";
    if (is_kind(blame, MC_BY_CHECK))
        return "MC_CHECK compares it";
    if (history->is_scalar)
        return "a scalar variable travels with each launch";
    if (is_kind(blame, MC_BY_FREE))
        return "it is allocated again between launches; allocate it once";
    if (is_temporary)
        return "only an array or an allocation can stay on the device";
    return "this loop needs it elsewhere, or needs its room";
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static struct mc_cause *open_account(struct blame blame, struct mc_cause cause)
{
    for (struct account *old = accounts.items; old < accounts.items + accounts.count; old++)
        if (old->cause.direction == cause.direction && old->cause.why == cause.why &&
            old->blame.loop == blame.loop && same_text(old->cause.array, cause.array) &&
            same_text(old->blame.guard, blame.guard))
            return &old->cause;
    const char *place = blame.guard + 1, *colon = strrchr(place, ':');
    cause.file = blame.loop ? mc_format("%s", blame.loop->file)
                            : mc_format("%.*s", (int)(colon - place), place);
    cause.line = blame.loop ? blame.loop->line : (int)strtol(colon + 1, NULL, 10);
    MC_PUSH(accounts, (struct account){blame, cause});
    return &accounts.items[accounts.count - 1].cause;
}

static void charge(struct blame blame, struct mc_cause kind, long bytes)
{
    if (!blame.loop && !blame.guard[1])
        return;
    struct mc_cause *cause = open_account(blame, kind);
    cause->times += cause->last_launch != mc_launch_number;
    cause->last_launch = mc_launch_number;
    cause->bytes += bytes;
}

void mc_blame_copy(enum mc_direction direction, const struct mc_mirror *mirror, struct mc_span span)
{
    if (!mc_is_profiling())
        return;
    struct history *history = history_at(mirror->node.span.low);
    struct blame blame = current_blame();
    if (mc_blamed && is_kind(blame, MC_BY_LAUNCH))
        explained[direction] += mc_length(span);
    else if (direction == MC_TO_HOST && history->writer)
        history->writer->copied[MC_TO_HOST] += mc_length(span);
    const bool was_there = mc_ranges_meet(&history->sent, span);
    mc_ranges_add(&history->sent, span);
    if (direction == MC_TO_DEVICE && !history->is_scalar) {
        if (!was_there)
            return;
        if (history->loss.guard)
            blame = history->loss;
        if (is_kind(blame, MC_BY_FREE))
            blame.loop = mc_current_loop;
    }
    const char *why = reason_for(blame, direction, history, mirror->is_temporary);
    charge(blame, (struct mc_cause){.why = why, .array = history->name, .direction = direction},
           mc_length(span));
}

void mc_blame_loss(const struct mc_mirror *mirror)
{
    if (mc_is_profiling())
        history_at(mirror->node.span.low)->loss = current_blame();
}

/* Copies that travel together carry their gaps along, so a small rest means nothing. */
void mc_blame_rest(enum mc_direction direction, long bytes)
{
    enum { LEAST_REST = 4096 };
    const long rest = bytes - explained[direction];
    if (rest > mc_max(explained[direction], LEAST_REST))
        charge(current_blame(),
               (struct mc_cause){.why = "this loop's data is streamed, or its row tables change",
                                 .direction = direction},
               rest);
    explained[direction] = 0;
}

static int by_cost(const void *first, const void *second)
{
    const struct mc_cause *a = first, *b = second;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return a->line != b->line ? a->line - b->line : (int)a->direction - (int)b->direction;
}

mc_cause_list mc_repeated_copies(void)
{
    static mc_cause_list repeated;
    for (long i = 0; i < accounts.count; i++)
        if (accounts.items[i].cause.times > 1)
            MC_PUSH(repeated, accounts.items[i].cause);
    if (repeated.count > 1)
        qsort(repeated.items, repeated.count, sizeof *repeated.items, by_cost);
    return repeated;
}
