/* The parts of scanner.h that need nothing from flex. */
#include "lexer/scanner.h"

#include <string.h>

const char *spelling_of(struct spellings *spellings, const char *text, size_t length)
{
    const char *spelling = table_get_text(&spellings->table, text, length);
    if (!spelling) {
        spelling = arena_strndup(spellings->arena, text, length);
        table_put_text(spellings->arena, &spellings->table, spelling, length, spelling);
    }
    return spelling;
}

lexeme_list scan_all(struct arena *arena, struct spellings *spellings, const char *text, int begin,
                     int end)
{
    struct scanner scanner;
    scanner_open(&scanner, spellings, text, begin, end, SCAN_SOURCE);
    lexeme_list lexemes = {0};
    do
        VEC_PUSH(arena, lexemes, scanner_next(&scanner));
    while (VEC_LAST(lexemes).kind != TOKEN_END);
    scanner_close(&scanner);
    lexemes.count--;
    return lexemes;
}

bool lexeme_is(const struct lexeme *lexeme, const char *text)
{
    return strcmp(lexeme->text, text) == 0;
}

bool lexeme_starts_directive(const struct lexeme *lexeme)
{
    return lexeme->starts_line && (lexeme_is(lexeme, "#") || lexeme_is(lexeme, "%:"));
}

int encode_utf8(unsigned code_point, char *bytes)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    int count = 1 + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (int i = count - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    bytes[0] = (char)(lead[count] | code_point);
    return count;
}
