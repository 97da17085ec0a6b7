/* Statements. Braces leave no trace: each variable is its own object, whatever its name. */
#include "ir/intrinsic.h"
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"
#include "parser/walk.h"

/* A wider `case a ... b` is tested for before the switch, instead of listed. */
enum { MAX_LISTED_CASES = 32 };

static struct ir_var *label_of(struct lowering *l, const struct stmt *label)
{
    struct ir_var *var = table_get(&l->frame->labels, label);
    if (!var) {
        var = ir_new_label(l->arena, label->label.name);
        table_put(l->arena, &l->frame->labels, label, var);
        table_put(l->arena, &l->jump_counts, var, table_get(&l->jump_counts, label));
    }
    return var;
}

void lower_into(struct lowering *l, const struct stmt *stmt, ir_block *block)
{
    ir_block *outer = emit_into(l, block);
    lower_stmt(l, stmt);
    emit_into(l, outer);
}

static void lower_if(struct lowering *l, const struct stmt *stmt)
{
    value_ref condition = lower_condition(l, stmt->branch.condition);
    /* What `if (DEBUG)` turns off must not be an obstacle. */
    if (condition->kind == IR_INT && !stmt_holds(stmt, stmt_is_label)) {
        lower_stmt(l, condition->integer ? stmt->branch.then : stmt->branch.otherwise);
        return;
    }
    struct ir_stmt *branch = emit(l, (struct ir_stmt){.kind = IR_IF, .value = condition});
    lower_into(l, stmt->branch.then, &branch->body);
    lower_into(l, stmt->branch.otherwise, &branch->otherwise);
    if (branch->body.count == 0 && branch->otherwise.count > 0) {
        branch->value = unary(l, IR_NOT, condition);
        branch->body = branch->otherwise;
        branch->otherwise = (ir_block){0};
    }
}

static uint64_t case_span(const struct stmt *option)
{
    return (uint64_t)option->option.high - (uint64_t)option->option.low;
}

static void lower_switch(struct lowering *l, const struct stmt *stmt)
{
    value_ref value = lower_value(l, stmt->choice.value);
    if (value->type->kind != IR_INTEGER)
        value = cast(l, &ir_i64, value);
    VEC_EACH (each, stmt->choice.cases) {
        const struct stmt *option = *each;
        if (option->option.is_default || case_span(option) < MAX_LISTED_CASES)
            continue;
        value = hold(l, "choice", value);
        value_ref is_inside = binary(l, IR_AND, binary_int(l, IR_GE, value, option->option.low),
                                     binary_int(l, IR_LE, value, option->option.high));
        value = choose(l, is_inside, constant(l, value->type, option->option.low), value);
    }
    struct ir_stmt *choice = emit(l, (struct ir_stmt){.kind = IR_SWITCH, .value = value});
    VEC_EACH (option, stmt->choice.cases)
        table_put(l->arena, &l->frame->labels, *option, value->type);
    lower_into(l, stmt->choice.body, &choice->body);
}

static void lower_case(struct lowering *l, const struct stmt *stmt)
{
    const struct ir_type *type = table_get(&l->frame->labels, stmt);
    uint64_t span = case_span(stmt);
    if (stmt->option.is_default)
        emit(l, (struct ir_stmt){.kind = IR_CASE});
    else if (span >= MAX_LISTED_CASES)
        span = 0;
    for (uint64_t i = 0; !stmt->option.is_default && i <= span; i++)
        emit(l, (struct ir_stmt){.kind = IR_CASE,
                                 .value = constant(l, type, (int64_t)(stmt->option.low + i))});
    lower_stmt(l, stmt->option.body);
}

/* Whether the iterations are independent in memory without the clauses, which the IR drops. */
static bool is_independent(const struct directive *directive)
{
    VEC_EACH (reduction, directive->reductions)
        if (!type_is_arithmetic(reduction->item.symbol->type))
            return false;
    return !directive->condition;
}

static void lower_directive(struct lowering *l, const struct directive *directive)
{
    if (directive->kind == DIRECTIVE_ATOMIC)
        lower_atomic(l, directive);
    else
        lower_any_loop(l, directive->body, is_independent(directive) ? directive->collapse : 0);
}

static void lower_by_kind(struct lowering *l, const struct stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EMPTY:
        break;
    case STMT_EXPR:
        lower_effects(l, stmt->expr);
        break;
    case STMT_DECLARATION:
        lower_declaration(l, stmt);
        break;
    case STMT_BLOCK:
        VEC_EACH (each, stmt->block)
            lower_stmt(l, *each);
        break;
    case STMT_IF:
        lower_if(l, stmt);
        break;
    case STMT_SWITCH:
        lower_switch(l, stmt);
        break;
    case STMT_CASE:
        lower_case(l, stmt);
        break;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
        lower_any_loop(l, stmt, 0);
        break;
    case STMT_LABEL:
        emit(l, (struct ir_stmt){.kind = IR_LABEL, .var = label_of(l, stmt)});
        lower_stmt(l, stmt->label.body);
        break;
    case STMT_GOTO:
        emit(l, (struct ir_stmt){.kind = IR_GOTO, .var = label_of(l, stmt->jump.target)});
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        emit(l, (struct ir_stmt){.kind = stmt->kind == STMT_BREAK ? IR_BREAK : IR_CONTINUE});
        break;
    case STMT_RETURN:
        lower_return(l, stmt);
        break;
    case STMT_DIRECTIVE:
        lower_directive(l, stmt->directive);
        break;
    case STMT_COMPUTED_GOTO:
    case STMT_ASM:
        obstacle(l, stmt->kind == STMT_ASM ? "an 'asm' statement" : "a computed 'goto'");
        emit(l, (struct ir_stmt){.kind = IR_EFFECT, .text = IR_UNKNOWN});
        break;
    }
}

void lower_stmt(struct lowering *l, const struct stmt *stmt)
{
    if (!stmt)
        return;
    ir_block *scope = l->scope;
    struct loc around = l->loc;
    l->scope = l->block;
    l->loc = stmt->loc;
    lower_by_kind(l, stmt);
    l->scope = scope;
    l->loc = around;
}

value_ref lower_statement_expr(struct lowering *l, const struct stmt *block, bool wants_value)
{
    if (!wants_value) {
        lower_stmt(l, block);
        return NULL;
    }
    for (int i = 0; i < block->block.count - 1; i++)
        lower_stmt(l, block->block.items[i]);
    const struct stmt *last = VEC_LAST(block->block);
    for (; last->kind == STMT_LABEL; last = last->label.body)
        emit(l, (struct ir_stmt){.kind = IR_LABEL, .var = label_of(l, last)});
    return lower_value(l, last->expr);
}
