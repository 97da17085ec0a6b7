/* Atomic statements on the CPU: one instruction where there is one, else a compare-and-swap loop,
 * else the user's statement under a lock. */
#include "codegen/host/cpu_loop.h"

#include "analysis/nest/syntax.h"
#include "codegen/host/cpu_loop/bounds.h"
#include "parser/walk.h"

#include <inttypes.h>

struct writer {
    struct rewrite *rewrite;
    struct arena *arena;
};

/* One of the made-up trees of analysis/nest/atomic.h. */
static const char *value_text(struct arena *arena, const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_NAME:
        return expr->symbol->name;
    case EXPR_INTEGER:
        return arena_format(arena, "%" PRId64, expr->integer);
    case EXPR_CAST:
        return arena_format(arena, "(%s)%s", plain_type_text(arena, expr->type, ""),
                            value_text(arena, expr->cast.operand));
    case EXPR_BINARY:
        return arena_format(arena, "(%s %s %s)", value_text(arena, expr->binary.left),
                            op_spelling(expr->binary.op), value_text(arena, expr->binary.right));
    case EXPR_CONDITIONAL:
        return arena_format(arena, "(%s ? %s : %s)", value_text(arena, expr->conditional.condition),
                            value_text(arena, expr->conditional.then),
                            value_text(arena, expr->conditional.otherwise));
    default:
        return arena_format(arena, "%s(%s, %s)", expr_called_function(expr)->name,
                            value_text(arena, expr->call.arguments.items[0]),
                            value_text(arena, expr->call.arguments.items[1]));
    }
}

static bool needs_lock(const struct expr *target)
{
    const struct type *type = target->type;
    if (type_size(type) > 8 || type->kind == TYPE_COMPLEX ||
        (type->qualifiers & QUALIFIER_ATOMIC) ||
        (target->kind == EXPR_NAME && target->symbol->is_register))
        return true;
    for (; target->kind == EXPR_MEMBER; target = target->member.base)
        if (target->member.member->is_bit_field || target->member.member->is_packed)
            return true;
    return false;
}

/* The builtin that makes the whole update, such as "add", and its operand; or null. */
static const char *fetch_operation(const struct atomic *atomic, const struct expr **operand)
{
    static const char *const names[] = {[OP_ADD] = "add",
                                        [OP_SUB] = "sub",
                                        [OP_BIT_AND] = "and",
                                        [OP_BIT_OR] = "or",
                                        [OP_BIT_XOR] = "xor"};
    const struct expr *value = expr_without_implicit_casts(atomic->value);
    if (!type_is_integer(atomic->target->type) || atomic->target->type->kind == TYPE_BOOL ||
        value->kind != EXPR_BINARY || !type_is_integer(value->type) ||
        (int)value->binary.op >= COUNT_OF(names))
        return NULL;
    bool is_swapped = named_variable(value->binary.left) != atomic->old;
    *operand = is_swapped ? value->binary.left : value->binary.right;
    if (expr_names(*operand, atomic->old) ||
        (is_swapped &&
         (named_variable(value->binary.right) != atomic->old || value->binary.op == OP_SUB)))
        return NULL;
    return names[value->binary.op];
}

static void print_step(struct text *out, const struct atomic *atomic)
{
    const char *old = atomic->old->name, *type = plain_type_text(out->arena, atomic->old->type, "");
    const struct expr *operand;
    const char *operation = atomic->value ? fetch_operation(atomic, &operand) : NULL;
    text_line(out, "__typeof__(%s) %s __attribute__((__unused__));", type, old);
    if (operation) {
        text_line(out, "%s = __atomic_fetch_%s(mc_target, %s, __ATOMIC_ACQ_REL);", old, operation,
                  value_text(out->arena, operand));
        return;
    }
    text_line(out, "__atomic_load(mc_target, &%s, __ATOMIC_ACQUIRE);", old);
    if (!atomic->value)
        return;
    text_line(out, "__typeof__(%s) mc_new;", old);
    text_line(out, "do\n    mc_new = %s;", value_text(out->arena, atomic->value));
    text_line(out, "while (__builtin_memcmp(&mc_new, &%s, sizeof mc_new) != 0 &&", old);
    text_line(out,
              "       !__atomic_compare_exchange(mc_target, &%s, &mc_new, 1, __ATOMIC_ACQ_REL, "
              "__ATOMIC_ACQUIRE));",
              old);
}

static const char *lock_free_text(const struct writer *writer, const struct atomic *atomic)
{
    struct arena *arena = writer->arena;
    struct text out = {.arena = arena};
    text_line(&out, "{");
    out.indent++;
    VEC_EACH (input, atomic->inputs)
        text_line(&out, "%s = (%s);",
                  plain_type_text(arena, input->variable->type, input->variable->name),
                  rewrite_text(writer->rewrite, input->expr->tokens));
    text_line(&out, "__extension__ __auto_type mc_target = &(%s);",
              rewrite_text(writer->rewrite, atomic->target->tokens));
    print_step(&out, atomic);
    VEC_EACH (capture, atomic->captures) {
        if (capture->condition)
            text_print(&out, "if (%s)\n    ", value_text(arena, capture->condition));
        text_line(&out, "%s = %s;", rewrite_text(writer->rewrite, capture->target->tokens),
                  value_text(arena, capture->value));
    }
    out.indent--;
    text_print(&out, "}");
    return text_string(&out);
}

static bool write_atomic(struct stmt *stmt, void *context)
{
    const struct writer *writer = context;
    struct atomic atomic;
    if (stmt->kind != STMT_DIRECTIVE || stmt->directive->kind != DIRECTIVE_ATOMIC ||
        !read_atomic(writer->arena, stmt->directive, &atomic))
        return true;
    if (needs_lock(atomic.target)) {
        /* As a loop's header, it needs no text after the statement, where a launch may end. */
        rewrite_replace(writer->rewrite, stmt->directive->tokens,
                        "for (int mc_held = (mc_begin_atomic(), 1); mc_held; mc_held = "
                        "(mc_end_atomic(), 0))");
    } else {
        rewrite_replace(writer->rewrite, stmt->tokens, lock_free_text(writer, &atomic));
    }
    return false;
}

void write_cpu_atomics(struct rewrite *rewrite, const struct unit *unit)
{
    struct writer writer = {rewrite, unit->arena};
    VEC_EACH (function, unit->functions)
        walk_stmt(&(struct visitor){.stmt = write_atomic, .context = &writer}, (*function)->body);
}
