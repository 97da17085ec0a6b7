#include "parser/syntax/lookahead.h"

#include "parser/syntax/grammar.tab.h"
#include "parser/syntax/word.h"

int word_code(const struct parser *parser, int token)
{
    return parser->words[token] ? parser->words[token]->code : 0;
}

bool ends_input(const struct parser *parser, int token)
{
    return parser->tokens[token].kind == TOKEN_END ||
           parser->tokens[token].kind == TOKEN_PRAGMA_END;
}

int closing_bracket(const struct parser *parser, int open)
{
    int at = open;
    for (int depth = 0; !ends_input(parser, at); at++) {
        if (parser->tokens[at].kind == TOKEN_PRAGMA)
            at = pragma_end(parser->tokens, at);
        int code = word_code(parser, at);
        depth += (code == '(' || code == '[' || code == '{') -
                 (code == ')' || code == ']' || code == '}');
        if (depth == 0)
            break;
    }
    return at;
}

int attribute_end(const struct parser *parser, int token)
{
    int code = word_code(parser, token), end;
    if (code == T_ATTRIBUTE && word_code(parser, token + 1) == '(')
        end = closing_bracket(parser, token + 1);
    else if (code == '[' && word_code(parser, token + 1) == '[')
        end = closing_bracket(parser, token);
    else
        return -1;
    return ends_input(parser, end) ? -1 : end;
}

int token_after(const struct parser *parser, int token)
{
    for (token++;; token++) {
        int end = attribute_end(parser, token);
        if (end >= 0)
            token = end;
        else if (word_code(parser, token) != T_EXTENSION)
            return token;
    }
}

int grammar_code(const struct parser *parser, int token)
{
    int code = word_code(parser, token);
    if (code == T_QUALIFIER && parser->words[token]->value == QUALIFIER_ATOMIC &&
        word_code(parser, token + 1) == '(')
        return T_ATOMIC;
    if (code)
        return code;
    switch (parser->tokens[token].kind) {
    case TOKEN_NAME: {
        const struct symbol *symbol = scope_find(parser, parser->tokens[token].text);
        return symbol && symbol->kind == SYMBOL_TYPEDEF ? T_TYPE_NAME : T_NAME;
    }
    case TOKEN_NUMBER:
        return T_NUMBER;
    case TOKEN_CHARACTER:
        return T_CHARACTER;
    case TOKEN_STRING:
        return T_STRING;
    case TOKEN_PRAGMA:
        return T_PRAGMA;
    default:
        return T_GRAMMAR_UNDEF;
    }
}
