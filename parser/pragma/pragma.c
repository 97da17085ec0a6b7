#include "parser/pragma/pragma.h"

#include "parser/pragma/clause.h"
#include "parser/pragma/list.h"
#include "parser/pragma/openacc.h"
#include "parser/pragma/openmp.h"
#include "parser/stmt/stmt.h"
#include "parser/syntax/error.h"
#include "parser/syntax/lookahead.h"

static const char *const directive_names[] = {
    [DIRECTIVE_PARALLEL_FOR] = "parallel", [DIRECTIVE_ATOMIC] = "atomic"};

static void read_atomic(struct parser *parser, struct directive *directive, int at)
{
    enum { CAPTURE = ATOMIC_COMPARE + 1 };
    const char *words[] = {[CAPTURE] = "capture"};
    for (int form = 0; form < CAPTURE; form++)
        words[form] = atomic_spelling(form);
    bool has_form = false;
    for (; !ends_input(parser, at); at++) {
        if (token_is(parser, at, ","))
            continue;
        int word = find_word(parser, at, words, COUNT_OF(words), "atomic clause");
        if (word < 0)
            return;
        bool is_capture = word == CAPTURE;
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
    if (ends_input(parser, at) || token_is(parser, at, "for")) {
        report_missing(parser, at,
                       ends_input(parser, at) ? "'parallel for' or 'atomic'" : "'parallel'");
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

static void read_own_pragma(struct parser *parser, struct directive *directive)
{
    int earlier_errors = parser->diag->error_count;
    read_directive(parser, directive);
    int next = token_after(parser, directive->tokens.last);
    if (parser->diag->error_count == earlier_errors && directive->kind == DIRECTIVE_PARALLEL_FOR &&
        !token_is(parser, next, "for")) {
        error_at(parser, directive->tokens.first,
                 "'#pragma mc parallel for' must be followed by a 'for' loop");
        diag_note(parser->diag, token_loc(parser, next), "this follows it instead");
    }
}

struct stmt *stmt_pragma(struct parser *parser, struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, STMT_DIRECTIVE, range);
    enum standard standard = standard_of_pragma(parser->tokens[range.first].text, ALL_STANDARDS);
    struct directive *directive = directive_new(parser->arena, stmt, parser->function, standard);
    if (standard == STANDARD_OPENACC)
        read_openacc(parser, directive);
    else if (standard == STANDARD_OPENMP)
        read_openmp(parser, directive);
    else
        read_own_pragma(parser, directive);
    return stmt;
}

void file_scope_pragma(struct parser *parser, struct token_range range)
{
    const char *opening = parser->tokens[range.first].text;
    bool is_foreign = standard_of_pragma(opening, ALL_STANDARDS) != STANDARD_MC;
    struct directive *directive = is_foreign ? stmt_pragma(parser, range)->directive : NULL;
    if (directive && directive->kind == DIRECTIVE_ALONE)
        VEC_PUSH(parser->arena, parser->unit->constructs, directive);
    else
        error_at(parser, range.first, "'%s' must be inside a function", opening);
}
