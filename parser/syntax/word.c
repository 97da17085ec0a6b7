#include "parser/syntax/word.h"

#include "parser/syntax/grammar.tab.h"

#include <string.h>

static const struct word punctuators[] = {
    {"(", '(', 0},
    {")", ')', 0},
    {"[", '[', 0},
    {"]", ']', 0},
    {"{", '{', 0},
    {"}", '}', 0},
    {"<:", '[', 0},
    {":>", ']', 0},
    {"<%", '{', 0},
    {"%>", '}', 0},
    {".", '.', 0},
    {",", ',', 0},
    {";", ';', 0},
    {":", ':', 0},
    {"?", '?', 0},
    {"->", T_ARROW, 0},
    {"...", T_ELLIPSIS, 0},
    {"+", '+', 0},
    {"-", '-', 0},
    {"*", '*', 0},
    {"/", '/', 0},
    {"%", '%', 0},
    {"&", '&', 0},
    {"|", '|', 0},
    {"^", '^', 0},
    {"~", '~', 0},
    {"!", '!', 0},
    {"=", '=', 0},
    {"&&", T_AND, 0},
    {"||", T_OR, 0},
    {"++", T_STEP, OP_ADD},
    {"--", T_STEP, OP_SUB},
    {"<<", T_SHIFT, OP_SHL},
    {">>", T_SHIFT, OP_SHR},
    {"==", T_EQUALITY, OP_EQ},
    {"!=", T_EQUALITY, OP_NE},
    {"<", T_RELATION, OP_LT},
    {"<=", T_RELATION, OP_LE},
    {">", T_RELATION, OP_GT},
    {">=", T_RELATION, OP_GE},
    {"+=", T_UPDATE, OP_ADD},
    {"-=", T_UPDATE, OP_SUB},
    {"*=", T_UPDATE, OP_MUL},
    {"/=", T_UPDATE, OP_DIV},
    {"%=", T_UPDATE, OP_MOD},
    {"<<=", T_UPDATE, OP_SHL},
    {">>=", T_UPDATE, OP_SHR},
    {"&=", T_UPDATE, OP_BIT_AND},
    {"|=", T_UPDATE, OP_BIT_OR},
    {"^=", T_UPDATE, OP_BIT_XOR},
};

static const struct word keywords[] = {
    {"if", T_IF, 0},
    {"else", T_ELSE, 0},
    {"switch", T_SWITCH, 0},
    {"case", T_CASE, 0},
    {"default", T_DEFAULT, 0},
    {"while", T_WHILE, 0},
    {"do", T_DO, 0},
    {"for", T_FOR, 0},
    {"goto", T_GOTO, 0},
    {"break", T_BREAK, 0},
    {"continue", T_CONTINUE, 0},
    {"return", T_RETURN, 0},
    {"sizeof", T_SIZEOF, 0},
    {"_Alignof", T_ALIGNOF, 0},
    {"_Alignas", T_ALIGNAS, 0},
    {"_Generic", T_GENERIC, 0},
    {"_Static_assert", T_STATIC_ASSERT, 0},
    {"struct", T_RECORD, TYPE_STRUCT},
    {"union", T_RECORD, TYPE_UNION},
    {"enum", T_ENUM, 0},
    {"const", T_QUALIFIER, QUALIFIER_CONST},
    {"volatile", T_QUALIFIER, QUALIFIER_VOLATILE},
    {"_Atomic", T_QUALIFIER, QUALIFIER_ATOMIC},
    {"typedef", T_MODIFIER, MODIFIER_TYPEDEF},
    {"extern", T_MODIFIER, MODIFIER_EXTERN},
    {"static", T_MODIFIER, MODIFIER_STATIC},
    {"auto", T_MODIFIER, MODIFIER_AUTO},
    {"register", T_MODIFIER, MODIFIER_REGISTER},
    {"_Thread_local", T_MODIFIER, MODIFIER_THREAD},
    {"_Noreturn", T_MODIFIER, MODIFIER_NORETURN},
    {"void", T_TYPE_WORD, WORD_VOID},
    {"_Bool", T_TYPE_WORD, WORD_BOOL},
    {"char", T_TYPE_WORD, WORD_CHAR},
    {"short", T_TYPE_WORD, WORD_SHORT},
    {"int", T_TYPE_WORD, WORD_INT},
    {"long", T_TYPE_WORD, WORD_LONG},
    {"float", T_TYPE_WORD, WORD_FLOAT},
    {"double", T_TYPE_WORD, WORD_DOUBLE},
    {"signed", T_TYPE_WORD, WORD_SIGNED},
    {"unsigned", T_TYPE_WORD, WORD_UNSIGNED},
    {"_Complex", T_TYPE_WORD, WORD_COMPLEX},
    {"__int128", T_TYPE_WORD, WORD_INT128},
    {"__int128_t", T_TYPE_WORD, WORD_INT128},
    {"__uint128_t", T_TYPE_WORD, WORD_UINT128},
    {"_Float16", T_TYPE_WORD, WORD_FLOAT16},
    {"__bf16", T_TYPE_WORD, WORD_BFLOAT16},
    {"__float80", T_TYPE_WORD, WORD_FLOAT80},
    {"__float128", T_TYPE_WORD, WORD_FLOAT128},
    {"__builtin_va_list", T_TYPE_WORD, WORD_VA_LIST},
    {"__builtin_ms_va_list", T_TYPE_WORD, WORD_VA_LIST},
    {"__builtin_sysv_va_list", T_TYPE_WORD, WORD_VA_LIST},
    {"__auto_type", T_TYPE_WORD, WORD_AUTO_TYPE},
    {"__thread", T_MODIFIER, MODIFIER_THREAD},
    {"__label__", T_LABEL, 0},
    {"__extension__", T_EXTENSION, 0},
    {"__builtin_va_arg", T_VA_ARG, 0},
    {"__builtin_offsetof", T_OFFSETOF, 0},
    {"__builtin_types_compatible_p", T_TYPES_COMPATIBLE, 0},
    {"__builtin_convertvector", T_CONVERT_VECTOR, 0},
};

/* GNU C spells each of these `__word` and `__word__`. */
static const struct word underscored[] = {
    {"alignof", T_ALIGNOF, 0},
    {"asm", T_ASM, 0},
    {"attribute", T_ATTRIBUTE, 0},
    {"complex", T_TYPE_WORD, WORD_COMPLEX},
    {"const", T_QUALIFIER, QUALIFIER_CONST},
    {"imag", T_PART, OP_IMAG},
    {"inline", T_MODIFIER, MODIFIER_INLINE},
    {"real", T_PART, OP_REAL},
    {"restrict", T_QUALIFIER, QUALIFIER_RESTRICT},
    {"signed", T_TYPE_WORD, WORD_SIGNED},
    {"typeof", T_TYPEOF, 0},
    {"typeof_unqual", T_TYPEOF_UNQUAL, 0},
    {"volatile", T_QUALIFIER, QUALIFIER_VOLATILE},
};

static const struct word gnu_keywords[] = {
    {"asm", T_ASM, 0},
    {"typeof", T_TYPEOF, 0},
    {"inline", T_MODIFIER, MODIFIER_INLINE},
};

static const struct word c99_keywords[] = {
    {"restrict", T_QUALIFIER, QUALIFIER_RESTRICT},
    {"inline", T_MODIFIER, MODIFIER_INLINE},
};

static const struct word c23_keywords[] = {
    {"alignas", T_ALIGNAS, 0},
    {"alignof", T_ALIGNOF, 0},
    {"bool", T_TYPE_WORD, WORD_BOOL},
    {"constexpr", T_MODIFIER, MODIFIER_CONSTEXPR},
    {"false", T_TRUTH, false},
    {"nullptr", T_NULLPTR, 0},
    {"static_assert", T_STATIC_ASSERT, 0},
    {"thread_local", T_MODIFIER, MODIFIER_THREAD},
    {"true", T_TRUTH, true},
    {"typeof", T_TYPEOF, 0},
    {"typeof_unqual", T_TYPEOF_UNQUAL, 0},
};

/* Under clang, the C library makes these typedefs. */
static const struct word gcc_keywords[] = {
    {"_Float32", T_TYPE_WORD, WORD_FLOAT32},   {"_Float64", T_TYPE_WORD, WORD_FLOAT64},
    {"_Float128", T_TYPE_WORD, WORD_FLOAT128}, {"_Float32x", T_TYPE_WORD, WORD_FLOAT32X},
    {"_Float64x", T_TYPE_WORD, WORD_FLOAT64X},
};

static void add_words(struct arena *arena, struct table *table, const struct word *words, int count,
                      const char *prefix, const char *suffix)
{
    for (int i = 0; i < count; i++) {
        const char *text = arena_format(arena, "%s%s%s", prefix, words[i].text, suffix);
        table_put_text(arena, table, text, strlen(text), &words[i]);
    }
}

const struct word **find_words(struct arena *arena, const struct tokens *tokens,
                               const struct host_dialect *dialect)
{
    struct table table = {0};
    add_words(arena, &table, punctuators, COUNT_OF(punctuators), "", "");
    add_words(arena, &table, keywords, COUNT_OF(keywords), "", "");
    add_words(arena, &table, underscored, COUNT_OF(underscored), "__", "");
    add_words(arena, &table, underscored, COUNT_OF(underscored), "__", "__");
    if (!dialect->is_strict)
        add_words(arena, &table, gnu_keywords, COUNT_OF(gnu_keywords), "", "");
    if (!dialect->is_c90)
        add_words(arena, &table, c99_keywords, COUNT_OF(c99_keywords), "", "");
    if (dialect->is_c23)
        add_words(arena, &table, c23_keywords, COUNT_OF(c23_keywords), "", "");
    if (!dialect->is_clang)
        add_words(arena, &table, gcc_keywords, COUNT_OF(gcc_keywords), "", "");

    const struct word **words = NEW_ARRAY(arena, const struct word *, tokens->count);
    for (int i = 0; i < tokens->count; i++)
        words[i] = table_get_text(&table, tokens->items[i].text, strlen(tokens->items[i].text));
    return words;
}
