#include "codegen/openacc.h"

#include "analysis/nest/syntax.h"
#include "codegen/patch.h"
#include "parser/walk.h"

static const struct stmt *iteration_of(const struct directive *directive)
{
    const struct stmt *body = directive->body->loop.body;
    for (int depth = 1; depth < directive->collapse && stmt_without_braces(body)->kind == STMT_FOR;
         depth++)
        body = stmt_without_braces(body)->loop.body;
    return body;
}

const char *declare_private_sections(const struct unit *unit)
{
    struct patch patch = patch_new(unit);
    VEC_EACH (directive, unit->parallel_loops)
        VEC_EACH (item, (*directive)->private_sections) {
            const struct stmt *body = iteration_of(*directive);
            const char *name = item->symbol->name;
            if (stmt_may_change(body, item->symbol) || expr_has_side_effects(item->length))
                continue;
            patch_wrap(&patch, body->tokens,
                       arena_format(unit->arena, "{ __typeof__(*%s) %s[(%s) + (%s)]; ", name, name,
                                    item->lower ? expr_text(unit, item->lower) : "0",
                                    expr_text(unit, item->length)),
                       " }");
        }
    return patch.has_edits ? patch_print(&patch, "") : NULL;
}
