/* Nearly all are cc's to answer: its dialect, libraries and linker are those that a build gets. */
#include "driver/query.h"

#include "driver/cc.h"
#include "driver/files.h"
#include "driver/subprocess.h"
#include "driver/words.h"

/* cc's own follows ours, since Meson and libtool tell from it which flags the compiler takes. */
static bool print_version(struct job *job)
{
    string_list command = {0};
    PUSH_WORDS(job->arena, &command, cc_program(job), "--version");
    if (!print_text(job->diag, "mesicc " MESICC_VERSION "\n"))
        return false;
    run_tool(job, command); /* Without cc, ours is still the answer. */
    return true;
}

static bool print_link_flags(struct job *job)
{
    const char *line = shell_line(job->arena, runtime_link_flags(job, job->runtime_folder));
    return print_text(job->diag, arena_format(job->arena, "%s\n", line));
}

bool answer_query(struct job *job)
{
    const struct options *options = job->options;
    if (options->version)
        return print_version(job);
    if (options->prints_link_flags)
        return print_link_flags(job);
    string_list command = cc_command(job);
    VEC_EACH (input, options->inputs)
        if (input->kind != INPUT_LIBRARY)
            PUSH_WORDS(job->arena, &command, "-x", input->language, input->path, "-x", "none");
    push_list(job->arena, &command, options->link_flags);
    return run_tool(job, command);
}
