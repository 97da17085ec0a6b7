#include "rt/check/machine.h"

#include "rt/support/box.h"

/* ---- Iterations */

/* The hull of what the current iteration may touch, in bytes from the array's pointer. */
static struct mc_span hull_in_iteration(const struct mc_machine *machine,
                                        const struct mc_access *access)
{
    if (access->flags & (MC_UNBOUNDED | MC_MAY_WRAP))
        return MC_EVERYWHERE;
    long offset = access->offset;
    for (int l = 0; access->level_strides && l < machine->survey->launch->level_count; l++) {
        if (l >= machine->survey->replay->index_count && access->level_strides[l])
            return MC_EVERYWHERE;
        offset = mc_plus(offset, mc_times(access->level_strides[l], machine->counters[l]));
    }
    struct mc_box box;
    mc_box_begin(&box, 0, offset, access->size);
    for (int d = 0; d < access->inner_count; d++)
        mc_box_add(&box, access->inner[d].stride, access->inner[d].count);
    mc_box_finish(&box);
    return box.hull;
}

static bool is_wanted(const struct mc_machine *machine)
{
    const struct mc_launch *launch = machine->survey->launch;
    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        if (!(access->flags & MC_WRITE))
            continue;
        const long pointer = mc_address(launch->arrays[access->array].pointer);
        const struct mc_span span = mc_shift(hull_in_iteration(machine, access), pointer);
        if (mc_ranges_meet(machine->only, span))
            return true;
    }
    return false;
}

static void end_iteration(struct mc_machine *machine)
{
    const struct mc_launch *launch = machine->survey->launch;
    for (int i = 0; machine->is_unsettled && i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        if (access->flags & MC_WRITE)
            mc_ranges_add(&machine->excused[access->array], hull_in_iteration(machine, access));
    }
    machine->is_unsettled = machine->may_hold_lock = false;
    machine->most_terms = mc_max(machine->most_terms, machine->terms);
    machine->terms = 0;
}

/* ---- Arithmetic */

/* Division by zero, and a shift by too much, have no meaning: any result will do. */
static long integer_result(const struct mc_replay_step *step, long a, long b)
{
    const unsigned long x = a, y = b;
    const bool is_unsigned = step->type == MC_U64;
    const int shift = (int)(y & (8 * mc_size_of(step->type) - 1));
    switch (step->operation) {
    case MC_OP_DIV:
        return is_unsigned && y ? (long)(x / y) : mc_quotient(a, b);
    case MC_OP_MOD:
        return is_unsigned && y ? (long)(x % y) : mc_remainder(a, b);
    case MC_OP_AND:
        return a & b;
    case MC_OP_OR:
        return a | b;
    case MC_OP_XOR:
        return a ^ b;
    case MC_OP_SHL:
        return (long)(x << shift);
    case MC_OP_SHR:
        return is_unsigned ? (long)(x >> shift) : a >> shift;
    case MC_OP_MIN:
        return (is_unsigned ? x < y : a < b) ? a : b;
    case MC_OP_MAX:
        return (is_unsigned ? x > y : a > b) ? a : b;
    case MC_OP_LE:
        return is_unsigned ? x <= y : a <= b;
    case MC_OP_EQ:
        return a == b;
    case MC_OP_NE:
        return a != b;
    case MC_OP_NEG:
        return mc_minus(0, a);
    default:
        return ~a;
    }
}

static struct mc_datum real_result(struct mc_machine *machine, const struct mc_replay_step *step,
                                   const struct mc_datum *a, const struct mc_datum *b)
{
    const double x = a->real, y = b->real;
    switch (step->operation) {
    case MC_OP_DIV:
        return mc_real_quotient(step->type, a, b);
    case MC_OP_MIN:
        return mc_either(fmin(x, y), a, b);
    case MC_OP_MAX:
        return mc_either(fmax(x, y), a, b);
    case MC_OP_LESSER:
        return mc_either(x < y ? x : y, a, b);
    case MC_OP_GREATER:
        return mc_either(x < y ? y : x, a, b);
    case MC_OP_NEG:
        return (struct mc_datum){.real = -x, .rounding = a->rounding};
    default:
        machine->is_unsettled |= mc_are_too_close(a, b);
        return (struct mc_datum){.integer = step->operation == MC_OP_LT   ? x < y
                                            : step->operation == MC_OP_LE ? x <= y
                                            : step->operation == MC_OP_EQ ? x == y
                                                                          : x != y};
    }
}

/* ---- Steps */

static struct mc_datum pointer_of(const struct mc_survey *survey, int variable)
{
    const struct mc_origin *origin = &survey->origins.items[survey->first_origin[variable]];
    return (struct mc_datum){.integer = origin->base, .origin = origin};
}

static void limit_to_section(struct mc_survey *survey, const struct mc_datum *pointer, long offset,
                             long bytes)
{
    struct mc_origin *origin = &survey->origins.items[pointer->origin - survey->origins.items];
    const struct mc_span section = mc_shift((struct mc_span){offset, offset + bytes}, origin->base);
    if (mc_covers(origin->limits, section)) {
        origin->limits = section;
        origin->limiter = "its reduction clause";
    }
}

/* The steps that are too rare to be worth a place in the main loop. */
static void do_rare_step(struct mc_machine *machine, const struct mc_replay_step *step)
{
    struct mc_survey *survey = machine->survey;
    struct mc_datum *registers = machine->registers, *to = &registers[step->to];
    switch (step->operation) {
    case MC_OP_SET:
        to->integer = (long)((unsigned long)step->a << 32 | (unsigned)step->b);
        break;
    case MC_OP_ARGUMENT:
        *to = mc_decode(step->type, survey->launch->values[step->a].bytes);
        break;
    case MC_OP_ARRAY:
        *to = pointer_of(survey, step->a);
        break;
    case MC_OP_OWN:
        *to = pointer_of(survey, survey->replay->array_count + step->a);
        break;
    case MC_OP_FOLLOW:
        *to = (struct mc_datum){.integer = registers[step->b].integer,
                                .origin = mc_row_at(survey, step->c, registers[step->a].integer)};
        break;
    case MC_OP_SECTION:
        limit_to_section(survey, &registers[step->a], registers[step->b].integer,
                         registers[step->c].integer);
        break;
    case MC_OP_GATHER:
        mc_gather(to, &registers[step->a]);
        machine->terms++;
        break;
    case MC_OP_CONVERT:
        *to = mc_convert_datum(step->type, step->b, &registers[step->a], &machine->is_unsettled);
        break;
    case MC_OP_ENTER:
    case MC_OP_NEXT:
        end_iteration(machine);
        machine->counters[step->a] =
            step->operation == MC_OP_NEXT ? machine->counters[step->a] + 1 : -1;
        break;
    case MC_OP_FORK:
        MC_PUSH(machine->forks, (struct mc_fork){step, machine->now + 1, machine->now + 1});
        break;
    case MC_OP_BRANCH:
        machine->forks.items[machine->forks.count - 1].branch = ++machine->now;
        break;
    case MC_OP_JOIN:
        machine->forks.count--;
        break;
    case MC_OP_LEAVE:
        end_iteration(machine);
        break;
    case MC_OP_CAPTURE:
        machine->is_unsettled = true;
        machine->may_hold_lock |= step->a;
        break;
    default:
        if (mc_is_real(step->type))
            *to = real_result(machine, step, &registers[step->a], &registers[step->b]);
        else
            to->integer = mc_wrap(step->type, integer_result(step, registers[step->a].integer,
                                                             registers[step->b].integer));
    }
}

/* A load from memory that the loop does not write needs neither stamps nor marks. A copy of a whole
 * datum that has just been built in parts would stall the processor. */
static bool get(struct mc_machine *machine, const struct mc_replay_step *step)
{
    const struct mc_origin *origin = machine->registers[step->a].origin;
    const long address = mc_element_address(machine->registers, step);
    if (!mc_may_reach(origin, address, mc_size_of(step->type)) || origin->zone)
        return mc_do_get(machine, step);
    machine->registers[step->to].integer = mc_decode(step->type, mc_pointer(address)).integer;
    machine->registers[step->to].rounding = (struct mc_rounding){0};
    return true;
}

MC_INLINE void calculate(struct mc_machine *machine, const struct mc_replay_step *step,
                         enum mc_replay_operation operation)
{
    const enum mc_replay_type type = step->type;
    struct mc_datum *to = &machine->registers[step->to];
    const struct mc_datum *a = &machine->registers[step->a], *b = &machine->registers[step->b];
    if (mc_is_real(type))
        *to = operation == MC_OP_MUL  ? mc_real_product(type, a, b)
              : operation == MC_OP_LT ? real_result(machine, step, a, b)
                                      : mc_real_sum(type, a, b, operation == MC_OP_ADD ? 1 : -1);
    else if (operation == MC_OP_LT)
        to->integer = type == MC_U64 ? (unsigned long)a->integer < (unsigned long)b->integer
                                     : a->integer < b->integer;
    else
        to->integer = mc_wrap(type, operation == MC_OP_ADD   ? mc_plus(a->integer, b->integer)
                                    : operation == MC_OP_SUB ? mc_minus(a->integer, b->integer)
                                                             : mc_times(a->integer, b->integer));
}

static void run_steps(struct mc_machine *machine, const struct mc_intrinsic **functions)
{
    const struct mc_replay *replay = machine->survey->replay;
    struct mc_datum *registers = machine->registers;
    for (const struct mc_replay_step *next = replay->steps; next;) {
        const struct mc_replay_step *step = next++;
        switch (step->operation) {
        case MC_OP_MOVE:
            registers[step->to].integer = registers[step->a].integer;
            registers[step->to].rounding = registers[step->a].rounding;
            break;
        case MC_OP_OFFSET:
            registers[step->to].origin = registers[step->a].origin;
            registers[step->to].integer =
                mc_plus(registers[step->a].integer, mc_times(registers[step->b].integer, step->c));
            break;
        case MC_OP_GET:
            next = get(machine, step) ? next : NULL;
            break;
        case MC_OP_PUT:
            next = mc_do_put(machine, step) ? next : NULL;
            break;
        case MC_OP_COPY:
            next = mc_do_copy(machine, step) ? next : NULL;
            break;
        case MC_OP_ADD:
            calculate(machine, step, MC_OP_ADD);
            break;
        case MC_OP_SUB:
            calculate(machine, step, MC_OP_SUB);
            break;
        case MC_OP_MUL:
            calculate(machine, step, MC_OP_MUL);
            break;
        case MC_OP_LT:
            calculate(machine, step, MC_OP_LT);
            break;
        case MC_OP_APPLY:
            if (!functions[step->c])
                functions[step->c] = mc_find_intrinsic(replay->sites[step->c].text);
            registers[step->to] =
                mc_apply_intrinsic(functions[step->c], step->type, &registers[step->a],
                                   replay->flags & MC_FAST_MATH, &machine->is_unsettled);
            break;
        case MC_OP_JUMP:
        case MC_OP_UNLESS:
            if (!registers[step->a].integer)
                next = &replay->steps[step->c];
            break;
        case MC_OP_ITERATE:
            machine->iterations++;
            machine->began = ++machine->now;
            if (machine->sought.time && machine->now > machine->sought.time)
                return;
            if (machine->only && !is_wanted(machine))
                next = &replay->steps[step->c];
            break;
        case MC_OP_END:
            return;
        default:
            do_rare_step(machine, step);
        }
    }
}

void mc_run_machine(struct mc_machine *machine)
{
    const struct mc_survey *survey = machine->survey;
    const struct mc_replay *replay = survey->replay;
    const struct mc_intrinsic **functions =
        mc_allocate(replay->site_count * sizeof(struct mc_intrinsic *));
    machine->registers = mc_allocate(replay->register_count * sizeof *machine->registers);
    machine->counters =
        mc_allocate(mc_max(replay->index_count, survey->launch->level_count) * sizeof(long));
    machine->excused = mc_allocate(replay->array_count * sizeof *machine->excused);
    mc_prepare_zones(machine->survey, machine->finds_races);
    run_steps(machine, functions);
    mc_free((void *)functions);
}

void mc_free_machine(struct mc_machine *machine)
{
    for (int a = 0; machine->excused && a < machine->survey->replay->array_count; a++)
        mc_ranges_free(&machine->excused[a]);
    mc_free(machine->excused);
    mc_free(machine->registers);
    mc_free(machine->counters);
    mc_free(machine->forks.items);
}
