#include "driver/assembly.h"

#include "driver/files.h"
#include "driver/subprocess.h"
#include "driver/words.h"

#include <string.h>

enum { BYTES_PER_LINE = 24 };

/* Replaces the directive that includes the file `path` by its bytes. Null after an error. */
static const char *with_bytes_of(struct job *job, const char *assembly, const char *path)
{
    if (!assembly || !path)
        return assembly;
    const char *directive = arena_format(job->arena, ".incbin %s", quoted(job->arena, path));
    const char *place = strstr(assembly, directive);
    if (!place)
        return assembly;
    const struct source *file = read_file(job->arena, job->diag, path);
    if (!file)
        return NULL;
    struct text out = {.arena = job->arena};
    text_append(&out, assembly, place - assembly);
    for (int at = 0; at < file->length; at++)
        text_print(&out, at % BYTES_PER_LINE ? ",%d" : "\n\t.byte %d",
                   (unsigned char)file->text[at]);
    text_print(&out, "%s", place + strlen(directive));
    return text_string(&out);
}

bool write_assembly(struct job *job, string_list command, struct device_files embedded,
                    const char *output)
{
    const char *path = job_scratch(job, "host.s");
    PUSH_WORDS(job->arena, &command, "-S", "-o", path);
    const struct source *file =
        run_tool(job, command) ? read_file(job->arena, job->diag, path) : NULL;
    const char *assembly = with_bytes_of(job, file ? file->text : NULL, embedded.cuda_fatbin);
    assembly = with_bytes_of(job, assembly, embedded.opencl_source);
    if (!assembly)
        return false;
    return strcmp(output, "-") == 0 ? print_text(job->diag, assembly)
                                    : write_text(job->diag, output, assembly);
}
