#include "support/source.h"

#include "support/text.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct source *source_read(struct arena *arena, const char *path)
{
    struct source *source = NEW(arena, struct source);
    source->name = path;

    /* A pipe has already given its text to the preprocessor. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size >= INT_MAX)
        return source;
    FILE *file = fopen(path, "rb");
    if (!file)
        return source;
    char *text = arena_alloc(arena, (size_t)status.st_size + 1);
    source->length = (int)fread(text, 1, (size_t)status.st_size, file);
    source->text = text;
    fclose(file);
    return source;
}

int source_start(const struct source *source)
{
    return source->text && starts_with(source->text, "\xEF\xBB\xBF") ? 3 : 0;
}

const char *source_line(struct loc loc, int *length)
{
    if (!loc.file || !loc.file->text)
        return NULL;
    const char *line = loc.file->text + source_start(loc.file);
    long wanted = (long)loc.line + loc.file->line_shift;
    for (long number = 1; number < wanted && *line; number++) {
        line += strcspn(line, "\r\n");
        line += line[0] == '\r' && line[1] == '\n' ? 2 : line[0] != 0;
    }
    *length = (int)strcspn(line, "\r\n");
    return wanted > 0 && *line ? line : NULL;
}

int source_display_column(struct loc loc)
{
    int length;
    const char *line = source_line(loc, &length);
    if (!line)
        return loc.column;
    int width = 0;
    for (int i = 0; i < loc.column - 1 && i < length; i++) {
        if (line[i] == '\t')
            width += TAB_WIDTH - width % TAB_WIDTH;
        else if ((line[i] & 0xC0) != 0x80)
            width++;
    }
    return width + 1;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
