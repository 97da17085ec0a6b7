#include "driver/translate/parse.h"

#include "codegen/openacc.h"
#include "codegen/openmp/lowering.h"
#include "codegen/openmp/report.h"

#include <string.h>

/* Without `patched` text, the unit stays as it is. */
static struct unit *parse_again(const struct job *job, struct unit *unit, const char *patched)
{
    if (!patched)
        return unit;
    unit = parse_unit(job->arena, unit->diag, patched, strlen(patched), job->options->standards);
    if (unit)
        unit->tokens.is_patched = true;
    return unit;
}

static struct parsed_source parse_and_lower(const struct job *job, struct diag *diag,
                                            const struct source *text)
{
    const struct options *options = job->options;
    struct unit *unit = parse_unit(job->arena, diag, text->text, text->length, options->standards);
    if (unit)
        unit = parse_again(job, unit, declare_private_sections(unit));
    struct parsed_source parsed = {unit, .explanation = "", .epilogue = ""};
    if (!unit || !(options->standards & STANDARD_OPENMP))
        return parsed;

    struct teams teams = choose_teams(unit);
    if (options->kernel.require_gpu)
        refuse_kept_loops(unit, &teams);
    parsed.explanation = explain_teams(unit, &teams);
    parsed.epilogue = team_needs_text(unit, &teams);
    VEC_EACH (function, teams.functions)
        parsed.affects_regions |= function->use.need.what != NULL;
    parsed.unit = parse_again(job, unit, lower_openmp(unit, &teams));
    return parsed;
}

struct parsed_source parse_source(const struct job *job, struct diag *diag,
                                  const struct input *input, const struct source *text)
{
    if (input->kind != INPUT_C || job->options->kernel.require_gpu ||
        has_pragma(text->text, text->length, STANDARD_MC))
        return parse_and_lower(job, diag, text);

    /* This file was written for cc, which may well accept what mesicc does not. */
    struct diag_message error = {0};
    struct diag trial = {.first_error = &error};
    struct parsed_source parsed = parse_and_lower(job, &trial, text);
    if (parsed.unit)
        parsed.unit->diag = diag;
    parsed.is_left_to_cc = !parsed.unit;
    diag->warnings_are_errors = false;
    if (parsed.is_left_to_cc && has_pragma(text->text, text->length, job->options->standards))
        diag_warning(diag, error.loc, "mesicc leaves this file's loops to the host compiler: %s",
                     error.text);
    return parsed;
}
