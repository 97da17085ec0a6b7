#include "driver/link.h"

#include "driver/cc.h"
#include "driver/files.h"
#include "driver/subprocess.h"
#include "driver/words.h"
#include "support/text.h"

#include <string.h>

/* Libraries follow all objects, so that -lm may stand anywhere on the command line. */
static bool run_linker(struct job *job, string_list objects, const char *output)
{
    string_list command = cc_command(job);
    push_list(job->arena, &command, objects);
    push_list(job->arena, &command, job->options->link_flags);
    push_list(job->arena, &command, runtime_link_flags(job, job->runtime_folder));
    PUSH_WORDS(job->arena, &command, "-o", output);
    return run_tool(job, command);
}

static bool read_exports(struct job *job, const char *library, string_list *names)
{
    string_list command = {0};
    PUSH_WORDS(job->arena, &command, "nm", "-D", "-P", "--defined-only", "--", library);
    const char *list = tool_output(job, command);
    if (!list)
        return false;
    for (char *rest = arena_format(job->arena, "%s", list); rest;) {
        const char *line = strsep(&rest, "\n");
        PUSH_WORDS(job->arena, names, arena_strndup(job->arena, line, strcspn(line, " @")));
    }
    return true;
}

/* A library that hides its runtime does not share its caller's. A second entry (rt/mc_calls.h)
 * would then leave data where the caller's guards do not look, so it is linked again with those
 * hidden. */
static bool hide_second_entries(struct job *job, string_list objects, const char *output)
{
    string_list exports = {0};
    if (!read_exports(job, output, &exports))
        return false;
    struct text assembly = {.arena = job->arena};
    VEC_EACH (name, exports)
        if (MATCHES(*name, "mc_entry_*", "mc_manner_*", "mc_preparer_*"))
            text_line(&assembly, ".globl %s\n.hidden %s", *name, *name);
    if (assembly.length == 0 || has_word(exports, "mc_launch"))
        return true;
    text_line(&assembly, ".section .note.GNU-stack, \"\"");
    const char *path = job_scratch(job, "hidden.s");
    PUSH_WORDS(job->arena, &objects, path);
    return write_text(job->diag, path, text_string(&assembly)) && run_linker(job, objects, output);
}

bool link_objects(struct job *job, string_list objects, const char *output)
{
    const string_list flags = job->options->link_flags;
    if ((has_word(flags, "-static") || has_word(flags, "-static-pie")) &&
        job->options->targets != TARGET_CPU && !job->options->omits_runtime)
        diag_note(job->diag, (struct loc){0},
                  "a program linked with -static can load no driver, so its loops run on the CPU");
    bool chooses_exports =
        has_word(flags, "-shared") && !MATCHES(output, "/dev/null") &&
        (any_matches(flags, "*-version-script*") || any_matches(flags, "*-exclude-libs*"));
    return run_linker(job, objects, output) &&
           (!chooses_exports || hide_second_entries(job, objects, output));
}
