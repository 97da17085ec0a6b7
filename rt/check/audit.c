#include "rt/check/audit.h"

#include "rt/profile/causes.h"

struct mc_audit *mc_open_audit(const struct mc_launch *launch, struct mc_words *reason)
{
    const struct mc_loop *loop = launch->loop;
    if (!loop->replay || (launch->unfit && !(loop->replay->flags & MC_MEETS_IF_UNFIT))) {
        mc_say(reason, "%s", launch->unfit ? launch->unfit : loop->host_reason);
        return NULL;
    }
    struct mc_audit *audit = mc_allocate(sizeof *audit);
    if (mc_make_survey(&audit->survey, launch, reason->text, sizeof reason->text))
        return audit;
    mc_free(audit);
    return NULL;
}

void mc_close_audit(struct mc_audit *audit)
{
    mc_free_machine(&audit->machine);
    mc_ranges_free(&audit->examined);
    mc_free_survey(&audit->survey);
    mc_free(audit);
}

static void interpret(struct mc_audit *audit, bool finds_races, const struct mc_ranges *only)
{
    const struct mc_sighting *stray = &audit->machine.sighting;
    do {
        mc_free_machine(&audit->machine);
        audit->machine = (struct mc_machine){&audit->survey, finds_races, .only = only};
        mc_run_machine(&audit->machine);
    } while (
        audit->machine.outcome == MC_STRAYED &&
        mc_lengthen_own_array(&audit->survey, stray->origin, stray->address + stray->size - 1));
    audit->was_interpreted = !only;
}

void mc_search_for_faults(struct mc_audit *audit)
{
    interpret(audit, !audit->survey.keeps_order || audit->survey.meets_by_data, NULL);
    if (audit->machine.outcome != MC_RAN_THROUGH)
        mc_report_fault(&audit->machine);
}

/* ---- Copies */

#define EACH_SHARED_ZONE(zone, survey)                                                        \
    for (struct mc_zone *zone = (survey).zones.items;                                         \
         zone < (survey).zones.items + (survey).zones.count; zone++) /* NOLINT(bugprone-*) */ \
        if (!zone->is_own)

static void keep(struct mc_zone *zone, const void *results)
{
    mc_free(zone->expected);
    zone->expected = memcpy(mc_allocate(mc_length(zone->span)), results, mc_length(zone->span));
}

void mc_keep_results(struct mc_audit *audit)
{
    mc_blame(MC_BY_CHECK);
    mc_read_all();
    EACH_SHARED_ZONE (zone, audit->survey)
        keep(zone, mc_pointer(zone->span.low));
}

void mc_keep_interpreted_results(struct mc_audit *audit)
{
    EACH_SHARED_ZONE (zone, audit->survey)
        keep(zone, zone->work);
}

/* The first address in `span` at which the program's memory differs from a zone's copy. */
static long first_change(const struct mc_zone *zone, char *copy, struct mc_span span)
{
    enum { STRIDE = 256 };
    long at = span.low;
    while (at + STRIDE <= span.high && !memcmp(mc_pointer(at), mc_byte_in(zone, copy, at), STRIDE))
        at += STRIDE;
    while (at < span.high && *(const char *)mc_pointer(at) == *mc_byte_in(zone, copy, at))
        at++;
    return at;
}

/* Pages that have not changed are not written, since they may be read-only. */
void mc_restore_inputs(const struct mc_audit *audit)
{
    enum { PAGE = 4096 };
    EACH_SHARED_ZONE (zone, audit->survey) {
        struct mc_span rest = zone->span;
        mc_write(mc_pointer(rest.low), mc_length(rest));
        while ((rest.low = first_change(zone, zone->before, rest)) < rest.high) {
            const long end = mc_min(mc_round_up(rest.low + 1, PAGE), rest.high);
            memcpy(mc_pointer(rest.low), mc_byte_in(zone, zone->before, rest.low), end - rest.low);
            rest.low = end;
        }
    }
}

/* ---- Differences */

struct difference {
    const struct mc_origin *origin;
    long address; /* Of the first byte that differs. */
    struct mc_leaf leaf;
};

static const char *expected_at(const struct difference *difference, long address)
{
    const struct mc_zone *zone = difference->origin->zone;
    return mc_byte_in(zone, zone->expected, address);
}

/* Whether the float at `address` is within `error`, and a library's last places, of its due. */
static bool is_within(const struct difference *difference, long address, enum mc_replay_type type,
                      double error, int more_ulps)
{
    const double expected = mc_decode(type, expected_at(difference, address)).real;
    const double actual = mc_decode(type, mc_pointer(address)).real;
    if (!isfinite(expected) || !isfinite(actual))
        return expected == actual || (isnan(expected) && isnan(actual)) || !isfinite(error);
    return !(fabs(actual - expected) >
             error + (MC_LIBRARY_ULPS + more_ulps) * mc_unit(type, fabs(expected)));
}

/* Moves on to the next doubt, in the order of the launch's arrays. Start with zeros. */
static bool find_doubt(const struct mc_audit *audit, struct difference *doubt)
{
    const struct mc_survey *survey = &audit->survey;
    const struct mc_origin *first = survey->origins.items;
    const long count = survey->first_origin[survey->replay->array_count];
    long from = doubt->origin ? doubt->leaf.span.high : -MC_FAR;
    for (long o = doubt->origin ? doubt->origin - first : 0; o < count; o++, from = -MC_FAR) {
        const struct mc_origin *origin = doubt->origin = first + o;
        struct mc_span rest = {mc_max(from, origin->written.low), origin->written.high};
        while (!mc_is_empty(rest) &&
               (rest.low = first_change(origin->zone, origin->zone->expected, rest)) < rest.high) {
            struct mc_leaf *leaf = &doubt->leaf;
            doubt->address = rest.low;
            *leaf = mc_find_leaf(survey, origin, rest.low, 1, NULL);
            if (leaf->type == MC_BYTES || !mc_covers(origin->zone->span, leaf->span))
                *leaf = (struct mc_leaf){{rest.low, rest.low + 1}, MC_U8};
            if (leaf->type != MC_STRUCT &&
                !(mc_is_real(leaf->type) &&
                  is_within(doubt, leaf->span.low, leaf->type, 0, audit->more_ulps)))
                return true;
            rest.low = leaf->span.high;
        }
    }
    return false;
}

static bool is_excused(const struct mc_audit *audit, const struct difference *doubt)
{
    const struct mc_survey *survey = &audit->survey;
    for (int a = 0; a < survey->replay->array_count; a++) {
        const struct mc_array *array = &survey->launch->arrays[a];
        const bool is_own = a == doubt->origin->variable;
        if (!is_own &&
            (array->flags & MC_ARRAY_LINKED ||
             !mc_holds(survey->origins.items[survey->first_origin[a]].written, doubt->address)))
            continue;
        const long base = is_own ? doubt->origin->base : mc_address(array->pointer);
        if (mc_ranges_meet(&audit->machine.excused[a], mc_shift(doubt->leaf.span, -base)))
            return true;
    }
    return false;
}

/* Each thread adds up its own terms, and then trees join the threads. A term is off by at most half
 * a unit of the sizes of all terms for each addition that it passes through. */
static bool is_near_total(struct mc_audit *audit, const struct difference *doubt,
                          const struct mc_mark *mark)
{
    enum { TREE_DEPTH = 32, UNEVENNESS = 2 };
    const struct mc_zone *zone = doubt->origin->zone;
    const long address = doubt->leaf.span.low;
    const double total = mc_decode(MC_F32, mc_byte_in(zone, zone->work, address)).real;
    const long turns = mc_divide_up(audit->machine.iterations, mc_max(audit->fewest_threads, 1));
    const double depth = UNEVENNESS * (double)turns * (double)audit->machine.most_terms +
                         TREE_DEPTH + (double)audit->teams;
    const double error =
        mark->rounding.error + depth / 2 * mc_unit(MC_F32, fabs(total) + mark->rounding.cancelled);
    audit->allowed = error + fabs(total - mc_decode(MC_F32, expected_at(doubt, address)).real);
    return !isfinite(error) || fabs(mc_decode(MC_F32, mc_pointer(address)).real - total) <= error;
}

/* What was stored there says more of its type than a declaration does, which a cast may belie. */
static bool is_explained(struct mc_audit *audit, struct difference *doubt)
{
    const struct mc_zone *zone = doubt->origin->zone;
    const long grain = 1L << zone->grain_shift;
    long start = doubt->address & -grain;
    while (zone->marks[mc_grain_at(zone, start)].kind == MC_HOLDS_TAIL && start > zone->span.low)
        start -= grain;
    const struct mc_mark *mark = &zone->marks[mc_grain_at(zone, start)];
    if (mark->kind == MC_UNMARKED && audit->survey.has_other_writers)
        return true;
    audit->allowed = 0;
    if (mark->kind == MC_HOLDS_TOTAL && is_near_total(audit, doubt, mark))
        return true;
    if (mark->kind == MC_HOLDS_FLOAT || mark->kind == MC_HOLDS_DOUBLE) {
        const enum mc_replay_type type = mark->kind == MC_HOLDS_FLOAT ? MC_F32 : MC_F64;
        doubt->leaf = (struct mc_leaf){{start, start + mc_size_of(type)}, type};
        audit->allowed = mark->rounding.error;
        if (is_within(doubt, start, type, audit->allowed, 0)) {
            audit->excused_count += !isfinite(audit->allowed);
            return true;
        }
    }
    const bool may_be_anything = mark->kind == MC_HOLDS_ANYTHING || is_excused(audit, doubt);
    audit->excused_count += may_be_anything;
    return may_be_anything;
}

static void describe(struct mc_audit *audit, const struct difference *doubt)
{
    const struct mc_leaf *leaf = &doubt->leaf;
    audit->element = audit->expected = audit->actual = (struct mc_words){0};
    mc_find_leaf(&audit->survey, doubt->origin, leaf->span.low, mc_length(leaf->span),
                 &audit->element);
    mc_say_value(&audit->expected, leaf->type, expected_at(doubt, leaf->span.low));
    mc_say_value(&audit->actual, leaf->type, mc_pointer(leaf->span.low));
}

static bool writes_rows(const struct mc_launch *launch)
{
    for (int i = 0; i < launch->access_count; i++)
        if (launch->accesses[i].flags & MC_WRITE &&
            launch->arrays[launch->accesses[i].array].flags & MC_ARRAY_LINKED)
            return true;
    return false;
}

/* Runs the iterations that may have written one of the first doubts. */
static void look_into_doubts(struct mc_audit *audit, long most_doubts)
{
    struct mc_ranges doubts = {0};
    struct difference doubt = {0};
    bool is_news = false;
    for (long found = 0; found < most_doubts && find_doubt(audit, &doubt); found++) {
        mc_ranges_add(&doubts, doubt.leaf.span);
        is_news |= !mc_is_empty(mc_ranges_first_out(&audit->examined, doubt.leaf.span));
    }
    if (!is_news) {
        mc_ranges_free(&doubts);
        return;
    }
    mc_ranges_free(&audit->examined);
    audit->examined = doubts;
    interpret(audit, false, writes_rows(audit->survey.launch) ? NULL : &audit->examined);
}

bool mc_results_agree(struct mc_audit *audit, long most_doubts)
{
    mc_blame(MC_BY_CHECK);
    mc_read_all();
    if (!audit->was_interpreted)
        look_into_doubts(audit, most_doubts);
    struct difference doubt = {0};
    for (long found = 0; found < most_doubts && find_doubt(audit, &doubt); found++) {
        if (!is_explained(audit, &doubt)) {
            describe(audit, &doubt);
            return false;
        }
    }
    return true;
}
