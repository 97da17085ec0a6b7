#include "driver/cc.h"

#include "driver/words.h"

#include <stdlib.h>

const char *chosen_cc(const struct job *job)
{
    /* Not $CC, which names mesicc itself under `make CC=mesicc`. */
    const char *chosen = job->options->cc ? job->options->cc : getenv("MESICC_CC");
    return chosen && *chosen ? chosen : NULL;
}

const char *cc_program(const struct job *job)
{
    const char *chosen = chosen_cc(job);
    return chosen ? chosen : "cc";
}

string_list header_flags(const struct job *job, const char *folder)
{
    /* Our openacc.h must come before cc's, but a program's own mc.h before ours. */
    bool comes_first = job->options->standards & STANDARD_OPENACC;
    string_list flags = {0};
    PUSH_WORDS(job->arena, &flags, comes_first ? "-isystem" : "-idirafter", folder);
    return flags;
}

string_list cc_command(const struct job *job)
{
    string_list command = {0};
    PUSH_WORDS(job->arena, &command, cc_program(job));
    push_list(job->arena, &command, job->options->flags);
    push_list(job->arena, &command, job->options->forced_includes);
    push_list(job->arena, &command, header_flags(job, job->runtime_folder));
    return command;
}

string_list host_flags(const struct job *job)
{
    /* cc has already warned about the user's own text. Link-time optimisation would assemble the
     * file again, when the device code that it embeds is gone. */
    string_list flags = {0};
    PUSH_WORDS(job->arena, &flags, "-w", "-fno-lto", "-fopenmp");
    if (!job->options->uses_openmp)
        PUSH_WORDS(job->arena, &flags, "-U_OPENMP");
    if (!job->options->optimises)
        PUSH_WORDS(job->arena, &flags, "-O2");
    if (job->options->c89_upgrade)
        PUSH_WORDS(job->arena, &flags, job->options->c89_upgrade, "-fgnu89-inline",
                   "-U__STDC_VERSION__");
    return flags;
}

string_list runtime_link_flags(const struct job *job, const char *folder)
{
    struct arena *arena = job->arena;
    string_list flags = {0};
    if (job->options->omits_runtime || any_matches(job->options->link_flags, "*/libmc.a"))
        return flags;
    /* The runtime's exit handlers, and the threads of drivers and of OpenMP, outlive a dlclose. */
    PUSH_WORDS(arena, &flags, "-Wl,-z,nodelete");
    /* Libraries share one runtime only if each leaves all of its copy to the dynamic linker. */
    if (any_matches(job->options->link_flags, "*-Bsymbolic*") ||
        any_matches(job->options->link_flags, "*--dynamic-list*"))
        PUSH_WORDS(arena, &flags,
                   "-Wl,--export-dynamic-symbol=mc_*,--export-dynamic-symbol=__wrap_*");
    /* All of it, since the libraries that cc adds afterwards call the wrapped functions too. */
    PUSH_WORDS(arena, &flags, "-Wl,--whole-archive", arena_format(arena, "%s/libmc.a", folder),
               "-Wl,--no-whole-archive");
    PUSH_WORDS(arena, &flags, "-fopenmp", "-pthread", "-ldl", "-lm");
#define MC_WRAPPED(name) PUSH_WORDS(arena, &flags, "-Wl,--wrap=" #name);
#include "rt/wrapped.def"
#undef MC_WRAPPED
    return flags;
}
