/* The messages for an access that strays, and for a race. */
#include "rt/check/machine.h"

static const char *verb_of(const struct mc_sighting *sighting)
{
    return sighting->writes ? "writes" : "reads";
}

static void say_where(struct mc_words *words, const struct mc_survey *survey,
                      const struct mc_sighting *sighting)
{
    const struct mc_replay_site *site = &survey->replay->sites[sighting->site];
    mc_say(words, "\n%s:%d: note: the iteration %s %s it here",
           site->text ? site->text : survey->launch->loop->file, site->line,
           sighting->iteration.text, verb_of(sighting));
}

static void say_limits(struct mc_words *words, const struct mc_survey *survey,
                       const struct mc_origin *origin)
{
    const struct mc_replay *replay = survey->replay;
    const struct mc_replay_layout *element =
        &replay->layouts[replay->variables[origin->variable].layout];
    while (element->type == MC_ELEMENTS)
        element = &replay->layouts[element->inner];
    const long size = mc_max(element->size, 1);
    const long first = mc_divide_up(origin->limits.low - origin->base, size);
    const long end = mc_divide_down(origin->limits.high - origin->base, size);
    if (mc_is_near_null(origin->base)) {
        mc_say(words, ", through a null pointer");
    } else if (!origin->limiter) {
        mc_say(words, ", outside the memory that can be read");
    } else if (first >= end) {
        mc_say(words, ", outside %s, which holds no element", origin->limiter);
    } else {
        mc_say(words, ", outside %s, which holds ", origin->limiter);
        mc_find_leaf(survey, origin, origin->base + first * size, size, words);
        mc_say(words, " to ");
        mc_find_leaf(survey, origin, origin->base + (end - 1) * size, size, words);
    }
}

static void describe_stray(struct mc_words *words, const struct mc_machine *machine)
{
    const struct mc_sighting *sighting = &machine->sighting;
    const struct mc_origin *origin = sighting->origin;
    mc_say(words, "this loop %s ", verb_of(sighting));
    if (!origin) {
        mc_say(words, "through a pointer that is null, or leads to no array");
    } else if (machine->survey->replay->variables[origin->variable].flags & MC_IS_SINGLE) {
        const long size = mc_length(origin->limits);
        mc_say(words, "byte %ld of ", mc_minus(sighting->address, origin->base));
        mc_find_leaf(machine->survey, origin, origin->base, size, words);
        mc_say(words, ", outside the variable or the member that its subscripts belong to");
    } else {
        const long address = mc_max(mc_min(sighting->address, MC_FAR), -MC_FAR);
        mc_find_leaf(machine->survey, origin, address, sighting->size, words);
        if (origin->limiter &&
            mc_covers(origin->limits, (struct mc_span){address, address + sighting->size}))
            mc_say(words, ", outside the member or the row that its subscripts belong to");
        else
            say_limits(words, machine->survey, origin);
    }
    say_where(words, machine->survey, sighting);
}

/* A stamp holds only a number, so the loop is run again as far as the earlier access. */
static void describe_race(struct mc_words *words, const struct mc_machine *machine)
{
    struct mc_machine again = {machine->survey, .finds_races = true, .sought = machine->other};
    mc_run_machine(&again);
    /* An update reads first, but its write says more. */
    struct mc_machine update = {machine->survey, .finds_races = true,
                                .sought = {machine->now, machine->other.address, true}};
    if (!machine->sighting.writes)
        mc_run_machine(&update);
    const struct mc_sighting *first = &again.sighting;
    const struct mc_sighting *second =
        update.outcome == MC_FOUND ? &update.sighting : &machine->sighting;
    const struct mc_sighting *narrower = first->size < second->size ? first : second;
    const bool both_write = first->writes && second->writes;
    mc_say(words, both_write ? "a race: two iterations of this loop write "
                             : "a race: one iteration of this loop writes ");
    mc_find_leaf(machine->survey, narrower->origin, narrower->address, narrower->size, words);
    if (!both_write)
        mc_say(words, ", which another reads");
    say_where(words, machine->survey, first);
    say_where(words, machine->survey, second);
    const struct mc_loop *loop = machine->survey->launch->loop;
    mc_say(words,
           "\n%s:%d: note: for a sum or a count, use '#pragma mc atomic' or a reduction; "
           "otherwise give each iteration elements of its own, or leave the loop serial",
           loop->file, loop->line);
}

void mc_report_fault(struct mc_machine *machine)
{
    struct mc_words words = {0};
    if (machine->outcome == MC_MET)
        describe_race(&words, machine);
    else
        describe_stray(&words, machine);
    mc_current_loop = machine->survey->launch->loop;
    mc_fail("%s", words.text);
}
