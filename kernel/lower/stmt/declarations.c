/* Declarations that a jump would pass, which C++ forbids if they have a value. Each is put in
 * braces that end before the label or, if its variable is needed later, split into a bare
 * declaration at the top of the block and an assignment. */
#include "ir/rewrite.h"
#include "kernel/lower/stmt/stmt.h"

/* Moves to `hoisted` the declarations of a run of statements that later ones may need, and puts the
 * run in braces if any others are left. */
static void close_run(struct lowering *l, const ir_block *run, const ir_block *later,
                      ir_block *hoisted, ir_block *out)
{
    ir_block kept = {0};
    bool declares = false;
    VEC_EACH (each, *run) {
        struct ir_stmt *stmt = *each;
        bool is_declaration = stmt->kind == IR_DECLARE || stmt->kind == IR_ATOMIC;
        if (!is_declaration ||
            !(ir_block_mentions(later, stmt->var) || ir_takes_address(run, stmt->var))) {
            declares |= is_declaration;
            VEC_PUSH(l->arena, kept, stmt);
            continue;
        }
        struct ir_var *var = stmt->var;
        value_ref value = stmt->value;
        ir_add(l->arena, hoisted,
               (struct ir_stmt){
                   .kind = IR_DECLARE, .loc = stmt->loc, .var = var, .limit = stmt->limit});
        if (stmt->kind == IR_ATOMIC) {
            stmt->var = ir_new_var(l->arena, IR_LOCAL, var->name, var->type);
            value = ir_use(l->arena, stmt->var);
            stmt->value = stmt->value ? ir_substitute(l->arena, stmt->value, var, value) : NULL;
            VEC_PUSH(l->arena, kept, stmt);
            declares = true;
        }
        if (value)
            ir_assign(l->arena, &kept, ir_use(l->arena, var), value)->loc = stmt->loc;
    }
    if (declares)
        ir_add(l->arena, out, (struct ir_stmt){.kind = IR_BLOCK, .body = kept});
    else
        ir_append(l->arena, out, &kept);
}

/* A block is cut into runs at each statement that a jump may land in. */
static void close_runs(struct lowering *l, ir_block *block, ir_block *hoisted, bool is_switch)
{
    ir_block out = {0};
    int start = 0;
    for (int i = 0; i < block->count; i++) {
        ir_block landing = ir_slice(block, i, i + 1);
        if (block->items[i]->kind != IR_LABEL && !has_entries(l, &landing))
            continue;
        ir_block run = ir_slice(block, start, i), later = ir_slice(block, i, block->count);
        close_run(l, &run, &later, hoisted, &out);
        ir_append(l->arena, &out, &landing);
        start = i + 1;
    }
    ir_block run = ir_slice(block, start, block->count);
    if (is_switch)
        close_run(l, &run, &(ir_block){0}, hoisted, &out);
    else
        ir_append(l->arena, &out, &run);
    *block = out;
}

/* Declarations without a value may be passed, but not stand at the start of a switch. */
static void close_all_runs(struct lowering *l, ir_block *block, ir_block *before_switch)
{
    ir_block out = {0}, hoisted = {0};
    VEC_EACH (each, *block) {
        struct ir_stmt *stmt = *each;
        close_all_runs(l, &stmt->body, stmt->kind == IR_SWITCH ? &out : NULL);
        close_all_runs(l, &stmt->otherwise, NULL);
        VEC_PUSH(l->arena, out, stmt);
    }
    close_runs(l, &out, before_switch ? before_switch : &hoisted, before_switch != NULL);
    ir_append(l->arena, &hoisted, &out);
    *block = hoisted;
}

void move_bypassed_declarations(struct lowering *l, ir_block *block)
{
    close_all_runs(l, block, NULL);
}
