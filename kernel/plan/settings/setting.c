#include "kernel/plan/settings/setting.h"

#include "support/text.h"

#include <string.h>

const char *const method_names[METHODS] = {[METHOD_DIRECT] = "direct",
                                           [METHOD_STAGED] = "staged",
                                           [METHOD_TENSOR] = "tensor",
                                           [METHOD_SPREAD] = "spread"};

int setting_threads(const struct setting *setting)
{
    return setting->block[0] * setting->block[1] * setting->block[2];
}

int setting_copies(const struct setting *setting)
{
    return setting->copies[0] * setting->copies[1] * setting->copies[2];
}

bool same_setting(const struct setting *a, const struct setting *b)
{
    return a->method == b->method && a->restructured == b->restructured && a->wide == b->wide &&
           !memcmp(a->block, b->block, sizeof a->block) &&
           !memcmp(a->copies, b->copies, sizeof a->copies) && a->chunk == b->chunk &&
           a->buffers == b->buffers && a->lanes == b->lanes &&
           a->blocks_per_unit == b->blocks_per_unit;
}

static const char *sizes(struct arena *arena, const int size[3])
{
    return size[2] > 1   ? arena_format(arena, "%dx%dx%d", size[0], size[1], size[2])
           : size[1] > 1 ? arena_format(arena, "%dx%d", size[0], size[1])
                         : arena_format(arena, "%d", size[0]);
}

const char *describe_setting(struct arena *arena, const struct setting *setting)
{
    struct text out = {.arena = arena};
    text_print(&out, "%s, block %s", method_names[setting->method], sizes(arena, setting->block));
    if (setting_copies(setting) > 1)
        text_print(&out, ", %s iterations a thread", sizes(arena, setting->copies));
    if (setting->lanes)
        text_print(&out, ", %d lanes", setting->lanes);
    if (setting->chunk)
        text_print(&out, ", %d chunk%s of %d", setting->buffers, setting->buffers > 1 ? "s" : "",
                   setting->chunk);
    if (setting->blocks_per_unit)
        text_print(&out, ", %d blocks a unit", setting->blocks_per_unit);
    text_print(&out, "%s%s", setting->wide ? ", wide" : "",
               setting->restructured ? ", restructured" : "");
    return text_string(&out);
}
