#include "parser/pragma.h"

#include "parser/clause.h"
#include "parser/feed.h"
#include "parser/openacc.h"
#include "parser/openmp.h"
#include "parser/stmt.h"

static const char *const directive_names[] = {"parallel", "atomic"};
static const char *const atomic_words[] = {
    [ATOMIC_UPDATE] = "update",
    [ATOMIC_READ] = "read",
    [ATOMIC_WRITE] = "write",
    [ATOMIC_COMPARE] = "compare",
    "capture",
};

const char *atomic_spelling(enum atomic_form form)
{
    return atomic_words[form];
}

static bool is_end(const struct parser *parser, int token)
{
    return parser->tokens[token].kind == TOKEN_PRAGMA_END;
}

static void read_atomic(struct parser *parser, struct directive *directive, int at)
{
    bool has_form = false;
    for (; !is_end(parser, at); at++) {
        if (token_is(parser, at, ","))
            continue;
        int word = find_word(parser, at, atomic_words, COUNT_OF(atomic_words), "atomic clause");
        if (word < 0)
            return;
        bool is_capture = word > ATOMIC_COMPARE;
        if (is_capture ? directive->captures : has_form) {
            error_at(parser, at,
                     "'atomic' takes one of update, read, write and compare, and "
                     "at most one 'capture'");
            return;
        }
        directive->captures |= is_capture;
        has_form |= !is_capture;
        if (!is_capture)
            directive->atomic = word;
    }
    if (directive->captures && directive->atomic == ATOMIC_READ)
        diag_error(parser->diag, directive->loc, "'capture' does not go with 'read': leave it out");
}

static void read_directive(struct parser *parser, struct directive *directive)
{
    int at = directive->tokens.first + 1;
    if (token_is(parser, at, "openmp")) { /* Written by codegen/openmp/. */
        directive->standard = STANDARD_OPENMP;
        at++;
    }
    if (is_end(parser, at) || token_is(parser, at, "for")) {
        report_missing(parser, at,
                       is_end(parser, at) ? "'parallel for' or 'atomic'" : "'parallel'");
        return;
    }
    int name = find_word(parser, at, directive_names, COUNT_OF(directive_names), "directive");
    if (name < 0)
        return;
    directive->kind = name;
    if (directive->kind == DIRECTIVE_ATOMIC)
        read_atomic(parser, directive, at + 1);
    else if (token_is(parser, at + 1, "for"))
        read_loop_clauses(parser, directive, at + 2);
    else
        report_missing(parser, at + 1, "'for'");
}

struct stmt *stmt_pragma(struct parser *parser, struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, STMT_DIRECTIVE, range);
    struct directive *directive = NEW(parser->arena, struct directive);
    enum standard standard = standard_of_pragma(parser->tokens[range.first].text, ~0U);
    *directive = (struct directive){.standard = standard,
                                    .loc = stmt->loc,
                                    .tokens = range,
                                    .stmt = stmt,
                                    .function = parser->function,
                                    .collapse = 1,
                                    .collapse_loc = stmt->loc,
                                    .device_loc = stmt->loc};
    stmt->directive = directive;
    if (standard == STANDARD_OPENACC) {
        read_openacc(parser, directive);
        return stmt;
    }
    if (standard == STANDARD_OPENMP) {
        read_openmp(parser, directive);
        return stmt;
    }
    if (standard != STANDARD_MC) {
        directive->kind = DIRECTIVE_ALONE;
        return stmt;
    }
    int earlier_errors = parser->diag->error_count;
    read_directive(parser, directive);
    int next = token_after(parser, range.last);
    if (parser->diag->error_count == earlier_errors && directive->kind == DIRECTIVE_PARALLEL_FOR &&
        !token_is(parser, next, "for")) {
        error_at(parser, range.first, "'#pragma mc parallel for' must be followed by a 'for' loop");
        diag_note(parser->diag, token_loc(parser, next), "this follows it instead");
    }
    return stmt;
}

void file_scope_pragma(struct parser *parser, struct token_range range)
{
    const char *opening = parser->tokens[range.first].text;
    struct directive *directive =
        standard_of_pragma(opening, 0) < 0 ? stmt_pragma(parser, range)->directive : NULL;
    if (directive && directive->kind == DIRECTIVE_ALONE)
        VEC_PUSH(parser->arena, parser->unit->constructs, directive);
    else
        error_at(parser, range.first, "'%s' must be inside a function", opening);
}
