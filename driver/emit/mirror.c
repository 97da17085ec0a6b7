#include "driver/emit/mirror.h"

#include "driver/files.h"
#include "driver/words.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

static bool lies_in(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool is_listed(struct arena *arena, string_list list, const char *path)
{
    const char *absolute = path_absolute(arena, path);
    VEC_EACH (each, list)
        if (strcmp(path_absolute(arena, *each), absolute) == 0)
            return true;
    return false;
}

static void add_path(struct mirror *mirror, string_list *list, const char *path)
{
    struct arena *arena = mirror->arena;
    if (is_listed(arena, *list, path))
        return;
    VEC_PUSH(arena, *list, path);
    const char *folder = list == &mirror->files ? path_folder(arena, path) : path;
    folder = path_absolute(arena, folder);
    if (!mirror->root)
        mirror->root = folder;
    while (!lies_in(folder, mirror->root))
        mirror->root = path_absolute(arena, path_folder(arena, mirror->root));
}

/* The file that a line such as `# 1 "grid.h" 1` enters. Null for any other line, and for a system
 * header, whose marker has more flags. */
static const char *entered_header(struct arena *arena, const char *line)
{
    static const char start[] = "# 1 \"";
    if (!starts_with(line, start))
        return NULL;
    struct text name = {.arena = arena};
    for (line += strlen(start); *line && *line != '"'; line++) {
        char byte = *line;
        if (byte == '\\' && isdigit((unsigned char)line[1]) && line[2] && line[3]) {
            byte = (char)((line[1] - '0') * 64 + (line[2] - '0') * 8 + (line[3] - '0'));
            line += 3;
        } else if (byte == '\\' && line[1]) {
            byte = *++line;
        }
        text_append(&name, &byte, 1);
    }
    return strncmp(line, "\" 1\n", 4) == 0 ? text_string(&name) : NULL;
}

static void add_headers(struct mirror *mirror, const struct source *preprocessed)
{
    for (const char *line = preprocessed->text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        const char *header = entered_header(mirror->arena, line);
        if (header && !why_unreadable(header))
            add_path(mirror, &mirror->files, header);
    }
}

static bool names_search_folder(const char *flag)
{
    return strcmp(flag, "-I") == 0 || strcmp(flag, "-iquote") == 0;
}

/* cc names a header by the folder where it was found, as the user spelled that. */
static bool is_used(const struct mirror *mirror, const char *folder)
{
    const char *absolute = path_absolute(mirror->arena, folder);
    VEC_EACH (file, mirror->files)
        if (lies_in(*file, folder) || lies_in(path_absolute(mirror->arena, *file), absolute))
            return true;
    return false;
}

struct mirror plan_mirror(const struct job *job, translation_list translations)
{
    struct mirror mirror = {.arena = job->arena};
    VEC_EACH (each, translations) {
        const char *path = (*each)->input->path;
        add_path(&mirror, &mirror.folders, path_folder(job->arena, path));
        if (!(*each)->host)
            add_path(&mirror, &mirror.files, path);
        if ((*each)->preprocessed)
            add_headers(&mirror, (*each)->preprocessed);
    }
    VEC_EACH (input, job->options->inputs)
        if (!is_source(input))
            add_path(&mirror, &mirror.files, input->path);
    string_list flags = job->options->flags;
    for (int at = 1; at < flags.count; at++)
        if (names_search_folder(flags.items[at - 1]) && is_used(&mirror, flags.items[at]))
            add_path(&mirror, &mirror.folders, flags.items[at]);
    return mirror;
}

const char *mirrored_path(const struct mirror *mirror, const char *path)
{
    const char *absolute = path_absolute(mirror->arena, path);
    return arena_format(mirror->arena, "inputs%s", absolute + strlen(mirror->root));
}

static const char *mirrored_word(const struct mirror *mirror, const char *flag, const char *word)
{
    static const char *const outside[] = {"-I", "-iquote", "-isystem", "-idirafter", "-L", "-T"};
    struct arena *arena = mirror->arena;
    if (is_listed(arena, names_search_folder(flag) ? mirror->folders : mirror->files, word))
        return mirrored_path(mirror, word);
    for (int at = 0; at < COUNT_OF(outside); at++)
        if (strcmp(flag, outside[at]) == 0 && word[0] != '/')
            return path_absolute(arena, word);
    return word;
}

string_list mirrored_flags(const struct mirror *mirror, string_list flags)
{
    string_list result = {0};
    for (int at = 0; at < flags.count; at++)
        VEC_PUSH(mirror->arena, result,
                 mirrored_word(mirror, at ? flags.items[at - 1] : "", flags.items[at]));
    return result;
}
