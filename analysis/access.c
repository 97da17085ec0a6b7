#include "analysis/access.h"

#include "ir/build.h"
#include "ir/walk.h"

/* Where the walk is. Its lists are passed by value and copied when they grow. */
struct position {
    struct accesses *accesses;
    const struct ir_stmt *stmt;
    loop_list loops;
    ir_expr_list guards;
    bool guards_are_all;
};

static struct position guarded(struct position at, const struct ir_expr *condition, bool holds)
{
    struct arena *arena = at.accesses->arena;
    condition = see_through(at.accesses, condition);
    if (condition->kind == IR_UNARY && condition->op == IR_NOT)
        return guarded(at, condition->operands[0], !holds);
    if (condition->kind == IR_BINARY && condition->op == (holds ? IR_AND : IR_OR))
        return guarded(guarded(at, condition->operands[0], holds), condition->operands[1], holds);
    if (!is_stable(at.accesses, condition)) {
        at.guards_are_all = false;
    } else if (!ir_is_int(condition, holds)) {
        at.guards.capacity = 0;
        VEC_PUSH(arena, at.guards, holds ? condition : ir_unary(arena, IR_NOT, condition));
    }
    return at;
}

/* Adds the place's offset to the access, and returns the pointer or variable that it is from. */
static const struct ir_expr *locate(const struct accesses *accesses, const struct ir_expr *place,
                                    struct access *access)
{
    struct arena *arena = accesses->arena;
    while (place->kind == IR_INDEX || place->kind == IR_MEMBER) {
        const struct poly step =
            place->kind == IR_MEMBER
                ? poly_constant(arena, place->field->offset)
                : poly_scale(arena, poly_of(accesses, place->operands[1], &access->may_wrap),
                             place->type->size);
        access->offset = poly_add(arena, step, access->offset);
        place = place->operands[0];
        if (place->type->kind != IR_POINTER)
            continue;
        while (place->kind == IR_CAST && place->operands[0]->type->kind == IR_POINTER)
            place = place->operands[0];
        if (place->kind != IR_ADDRESS)
            break;
        place = place->operands[0];
    }
    return place;
}

static void add_access(struct accesses *accesses, struct access access, const struct ir_var *target)
{
    access.array = array_of_var(accesses->loop, target);
    if (access.array)
        VEC_PUSH(accesses->arena, accesses->list, access);
}

/* An access at an unknown offset in each array that the pointer may point into. */
static void add_for_targets(struct accesses *accesses, const struct access *access,
                            const struct ir_expr *pointer)
{
    const struct ir_var *holder = ir_is_place(pointer) ? ir_place_var(pointer) : NULL;
    if (holder) {
        add_access(accesses, *access, holder);
        VEC_EACH (target, holder->targets)
            add_access(accesses, *access, *target);
    } else if (pointer->kind == IR_LINK) {
        add_access(accesses, *access, pointer->var);
    } else if (pointer->kind == IR_SELECT) {
        add_for_targets(accesses, access, pointer->operands[1]);
        add_for_targets(accesses, access, pointer->operands[2]);
    } else if (pointer->kind == IR_CAST) {
        add_for_targets(accesses, access, pointer->operands[0]);
    } else if (pointer->kind == IR_ADDRESS && ir_place_pointer(pointer->operands[0])) {
        add_for_targets(accesses, access, ir_place_pointer(pointer->operands[0]));
    }
}

static void record(struct position at, const struct ir_expr *place, bool writes)
{
    if (!ir_place_pointer(place))
        return;
    struct access access = {.place = place,
                            .stmt = at.stmt,
                            .writes = writes,
                            .is_atomic = at.stmt->kind == IR_ATOMIC && place == at.stmt->target,
                            .size = place->type->size,
                            .loops = at.loops,
                            .guards = at.guards,
                            .guards_are_all = at.guards_are_all};
    const struct ir_expr *base = locate(at.accesses, see_through(at.accesses, place), &access);
    if (base->kind == IR_LINK || (base->kind == IR_VAR && base->var->storage == IR_BUFFER)) {
        access.has_offset = true;
        access.row = base->kind == IR_LINK ? base : NULL;
        add_access(at.accesses, access, base->var);
    } else if (base->type->kind == IR_POINTER) {
        access.offset = (struct poly){0};
        access.guards_are_all = false;
        add_for_targets(at.accesses, &access, base);
    }
}

static void visit_value(struct position at, const struct ir_expr *expr);

static void visit_address(struct position at, const struct ir_expr *place)
{
    if (place->kind != IR_INDEX && place->kind != IR_MEMBER) {
        if (place->kind != IR_VAR)
            visit_value(at, place);
        return;
    }
    if (place->operands[0]->type->kind == IR_POINTER)
        visit_value(at, place->operands[0]);
    else
        visit_address(at, place->operands[0]);
    if (place->kind == IR_INDEX)
        visit_value(at, place->operands[1]);
}

static void visit_value(struct position at, const struct ir_expr *expr)
{
    if (!expr)
        return;
    const struct ir_expr *const *operands = expr->operands;
    if (ir_is_place(expr)) {
        visit_address(at, expr);
        record(at, expr, false);
    } else if (expr->kind == IR_ADDRESS) {
        visit_address(at, operands[0]);
    } else if (expr->kind == IR_SELECT) {
        visit_value(at, operands[0]);
        visit_value(guarded(at, operands[0], true), operands[1]);
        visit_value(guarded(at, operands[0], false), operands[2]);
    } else if (expr->kind == IR_BINARY && (expr->op == IR_AND || expr->op == IR_OR)) {
        visit_value(at, operands[0]);
        visit_value(guarded(at, operands[0], expr->op == IR_AND), operands[1]);
    } else {
        for (int operand = 0; operand < expr->operand_count; operand++)
            visit_value(at, operands[operand]);
    }
}

static void visit_block(struct position at, const ir_block *block);

static bool may_be_entered_midway(const ir_block *block)
{
    return ir_has_stmt(block, IR_LABEL) || ir_has_stmt(block, IR_CASE);
}

static void visit_branch(struct position at, const ir_block *block, bool taken)
{
    if (may_be_entered_midway(block))
        at.guards_are_all = false;
    else
        at = guarded(at, at.stmt->value, taken);
    visit_block(at, block);
}

static void visit_stmt(struct position at, const struct ir_stmt *stmt)
{
    at.stmt = stmt;
    visit_value(at, stmt->value);
    visit_value(at, stmt->limit);
    visit_value(at, stmt->step);
    VEC_EACH (argument, stmt->arguments)
        visit_value(at, *argument);
    if (stmt->target) {
        visit_address(at, stmt->target);
        record(at, stmt->target, stmt->value != NULL);
    }
    if (stmt->kind == IR_IF) {
        visit_branch(at, &stmt->body, true);
        visit_branch(at, &stmt->otherwise, false);
        return;
    }
    if (stmt->kind == IR_FOR) {
        at.loops.capacity = 0;
        VEC_PUSH(at.accesses->arena, at.loops, stmt);
        at.guards_are_all &= !(ir_exits(&stmt->body) & (IR_BREAKS | IR_JUMPS));
    } else if (stmt->kind != IR_BLOCK) {
        at.guards_are_all = false;
    }
    visit_block(at, &stmt->body);
}

static void visit_block(struct position at, const ir_block *block)
{
    const bool has_entries = may_be_entered_midway(block);
    for (int index = 0; index < block->count; index++) {
        const struct ir_stmt *stmt = block->items[index];
        const ir_block alone = ir_slice(block, index, index + 1);
        visit_stmt(at, stmt);
        if (ir_is_skip(stmt) && !has_entries)
            at = guarded(at, stmt->value, false);
        else if (ir_exits(&alone))
            at.guards_are_all = false;
    }
}

struct accesses *find_accesses(struct arena *arena, const struct ir_loop *loop)
{
    struct accesses *accesses = NEW(arena, struct accesses);
    *accesses = (struct accesses){.arena = arena, .loop = loop};
    find_definitions(accesses);
    visit_block((struct position){.accesses = accesses, .guards_are_all = true}, &loop->nest);
    return accesses;
}

bool is_unconditional(const struct access *access)
{
    return access->guards_are_all && !access->guards.count;
}

bool depends_on_data(const struct accesses *accesses, const struct access *access)
{
    return !access->has_offset ||
           !is_stable(accesses, poly_expr(accesses->arena, access->offset, &ir_i64));
}

bool array_is_written(const struct accesses *accesses, const struct ir_array *array)
{
    VEC_EACH (access, accesses->list)
        if (access->array == array && access->writes)
            return true;
    return false;
}

const struct access *row_pointer_read(const struct accesses *accesses, const struct access *access)
{
    VEC_EACH (slot, accesses->list)
        if (ir_equal(see_through(accesses, slot->place), access->row->operands[0]))
            return slot;
    return NULL;
}

static bool is_stmt(struct ir_stmt *stmt, void *wanted)
{
    return stmt == wanted;
}

bool block_holds(const ir_block *block, const struct access *access)
{
    return ir_any_stmt(block, is_stmt, (void *)access->stmt);
}

bool is_packed(const struct access *access)
{
    for (const struct ir_expr *part = access->place; part->operand_count; part = part->operands[0])
        if (part->kind == IR_MEMBER &&
            (part->operands[0]->type->align < access->size || part->field->offset % access->size))
            return true;
    return false;
}

int position_in(const loop_list *loops, const struct ir_stmt *loop)
{
    for (int at = 0; at < loops->count; at++)
        if (loops->items[at] == loop)
            return at;
    return -1;
}
