#include "lexer/expand.h"

#include "support/text.h"

#include <assert.h>
#include <string.h>

/* Past these, an expansion fails instead of using up the memory or the stack. */
enum { MOST_PIECES = 1 << 22, DEEPEST_ARGUMENT = 200 };

/* A hide set: the macros that may not expand a token, because it came out of them. */
struct hidden {
    const struct macro *macro;
    const struct hidden *next;
};

struct argument {
    piece_list written, expanded;
    bool is_expanded;
};

/* One outermost invocation. */
struct expansion {
    struct macros *macros;
    int pieces_left, depth;
    bool failed;
};

/* Pieces to rescan, the next one last, and then the text that follows them. */
struct input {
    piece_list pending;
    const struct lexeme *next, *limit;
};

struct invocation {
    struct expansion *expansion;
    const struct macro *macro;
    VEC(struct argument) arguments;
    struct piece name;
};

static void rescan(struct expansion *expansion, struct input *input, piece_list *out);

static bool hides(const struct hidden *hidden, const struct macro *macro)
{
    while (hidden && hidden->macro != macro)
        hidden = hidden->next;
    return hidden != NULL;
}

static const struct hidden *hide(struct arena *arena, const struct hidden *hidden,
                                 const struct macro *macro)
{
    if (hides(hidden, macro))
        return hidden;
    return arena_copy(arena, &(struct hidden){macro, hidden}, sizeof *hidden);
}

static struct piece piece_of(const struct lexeme *lexeme)
{
    return (struct piece){.text = lexeme->text,
                          .kind = lexeme->kind,
                          .space_before = lexeme->space_before,
                          .written = lexeme};
}

static bool piece_is(struct piece piece, const char *text)
{
    return strcmp(piece.text, text) == 0;
}

static void emit(struct expansion *expansion, piece_list *out, struct piece piece)
{
    if (--expansion->pieces_left < 0)
        expansion->failed = true;
    else
        VEC_PUSH(expansion->macros->arena, *out, piece);
}

static bool peek(const struct input *input, struct piece *piece)
{
    if (input->pending.count)
        *piece = VEC_LAST(input->pending);
    else if (input->next != input->limit && !lexeme_starts_directive(input->next))
        *piece = piece_of(input->next);
    else
        return false;
    return true;
}

static bool take(struct input *input, struct piece *piece)
{
    if (!peek(input, piece))
        return false;
    if (input->pending.count)
        input->pending.count--;
    else
        input->next++;
    return true;
}

/* Reads from the opening parenthesis to the closing one, which it returns. */
static struct piece read_arguments(struct invocation *call, struct input *input)
{
    struct expansion *expansion = call->expansion;
    struct arena *arena = expansion->macros->arena;
    int wanted = call->macro->parameters.count;
    struct piece piece = {0};
    take(input, &piece);
    VEC_PUSH(arena, call->arguments, (struct argument){0});
    int depth = 1;
    while (take(input, &piece)) {
        depth += piece_is(piece, "(") - piece_is(piece, ")");
        if (depth == 0)
            break;
        bool takes_the_rest = call->macro->is_variadic && call->arguments.count == wanted;
        if (depth == 1 && piece_is(piece, ",") && !takes_the_rest)
            VEC_PUSH(arena, call->arguments, (struct argument){0});
        else
            emit(expansion, &VEC_LAST(call->arguments).written, piece);
    }
    if (call->macro->is_variadic && call->arguments.count == wanted - 1)
        VEC_PUSH(arena, call->arguments, (struct argument){0});
    expansion->failed |= depth != 0 || call->arguments.count != (wanted ? wanted : 1);
    return piece;
}

static struct argument *argument_named(const struct invocation *call, const struct lexeme *name)
{
    for (int i = 0; i < call->macro->parameters.count; i++)
        if (call->macro->parameters.items[i] == name->text)
            return &call->arguments.items[i];
    return NULL;
}

static void push_back(struct expansion *expansion, struct input *input, piece_list pieces)
{
    for (int i = pieces.count - 1; i >= 0; i--)
        emit(expansion, &input->pending, pieces.items[i]);
}

static piece_list expanded(struct expansion *expansion, struct argument *argument)
{
    if (!argument->is_expanded) {
        argument->is_expanded = true;
        struct input input = {0};
        push_back(expansion, &input, argument->written);
        expansion->failed |= ++expansion->depth > DEEPEST_ARGUMENT;
        rescan(expansion, &input, &argument->expanded);
        expansion->depth--;
    }
    return argument->expanded;
}

/* Left unescaped and inexact: all that matters of it is how a _Pragma would start. */
static struct piece stringized(const struct invocation *call, piece_list pieces)
{
    struct text text = {.arena = call->expansion->macros->arena};
    VEC_EACH (piece, pieces)
        text_print(&text, "%s%s", piece->space_before && text.length ? " " : "", piece->text);
    return (struct piece){.text = arena_format(text.arena, "\"%s\"", text_string(&text)),
                          .kind = TOKEN_STRING,
                          .is_inexact = true,
                          .written = call->name.written};
}

static void paste(struct expansion *expansion, struct piece *left, struct piece right)
{
    struct macros *macros = expansion->macros;
    const char *text = arena_format(macros->arena, "%s%s", left->text, right.text);
    lexeme_list joined = scan_all(macros->arena, macros->spellings, text, 0, (int)strlen(text));
    expansion->failed |= joined.count != 1;
    left->text = joined.items[0].text;
    left->kind = joined.items[0].kind;
    left->is_inexact |= right.is_inexact;
    left->hidden = NULL;
}

static const struct lexeme *closing_parenthesis(const struct lexeme *at)
{
    for (int depth = 0; at->kind != TOKEN_END; at++) {
        depth += lexeme_is(at, "(") - lexeme_is(at, ")");
        if (depth == 0)
            break;
    }
    return at;
}

static piece_list substitute(struct invocation *call, const struct lexeme *at,
                             const struct lexeme *limit);

/* What the body's token at `*at` stands for. Leaves `*at` on the last token that it used. */
static piece_list operand(struct invocation *call, const struct lexeme **at, bool follows_paste)
{
    const struct lexeme *lexeme = *at;
    piece_list pieces = {0};
    struct argument *argument = argument_named(call, lexeme);
    if (argument)
        return follows_paste || lexeme_is(lexeme + 1, "##") ? argument->written
                                                            : expanded(call->expansion, argument);
    if (lexeme_is(lexeme, "#") && (argument = argument_named(call, lexeme + 1))) {
        ++*at;
        emit(call->expansion, &pieces, stringized(call, argument->written));
    } else if (call->macro->is_variadic && lexeme_is(lexeme, "__VA_OPT__") &&
               lexeme_is(lexeme + 1, "(") && closing_parenthesis(lexeme + 1)->kind != TOKEN_END) {
        *at = closing_parenthesis(lexeme + 1);
        if (expanded(call->expansion, &VEC_LAST(call->arguments)).count)
            pieces = substitute(call, lexeme + 2, *at);
    } else {
        struct piece piece = piece_of(lexeme);
        piece.written = call->name.written;
        emit(call->expansion, &pieces, piece);
    }
    return pieces;
}

static piece_list substitute(struct invocation *call, const struct lexeme *at,
                             const struct lexeme *limit)
{
    piece_list out = {0};
    bool left_is_empty = true;
    for (; at != limit && at->kind != TOKEN_END && !call->expansion->failed; at++) {
        bool pastes = lexeme_is(at, "##") && at + 1 != limit && at[1].kind != TOKEN_END;
        at += pastes;
        bool space_before = at->space_before;
        /* GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there is no more. */
        bool after_comma = pastes && out.count && lexeme_is(at - 2, ",") &&
                           call->macro->is_variadic &&
                           argument_named(call, at) == &VEC_LAST(call->arguments);
        piece_list pieces = operand(call, &at, pastes);
        if (after_comma && !pieces.count)
            out.count--;
        for (int i = 0; i < pieces.count; i++) {
            struct piece piece = pieces.items[i];
            piece.space_before = i ? piece.space_before : space_before;
            if (i == 0 && pastes && !left_is_empty && !after_comma && out.count)
                paste(call->expansion, &VEC_LAST(out), piece);
            else
                emit(call->expansion, &out, piece);
        }
        left_is_empty = !pieces.count && (left_is_empty || !pastes);
    }
    return out;
}

static void expand_pragma_operator(struct invocation *call, piece_list *out)
{
    assert(call->arguments.items);
    piece_list text = expanded(call->expansion, &call->arguments.items[0]);
    if (text.count != 1 || text.items[0].kind != TOKEN_STRING) {
        call->expansion->failed = true;
        return;
    }
    const char *words = strchr(text.items[0].text, '"') + 1;
    words += strspn(words, " \t");
    if (standard_named(words, call->expansion->macros->standards) >= 0)
        emit(call->expansion, out,
             (struct piece){.text = "", .kind = TOKEN_PRAGMA, .written = call->name.written});
}

/* A macro stays hidden from a token that it produced for as long as that token lives. After an
 * argument list, only those stay that covered the whole invocation. */
static void invoke(struct invocation *call, struct input *input, piece_list *out)
{
    struct arena *arena = call->expansion->macros->arena;
    const struct hidden *hidden = call->name.hidden;
    if (call->macro->takes_arguments) {
        struct piece closing = read_arguments(call, input);
        hidden = NULL;
        for (const struct hidden *each = call->name.hidden; each; each = each->next)
            if (hides(closing.hidden, each->macro))
                hidden = hide(arena, hidden, each->macro);
    }
    if (call->expansion->failed)
        return;
    if (call->macro->kind == MACRO_PRAGMA) {
        expand_pragma_operator(call, out);
        return;
    }
    hidden = hide(arena, hidden, call->macro);
    piece_list result = substitute(call, call->macro->body, NULL);
    VEC_EACH (piece, result) {
        const struct hidden *own = piece->kind == TOKEN_NAME ? piece->hidden : NULL;
        for (piece->hidden = hidden; own; own = own->next)
            piece->hidden = hide(arena, piece->hidden, own->macro);
    }
    if (result.count)
        result.items[0].space_before = call->name.space_before;
    push_back(call->expansion, input, result);
}

/* Expands the pending pieces, reading on past them only to finish an argument list. */
static void rescan(struct expansion *expansion, struct input *input, piece_list *out)
{
    while (input->pending.count && !expansion->failed) {
        struct piece piece = input->pending.items[--input->pending.count], next;
        struct macro *macro = table_get(&expansion->macros->by_name, piece.text);
        if (macro && macro->kind == MACRO_INEXACT)
            piece.is_inexact = true;
        if (!macro || piece.is_inexact || hides(piece.hidden, macro) ||
            (macro->takes_arguments && !(peek(input, &next) && piece_is(next, "(")))) {
            emit(expansion, out, piece);
            continue;
        }
        macro_scan(expansion->macros, macro);
        invoke(&(struct invocation){.expansion = expansion, .macro = macro, .name = piece}, input,
               out);
    }
}

bool macros_expand_next(struct macros *macros, const struct lexeme **cursor,
                        const struct lexeme *limit, piece_list *out)
{
    struct piece first = piece_of((*cursor)++);
    if (first.kind != TOKEN_NAME || !table_get(&macros->by_name, first.text)) {
        VEC_PUSH(macros->arena, *out, first);
        return true;
    }
    struct expansion expansion = {.macros = macros, .pieces_left = MOST_PIECES};
    struct input input = {.next = *cursor, .limit = limit};
    emit(&expansion, &input.pending, first);
    rescan(&expansion, &input, out);
    *cursor = input.next;
    return !expansion.failed;
}

static bool names_a_clause(const struct lexeme *word)
{
    static const char *const names[] = {
        "parallel",    "atomic", "collapse", "reduction", "private", "firstprivate",
        "lastprivate", "map",    "block",    "device",    "update",  "capture",
        "read",        "write",  "compare",  "openmp",
    };
    for (int i = 0; i < COUNT_OF(names); i++)
        if (lexeme_is(word, names[i]))
            return true;
    return false;
}

bool macros_expand_pragma(struct macros *macros, const struct lexeme *words,
                          const struct lexeme *limit, piece_list *out)
{
    int depth = 0;
    while (words < limit) {
        depth += lexeme_is(words, "(") - lexeme_is(words, ")");
        if (depth == 0 && names_a_clause(words))
            VEC_PUSH(macros->arena, *out, piece_of(words++));
        else if (!macros_expand_next(macros, &words, limit, out))
            return false;
    }
    return true;
}
