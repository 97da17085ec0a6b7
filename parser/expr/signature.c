#include "parser/expr/signature.h"

#include "parser/decl/specifier.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

struct row {
    const char *letters;
    const char *names; /* Separated by spaces. */
};

/* Known both as they are and after `__builtin_`. */
static const struct row library[] = {
    {"v", "abort"},
    {"vi", "exit _exit _Exit"},
    {"ii", "abs ffs putchar toupper tolower isalnum isalpha isdigit islower isspace isupper"},
    {"ll", "labs imaxabs"},
    {"qq", "llabs"},
    {"il", "ffsl"},
    {"iq", "ffsll"},
    {"pz", "malloc alloca"},
    {"pzz", "calloc aligned_alloc"},
    {"ppz", "realloc"},
    {"vp", "free"},
    {"vpz", "bzero"},
    {"ppPz", "memcpy memmove mempcpy"},
    {"ppiz", "memset"},
    {"pPiz", "memchr"},
    {"iPPz", "memcmp bcmp"},
    {"zS", "strlen"},
    {"zSz", "strnlen"},
    {"zSS", "strspn strcspn"},
    {"sS", "strdup"},
    {"sSz", "strndup"},
    {"sSi", "strchr strrchr"},
    {"sSS", "strstr strpbrk"},
    {"ssS", "strcpy strcat stpcpy"},
    {"ssSz", "strncpy strncat stpncpy"},
    {"iSS", "strcmp strcasecmp"},
    {"iSSz", "strncmp strncasecmp"},
    {"iS", "puts"},
    {"iS.", "printf scanf"},
    {"ipS.", "fprintf"},
    {"isS.", "sprintf"},
    {"iszS.", "snprintf"},
    {"zPzzp", "fwrite"},
};

static const struct row library_families[] = {
    {"rr", "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs "
           "floor j0 j1 lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh "
           "sqrt tan tanh tgamma trunc y0 y1"},
    {"rrr", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"},
    {"rrrr", "fma"},
    {"rri", "ldexp scalbn powi"},
    {"rrl", "scalbln"},
    {"rre", "nexttoward"},
    {"rir", "jn yn"},
    {"rrI", "frexp"},
    {"rrR", "modf"},
    {"rrrI", "remquo"},
    {"vrRR", "sincos"},
    {"ir", "ilogb finite"},
    {"lr", "lrint lround"},
    {"qr", "llrint llround"},
    {"rS", "nan"},
    {"rc", "cabs carg cimag creal"},
    {"cc", "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh "
           "csqrt ctan ctanh"},
    {"ccc", "cpow"},
};

/* Known only after `__builtin_`. */
static const struct row builtins[] = {
    {"v", "unreachable trap cpu_init"},
    {"iu", "clz ctz popcount parity"},
    {"iz", "clzl ctzl popcountl parityl"},
    {"iQ", "clzll ctzll popcountll parityll"},
    {"ii", "clrsb"},
    {"il", "clrsbl"},
    {"iq", "clrsbll"},
    {"hh", "bswap16"},
    {"uu", "bswap32"},
    {"zz", "bswap64"},
    {"lll", "expect"},
    {"llld", "expect_with_probability"},
    {"vP.", "prefetch"},
    {"pPz.", "assume_aligned"},
    {"zPi", "object_size dynamic_object_size"},
    {"pu", "return_address frame_address"},
    {"pp", "extract_return_addr"},
    {"pzz", "alloca_with_align"},
    {"S", "FILE FUNCTION"},
    {"Q", "ia32_rdtsc"},
    {"v1", "va_start va_end"},
    {"v2", "va_copy"},
    {"i1", "isnan isinf isinf_sign isfinite isnormal signbit"},
    {"i2", "isgreater isgreaterequal isless islessequal islessgreater isunordered"},
    {"i6", "fpclassify"},
    {"b3", "add_overflow sub_overflow mul_overflow add_overflow_p sub_overflow_p mul_overflow_p "
           "sadd_overflow saddl_overflow saddll_overflow uadd_overflow uaddl_overflow "
           "uaddll_overflow ssub_overflow ssubl_overflow ssubll_overflow usub_overflow "
           "usubl_overflow usubll_overflow smul_overflow smull_overflow smulll_overflow "
           "umul_overflow umull_overflow umulll_overflow"},
    {"c2", "complex"},
    {"=1", "assoc_barrier speculation_safe_value shuffle shufflevector bswap128"},
};

static const struct row builtin_families[] = {
    {"r", "inf huge_val"},
    {"rS", "nans"},
    {"ir", "isnan isinf signbit"},
};

/* After `__atomic_` or `__sync_`. */
static const struct row atomics[] = {
    {"*2",
     "load_n exchange_n add_fetch sub_fetch and_fetch xor_fetch or_fetch nand_fetch "
     "fetch_add fetch_sub fetch_and fetch_xor fetch_or fetch_nand fetch_and_add fetch_and_sub "
     "fetch_and_or fetch_and_and fetch_and_xor fetch_and_nand add_and_fetch sub_and_fetch "
     "or_and_fetch and_and_fetch xor_and_fetch nand_and_fetch val_compare_and_swap "
     "lock_test_and_set"},
    {"b2", "compare_exchange compare_exchange_n test_and_set always_lock_free is_lock_free "
           "bool_compare_and_swap"},
    {"v1", "load store store_n exchange clear thread_fence signal_fence lock_release"},
    {"v0", "synchronize"},
};

static const char *find_row(const struct row *rows, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (is_one_of(name, rows[i].names))
            return rows[i].letters;
    return NULL;
}

static struct signature find_family(const struct parser *parser, const struct row *rows, int count,
                                    const char *name)
{
    static const struct {
        const char *suffix;
        enum type_word word;
    } members[] = {
        {"", WORD_DOUBLE},       {"f", WORD_FLOAT},       {"l", WORD_FLOAT80},
        {"q", WORD_FLOAT128},    {"f16", WORD_FLOAT16},   {"f32", WORD_FLOAT32},
        {"f64", WORD_FLOAT64},   {"f128", WORD_FLOAT128}, {"f32x", WORD_FLOAT32X},
        {"f64x", WORD_FLOAT64X},
    };
    size_t length = strlen(name);
    for (int i = 0; i < COUNT_OF(members); i++) {
        size_t suffix = strlen(members[i].suffix);
        if (suffix > length || strcmp(name + length - suffix, members[i].suffix) != 0)
            continue;
        const char *letters =
            find_row(rows, count, arena_strndup(parser->arena, name, length - suffix));
        if (letters)
            return (struct signature){letters, word_type(parser, members[i].word)};
    }
    return (struct signature){0};
}

static bool skip_prefix(const char **name, const char *prefix)
{
    bool found = starts_with(*name, prefix);
    if (found)
        *name += strlen(prefix);
    return found;
}

struct signature signature_of(const struct parser *parser, const char *name)
{
    struct signature found = {0};
    if (skip_prefix(&name, "__atomic_") || skip_prefix(&name, "__sync_")) {
        found.letters = find_row(atomics, COUNT_OF(atomics), name);
        return found;
    }
    if (skip_prefix(&name, "__builtin_")) {
        found.letters = find_row(builtins, COUNT_OF(builtins), name);
        if (!found.letters)
            found = find_family(parser, builtin_families, COUNT_OF(builtin_families), name);
    }
    if (!found.letters)
        found.letters = find_row(library, COUNT_OF(library), name);
    return found.letters ? found
                         : find_family(parser, library_families, COUNT_OF(library_families), name);
}

bool signature_is_generic(struct signature signature)
{
    return signature.letters && isdigit((unsigned char)signature.letters[1]);
}

const struct type *signature_type(struct parser *parser, struct signature signature, char letter)
{
    static const enum type_kind kinds[] = {
        ['v'] = TYPE_VOID,   ['b'] = TYPE_BOOL,  ['h'] = TYPE_USHORT, ['i'] = TYPE_INT,
        ['u'] = TYPE_UINT,   ['l'] = TYPE_LONG,  ['z'] = TYPE_ULONG,  ['q'] = TYPE_LLONG,
        ['Q'] = TYPE_ULLONG, ['f'] = TYPE_FLOAT, ['d'] = TYPE_DOUBLE, ['e'] = TYPE_LDOUBLE,
    };
    struct arena *arena = parser->arena;
    switch (letter) {
    case 'r':
        return signature.real;
    case 'R':
        return type_pointer(arena, signature.real);
    case 'c':
        return type_complex(arena, signature.real);
    case 'I':
        return type_pointer(arena, type_basic(TYPE_INT));
    case 'p':
    case 'P':
    case 's':
    case 'S': {
        const struct type *target =
            tolower(letter) == 's' ? parser->char_type : type_basic(TYPE_VOID);
        return type_pointer(arena,
                            type_qualified(arena, target, isupper(letter) ? QUALIFIER_CONST : 0));
    }
    default:
        return type_basic(kinds[(int)letter]);
    }
}
