#include "parser/stmt/link.h"

#include "parser/walk.h"

/* What lies around the node being visited. */
struct surroundings {
    struct stmt *parent, *loop, *choice, *breakable;
    struct directive *parallel, *region;
    int depth;
};

struct linker {
    struct parser *parser;
    struct visitor visitor;
    struct surroundings around;
    bool is_too_deep;
};

static bool can_descend(struct linker *linker, struct loc loc)
{
    if (linker->around.depth > DEEPEST_TREE && !linker->is_too_deep) {
        diag_error(linker->parser->diag, loc, "the code is nested too deeply here");
        linker->is_too_deep = true;
    }
    return !linker->is_too_deep;
}

static struct stmt *find_label(struct parser *parser, const char *name, struct loc loc)
{
    struct stmt *label = table_get(&parser->labels, name);
    if (!label)
        diag_error(parser->diag, loc, "there is no label '%s' in this function", name);
    return label;
}

static bool link_expr(struct expr *expr, void *context)
{
    struct linker *linker = context;
    if (expr->kind == EXPR_LABEL_ADDRESS) {
        expr->label.target = find_label(linker->parser, expr->label.name, expr->loc);
        if (expr->label.target)
            expr->label.target->label.is_address_taken = true;
    }
    linker->around.depth++;
    if (can_descend(linker, expr->loc))
        walk_expr_children(&linker->visitor, expr);
    linker->around.depth--;
    return false;
}

static int64_t in_type(int64_t value, const struct type *type)
{
    return type->kind == TYPE_INT    ? (int32_t)value
           : type->kind == TYPE_UINT ? (uint32_t)value
                                     : value;
}

static void link_case(struct parser *parser, struct stmt *option, struct stmt *choice)
{
    if (!choice) {
        diag_error(parser->diag, option->loc, "this label is not inside a switch");
        return;
    }
    option->option.low = in_type(option->option.low, choice->choice.value->type);
    option->option.high = in_type(option->option.high, choice->choice.value->type);
    VEC_PUSH(parser->arena, choice->choice.cases, option);
}

static void link_to_surroundings(struct parser *parser, struct stmt *stmt,
                                 const struct surroundings *around)
{
    switch (stmt->kind) {
    case STMT_GOTO:
        stmt->jump.target = find_label(parser, stmt->jump.name, stmt->loc);
        break;
    case STMT_BREAK:
        stmt->jump.target = around->breakable;
        if (!stmt->jump.target)
            diag_error(parser->diag, stmt->loc, "'break' is not inside a loop or a switch");
        break;
    case STMT_CONTINUE:
        stmt->jump.target = around->loop;
        if (!stmt->jump.target)
            diag_error(parser->diag, stmt->loc, "'continue' is not inside a loop");
        break;
    case STMT_CASE:
        link_case(parser, stmt, around->choice);
        break;
    case STMT_DIRECTIVE:
        stmt->directive->outer = around->parallel;
        stmt->directive->region = around->region;
        if (stmt->directive->kind == DIRECTIVE_PARALLEL_FOR)
            VEC_PUSH(parser->arena, parser->unit->parallel_loops, stmt->directive);
        break;
    default:
        break;
    }
}

/* A `break` in a loop's own condition, through `({ })`, belongs to what is around the loop. */
static void enter_body(struct surroundings *around, const struct stmt *stmt)
{
    struct stmt *parent = stmt->parent;
    if (!parent)
        return;
    if (stmt_is_loop(parent) && parent->loop.body == stmt)
        around->loop = around->breakable = parent;
    if (parent->kind == STMT_SWITCH && parent->choice.body == stmt)
        around->choice = around->breakable = parent;
    if (parent->kind == STMT_DIRECTIVE && parent->directive->kind == DIRECTIVE_PARALLEL_FOR)
        around->parallel = parent->directive;
}

/* Later stages see no directive that asks for no kernel. */
static void turn_into_block(struct linker *linker, struct stmt *stmt)
{
    struct parser *parser = linker->parser;
    struct directive *directive = stmt->directive;
    VEC_PUSH(parser->arena, parser->unit->constructs, directive);
    if (directive->kind == DIRECTIVE_REGION)
        linker->around.region = directive;
    stmt->kind = STMT_BLOCK;
    stmt->construct = directive;
    stmt->block = (stmt_list){0};
    if (directive->body)
        VEC_PUSH(parser->arena, stmt->block, directive->body);
}

static bool link_stmt(struct stmt *stmt, void *context)
{
    struct linker *linker = context;
    struct surroundings outside = linker->around;
    stmt->parent = outside.parent;
    enter_body(&linker->around, stmt);
    link_to_surroundings(linker->parser, stmt, &linker->around);
    if (stmt->kind == STMT_DIRECTIVE && stmt->directive->kind >= DIRECTIVE_REGION)
        turn_into_block(linker, stmt);
    linker->around.parent = stmt;
    linker->around.depth++;
    if (can_descend(linker, stmt->loc))
        walk_stmt_children(&linker->visitor, stmt);
    linker->around = outside;
    return false;
}

void link_body(struct parser *parser, struct stmt *body)
{
    struct linker linker = {.parser = parser, .visitor = {link_expr, link_stmt, &linker}};
    walk_stmt(&linker.visitor, body);
}
