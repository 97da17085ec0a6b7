/* A copy is a local that hides the user's variable, so the body needs no change. One that may be
 * too large for a thread's stack lies on the heap, and the body names it through a pointer. So does
 * one of a variable that the loop may also reach through a pointer. The first thread's pointer is
 * to the user's variable itself, which makes one thread exactly the serial loop.
 *
 * For a variable x:  mc_all_x is the merged result, or points to it;  mc_own_x points to a copy on
 * the heap;  mc_start_x is what copies start from;  mc_set_x says in which part of the iterations
 * this thread last set it, and mc_latest_x is the most of those among the threads merged so far. */
#include "codegen/host/cpu_loop/copies.h"

#include "analysis/nest/syntax.h"
#include "codegen/host/cpu_loop/bounds.h"
#include "parser/walk.h"

#include <string.h>

enum { MAX_STACK_COPY_BYTES = 64 * 1024 };

/* Prints a line in which each `@` stands for the variable's name. */
static void line(struct text *out, const struct nest_variable *variable, const char *pattern)
{
    for (const char *mark; (mark = strchr(pattern, '@')); pattern = mark + 1)
        text_print(out, "%.*s%s", (int)(mark - pattern), pattern, variable->symbol->name);
    text_line(out, "%s", pattern);
}

static bool is_on_heap(const struct nest_variable *variable)
{
    const struct type *type = variable->symbol->type;
    bool is_reachable = variable->symbol->is_address_taken;
    if (variable->role == ROLE_REDUCTION)
        return is_reachable || !type_is_arithmetic(type);
    return variable->role >= ROLE_PRIVATE &&
           ((is_reachable && variable->is_live) || type_size(type) < 0 ||
            type_size(type) > MAX_STACK_COPY_BYTES);
}

/* ---- Reductions */

static const char *identity(struct arena *arena, const struct nest_variable *variable)
{
    const struct type *type = variable->element;
    const char *name = plain_type_text(arena, type, "");
    bool is_min = variable->op == REDUCE_MIN;
    if (has_own_start(variable))
        return arena_format(arena, "%ld", (long)own_start(variable));
    if (variable->op == REDUCE_MUL || variable->op == REDUCE_AND)
        return "1";
    if (variable->op != REDUCE_BIT_AND && variable->op != REDUCE_MAX && !is_min)
        return "0";
    if (type_is_floating(type))
        return is_min ? "__builtin_inff()" : "-__builtin_inff()";
    if (variable->op == REDUCE_BIT_AND || !type_is_signed(type))
        return variable->op == REDUCE_MAX ? "0" : arena_format(arena, "(%s)-1", name);
    return arena_format(arena, is_min ? "(((%s)1 << %d) - 1) * 2 + 1" : "-((%s)1 << %d) * 2", name,
                        (int)type_size(type) * 8 - 2);
}

static const char *fold(struct arena *arena, enum reduction_op op, const char *all, const char *own)
{
    if (op == REDUCE_MIN || op == REDUCE_MAX)
        return arena_format(arena, "%s = %s %c %s ? %s : %s;", all, own,
                            op == REDUCE_MIN ? '<' : '>', all, own, all);
    return arena_format(arena, "%s = %s %s %s;", all, all, reduction_spelling(op), own);
}

/* The first thread goes on from the variable's value, as the serial loop does; but not from above
 * an unset_mark, since its iterations need not be the loop's first. */
static void reduce_scalar(struct copies *copies, const struct nest_variable *variable)
{
    struct arena *arena = copies->enter.arena;
    const char *start = identity(arena, variable), *is_below_mark = "";
    if (variable->unset_mark) {
        is_below_mark = arena_format(arena, " && mc_all_@ < (__typeof__(@))%s", start);
        line(&copies->merge, variable,
             arena_format(arena, "if (@ == (__typeof__(@))%s)\n    @ = mc_all_@;", start));
    }
    line(&copies->before, variable, "__typeof__(@) mc_all_@ = @;");
    line(&copies->enter, variable,
         arena_format(arena, "__typeof__(@) @ = mc_thread == 0%s ? mc_all_@ : %s;", is_below_mark,
                      start));
    line(&copies->merge, variable, "if (mc_thread == 0)\n    mc_all_@ = @;\nelse");
    line(&copies->merge, variable,
         arena_format(arena, "    %s", fold(arena, variable->op, "mc_all_@", "@")));
    line(&copies->after, variable, "@ = mc_all_@;");
}

/* Where the elements to reduce start, how many they are, and the bytes that come before them. */
static void locate_section(struct text *out, const struct unit *unit,
                           const struct nest_variable *variable, const char *element)
{
    const char *name = variable->symbol->name;
    if (!variable->length) {
        text_line(out, "%s *const mc_all_%s = (void *)&%s;", element, name, name);
        line(out, variable, "const long mc_length_@ = sizeof @ / (sizeof *mc_all_@);");
        line(out, variable, "const long mc_skipped_@ = 0;");
        return;
    }
    text_line(out, "%s *const mc_all_%s = (void *)&%s[%s];", element, name, name,
              variable->lower ? expr_text(unit, variable->lower) : "0");
    text_line(out,
              "const long mc_length_%s = (long)(%s) * (long)(sizeof *%s / (sizeof *mc_all_%s));",
              name, expr_text(unit, variable->length), name, name);
    line(out, variable, "const long mc_skipped_@ = (char *)mc_all_@ - (char *)@;");
}

static void reduce_section(struct copies *copies, const struct unit *unit,
                           const struct nest_variable *variable)
{
    struct arena *arena = unit->arena;
    const char *element = plain_type_text(arena, variable->element, "");
    locate_section(&copies->before, unit, variable, element);
    const char *each = "for (long mc_at = 0; mc_at < mc_length_@; mc_at++)";
    line(&copies->enter, variable,
         arena_format(arena,
                      "%s *mc_data_@ = mc_all_@;\nif (mc_thread > 0 && mc_length_@ > 0) {\n"
                      "    mc_data_@ = mc_new_copy(0, mc_length_@ * sizeof *mc_all_@);\n"
                      "    %s\n        mc_data_@[mc_at] = %s;\n}",
                      element, each, identity(arena, variable)));
    line(
        &copies->enter, variable,
        variable->symbol->type->kind == TYPE_POINTER
            ? "__typeof__(@) @ = (void *)((unsigned long)mc_data_@ - mc_skipped_@);"
            : "__typeof__(@) *const mc_own_@ = (void *)((unsigned long)mc_data_@ - mc_skipped_@);");
    line(&copies->merge, variable,
         arena_format(arena, "if (mc_data_@ != mc_all_@)\n    %s\n        %s", each,
                      fold(arena, variable->op, "mc_all_@[mc_at]", "mc_data_@[mc_at]")));
    line(&copies->leave, variable, "if (mc_data_@ != mc_all_@)\n    mc_free_copy(mc_data_@);");
}

/* ---- Private variables */

static void keep_latest(struct copies *copies, const struct nest_variable *variable,
                        const char *store)
{
    line(&copies->before, variable, "long mc_latest_@ = 0;");
    line(&copies->enter, variable, "long mc_set_@ = 0;");
    line(&copies->merge, variable,
         arena_format(copies->merge.arena,
                      "if (mc_set_@ > mc_latest_@) {\n    mc_latest_@ = mc_set_@;\n    %s\n}",
                      store));
}

static void copy_scalar(struct copies *copies, const struct nest_variable *variable)
{
    bool copies_in = variable->role == ROLE_FIRSTPRIVATE;
    if (copies_in)
        line(&copies->before, variable, "__typeof__(@) mc_start_@ = @;");
    line(&copies->enter, variable,
         copies_in ? "__typeof__(@) @ = mc_start_@;"
                   : "__typeof__(@) @ __attribute__((__unused__)) = 0;");
    if (!variable->is_live)
        return;
    line(&copies->before, variable, "__typeof__(@) mc_all_@ = 0;");
    keep_latest(copies, variable, "mc_all_@ = @;");
    line(&copies->after, variable, "if (mc_latest_@ > 0)\n    @ = mc_all_@;");
}

static void copy_object(struct copies *copies, const struct nest_variable *variable)
{
    bool copies_in = variable->role == ROLE_FIRSTPRIVATE, on_heap = is_on_heap(variable);
    bool changes_original = variable->is_live || on_heap;
    if (changes_original)
        line(&copies->before, variable, "void *const mc_all_@ = (void *)&@;");
    /* One thread may change the original before another has started. */
    if (copies_in && changes_original) {
        line(&copies->before, variable, "void *const mc_start_@ = mc_new_copy(&@, sizeof @);");
        line(&copies->after, variable, "mc_free_copy(mc_start_@);");
    } else if (copies_in) {
        line(&copies->before, variable, "const void *const mc_start_@ = (const void *)&@;");
    }
    if (on_heap) {
        line(&copies->enter, variable,
             arena_format(copies->enter.arena,
                          "__typeof__(@) *const mc_own_@ =\n"
                          "    mc_thread == 0 ? mc_all_@ : mc_new_copy(%s, sizeof @);",
                          copies_in ? "mc_start_@" : "0"));
        line(&copies->leave, variable, "if (mc_thread > 0)\n    mc_free_copy((void *)mc_own_@);");
    } else {
        line(&copies->enter, variable, "__typeof__(@) @ __attribute__((__unused__));");
        if (copies_in)
            line(&copies->enter, variable, "__builtin_memcpy(&@, mc_start_@, sizeof @);");
    }
    if (variable->is_live)
        keep_latest(copies, variable,
                    on_heap ? "__builtin_memmove(mc_all_@, (void *)mc_own_@, sizeof @);"
                            : "__builtin_memcpy(mc_all_@, &@, sizeof @);");
}

/* ---- Edits of the body */

struct editor {
    struct rewrite *rewrite;
    struct arena *arena;
    const struct nest *nest;
    bool in_atomic;
};

static const char *note_of_setting(struct arena *arena, const struct nest_variable *variable)
{
    return arena_format(arena, "mc_set_%s = mc_part.mc_end", variable->symbol->name);
}

/* The variable that an assignment to this place must be noted for, or null. */
static const struct nest_variable *noted_variable(const struct nest *nest, const struct expr *place)
{
    const struct symbol *symbol = named_variable(place);
    const struct nest_variable *variable = symbol ? nest_variable(nest, symbol) : NULL;
    return variable && variable->role != ROLE_INDEX && variable->is_live && !variable->always_set
               ? variable
               : NULL;
}

static bool edit_stmt(struct stmt *stmt, void *context);

static bool edit_expr(struct expr *expr, void *context)
{
    struct editor *editor = context;
    walk_expr_children(&(struct visitor){edit_expr, edit_stmt, editor}, expr);
    const struct nest_variable *variable = NULL;
    if (expr->kind == EXPR_NAME && (variable = nest_variable(editor->nest, expr->symbol)) &&
        is_on_heap(variable) &&
        (variable->role != ROLE_REDUCTION || expr->symbol->type->kind != TYPE_POINTER))
        rewrite_replace(editor->rewrite, expr->tokens,
                        arena_format(editor->arena, "(*mc_own_%s)", expr->symbol->name));
    if (expr->kind == EXPR_ASSIGN && !editor->in_atomic &&
        (variable = noted_variable(editor->nest, expr->assign.target)))
        rewrite_wrap(editor->rewrite, expr->tokens,
                     arena_format(editor->arena, "(%s, ", note_of_setting(editor->arena, variable)),
                     ")");
    return false;
}

/* Leaves out the clauses of inner pragmas, which are not printed. */
static bool edit_stmt(struct stmt *stmt, void *context)
{
    if (stmt->kind != STMT_DIRECTIVE)
        return true;
    struct editor inner = *(struct editor *)context;
    struct atomic atomic = {0};
    inner.in_atomic = stmt->directive->kind == DIRECTIVE_ATOMIC &&
                      read_atomic(inner.arena, stmt->directive, &atomic);
    walk_stmt(&(struct visitor){edit_expr, edit_stmt, &inner}, stmt->directive->body);
    VEC_EACH (capture, atomic.captures) {
        const struct nest_variable *variable = noted_variable(inner.nest, capture->target);
        if (variable)
            rewrite_wrap(
                inner.rewrite, stmt->tokens,
                arena_format(inner.arena, "{ %s; ", note_of_setting(inner.arena, variable)), " }");
    }
    return false;
}

struct copies write_copies(struct rewrite *rewrite, const struct unit *unit,
                           const struct nest *nest)
{
    struct text empty = {.arena = unit->arena}, notes = empty;
    struct copies copies = {empty, empty, empty, empty, empty};
    VEC_EACH (variable, nest->variables) {
        bool is_scalar = type_is_scalar(variable->symbol->type);
        if (variable->role == ROLE_REDUCTION && is_on_heap(variable))
            reduce_section(&copies, unit, variable);
        else if (variable->role == ROLE_REDUCTION)
            reduce_scalar(&copies, variable);
        else if (variable->role == ROLE_INDEX)
            line(&copies.enter, variable, "__typeof__(@) @;");
        else if (variable->role >= ROLE_PRIVATE && is_scalar && !is_on_heap(variable))
            copy_scalar(&copies, variable);
        else if (variable->role >= ROLE_PRIVATE)
            copy_object(&copies, variable);
        if (variable->always_set)
            text_print(&notes, "%s; ", note_of_setting(unit->arena, variable));
    }
    struct editor editor = {rewrite, unit->arena, nest, false};
    walk_stmt(&(struct visitor){edit_expr, edit_stmt, &editor}, nest->body);
    if (notes.length > 0)
        rewrite_wrap(rewrite, nest->body->tokens,
                     arena_format(unit->arena, "{ %s", text_string(&notes)), " }");
    return copies;
}
