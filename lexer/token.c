#include "lexer/token.h"

#include "support/text.h"

#include <string.h>

int pragma_end(const struct token *tokens, int pragma)
{
    int at = pragma;
    while (tokens[at].kind != TOKEN_PRAGMA_END)
        at++;
    return at;
}

bool token_names_its_function(const struct token *token)
{
    return strcmp(token->text, "__func__") == 0 || strcmp(token->text, "__FUNCTION__") == 0 ||
           strcmp(token->text, "__PRETTY_FUNCTION__") == 0;
}

static bool is_separator(const struct token *token)
{
    return token->kind == TOKEN_PUNCTUATOR && strchr("()[]{},;", token->text[0]);
}

/* Tokens that touched in the preprocessed text can touch again. Those of a pragma came out of
 * our own expander, which does not keep `-` and `-1` apart. */
static bool needs_space(const struct token *left, const struct token *right)
{
    if (right->space_before)
        return true;
    if (left->offset != right->offset || is_separator(left) || is_separator(right))
        return false;
    if (left->kind == TOKEN_NUMBER || right->kind == TOKEN_NUMBER)
        return left->text[0] != ':' && right->text[0] != ':'; /* As in `a[0:n]`. */
    return (left->kind == TOKEN_PUNCTUATOR) == (right->kind == TOKEN_PUNCTUATOR);
}

const char *tokens_text(struct arena *arena, const struct tokens *tokens, struct token_range range)
{
    struct text out = {.arena = arena};
    const struct token *previous = NULL;
    for (int at = range.first; at <= range.last; at++) {
        const struct token *token = &tokens->items[at];
        if (token->kind == TOKEN_PRAGMA) {
            at = pragma_end(tokens->items, at);
            continue;
        }
        if (previous && needs_space(previous, token))
            text_append(&out, " ", 1);
        text_append(&out, token->text, strlen(token->text));
        previous = token;
    }
    return text_string(&out);
}
