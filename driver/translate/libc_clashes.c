#include "driver/translate/libc_clashes.h"

#include "driver/words.h"
#include "support/text.h"

#include <dlfcn.h>

/* A definition that follows the library's own declaration is meant to replace the library's, and so
 * is an allocator. */
static void hide_if_clashing(struct text *out, void *library, const struct symbol *symbol)
{
    if (symbol->is_defined && symbol->linkage == LINKAGE_EXTERNAL && !symbol->in_system_header &&
        !symbol->is_inline_only && !symbol->link_name &&
        !is_one_of(symbol->name, "malloc calloc realloc free") && dlsym(library, symbol->name))
        text_line(out, "__asm__(\".hidden %s\");", symbol->name);
}

const char *hide_libc_clashes(const struct options *options, const struct unit *unit)
{
    /* A shared library may mean to export the name. The math library leads to the C library. */
    bool may_export = has_word(options->flags, "-fPIC") || has_word(options->flags, "-fpic");
    void *library = may_export ? NULL : dlopen("libm.so.6", RTLD_LAZY);
    if (!library)
        return "";
    struct text out = {.arena = unit->arena};
    VEC_EACH (function, unit->functions)
        hide_if_clashing(&out, library, *function);
    VEC_EACH (global, unit->globals)
        hide_if_clashing(&out, library, *global);
    dlclose(library);
    return text_string(&out);
}
