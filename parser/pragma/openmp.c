#include "parser/pragma/openmp.h"

#include "parser/constant.h"
#include "parser/omp_construct.h"
#include "parser/pragma/list.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/lookahead.h"

#include <string.h>

struct reader {
    struct parser *parser;
    struct directive *directive;
    struct omp_construct *construct;
};

static void note_obstacle(const struct reader *reader, const char *obstacle)
{
    if (!reader->construct->obstacle)
        reader->construct->obstacle = obstacle;
}

/* ---- Lists */

static struct symbol *variable_at(const struct parser *parser, int token)
{
    bool is_member = token_is(parser, token - 1, ".") || token_is(parser, token - 1, "->");
    struct symbol *symbol = is_member ? NULL : scope_find(parser, parser->tokens[token].text);
    return symbol && symbol->kind == SYMBOL_VARIABLE ? symbol : NULL;
}

/* Whether it holds a section, and nothing but sections with a count from there on. */
static bool has_counted_sections(const struct parser *parser, struct token_range item)
{
    int open = find_section(parser, item);
    if (open > item.last)
        return false;
    for (int close; open <= item.last; open = close + 1) {
        if (!token_is(parser, open, "["))
            return false;
        close = closing_bracket(parser, open);
        int colon = find_separator(parser, (struct token_range){open + 1, close - 1}, ":");
        struct token_range count = {colon + 1, close - 1};
        if (count.first > count.last || find_separator(parser, count, ":") <= count.last ||
            (count.first == count.last && token_is(parser, count.first, "0")))
            return false;
    }
    return true;
}

/* Each item starts as a copy of `model`. */
static void read_items(const struct reader *reader, omp_items *items, struct token_range list,
                       struct omp_item model)
{
    struct parser *parser = reader->parser;
    for (struct token_range range; next_item(parser, &list, &range);) {
        struct omp_item item = model;
        item.tokens = range;
        item.is_section = has_counted_sections(parser, range);
        for (int at = range.first; at <= range.last; at++)
            if (variable_at(parser, at))
                VEC_PUSH(parser->arena, item.named, variable_at(parser, at));
        item.symbol = variable_at(parser, range.first);
        if (item.symbol)
            VEC_PUSH(parser->arena, *items, item);
    }
}

static bool is_plain_reduction(const struct parser *parser, const struct omp_item *item)
{
    const struct type *type = item->symbol->type;
    int name = item->tokens.first;
    bool is_whole =
        name == item->tokens.last || (type->kind == TYPE_ARRAY && token_is(parser, name + 2, ":") &&
                                      token_is(parser, name + 3, "]"));
    if (!is_whole && !(item->is_section && find_section(parser, item->tokens) == name + 1))
        return false;
    return type_is_arithmetic(
        type_innermost_element(!is_whole && type->kind == TYPE_POINTER ? type->base : type));
}

static void read_omp_reduction(const struct reader *reader, struct token_range inside)
{
    struct parser *parser = reader->parser;
    struct token_range list = after_modifiers(parser, inside);
    int name = list.first - 2;
    enum reduction_op op = REDUCE_ADD;
    while (op <= REDUCE_OR && !token_is(parser, name, reduction_spelling(op)))
        op++;
    if (name > inside.first && !token_is(parser, inside.first, "default"))
        note_obstacle(reader, "a reduction for a scan or for tasks");
    if (op > REDUCE_OR) {
        note_obstacle(reader, "a user-defined reduction");
        return;
    }
    read_items(reader, &reader->construct->reductions, list, (struct omp_item){.op = op});
    VEC_EACH (item, reader->construct->reductions)
        if (!is_plain_reduction(parser, item))
            note_obstacle(reader, "a reduction of something other than a number, an array or a "
                                  "section like h[0:n]");
}

static void read_linear(const struct reader *reader, struct token_range inside)
{
    int colon = find_separator(reader->parser, inside, ":");
    const char *step =
        colon < inside.last
            ? range_text(reader->parser, (struct token_range){colon + 1, inside.last})
            : "1";
    if (token_is(reader->parser, inside.first + 1, "("))
        note_obstacle(reader, "a linear clause with a modifier");
    read_items(reader, &reader->construct->linears, (struct token_range){inside.first, colon - 1},
               (struct omp_item){.step = step});
}

/* ---- Clauses */

static void read_condition(const struct reader *reader, struct token_range inside)
{
    const char *earlier = reader->construct->condition;
    const char *text = range_text(reader->parser, after_modifiers(reader->parser, inside));
    reader->construct->condition =
        earlier ? arena_format(reader->parser->arena, "(%s) && (%s)", earlier, text) : text;
}

static void read_omp_collapse(const struct reader *reader, struct token_range inside)
{
    int64_t count;
    if (const_int(parse_expression(reader->parser, inside), &count) && count > 1 &&
        count < DEEPEST_TREE)
        reader->directive->collapse = (int)count;
}

/* False if it is none of the clauses that hold a list of variables. */
static bool read_list_clause(const struct reader *reader, int name, struct token_range inside)
{
    const struct parser *parser = reader->parser;
    struct omp_construct *construct = reader->construct;
    omp_items *items = token_is(parser, name, "private")        ? &construct->privates
                       : token_is(parser, name, "firstprivate") ? &construct->firstprivates
                       : token_is(parser, name, "lastprivate")  ? &construct->lastprivates
                       : token_is(parser, name, "map")          ? &construct->maps
                                                                : NULL;
    if (items)
        read_items(reader, items, after_modifiers(parser, inside), (struct omp_item){0});
    return items != NULL;
}

static bool read_atomic_clause(const struct reader *reader, int name)
{
    const struct parser *parser = reader->parser;
    struct directive *directive = reader->directive;
    for (enum atomic_form form = ATOMIC_UPDATE; form <= ATOMIC_COMPARE; form++)
        if (token_is(parser, name, atomic_spelling(form)))
            directive->atomic = form;
    directive->captures |= token_is(parser, name, "capture");
    /* An update that nothing reads back orders nothing by itself; flags and tickets may. */
    bool is_ordered = token_is_one_of(parser, name, "seq_cst acq_rel acquire release");
    return token_is_one_of(parser, name,
                           "update read write compare capture relaxed weak hint fail") ||
           (is_ordered && directive->atomic == ATOMIC_UPDATE);
}

/* Whether the clause changes nothing in a program that runs on one thread. */
static bool is_hint(const struct reader *reader, int name, struct token_range inside)
{
    const struct parser *parser = reader->parser;
    if (token_is(parser, name, "default"))
        return token_is_one_of(parser, inside.first, "shared none");
    return token_is_one_of(
        parser, name,
        "shared schedule dist_schedule nowait proc_bind num_teams thread_limit simdlen "
        "aligned nontemporal order allocate copyprivate device is_device_ptr "
        "has_device_addr uses_allocators bind safelen");
}

static void read_clause(const struct reader *reader, int name, struct token_range inside)
{
    const struct parser *parser = reader->parser;
    struct omp_construct *construct = reader->construct;
    /* Each of these takes back the promise that the iterations are independent. */
    if ((token_is(parser, name, "safelen") && !(construct->parts & OMP_SHARES_LOOP)) ||
        (token_is(parser, name, "bind") && token_is(parser, inside.first, "thread")))
        construct->parts = (construct->parts & ~OMP_ANY_LOOP) | OMP_HINT;
    else if (token_is(parser, name, "reduction"))
        read_omp_reduction(reader, inside);
    else if (token_is(parser, name, "linear"))
        read_linear(reader, inside);
    else if (token_is(parser, name, "if"))
        read_condition(reader, inside);
    else if (token_is(parser, name, "collapse"))
        read_omp_collapse(reader, inside);
    else if (token_is(parser, name, "num_threads"))
        construct->team_size = range_text(parser, inside);
    else if (token_is(parser, name, "defaultmap") &&
             !token_is(parser, inside.first, "firstprivate"))
        construct->shares_scalars |= token_is_one_of(parser, inside.first, "tofrom from none");
    else if (token_is(parser, name, "depend"))
        construct->orders_tasks = true;
    else if (!read_list_clause(reader, name, inside) && !is_hint(reader, name, inside) &&
             !(construct->parts & (OMP_DATA | OMP_HINT)) &&
             !(construct->parts == OMP_ATOMIC && read_atomic_clause(reader, name)))
        note_obstacle(reader, arena_format(reader->parser->arena, "the clause '%s'",
                                           reader->parser->tokens[name].text));
}

static void read_clauses(const struct reader *reader, int at)
{
    const struct parser *parser = reader->parser;
    for (int end = reader->directive->tokens.last; at < end; at++) {
        int name = at;
        if (token_is(parser, at + 1, "("))
            at = closing_bracket(parser, at + 1);
        if (!token_is(parser, name, ",") && at < end)
            read_clause(reader, name, (struct token_range){name + 2, at - 1});
    }
}

/* ---- Directives */

/* Those of several words come before any that starts alike. A missing one stands alone, and is an
 * obstacle: `flush`, `cancel`. */
static const struct directive_name {
    const char *words;
    unsigned parts;
    bool stands_alone;
    const char *obstacle;
} directive_names[] = {
    {"target data", .parts = OMP_DATA},
    {"target enter data", OMP_DATA, .stands_alone = true},
    {"target exit data", OMP_DATA, .stands_alone = true},
    {"target update", OMP_DATA, .stands_alone = true},
    {"declare target", OMP_DATA, .stands_alone = true},
    {"begin declare target", OMP_DATA, .stands_alone = true},
    {"end declare target", OMP_DATA, .stands_alone = true},
    {"requires", OMP_DATA, .stands_alone = true},
    {"declare", OMP_HINT, .stands_alone = true},
    {"threadprivate", OMP_HINT, .stands_alone = true},
    {"taskwait", OMP_BARRIER, .stands_alone = true},
    {"barrier", OMP_BARRIER, .stands_alone = true},
    {"target", .parts = OMP_TARGET},
    {"teams", .parts = OMP_TEAMS},
    {"distribute", .parts = OMP_DISTRIBUTE},
    {"parallel", .parts = OMP_PARALLEL},
    {"for", .parts = OMP_FOR},
    {"loop", .parts = OMP_LOOP},
    {"simd", .parts = OMP_SIMD},
    {"sections", .parts = OMP_SECTIONS},
    {"section", .parts = OMP_ONE_THREAD},
    {"single", .parts = OMP_ONE_THREAD},
    {"master", .parts = OMP_ONE_THREAD},
    {"masked", .parts = OMP_ONE_THREAD},
    {"atomic", .parts = OMP_ATOMIC},
    {"unroll", .parts = OMP_HINT},
    {"tile", .parts = OMP_HINT},
    {"interchange", .parts = OMP_HINT},
    {"reverse", .parts = OMP_HINT},
    {"assume", .parts = OMP_HINT},
    {"critical", OMP_CRITICAL, .obstacle = "a critical section"},
    {"ordered depend", .stands_alone = true, .obstacle = "an ordered section"},
    {"ordered doacross", .stands_alone = true, .obstacle = "an ordered section"},
    {"ordered", .obstacle = "an ordered section"},
    {"task", .obstacle = "a task"},
    {"taskloop", .obstacle = "a task loop"},
    {"taskgroup", .obstacle = "a task group"},
    {"scope", .obstacle = "a scope"},
};

/* How many tokens from `at` spell the words; 0 if they do not. */
static int match_words(const struct parser *parser, int at, const char *words)
{
    int count = 0;
    for (; *words; count++) {
        const char *text = parser->tokens[at + count].text;
        size_t length = strcspn(words, " ");
        if (strlen(text) != length || strncmp(text, words, length) != 0)
            return 0;
        words += length + (words[length] == ' ');
    }
    return count;
}

static const struct directive_name *name_at(const struct parser *parser, int at)
{
    for (int i = 0; i < COUNT_OF(directive_names); i++)
        if (match_words(parser, at, directive_names[i].words))
            return &directive_names[i];
    return NULL;
}

static void make_thread_local(const struct reader *reader, int open)
{
    for (int at = open; at < reader->directive->tokens.last; at++)
        if (variable_at(reader->parser, at))
            variable_at(reader->parser, at)->storage = STORAGE_THREAD;
}

void read_openmp(struct parser *parser, struct directive *directive)
{
    struct omp_construct *construct = NEW(parser->arena, struct omp_construct);
    const struct reader reader = {parser, directive, construct};
    const int first = directive->tokens.first + 1;
    directive->openmp = construct;
    directive->kind = DIRECTIVE_ALONE;
    int at = first;
    for (const struct directive_name *name; (name = name_at(parser, at));) {
        if (at > first && token_is(parser, at, "ordered"))
            break; /* A clause. */
        at += match_words(parser, at, name->words);
        construct->parts |= name->parts;
        note_obstacle(&reader, name->obstacle);
        directive->kind = name->stands_alone ? DIRECTIVE_ALONE : DIRECTIVE_REGION;
        if (name->stands_alone)
            break;
    }
    construct->name = range_text(parser, (struct token_range){first, at > first ? at - 1 : first});
    if (at == first)
        note_obstacle(&reader, arena_format(parser->arena, "'#pragma omp %s'", construct->name));
    else if (token_is(parser, first, "threadprivate"))
        make_thread_local(&reader, at);
    else if (construct->parts != OMP_HINT)
        read_clauses(&reader, at);
}
