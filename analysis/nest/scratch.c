#include "analysis/nest/scratch.h"

#include "analysis/nest/flow/paths.h"
#include "analysis/nest/syntax.h"
#include "parser/constant.h"

static bool overlap(struct span a, struct span b)
{
    return a.low < b.high && b.low < a.high;
}

/* Moves `byte` past all that the spans of these events cover without a gap. */
static int64_t end_of_cover(event_list events, int64_t byte)
{
    for (bool moved = true; moved;) {
        moved = false;
        VEC_EACH (event, events)
            if ((*event)->span.low <= byte && byte < (*event)->span.high) {
                byte = (*event)->span.high;
                moved = true;
            }
    }
    return byte;
}

/* Whether the read touches a byte that the iteration writes only afterwards. */
static bool reads_too_early(const struct flow *flow, event_list events, const struct event *read)
{
    event_list earlier = {0}, later = {0};
    VEC_EACH (each, events) {
        struct event *write = *each;
        if (write->kind != EVENT_WRITE)
            continue;
        bool repeats = write->loop && write->loop == read->loop && write->expr != read->expr;
        if (write->number > read->number && !repeats)
            VEC_PUSH(flow->arena, later, write);
        else if (write->span.is_known)
            VEC_PUSH(flow->arena, earlier, write);
        else
            return false;
    }
    /* The first byte that it reads and no earlier write covers. */
    struct span unwritten = {.low = end_of_cover(earlier, read->span.low)};
    unwritten.high = unwritten.low + 1;
    VEC_EACH (write, later)
        if (overlap(unwritten, read->span) && (*write)->span.is_known &&
            overlap(unwritten, (*write)->span))
            return true;
    return false;
}

bool is_scratch(const struct flow *flow, event_list events)
{
    const struct event *write = first_event(events, EVENT_WRITE);
    const struct event *read = first_event(events, EVENT_READ);
    if (!write || write->address == VARYING || write->is_pinned || write->is_atomic ||
        (read ? read->number < write->number : !write->is_whole))
        return false;

    struct path_query query = {.flow = flow, .assumes_entry = true};
    VEC_EACH (each, events) {
        struct event *event = *each;
        if (event->kind == EVENT_WRITE && event->address != VARYING)
            VEC_PUSH(flow->arena, query.writes, event);
        if (event->kind != EVENT_READ)
            continue;
        if (event->span.is_known && !event->is_optional && reads_too_early(flow, events, event))
            return false;
        VEC_PUSH(flow->arena, query.reads, event);
    }
    /* How much of a list is filled is for the data to say: `list[count++] = j` may never run. */
    bool sees_original = false;
    return write->address == UNSETTLED || !carried_read(&query, &sees_original);
}

/* The operator of the assignment that a write is the whole statement of. OP_NONE only for one that
 * stores a variable or a constant, and OP_NOT for any other write. */
static enum op assigning_op(const struct event *write)
{
    const struct expr *expr = write->stmt->kind == STMT_EXPR ? write->stmt->expr : NULL;
    if (expr && expr->kind == EXPR_INCREMENT)
        return expr->increment.op;
    if (!expr || expr->kind != EXPR_ASSIGN)
        return OP_NOT;
    long double constant;
    bool is_simple =
        named_variable(expr->assign.value) || const_float(expr->assign.value, &constant);
    return expr->assign.op != OP_NONE || is_simple ? expr->assign.op : OP_NOT;
}

bool undoes_its_writes(event_list events)
{
    static const enum op inverse[] = {
        [OP_ADD] = OP_SUB, [OP_SUB] = OP_ADD,         [OP_MUL] = OP_DIV,
        [OP_DIV] = OP_MUL, [OP_BIT_XOR] = OP_BIT_XOR, [OP_NOT] = OP_NONE};
    const struct event *last = NULL;
    VEC_EACH (event, events)
        last = (*event)->kind == EVENT_WRITE ? *event : last;
    VEC_EACH (event, events)
        if (last && *event != last && (*event)->kind == EVENT_WRITE &&
            same_expr((*event)->expr, last->expr) &&
            (assigning_op(last) == OP_NONE || assigning_op(last) == inverse[assigning_op(*event)]))
            return true;
    return false;
}

const struct event *inherited_read(const struct flow *flow, event_list events, bool reads_original)
{
    const struct event *read = first_event(events, EVENT_READ);
    const struct event *write = first_event(events, EVENT_WRITE);
    if (!read || !write)
        return NULL;
    if (read->number < write->number && same_expr(read->expr, write->expr))
        return read;
    VEC_EACH (each, events) {
        const struct event *event = *each;
        if (event->kind == EVENT_READ && event->span.is_known && !event->is_optional &&
            reads_too_early(flow, events, event))
            return event;
        if (event->kind == EVENT_WRITE && reads_original &&
            (event->address > UNIFORM || event->control > UNIFORM))
            return read;
    }
    return NULL;
}

/* The dense writes that every iteration makes before the event with this number. */
static event_list certain_writes(const struct flow *flow, event_list events, int before)
{
    event_list writes = {0};
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_WRITE && (*event)->span.is_dense && !(*event)->is_optional &&
            (*event)->number < before)
            VEC_PUSH(flow->arena, writes, *event);
    return writes;
}

bool is_overwritten(const struct flow *flow, event_list events)
{
    struct path_query whole = {.flow = flow};
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_READ || (*event)->kind == EVENT_ESCAPE)
            VEC_PUSH(flow->arena, whole.reads, *event);
        else if ((*event)->kind == EVENT_WRITE && (*event)->is_whole)
            VEC_PUSH(flow->arena, whole.writes, *event);
    if (always_writes(&whole) && !exposed_read(&whole, flow->events.items[0]))
        return true;

    const struct event *read = whole.reads.count ? whole.reads.items[0] : NULL;
    event_list writes = certain_writes(flow, events, read ? read->number : flow->events.count);
    VEC_EACH (write, writes)
        if (read && read->loop && (*write)->loop == read->loop)
            return false;
    int64_t size = type_size(events.items[0]->symbol->type);
    return size > 0 && end_of_cover(writes, 0) >= size;
}

bool last_iteration_decides(const struct flow *flow, event_list events)
{
    if (is_overwritten(flow, events))
        return true;
    event_list certain = certain_writes(flow, events, flow->events.count);
    struct span all = {.high = type_size(events.items[0]->symbol->type)};
    VEC_EACH (each, events) {
        const struct event *event = *each;
        bool is_uniform =
            event->kind == EVENT_WRITE && event->address <= UNIFORM && event->control <= UNIFORM;
        if (is_uniform || (event->kind != EVENT_WRITE && event->kind != EVENT_ESCAPE))
            continue;
        struct span span = event->span.is_known ? event->span : all;
        if (span.high < 0 || end_of_cover(certain, span.low) < span.high)
            return false;
    }
    return true;
}
