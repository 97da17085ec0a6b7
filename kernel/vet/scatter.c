/* `bins[key[i]] += x` is a race or not as the data decide, so no analysis can check the pragma's
 * word for it. As an atomic update it is right either way. */
#include "kernel/vet/candidate.h"

#include "analysis/dependence/affine.h"
#include "analysis/dependence/pairs.h"
#include "analysis/nest/atomic.h"
#include "ir/walk.h"
#include "parser/annotation.h"
#include "parser/walk.h"

static bool is_data(const struct ir_expr *expr, void *context)
{
    const struct model *model = context;
    const bool is_index = expr->kind == IR_VAR && table_get(&model->accesses->indices, expr->var);
    return ir_is_place(expr) && !is_index && !is_fixed(model, expr);
}

/* Whether data choose its element anew in each pass of its innermost loop. */
static bool is_scattered_by_data(const struct accesses *accesses, const struct access *write)
{
    struct model model = {.accesses = accesses, .loop = VEC_LAST(write->loops)};
    VEC_EACH (term, write->offset.terms)
        VEC_EACH (atom, term->atoms)
            if (ir_any_expr(*atom, is_data, &model))
                return true;
    return false;
}

/* A subscript that is the index itself gives each iteration its own row. */
static bool follows_level(const struct accesses *accesses, const struct access *write)
{
    const struct ir_var *index = write->loops.items[0]->var;
    VEC_EACH (term, write->offset.terms)
        VEC_EACH (atom, term->atoms)
            if (ir_is_var(*atom, index))
                return true;
    return write->row && ir_mentions(see_through(accesses, write->row), index);
}

struct marking {
    struct unit *unit;
    struct symbol *function;
    enum standard standard;
    struct loc target;
};

static bool mark_update(struct stmt *stmt, void *context)
{
    const struct marking *marking = context;
    if (stmt->kind == STMT_DIRECTIVE)
        return stmt->directive->kind != DIRECTIVE_ATOMIC;
    if (stmt->kind != STMT_EXPR ||
        (stmt->parent->kind == STMT_FOR && stmt->parent->loop.init == stmt))
        return true;
    struct directive trial = {.kind = DIRECTIVE_ATOMIC, .body = stmt};
    struct atomic atomic;
    if (read_atomic(marking->unit->arena, &trial, &atomic) &&
        same_loc(atomic.target->loc, marking->target) &&
        !(atomic.target->kind == EXPR_MEMBER && atomic.target->member.member->is_bit_field)) {
        struct directive *directive =
            imply_directive(marking->unit->arena, stmt, marking->function, marking->standard);
        directive->kind = DIRECTIVE_ATOMIC;
        attach_directive(marking->unit, directive);
    }
    return false;
}

void make_scatters_atomic(struct vetting *vetting, const struct directive *loop,
                          const struct accesses *accesses)
{
    struct unit *unit = vetting->unit;
    VEC_EACH (write, accesses->list) {
        if (!write->writes || write->is_atomic || write->loops.count == 0 ||
            !ir_is_number(write->place->type) || array_is_reduced(accesses->loop, write->array) ||
            !is_scattered_by_data(accesses, write) || follows_level(accesses, write))
            continue;
        VEC_EACH (function, unit->functions) {
            struct marking marking = {unit, *function, loop->standard, write->place->loc};
            walk_stmt(&(struct visitor){.stmt = mark_update, .context = &marking},
                      (*function)->body);
        }
        nest_cache_clear(&vetting->nests);
    }
}
