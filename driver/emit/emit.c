#include "driver/emit/emit.h"

#include "driver/cc.h"
#include "driver/emit/makefile.h"
#include "driver/files.h"
#include "driver/words.h"
#include "support/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each is named within the emitted folder. */
typedef VEC(struct source) file_list;

static const char *in_folder(const struct job *job, const char *name)
{
    return arena_format(job->arena, "%s/%s", job->options->emit_folder, name);
}

static void add_text(struct job *job, file_list *files, const char *stem, const char *suffix,
                     const char *text)
{
    if (text)
        VEC_PUSH(job->arena, *files,
                 (struct source){.name = arena_format(job->arena, "%s%s", stem, suffix),
                                 .text = text,
                                 .length = (int)strlen(text)});
}

static bool add_copy(struct job *job, file_list *files, const char *name, const char *path)
{
    const struct source *file = read_file(job->arena, job->diag, path);
    if (file)
        VEC_PUSH(job->arena, *files,
                 (struct source){.name = name, .text = file->text, .length = file->length});
    return file != NULL;
}

static bool add_runtime(struct job *job, file_list *files)
{
    const char *folder = job->runtime_folder;
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return report_errno(job->diag, "read", folder);
    bool succeeded = true;
    for (int at = 0; at < count; at++) {
        const char *name = entries[at]->d_name;
        if (name[0] != '.')
            succeeded &= add_copy(job, files, arena_format(job->arena, "runtime/%s", name),
                                  arena_format(job->arena, "%s/%s", folder, name));
        free(entries[at]);
    }
    free(entries);
    return succeeded;
}

static bool translate_all(struct job *job, translation_list *translations, file_list *files)
{
    struct arena *arena = job->arena;
    string_list stems = {0};
    bool succeeded = true;
    VEC_EACH (input, job->options->inputs) {
        if (!is_source(input))
            continue;
        const char *stem = path_stem(arena, input->path), *plain = build_stem(job, input);
        if (has_word(stems, plain)) {
            JOB_ERROR(job, "two sources are named '%s', and --emit puts both in one folder", stem);
            return false;
        }
        VEC_PUSH(arena, stems, plain);
        struct device_files names = {arena_format(arena, "%s.fatbin", plain),
                                     arena_format(arena, "%s.cl", stem)};
        const struct translation *translation = translate(job, input, names);
        succeeded &= translation != NULL;
        if (!translation)
            continue;
        VEC_PUSH(arena, *translations, translation);
        add_text(job, files, stem, ".host.c", translation->host);
        add_text(job, files, stem, ".cu", translation->cuda);
        add_text(job, files, stem, ".cl", translation->opencl);
    }
    return succeeded;
}

/* Files are replaced only in a folder that mesicc wrote: `--emit=.` must not cost a Makefile. */
static bool may_write(struct job *job, file_list files)
{
    const char *makefile = source_read(job->arena, in_folder(job, "Makefile"))->text;
    if (makefile && starts_with(makefile, MAKEFILE_MARK))
        return true;
    VEC_EACH (file, files)
        if (access(in_folder(job, file->name), F_OK) == 0) {
            JOB_ERROR(job,
                      "--emit would overwrite '%s', which is not mesicc's; name another folder",
                      in_folder(job, file->name));
            return false;
        }
    return true;
}

static bool write_all(struct job *job, file_list files, const struct mirror *mirror)
{
    VEC_EACH (file, files) {
        const char *path = in_folder(job, file->name);
        if (!job_make_folders(job, path_folder(job->arena, path)) ||
            !job_write(job, path, file->text, file->length))
            return false;
    }
    /* "../grid.h" is found through the folder that it leaves, although that may be empty. */
    if (mirror->files.count)
        VEC_EACH (folder, mirror->folders)
            if (!job_make_folders(job, in_folder(job, mirrored_path(mirror, *folder))))
                return false;
    return true;
}

bool emit_sources(struct job *job)
{
    translation_list translations = {0};
    file_list files = {0};
    if (!translate_all(job, &translations, &files) || !check_tuning_is_used(job, translations) ||
        !add_runtime(job, &files))
        return false;
    struct mirror mirror = plan_mirror(job, translations);
    VEC_EACH (path, mirror.files)
        if (!add_copy(job, &files, mirrored_path(&mirror, *path), *path))
            return false;
    string_list names = {0};
    VEC_EACH (file, files)
        VEC_PUSH(job->arena, names, file->name);
    const char *makefile = print_makefile(job, translations, &mirror, names);
    add_text(job, &files, "Makefile", "", makefile);
    return makefile && may_write(job, files) && write_all(job, files, &mirror);
}
