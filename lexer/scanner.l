/* Preprocessing tokens (C11 6.4). Keywords are the parser's business. */
%top{
#include "lexer/scanner.h"

#include <stdlib.h>
}

%option reentrant prefix="scanner_yy" extra-type="struct scanner *"
%option 8bit full ecs never-interactive nodefault warn
%option noyywrap noinput nounput

%{
#define YY_DECL static enum token_kind match(yyscan_t yyscanner)
#define YY_USER_ACTION             \
    yyextra->begin = yyextra->end; \
    yyextra->end += yyleng;

/* Counts the line endings inside the last match. */
static void count_lines(struct scanner *scanner)
{
    for (int at = scanner->begin; at < scanner->end; at++) {
        const char *byte = &scanner->text[at];
        if (*byte == '\n' || (*byte == '\r' && byte[1] != '\n')) {
            scanner->line++;
            scanner->line_begin = at + 1;
        }
    }
}
%}

%s PREPROCESSED

NEWLINE    \r\n|\r|\n
SPLICE     \\[ \t]*{NEWLINE}
HEX        [0-9A-Fa-f]
LETTER     [A-Za-z_$\x80-\xff]|\\u{HEX}{4}|\\U{HEX}{8}
ESCAPE     \\[^\r\n]|{SPLICE}
COMMENT    "/*"([^*]|\*+[^*/])*\*+"/"|"//"([^\r\n]|{SPLICE})*
DIGRAPH    "<:"|":>"|"<%"|"%>"|"%:"|"%:%:"
COMPOUND   "..."|"->"|"++"|"--"|"&&"|"||"|"##"|("<<"|">>")"="?|[-+*/%&|^<>=!]"="

%%

<PREPROCESSED>^#[^\n]*                          return TOKEN_PRAGMA;

{LETTER}({LETTER}|[0-9])*                       return TOKEN_NAME;
\.?[0-9]({LETTER}|[0-9.]|[eEpP][-+]|'[0-9a-fA-F])* return TOKEN_NUMBER;
[LuU]?'([^'\\\r\n]|{ESCAPE})*'                  return TOKEN_CHARACTER;
([LuU]|u8)?\"([^"\\\r\n]|{ESCAPE})*\"           return TOKEN_STRING;
{COMPOUND}|{DIGRAPH}|[][(){}.&*+~!/%<>^|?:;=,#-] return TOKEN_PUNCTUATOR;

[ \t\f\v]+                                      yyextra->space_before = true;
{SPLICE}                                        count_lines(yyextra);
{COMMENT} {
    count_lines(yyextra);
    yyextra->space_before = true;
}
{NEWLINE} {
    count_lines(yyextra);
    yyextra->starts_line = yyextra->space_before = true;
}

.                                               return TOKEN_STRAY;
<<EOF>> {
    yyextra->begin = yyextra->end;
    yyextra->starts_line = true;
    return TOKEN_END;
}

%%

void scanner_open(struct scanner *scanner, struct spellings *spellings, const char *text, int begin,
                  int end, enum scan_mode mode)
{
    *scanner = (struct scanner){.spellings = spellings, .text = text, .end = begin, .line = 1,
                                .line_begin = begin, .starts_line = true};
    yylex_init_extra(scanner, &scanner->flex);
    yy_scan_bytes(text + begin, end - begin, scanner->flex);
    struct yyguts_t *yyg = scanner->flex; /* For BEGIN. */
    BEGIN(mode == SCAN_PREPROCESSED ? PREPROCESSED : INITIAL);
}

/* gcc prints a name's UTF-8 letters as `\U000000e9`; the user wrote them either way. */
static const char *name_in_utf8(struct spellings *spellings, const char *text, int length)
{
    char *name = arena_alloc(spellings->arena, (size_t)length);
    int written = 0;
    for (int at = 0; at < length;) {
        if (text[at] != '\\') {
            name[written++] = text[at++];
            continue;
        }
        int digits = text[at + 1] == 'u' ? 4 : 8;
        const char *hex = arena_strndup(spellings->arena, text + at + 2, (size_t)digits);
        written += encode_utf8((unsigned)strtoul(hex, NULL, 16), name + written);
        at += 2 + digits;
    }
    return spelling_of(spellings, name, (size_t)written);
}

struct lexeme scanner_next(struct scanner *scanner)
{
    enum token_kind kind = match(scanner->flex);
    struct lexeme lexeme = {
        .kind = kind,
        .begin = scanner->begin,
        .end = scanner->end,
        .line = scanner->line,
        .column = scanner->begin - scanner->line_begin + 1,
        .starts_line = scanner->starts_line,
        .space_before = scanner->space_before,
    };
    const char *text = scanner->text + lexeme.begin;
    int length = lexeme.end - lexeme.begin;
    if (kind == TOKEN_NAME && memchr(text, '\\', (size_t)length))
        lexeme.text = name_in_utf8(scanner->spellings, text, length);
    else if (kind != TOKEN_PRAGMA)
        lexeme.text = spelling_of(scanner->spellings, text, (size_t)length);
    if (kind == TOKEN_STRING || kind == TOKEN_CHARACTER)
        count_lines(scanner);
    scanner->starts_line = scanner->space_before = false;
    return lexeme;
}

void scanner_close(struct scanner *scanner)
{
    yylex_destroy(scanner->flex);
}
