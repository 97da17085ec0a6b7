/* Names in device code: the user's, changed only where they must be.
 *
 * A name is legal in every dialect, and hides no other name that the kernel needs. */
#include "codegen/device/printer.h"

#include "support/text.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

static const char *const reserved_words[] = {
    /* C, whose keywords a pass may choose as a name, and its GNU forms. */
    "asm auto break case char const continue default do double else enum extern float for goto if"
    " inline int long register restrict return short signed sizeof static struct switch typedef"
    " typeof union unsigned void volatile while defined",
    /* C++. */
    "alignas alignof and and_eq bitand bitor bool catch char8_t char16_t char32_t class co_await"
    " co_return co_yield compl concept const_cast consteval constexpr constinit decltype delete"
    " dynamic_cast explicit export false friend mutable namespace new noexcept not not_eq nullptr"
    " operator or or_eq private protected public reinterpret_cast requires static_assert"
    " static_cast template this thread_local throw true try typeid typename using virtual wchar_t"
    " xor xor_eq",
    /* CUDA, and the macros of the headers that it includes. */
    "blockDim blockIdx gridDim threadIdx warpSize errno linux math_errhandling stderr stdin stdout"
    " unix mesicc",
    /* OpenCL C. */
    "complex constant event_t generic global imaginary kernel local pipe ptrdiff_t read_only"
    " read_write sampler_t size_t intptr_t uintptr_t uniform vec_step write_only kernel_exec",
    /* What the printer itself writes. */
    "INFINITY NAN NULL barrier printf get_group_id get_local_id get_local_size get_num_groups"
    " atomicAdd atomicAnd atomicExch atomicMax atomicMin atomicOr atomicSub atomicXor atomic_add"
    " atomic_and atomic_max atomic_min atomic_or atomic_sub atomic_xchg atomic_xor atom_add"
    " atom_sub atom_xchg",
};

/* Alone or before a number of lanes, these are types. */
static const char vector_stems[] = "bool char uchar short ushort int uint long ulong half float"
                                   " double longlong ulonglong";

/* Families of built-in names, and the prelude's own. */
static const char *const reserved_prefixes[] = {
    "mc_", "MC_", "CLK_", "cl_", "image1d_", "image2d_", "image3d_",
};

static bool is_reserved(struct arena *arena, const char *name)
{
    const size_t length = strlen(name);
    for (int at = 0; at < COUNT_OF(reserved_words); at++)
        if (is_one_of(name, reserved_words[at]))
            return true;
    for (int at = 0; at < COUNT_OF(reserved_prefixes); at++)
        if (starts_with(name, reserved_prefixes[at]))
            return true;
    const size_t stem = strcspn(name, "0123456789");
    return stem + strspn(name + stem, "0123456789") == length &&
           is_one_of(arena_strndup(arena, name, stem), vector_stems);
}

/* A variable hides a function from one kernel; in C++ a tag hides it from the whole file. */
static bool hides_function(struct printer *printer, const struct name_set *set, const char *name)
{
    const size_t length = strlen(name);
    if (set == &printer->tags)
        return find_intrinsic(name) ||
               is_one_of(name, "fmax fmaxf fmin fminf llabs max memcpy min");
    return set == &printer->variables && table_get_text(&printer->usage.called, name, length);
}

/* Headers that the device's compiler includes by itself define thousands of such names. */
static bool may_be_macro(const char *name)
{
    if (starts_with(name, "cuda"))
        return true;
    const bool has_capitals = isupper((unsigned char)name[0]) && name[1] &&
                              (isupper((unsigned char)name[1]) || name[1] == '_');
    return has_capitals && strlen(name) >= 3;
}

static void spell_letter(struct text *out, unsigned point)
{
    static const char *const greek[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};
    enum { CAPITAL_ALPHA = 0x391, ALPHA = 0x3b1 };
    if (point - ALPHA < COUNT_OF(greek))
        text_print(out, "%s", greek[point - ALPHA]);
    else if (point - CAPITAL_ALPHA < COUNT_OF(greek))
        text_print(out, "%c%s", toupper(*greek[point - CAPITAL_ALPHA]),
                   greek[point - CAPITAL_ALPHA] + 1);
    else
        text_print(out, "u%04x", point);
}

/* Only letters, digits and underscores of ASCII, and nothing that C keeps for compilers. */
static const char *in_plain_letters(struct arena *arena, const char *name)
{
    struct text out = {.arena = arena};
    if (!*name || isdigit((unsigned char)*name) ||
        (*name == '_' && !islower((unsigned char)name[1])))
        text_print(&out, "v");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at < 0x80) {
            text_print(&out, "%c", isalnum(*at) ? *at : '_');
            continue;
        }
        unsigned point = *at & (*at >= 0xf0 ? 0x07 : *at >= 0xe0 ? 0x0f : 0x1f);
        while ((at[1] & 0xc0) == 0x80)
            point = point << 6 | (*++at & 0x3f);
        spell_letter(&out, point);
    }
    return text_string(&out);
}

const char *take_name(struct printer *printer, struct name_set *set, const char *wanted)
{
    struct arena *arena = printer->arena;
    const char *plain = in_plain_letters(arena, wanted);
    const bool is_taken = is_reserved(arena, plain) || hides_function(printer, set, plain);
    const char *name = is_taken ? arena_format(arena, "%s_", plain) : plain;
    for (int copy = 2; table_get_text(&set->taken, name, strlen(name)); copy++)
        name = arena_format(arena, "%s_%d", plain, copy);
    table_put_text(arena, &set->taken, name, strlen(name), name);
    VEC_PUSH(arena, set->order, name);
    if (may_be_macro(name) && is_first_time(printer, name))
        text_line(&printer->undefinitions, "#undef %s", name);
    return name;
}

void release_names(struct printer *printer, struct name_set *set, int kept)
{
    for (; set->order.count > kept; set->order.count--) {
        const char *name = VEC_LAST(set->order);
        table_put_text(printer->arena, &set->taken, name, strlen(name), NULL);
    }
}

const char *bind_var(struct printer *printer, const struct ir_var *var)
{
    const char *name = take_name(printer, &printer->variables, var->name);
    table_put(printer->arena, &printer->names, var, name);
    return name;
}

const char *var_name(struct printer *printer, const struct ir_var *var)
{
    if (printer->namer)
        return printer->namer(var, printer->namer_context);
    const char *name = table_get(&printer->names, var);
    assert(name && "a kernel uses a variable that it does not declare");
    return name;
}
