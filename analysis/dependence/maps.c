#include "analysis/dependence/maps.h"

/* Whether the clause's base is spelled as the array is, spaces aside. */
static bool is_spelled(const char *base, const char *name)
{
    for (; *base; base++)
        if (*base != ' ' && *base != *name++)
            return false;
    return !*name;
}

/* An access that the direction rules out, or null. */
static const struct access *contradiction(const struct accesses *accesses,
                                          const struct ir_array *array,
                                          enum map_direction direction)
{
    VEC_EACH (access, accesses->list) {
        if (access->array != array || !access->has_offset)
            continue;
        if (direction == MAP_TO && access->writes)
            return access;
        if (direction != MAP_FROM)
            continue;
        /* A guarded read may be of what an earlier pass of an inner loop wrote. */
        if (!access->writes && (is_unconditional(access) || !array_is_written(accesses, array)))
            return access;
        if (access->writes)
            return NULL;
    }
    return NULL;
}

static bool has_other_section(const struct nest *nest, const struct map_clause *map)
{
    VEC_EACH (other, nest->maps)
        if (other != map && other->item.symbol && other->item.symbol == map->item.symbol)
            return true;
    return false;
}

void check_map_directions(const struct unit *unit, const struct nest *nest,
                          const struct accesses *accesses)
{
    VEC_EACH (map, nest->maps)
        VEC_EACH (each, accesses->loop->arrays) {
            const char *name = array_name(*each);
            if (!is_spelled(expr_text(unit, map->item.base), name) || has_other_section(nest, map))
                continue;
            const struct access *access = contradiction(accesses, *each, map->direction);
            if (!access)
                continue;
            diag_error(unit->diag, access_loc(access), "'%s' is mapped '%s', but the loop %s", name,
                       access->writes ? "to" : "from",
                       access->writes ? "writes it" : "reads what it held before");
            diag_note(unit->diag, map->item.loc, "write 'map(tofrom: %s)'",
                      tokens_text(unit->arena, &unit->tokens, map->item.tokens));
        }
}
