/* The interpreter's loads and stores: their limits, their races and their marks.
 *
 * Iterations race if one changes bytes that another reads or writes. A store of what is already
 * there counts as a read, so iterations may agree on a value: all may set one flag. */
#include "rt/check/machine.h"

struct access {
    const struct mc_origin *origin;
    long address, size;
    int site;
    bool writes;
};

static enum mc_sharing sharing_of(const struct mc_machine *machine, const struct access *access)
{
    return machine->survey->replay->sites[access->site].sharing;
}

static void say_index(struct mc_machine *machine, struct mc_replay_index index)
{
    struct mc_words *words = &machine->sighting.iteration;
    mc_say(words, index.type == MC_U64 ? "%s%s = %lu" : "%s%s = %ld", *words->text ? ", " : "",
           index.name, machine->registers[index.held_in].integer);
}

static bool stop(struct mc_machine *machine, const struct access *access, enum mc_outcome outcome)
{
    const struct mc_replay *replay = machine->survey->replay;
    machine->outcome = outcome;
    machine->sighting = (struct mc_sighting){access->origin, access->address, access->size,
                                             access->site, .writes = access->writes};
    for (int l = 0; l < replay->index_count; l++)
        say_index(machine, replay->indices[l]);
    for (long f = 0; f < machine->forks.count; f++) {
        const struct mc_replay_step *fork = machine->forks.items[f].step;
        say_index(machine,
                  (struct mc_replay_index){replay->sites[fork->c].text, fork->a, fork->type});
    }
    return false;
}

/* ---- Races */

/* Whether that time lay in another iteration of a loop that is still running. */
static bool is_concurrent(const struct mc_machine *machine, long time)
{
    for (long f = 0; f < machine->forks.count; f++)
        if (time >= machine->forks.items[f].start && time < machine->forks.items[f].branch)
            return true;
    return time > 0 && time < machine->began;
}

/* Records the visit, and returns an earlier one that it conflicts with, if there is one. */
static struct mc_visit stamp_grain(const struct mc_machine *machine, struct mc_stamp *stamp,
                                   bool writes, bool changes, bool is_atomic)
{
    const struct mc_stamp old = *stamp;
    const bool has_other_writer = is_concurrent(machine, old.writer);
    const bool has_other_reader = is_concurrent(machine, old.reader);
    if (changes) {
        *stamp = (struct mc_stamp){machine->now, is_atomic, old.reader};
        if (has_other_writer && !(is_atomic && old.was_atomic))
            return (struct mc_visit){old.writer, .writes = true};
        return (struct mc_visit){.time = has_other_reader ? old.reader : 0};
    }
    /* Once it has stored the same value itself, an iteration may read it. */
    const bool has_stored = old.reader > old.writer && !has_other_reader;
    if (has_other_writer && !writes && !has_stored)
        return (struct mc_visit){old.writer, .writes = true};
    if (!has_other_reader || has_other_writer)
        stamp->reader = machine->now;
    return (struct mc_visit){0};
}

static bool is_sought(const struct mc_machine *machine, const struct access *access)
{
    const struct mc_visit *sought = &machine->sought;
    return sought->time == machine->now && access->writes >= sought->writes &&
           mc_holds((struct mc_span){access->address, access->address + access->size},
                    sought->address);
}

/* `bytes` is what a store is about to put there. */
static bool stamp_access(struct mc_machine *machine, const struct access *access, const char *bytes)
{
    const struct mc_zone *zone = access->origin->zone;
    const enum mc_sharing sharing = sharing_of(machine, access);
    const bool is_atomic = sharing == MC_COMMUTES || sharing == MC_ORDERED;
    if (!zone->stamps || (sharing != MC_ALONE && !(is_atomic && access->writes)))
        return true;
    if (machine->sought.time)
        return !is_sought(machine, access) || stop(machine, access, MC_FOUND);
    const bool changes =
        access->writes && (is_atomic || memcmp(mc_byte_in(zone, zone->work, access->address), bytes,
                                               access->size) != 0);
    for (long done = 0; done < access->size; done += 1L << zone->grain_shift) {
        struct mc_stamp *stamp = &zone->stamps[mc_grain_at(zone, access->address + done)];
        struct mc_visit other = stamp_grain(machine, stamp, access->writes, changes, is_atomic);
        if (other.time && !machine->may_hold_lock) {
            other.address = access->address + done;
            machine->other = other;
            return stop(machine, access, MC_MET);
        }
    }
    return true;
}

static bool is_allowed(struct mc_machine *machine, const struct access *access, const char *bytes)
{
    const struct mc_origin *origin = access->origin;
    if (!mc_may_reach(origin, access->address, access->size) || (access->writes && !origin->zone))
        return stop(machine, access, MC_STRAYED);
    return !origin->zone || stamp_access(machine, access, bytes);
}

/* ---- Marks */

static const char *contents_of(const struct access *access)
{
    const struct mc_zone *zone = access->origin->zone;
    return zone ? mc_byte_in(zone, zone->work, access->address) : mc_pointer(access->address);
}

static struct mc_mark mark_at(const struct mc_machine *machine, const struct access *access,
                              long address)
{
    const struct mc_zone *zone = access->origin->zone;
    if (sharing_of(machine, access) == MC_PEEKS)
        return (struct mc_mark){.kind = MC_HOLDS_ANYTHING};
    if (!zone)
        return (struct mc_mark){.kind = MC_HOLDS_BITS};
    struct mc_mark mark = zone->marks[mc_grain_at(zone, address)];
    const bool is_start = (address & ((1L << zone->grain_shift) - 1)) == 0;
    if (mark.kind == MC_UNMARKED && zone->is_own &&
        !machine->survey->replay->variables[access->origin->variable].contents)
        mark.kind = MC_HOLDS_ANYTHING;
    if (!is_start && (mark.kind == MC_HOLDS_FLOAT || mark.kind == MC_HOLDS_DOUBLE))
        mark.kind = MC_HOLDS_TAIL;
    return mark;
}

bool mc_do_get(struct mc_machine *machine, const struct mc_replay_step *step)
{
    const struct access access = {machine->registers[step->a].origin,
                                  mc_element_address(machine->registers, step),
                                  mc_size_of(step->type), step->c, .writes = false};
    if (!is_allowed(machine, &access, NULL))
        return false;
    struct mc_datum datum = mc_decode(step->type, contents_of(&access));
    const struct mc_mark mark = mark_at(machine, &access, access.address);
    const enum mc_sharing sharing = sharing_of(machine, &access);
    if (mark.kind == MC_HOLDS_POINTER)
        datum.origin = step->type == MC_POINTER ? mark.origin : NULL;
    else if (mark.kind == MC_HOLDS_ANYTHING)
        machine->is_unsettled |= sharing != MC_ORDERED;
    else if ((mark.kind == MC_HOLDS_FLOAT && step->type == MC_F32) ||
             (mark.kind == MC_HOLDS_DOUBLE && step->type == MC_F64))
        datum.rounding = mark.rounding;
    else if (mark.kind != MC_HOLDS_BITS)
        machine->is_unsettled |= mark.rounding.error != 0;
    machine->registers[step->to] = datum;
    return true;
}

static struct mc_mark mark_of(enum mc_replay_type type, const struct mc_datum *datum)
{
    if (type == MC_POINTER)
        return (struct mc_mark){MC_HOLDS_POINTER, .origin = datum->origin};
    if (!mc_is_real(type))
        return (struct mc_mark){.kind = MC_HOLDS_BITS};
    return (struct mc_mark){type == MC_F32 ? MC_HOLDS_FLOAT : MC_HOLDS_DOUBLE,
                            .rounding = datum->rounding};
}

static void encode(enum mc_replay_type type, const struct mc_datum *datum, char *bytes)
{
    const long size = mc_size_of(type);
    const bool is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    if (type == MC_F32)
        memcpy(bytes, &(float){(float)datum->real}, sizeof(float));
    else
        memcpy(bytes, (const char *)&datum->integer + (is_big_endian ? sizeof(long) - size : 0),
               size);
}

bool mc_do_put(struct mc_machine *machine, const struct mc_replay_step *step)
{
    const struct mc_datum *datum = &machine->registers[step->to];
    const struct access access = {machine->registers[step->a].origin,
                                  mc_element_address(machine->registers, step),
                                  mc_size_of(step->type), step->c, .writes = true};
    char bytes[sizeof(long)];
    encode(step->type, datum, bytes);
    if (!is_allowed(machine, &access, bytes))
        return false;
    const struct mc_zone *zone = access.origin->zone;
    memcpy(mc_byte_in(zone, zone->work, access.address), bytes, access.size);
    struct mc_mark mark = mark_of(step->type, datum);
    if (sharing_of(machine, &access) == MC_ORDERED || datum->integer == MC_NO_VALUE)
        mark.kind = MC_HOLDS_ANYTHING;
    else if (sharing_of(machine, &access) == MC_GATHERED)
        mark.kind = MC_HOLDS_TOTAL;
    for (long done = 0; done < access.size; done += 1L << zone->grain_shift) {
        zone->marks[mc_grain_at(zone, access.address + done)] = mark;
        if (mark.kind == MC_HOLDS_FLOAT || mark.kind == MC_HOLDS_DOUBLE)
            mark.kind = MC_HOLDS_TAIL;
    }
    return true;
}

bool mc_do_copy(struct mc_machine *machine, const struct mc_replay_step *step)
{
    const struct mc_datum *source = &machine->registers[step->a];
    const struct mc_datum *target = &machine->registers[step->to];
    const struct access from = {source->origin, source->integer, step->b, step->c + 1, false};
    const struct access to = {target->origin, target->integer, step->b, step->c, true};
    if (!is_allowed(machine, &from, NULL) || !is_allowed(machine, &to, contents_of(&from)))
        return false;
    const struct mc_zone *zone = to.origin->zone;
    memmove(mc_byte_in(zone, zone->work, to.address), contents_of(&from), to.size);
    for (long done = 0; done < to.size; done += 1L << zone->grain_shift) {
        struct mc_mark mark = mark_at(machine, &from, from.address + done);
        mark.kind = mark.kind == MC_UNMARKED ? MC_HOLDS_BITS : mark.kind;
        zone->marks[mc_grain_at(zone, to.address + done)] = mark;
    }
    return true;
}
