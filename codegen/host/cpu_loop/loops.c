/* Deals a nest's iterations out to threads. The outer levels whose bounds do not depend on each
 * other are numbered as one range; a thread runs its parts of that range through new headers, and
 * the loops further in keep the user's. */
#include "codegen/host/cpu_loop.h"

#include "analysis/nest/syntax.h"
#include "codegen/host/cpu_loop/bounds.h"
#include "codegen/host/cpu_loop/copies.h"
#include "parser/constant.h"
#include "parser/walk.h"

#include <string.h>

enum {
    MAX_SHARED_LEVELS = 3,
    AMPLE_ITERATIONS = 4096, /* Enough for any number of threads, without the next level's. */
    UNROLLED_ITERATIONS = 8, /* A loop this short is worth more whole, to the C compiler. */
    UNEVEN_ROUNDS = 8,
    SITE_DEPTH = 2, /* The braces of the launch site around this text. */
};

struct writer {
    struct rewrite *rewrite;
    struct arena *arena;
    const struct unit *unit;
    const struct nest *nest;
    int shared_levels;
};

/* Roughly the level's iterations if its header is constant; else 0. */
static int64_t constant_count(const struct counted_loop *level)
{
    int64_t first, limit, step;
    if (!const_int(level->first, &first) || !const_int(level->limit, &limit) ||
        !constant_step(level, &step) || __builtin_sub_overflow(limit, first, &limit) ||
        limit == INT64_MIN)
        return 0;
    return limit / step;
}

static bool depends_on_outer_index(const struct nest *nest, int depth)
{
    const struct counted_loop *level = &nest->levels.items[depth];
    for (const struct counted_loop *outer = nest->levels.items; outer < level; outer++)
        if (expr_names(level->first, outer->index) || expr_names(level->limit, outer->index) ||
            expr_names(level->step, outer->index))
            return true;
    return false;
}

int count_shared_levels(const struct nest *nest)
{
    if (nest->needs_one_thread)
        return 1;
    int shared = 1;
    double known = (double)constant_count(&nest->levels.items[0]);
    for (; shared < nest->levels.count && shared < MAX_SHARED_LEVELS; shared++) {
        int64_t count = constant_count(&nest->levels.items[shared]);
        bool is_short_and_last =
            count > 0 && count <= UNROLLED_ITERATIONS && shared == nest->levels.count - 1;
        if (known >= AMPLE_ITERATIONS || depends_on_outer_index(nest, shared) ||
            (is_short_and_last && known <= 0))
            break;
        known *= (double)count;
    }
    return shared;
}

static bool may_be_uneven(const struct stmt *body)
{
    return holds_loop(body) || calls_own_function(body);
}

static void print_share(struct text *out, int depth)
{
    text_line(out, "const struct mc_share %s = mc_share_of(&mc_this, %d, %s);",
              level_local(out->arena, "mc_share", depth), depth,
              level_local(out->arena, NEST_COUNT, depth));
}

/* A level's index after `trips` steps into the host's share. */
static const char *index_in_share(const struct writer *writer, int depth, const char *trips)
{
    return index_text(writer->arena, writer->nest, depth,
                      arena_format(writer->arena, "(%s.mc_skipped + %s)",
                                   level_local(writer->arena, "mc_share", depth), trips));
}

/* The iterations of the shared levels from `depth` inwards. */
static const char *iterations_text(const struct writer *writer, int depth)
{
    const char *count =
        arena_format(writer->arena, "%s.mc_length", level_local(writer->arena, "mc_share", depth));
    if (depth + 1 == writer->shared_levels)
        return count;
    return arena_format(writer->arena, "%s * %s", count, iterations_text(writer, depth + 1));
}

/* What starts the assignment to a level's index. One from outside has its copy already. */
static const char *index_declarator(const struct writer *writer, int depth)
{
    const struct counted_loop *level = &writer->nest->levels.items[depth];
    const struct symbol *index = level->index;
    if (!level->declares_index)
        return index->name;
    return arena_format(writer->arena, "__typeof__(%s) %s",
                        level_local(writer->arena, NEST_FIRST, depth), index->name);
}

static void replace_header(const struct writer *writer, int depth, const char *text)
{
    const struct stmt *loop = writer->nest->levels.items[depth].stmt;
    rewrite_replace(writer->rewrite,
                    (struct token_range){loop->tokens.first, loop->loop.body->tokens.first - 1},
                    text);
}

/* The innermost shared level steps its own index, so that the C compiler can vectorise it. */
static void write_stepping_header(const struct writer *writer, int depth, const char *begin,
                                  const char *stop)
{
    const struct counted_loop *level = &writer->nest->levels.items[depth];
    const char *index = level->index->name;
    int64_t step;
    bool is_unit = level->is_plain && constant_step(level, &step) && step == 1;
    const char *advance = is_unit ? "++"
                                  : arena_format(writer->arena, " += %s",
                                                 step_text(writer->arena, writer->nest, depth));
    replace_header(writer, depth,
                   arena_format(writer->arena, "for (%s = %s; %s %s %s; %s%s)",
                                index_declarator(writer, depth), begin, index,
                                is_unit ? "<" : "!=", stop, index, advance));
}

static void print_stop(const struct writer *writer, struct text *out, int depth, const char *trips)
{
    text_line(out, "__typeof__(%s) const mc_stop = %s;", level_local(out->arena, NEST_FIRST, depth),
              index_in_share(writer, depth, trips));
}

/* An outer shared level runs the rows that its part touches, and hands each its piece. */
static void write_row_header(const struct writer *writer, int depth)
{
    struct arena *arena = writer->arena;
    const char *row = level_local(arena, "mc_row", depth);
    const char *part = level_local(arena, "mc_part", depth);
    const char *piece = level_local(arena, "mc_part", depth + 1);
    const char *width = iterations_text(writer, depth + 1);
    struct text out = {.arena = arena};
    text_line(&out, "for (long %s = %s.mc_begin / (%s); %s * %s < %s.mc_end; %s++) {", row, part,
              width, row, width, part, row);
    out.indent++;
    text_line(&out, "%s = %s;", index_declarator(writer, depth),
              index_in_share(writer, depth, row));
    text_line(&out, "(void)%s;", writer->nest->levels.items[depth].index->name);
    text_line(&out, "const struct mc_part %s = mc_in_row(%s, %s, %s);", piece, part, row, width);
    if (depth + 2 == writer->shared_levels)
        print_stop(writer, &out, depth + 1, arena_format(arena, "%s.mc_end", piece));
    replace_header(writer, depth, text_string(&out));
    rewrite_after(writer->rewrite, writer->nest->levels.items[depth].stmt->tokens.last, "\n}");
}

static void print_lines(struct text *out, const struct text *lines)
{
    text_print(out, "%s", text_string(lines));
}

static void open_brace(struct text *out, const char *before)
{
    text_line(out, "%s{", before);
    out->indent++;
}

static void close_brace(struct text *out)
{
    out->indent--;
    text_line(out, "}");
}

/* A scalar that no pointer can reach is copied, so that the C compiler keeps it in a register. */
static const char *values_clause(const struct writer *writer)
{
    struct text names = {.arena = writer->arena};
    VEC_EACH (variable, writer->nest->variables) {
        const struct symbol *symbol = variable->symbol;
        if (variable->role == ROLE_VALUE && symbol->storage == STORAGE_AUTOMATIC &&
            !symbol->is_address_taken && !(symbol->type->qualifiers & QUALIFIER_ATOMIC))
            text_print(&names, "%s%s", names.length ? ", " : " firstprivate(", symbol->name);
    }
    return names.length ? arena_format(writer->arena, "%s)", text_string(&names)) : "";
}

/* `mc_thread` counts the shares of the work, so fewer real threads give the same result. */
static void print_opening(const struct writer *writer, struct text *out,
                          const struct copies *copies)
{
    const struct nest *nest = writer->nest;
    for (int depth = 0; depth < writer->shared_levels; depth++) {
        if (depth > 0)
            print_bounds(out, writer->unit, nest, depth);
        open_brace(out, arena_format(out->arena, "if (%s > 0) ",
                                     level_local(out->arena, NEST_COUNT, depth)));
        print_share(out, depth);
    }
    print_lines(out, &copies->before);
    text_line(out, "#pragma omp parallel for num_threads(mc_threads) schedule(static, 1)%s%s",
              copies->merge.length ? " ordered" : "", values_clause(writer));
    open_brace(out, "for (int mc_thread = 0; mc_thread < mc_threads; mc_thread++) ");
    print_lines(out, &copies->enter);
    const struct stmt *body = nest->levels.items[writer->shared_levels - 1].stmt->loop.body;
    const char *round = "0, 1";
    if (may_be_uneven(body)) {
        round = arena_format(out->arena, "mc_round, %d", UNEVEN_ROUNDS);
        text_print(out, "for (int mc_round = 0; mc_round < %d; mc_round++) ", UNEVEN_ROUNDS);
    }
    open_brace(out, "");
    text_line(out, "const struct mc_part mc_part = mc_deal(%s, mc_thread, mc_threads, %s);",
              iterations_text(writer, 0), round);
    if (writer->shared_levels == 1)
        print_stop(writer, out, 0, "mc_part.mc_end");
}

static void print_closing(const struct writer *writer, struct text *out,
                          const struct copies *copies)
{
    close_brace(out);
    if (copies->merge.length > 0) {
        text_line(out, "#pragma omp ordered");
        open_brace(out, "");
        print_lines(out, &copies->merge);
        close_brace(out);
    }
    print_lines(out, &copies->leave);
    close_brace(out);
    print_lines(out, &copies->after);
    for (int depth = 0; depth < writer->shared_levels; depth++)
        close_brace(out);
}

static void write_threads(struct writer *writer, struct text *opening, struct text *closing)
{
    const struct nest *nest = writer->nest;
    struct copies copies = write_copies(writer->rewrite, writer->unit, nest);
    writer->shared_levels = count_shared_levels(nest);
    int innermost = writer->shared_levels - 1;
    const char *begin = arena_format(writer->arena, "%s.mc_begin",
                                     level_local(writer->arena, "mc_part", innermost));
    write_stepping_header(writer, innermost, index_in_share(writer, innermost, begin), "mc_stop");
    for (int depth = innermost - 1; depth >= 0; depth--)
        write_row_header(writer, depth);
    print_opening(writer, opening, &copies);
    closing->indent = opening->indent;
    print_closing(writer, closing, &copies);
}

/* The user's own variables, and the user's own loops but for the header that has been evaluated. */
static void write_one_thread(const struct writer *writer, struct text *opening,
                             struct text *closing)
{
    write_stepping_header(writer, 0, index_in_share(writer, 0, "0"), "mc_stop");
    open_brace(opening, "");
    print_share(opening, 0);
    print_stop(writer, opening, 0, "mc_share.mc_length");
    closing->indent = opening->indent;
    close_brace(closing);
}

void write_cpu_loop(struct rewrite *rewrite, const struct unit *unit, const struct nest *nest)
{
    struct writer writer = {rewrite, unit->arena, unit, nest, 0};
    struct text opening = {.arena = unit->arena, .indent = SITE_DEPTH}, closing = opening;
    if (nest->needs_one_thread)
        write_one_thread(&writer, &opening, &closing);
    else
        write_threads(&writer, &opening, &closing);
    const char *before =
        shield_from_macros(unit->arena, rewrite_macros(rewrite), text_string(&opening));
    const char *after =
        shield_from_macros(unit->arena, rewrite_macros(rewrite), text_string(&closing));
    rewrite_replace(rewrite, nest->directive->tokens, before);
    rewrite_after(rewrite, nest->directive->stmt->tokens.last,
                  arena_format(unit->arena, "\n%.*s", (int)strlen(after) - 1, after));
}
