/* Loops inside an iteration. The body is lowered first, since only then is it known what it and its
 * callees change: if that spares the header, a counted loop becomes an IR_FOR; else an IR_WHILE. */
#include "ir/rewrite.h"
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"
#include "parser/constant.h"

/* ---- Headers */

static value_ref lower_step(struct lowering *l, const struct counted_loop *header,
                            const struct ir_type *type)
{
    int64_t known;
    if (constant_step(header, &known))
        return constant(l, type, known);
    value_ref step = lower_value(l, expr_without_implicit_casts(header->step));
    if (header->index->type->kind != TYPE_POINTER && type_size(header->index->type) < type->size)
        step = cast(l, &ir_i32, step);
    step = cast(l, type, step);
    return header->subtracts ? unary(l, IR_NEGATE, step) : step;
}

/* An int that counts up to a wider limit would overflow before it reached one beyond its own range,
 * so it can count to the limit as an int, and stay the plain index that subscripts want. */
static bool can_narrow_limit(const struct counted_loop *header, value_ref first, value_ref limit)
{
    return first->type == &ir_i32 && limit->type->size == 8 && header->compare == OP_LT &&
           (limit->type->is_signed || (first->kind == IR_INT && first->integer >= 0));
}

struct counter lower_counter(struct lowering *l, const struct counted_loop *header, value_ref first)
{
    const char *name = header->index->name;
    value_ref limit = lower_value(l, header->limit), start = first;
    bool is_pointer = first->type->kind == IR_POINTER;
    if (header->bias)
        limit = binary(l, header->subtracts_bias ? IR_ADD : IR_SUB, limit,
                       cast(l, limit->type, lower_value(l, header->bias)));
    if (is_pointer) {
        limit = binary(l, IR_DIV, binary(l, IR_SUB, cast(l, first->type, limit), first),
                       flat_count(l, header->index->type->base));
        start = constant(l, &ir_i64, 0);
    } else if (can_narrow_limit(header, first, limit)) {
        if (limit->type->is_signed)
            limit = binary_int(l, IR_MAX, limit, INT32_MIN);
        limit = cast(l, &ir_i32, binary_int(l, IR_MIN, limit, INT32_MAX));
    }
    const struct ir_type *type = limit->type;
    if (!ir_same_type(type, first->type))
        name = arena_format(l->arena, "%s_counter", name);
    struct counter counter = {.loop = {.kind = IR_FOR,
                                       .loc = header->stmt->loc,
                                       .var = ir_new_var(l->arena, IR_LOCAL, name, type),
                                       .value = cast(l, type, start),
                                       .limit = limit,
                                       .step = lower_step(l, header, type),
                                       .compare = lower_operator(header->compare)}};
    value_ref count = ir_use(l->arena, counter.loop.var);
    counter.index = is_pointer ? operate(l, OP_ADD, header->index->type, first, count)
                               : cast(l, first->type, count);
    return counter;
}

/* What the loop's variable is when its test fails. */
static value_ref final_count(struct lowering *l, const struct ir_stmt *loop)
{
    bool is_up = loop->compare == IR_LT || loop->compare == IR_LE;
    bool is_strict = loop->compare == IR_LT || loop->compare == IR_GT;
    value_ref first = loop->value, stride = is_up ? loop->step : unary(l, IR_NEGATE, loop->step);
    value_ref end =
        is_strict ? loop->limit : binary_int(l, is_up ? IR_ADD : IR_SUB, loop->limit, 1);
    if (!ir_is_int(stride, 1)) {
        const struct ir_type *type = ir_integer_type(first->type->size, false);
        value_ref from = cast(l, type, first), to = cast(l, type, end);
        value_ref span = binary(l, IR_SUB, is_up ? to : from, is_up ? from : to);
        value_ref trips = binary_int(
            l, IR_ADD, binary(l, IR_DIV, binary_int(l, IR_SUB, span, 1), cast(l, type, stride)), 1);
        end = cast(l, first->type,
                   binary(l, IR_ADD, from, binary(l, IR_MUL, trips, cast(l, type, loop->step))));
    }
    return choose(l, binary(l, loop->compare, first, loop->limit), end, first);
}

/* ---- Jumps out of a body */

struct exit_search {
    struct lowering *l;
    struct table labels;     /* Those of the body. */
    value_ref target, value; /* If set, what to assign before each exit. */
    bool found;
};

static void find_exits(struct exit_search *search, ir_block *block, bool owns_breaks)
{
    ir_block out = {0};
    VEC_EACH (each, *block) {
        struct ir_stmt *stmt = *each;
        if ((stmt->kind == IR_BREAK && owns_breaks) ||
            (stmt->kind == IR_GOTO && !table_get(&search->labels, stmt->var))) {
            search->found = true;
            if (search->target)
                ir_assign(search->l->arena, &out, search->target, search->value)->loc = stmt->loc;
        }
        bool passes_breaks = owns_breaks && stmt->kind == IR_IF;
        find_exits(search, &stmt->body, passes_breaks);
        find_exits(search, &stmt->otherwise, passes_breaks);
        VEC_PUSH(search->l->arena, out, stmt);
    }
    *block = out;
}

/* Makes each `break`, or each `continue`, of the loop whose body this is go to a label. */
static void redirect(ir_block *block, enum ir_stmt_kind jump, struct ir_var *label)
{
    VEC_EACH (each, *block) {
        struct ir_stmt *stmt = *each;
        if (stmt->kind == jump) {
            stmt->kind = IR_GOTO;
            stmt->var = label;
        } else if (stmt->kind == IR_IF || (stmt->kind == IR_SWITCH && jump == IR_CONTINUE)) {
            redirect(&stmt->body, jump, label);
            redirect(&stmt->otherwise, jump, label);
        }
    }
}

/* ---- Counted loops */

struct invariance {
    struct lowering *l;
    const ir_block *body;
    value_ref index;
};

static bool varies(struct invariance *check, value_ref value)
{
    return value &&
           (ir_mentions(value, check->index->var) || may_disturb(check->l, check->body, value));
}

static bool stmt_varies(struct ir_stmt *stmt, void *check)
{
    return varies(check, stmt->value) || varies(check, stmt->limit) || varies(check, stmt->step) ||
           varies(check, stmt->target);
}

/* A loop that may leave early need not reach its limit, so nothing follows from its having to end:
 * its index may wrap, step away from the limit or start beyond a `!=`. */
static bool is_counted_despite_exits(const struct counted_loop *header,
                                     const struct counter *counter)
{
    const struct expr *test = header->stmt->loop.condition;
    const struct ir_stmt *loop = &counter->loop;
    bool is_strict = loop->compare == IR_LT || loop->compare == IR_GT;
    bool may_wrap = header->index->type->kind != TYPE_POINTER &&
                    (counter->index->kind != IR_VAR || (!loop->var->type->is_signed && !is_strict));
    return test->binary.op != OP_NE && loop->step->kind == IR_INT && !may_wrap;
}

/* An unsigned index that starts beyond a `!=` wraps round to it. */
static bool may_wrap_to_limit(const struct counted_loop *header, const struct ir_stmt *loop)
{
    return header->stmt->loop.condition->binary.op == OP_NE && !loop->var->type->is_signed &&
           !ir_is_int(loop->compare == IR_LT ? loop->value : loop->limit, 0);
}

/* The index that a header's first clause has just declared or set, or null if it is not a local of
 * its own that only this header changes. */
static value_ref own_index(struct lowering *l, const struct counted_loop *header,
                           const ir_block *body)
{
    value_ref index = lower_name(l, header->index).place;
    bool is_own = index->kind == IR_VAR && index->var->storage == IR_LOCAL &&
                  (is_unaliased(l, index) || (header->declares_index && header->is_plain)) &&
                  !ir_may_change(body, index->var);
    return is_own ? index : NULL;
}

/* Whether the header is plain, but for a first clause that does more or less than set the index,
 * or a constant that the test adds to a signed index. */
static bool is_nearly_plain(const struct counted_loop *header)
{
    const struct type *compared = header->limit->type;
    int64_t step, bias;
    bool is_up = header->compare == OP_LT || header->compare == OP_LE;
    if (header->is_plain)
        return true;
    if (header->compare == OP_NE || header->steps_in_test || !constant_step(header, &step) ||
        (step > 0) != is_up || type_size(compared) > 8)
        return false;
    if (header->bias)
        return type_is_signed(compared) && type_is_signed(header->index->type) &&
               type_is_signed(header->bias->type) && const_int(header->bias, &bias);
    return compared->kind == TYPE_POINTER || type_is_integer(compared);
}

static bool gives_value(const struct ir_stmt *stmt, value_ref index)
{
    return stmt->kind == IR_DECLARE ? stmt->var == index->var && stmt->value
                                    : stmt->kind == IR_ASSIGN && ir_equal(stmt->target, index);
}

/* `start` holds the header's first clause. */
static bool lower_counted(struct lowering *l, const struct counted_loop *header, ir_block *start,
                          ir_block *body, bool parallel)
{
    value_ref index = own_index(l, header, body);
    if (!index || has_entries(l, body))
        return false;
    const struct ir_stmt *last =
        start->count > 0 && gives_value(VEC_LAST(*start), index) ? VEC_LAST(*start) : NULL;

    struct invariance check = {l, body, index};
    ir_block saved = {0}, bounds = {0};
    ir_block *outer = emit_into(l, &saved);
    value_ref first = last ? last->value : index;
    if (ir_mentions(first, index->var) ||
        (first->type->kind == IR_POINTER && varies(&check, first)))
        first = define(l, "first", first);
    emit_into(l, &bounds);
    struct counter counter = lower_counter(l, header, first);
    emit_into(l, outer);
    struct exit_search exits = {.l = l, .labels = labels_in(l, body)};
    find_exits(&exits, body, true);
    if (has_outward_effects(&bounds) || ir_any_stmt(&bounds, stmt_varies, &check) ||
        varies(&check, counter.loop.limit) || varies(&check, counter.loop.step) ||
        may_wrap_to_limit(header, &counter.loop) ||
        (exits.found && !is_counted_despite_exits(header, &counter)))
        return false;

    start->count -= last != NULL;
    emit_all(l, start);
    emit_all(l, &saved);
    emit_all(l, &bounds);
    value_ref current = counter.index;
    if (current->kind != IR_VAR)
        current = ir_define(l->arena, &counter.loop.body, index->var->name, current);
    struct ir_rewrite rewrite = {.arena = l->arena, .keeps_vars = true};
    ir_replace(&rewrite, index->var, current);
    ir_rewrite_block(&rewrite, body, &counter.loop.body);
    if (!last || last->kind == IR_ASSIGN) {
        /* The body no longer names the outer variable, so that can have its final value already. */
        emit_assign(l, index,
                    ir_substitute(l->arena, counter.index, counter.loop.var,
                                  final_count(l, &counter.loop)));
        exits = (struct exit_search){l, exits.labels, index, current, false};
        find_exits(&exits, &counter.loop.body, true);
    }
    counter.loop.parallel = parallel;
    emit(l, counter.loop);
    return true;
}

/* ---- Other loops */

static void emit_exit_unless(struct lowering *l, value_ref condition)
{
    if (ir_is_int(condition, true))
        return;
    struct ir_stmt *exit =
        emit(l, (struct ir_stmt){.kind = IR_IF, .value = unary(l, IR_NOT, condition)});
    ir_add(l->arena, &exit->body, (struct ir_stmt){.kind = IR_BREAK, .loc = l->loc});
}

static void lower_uncounted(struct lowering *l, const struct stmt *stmt, ir_block *body)
{
    struct ir_stmt loop = {.kind = IR_WHILE, .value = constant(l, &ir_bool, true)};
    const struct expr *condition = stmt->loop.condition;
    bool tests_last = stmt->kind == STMT_DO;
    ir_block *outer = emit_into(l, &loop.body);
    if (condition && !tests_last) {
        value_ref test = lower_condition(l, condition);
        if (loop.body.count == 0)
            loop.value = test;
        else
            emit_exit_unless(l, test);
    }
    struct ir_var *next = ir_new_label(l->arena, "next");
    if (tests_last || stmt->loop.step)
        redirect(body, IR_CONTINUE, next);
    emit_with_end(l, body, next);
    if (stmt->loop.step)
        lower_effects(l, stmt->loop.step);
    if (tests_last)
        emit_exit_unless(l, lower_condition(l, condition));
    emit_into(l, outer);
    emit(l, loop);
}

/* A macro's `do { ... } while (0)` is only a block, which a `break` leaves. */
static bool runs_once(struct lowering *l, const struct stmt *stmt, ir_block *body)
{
    bool repeats;
    if (stmt->kind != STMT_DO || !const_truth(stmt->loop.condition, &repeats) || repeats)
        return false;
    struct ir_var *end = ir_new_label(l->arena, "done");
    redirect(body, IR_BREAK, end);
    redirect(body, IR_CONTINUE, end);
    emit_with_end(l, body, end);
    return true;
}

void lower_any_loop(struct lowering *l, const struct stmt *stmt, int parallel)
{
    ir_block start = {0}, body = {0};
    lower_into(l, stmt->loop.init, &start);
    if (parallel > 1) {
        ir_block *outer = emit_into(l, &body);
        lower_any_loop(l, stmt_without_braces(stmt->loop.body), parallel - 1);
        emit_into(l, outer);
    } else {
        lower_into(l, stmt->loop.body, &body);
    }
    struct counted_loop header;
    if (stmt->kind == STMT_FOR && read_loop_header(stmt, &header, NULL) &&
        is_nearly_plain(&header) && lower_counted(l, &header, &start, &body, parallel > 0))
        return;
    emit_all(l, &start);
    if (!runs_once(l, stmt, &body))
        lower_uncounted(l, stmt, &body);
}
