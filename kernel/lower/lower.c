#include "kernel/lower/lower.h"

#include "kernel/lower/effects.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"
#include "parser/constant.h"

static const char *name_loop(const struct unit *unit, const struct directive *directive)
{
    int twins = 0;
    for (int i = 0; unit->parallel_loops.items[i]->stmt != directive->stmt; i++) {
        const struct directive *other = unit->parallel_loops.items[i];
        twins += !other->outer && other->function == directive->function &&
                 other->loc.line == directive->loc.line;
    }
    const char *name =
        arena_format(unit->arena, "%s_%d", directive->function->name, directive->loc.line);
    return twins ? arena_format(unit->arena, "%s_twin%d", name, twins) : name;
}

static void read_block_clause(struct ir_loop *loop, const struct directive *directive)
{
    int64_t sizes[3] = {1, 1, 1};
    loop->has_block_clause = directive->block_count > 0;
    for (int i = 0; i < directive->block_count; i++)
        if (!const_int(directive->block[i], &sizes[i]))
            return;
    for (int i = 0; i < directive->block_count; i++)
        loop->block[i] = sizes[i];
}

struct ir_loop *lower_loop(struct unit *unit, struct lowered_unit *shared, const struct nest *nest)
{
    struct ir_loop *loop = NEW(unit->arena, struct ir_loop);
    loop->name = name_loop(unit, nest->directive);
    loop->loc = nest->directive->loc;
    loop->keeps_rounding = nest->directive->keeps_rounding;
    read_block_clause(loop, nest->directive);

    struct frame frame = {0};
    struct lowering l = {.arena = unit->arena,
                         .unit = unit,
                         .shared = shared,
                         .nest = nest,
                         .loop = loop,
                         .block = &loop->nest,
                         .scope = &loop->nest,
                         .frame = &frame};
    scan_variables(&l, nest->directive->body);
    open_levels(&l);
    declare_privates(&l);
    lower_stmt(&l, nest->body);
    tidy_locals(&l, l.block);
    mark_large_temporaries(&l, l.block);
    move_bypassed_declarations(&l, l.block);
    import_maps(&l);
    if (nest->serial_reason && !loop->obstacle) {
        loop->obstacle = nest->serial_reason;
        loop->obstacle_loc = nest->serial_loc;
    }
    return loop;
}
