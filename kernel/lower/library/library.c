#include "kernel/lower/library/library.h"

#include "support/text.h"

#include <string.h>

bool takes(const struct library_call *call, const char *kinds)
{
    if ((int)strlen(kinds) != call->count)
        return false;
    for (int i = 0; i < call->count; i++) {
        const struct type *type = call->arguments[i]->type;
        bool fits = kinds[i] == 'p'   ? type->kind == TYPE_POINTER
                    : kinds[i] == 'i' ? type_is_integer(type)
                    : kinds[i] == 'r' ? type_is_integer(type) || type_is_floating(type)
                                      : type_is_arithmetic(type);
        if (!fits)
            return false;
    }
    return true;
}

bool is_call_of(const struct library_call *call, const char *name, const char *kinds)
{
    return strcmp(call->name, name) == 0 && takes(call, kinds);
}

bool lower_library_call(struct lowering *l, struct library_call *call)
{
    static const char prefix[] = "__builtin_";
    if (starts_with(call->name, prefix))
        call->name += strlen(prefix);
    return lower_math_call(l, call) || lower_builtin_call(l, call) || lower_complex_call(l, call) ||
           lower_string_call(l, call) || lower_print_call(l, call) || lower_atomic_call(l, call);
}
