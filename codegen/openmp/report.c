#include "codegen/openmp/report.h"

#include "analysis/host/program.h"
#include "analysis/openmp/sharing.h"
#include "support/text.h"

static const char *need_text(struct arena *arena, const struct team_choice *choice)
{
    struct team_need need = choice->use.need;
    if (need.loc.line == choice->directive->loc.line &&
        need.loc.file->name == choice->directive->loc.file->name)
        return arena_format(arena, "it has %s", need.what);
    return arena_format(arena, "it has %s at %s:%d", need.what, need.loc.file->name, need.loc.line);
}

static void start_line(struct text *out, const struct directive *directive)
{
    text_print(out, "%s:%d: 'omp %s' ", directive->loc.file->name, directive->loc.line,
               directive->openmp->name);
}

static bool is_inner_loop(const struct directive *inner, const struct directive *region)
{
    return inner != region && inner->openmp && is_loop_construct(inner) &&
           stmt_contains(region->stmt, inner->stmt);
}

static void explain_kept(struct text *out, const struct unit *unit,
                         const struct team_choice *choice)
{
    const struct directive *region = choice->directive;
    start_line(out, region);
    text_line(out, "stays with the host compiler's OpenMP, because %s",
              need_text(unit->arena, choice));
    if (region->openmp->parts & OMP_STARTS_TEAM)
        text_line(out, "%s:%d: everything comes home before its threads start",
                  region->loc.file->name, region->loc.line);
    VEC_EACH (inner, unit->constructs) {
        if (!is_inner_loop(*inner, region))
            continue;
        start_line(out, *inner);
        text_line(out, "stays with the region of line %d", region->loc.line);
    }
}

static void explain_taken(struct text *out, const struct team_choice *choice)
{
    const struct directive *directive = choice->directive;
    unsigned parts = directive->openmp->parts;
    if (parts & (OMP_STARTS_TEAM | OMP_TARGET) && !(parts & OMP_ANY_LOOP)) {
        start_line(out, directive);
        text_line(out, "runs as one host thread, which launches its loops");
    } else if (choice->fate == FATE_PLAIN && parts & OMP_ANY_LOOP) {
        start_line(out, directive);
        text_line(out, "is a plain loop: it is short, or runs within another loop's iterations");
    } else if (choice->fate == FATE_BOTH && parts & OMP_ANY_LOOP && !(parts & OMP_STARTS_TEAM)) {
        start_line(out, directive);
        text_line(out, "is launched, unless it is reached from a region that stays on the host");
    }
    if (choice->fate != FATE_BOTH || choice->use.external.count == 0)
        return;
    start_line(out, directive);
    text_print(out, "stays with the host compiler's OpenMP if this depends on its threads:");
    VEC_EACH (function, choice->use.external)
        text_print(out, " %s", (*function)->name);
    text_print(out, "\n");
}

const char *explain_teams(const struct unit *unit, const struct teams *teams)
{
    struct text out = {.arena = unit->arena};
    VEC_EACH (choice, teams->choices) {
        if (choice->fate != FATE_KEPT)
            explain_taken(&out, choice);
        else if (choice->use.need.what)
            explain_kept(&out, unit, choice);
    }
    VEC_EACH (function, teams->functions) {
        struct team_need need = team_need_of(&function->use);
        if (need.what && function->symbol->linkage == LINKAGE_EXTERNAL &&
            function->use.has_orphans && !is_main_function(function->symbol))
            text_line(&out, "%s:%d: a region that calls '%s' stays on the host, because of %s",
                      need.loc.file->name, need.loc.line, function->symbol->name, need.what);
    }
    return text_string(&out);
}

void refuse_kept_loops(const struct unit *unit, const struct teams *teams)
{
    struct diag *diag = unit->diag;
    VEC_EACH (choice, teams->choices) {
        if (choice->fate != FATE_KEPT || !choice->use.need.what)
            continue;
        VEC_EACH (loop, unit->constructs) {
            if (!(*loop)->openmp || !is_loop_construct(*loop) ||
                !stmt_contains(choice->directive->stmt, (*loop)->stmt))
                continue;
            diag_error(diag, (*loop)->loc,
                       "this loop must run on a GPU, but stays with the host compiler's OpenMP");
            diag_note(diag, choice->use.need.loc,
                      "that is because of %s; remove it, or build without --require-gpu",
                      choice->use.need.what);
        }
    }
}
