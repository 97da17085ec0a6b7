/* C11 (annex A.2) with GNU's extensions and most of C23's. The actions only call the builders.
 * A location is a range of tokens; a terminal's own token is the last of its range. */
%require "3.6"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {T_}
%define api.location.type {struct token_range}
%define lr.type ielr
%define parse.error custom
%locations
%expect 0
%parse-param {struct parser *parser}
%param {struct feed *feed}

%code requires {
#include "parser/decl/declaration.h"
#include "parser/decl/initializer.h"
#include "parser/decl/tag.h"
#include "parser/expr/expr.h"
#include "parser/stmt/stmt.h"
#include "parser/syntax/feed.h"
}

%code {
#include "parser/expr/builtin.h"
#include "parser/expr/literal.h"
#include "parser/expr/operator.h"
#include "parser/pragma/pragma.h"
#include "parser/syntax/error.h"

#define grammar_lex feed_next
#define YYMAXDEPTH (8 * DEEPEST_TREE)

#define NO_EXPRS ((expr_list){0})
#define NO_STMTS ((stmt_list){0})
#define SPAN(from, to) ((struct token_range){(from).first, (to).last})
#define YYLLOC_DEFAULT(range, parts, count)                                        \
    ((range) = (struct token_range){                                               \
         (count) ? YYRHSLOC(parts, 1).first : YYRHSLOC(parts, 0).last + 1,         \
         YYRHSLOC(parts, count).last})

/* Syntax errors go to yyreport_syntax_error, which leaves only a full stack for this. */
#define grammar_error(range, parser, feed, message) \
    error_at(parser, (feed)->current, "the code is nested too deeply here")
}

%union {
    int number;
    const char *text;
    const struct type *type;
    struct specifiers *specifiers;
    struct declarator *declarator;
    struct derivation *derivation;
    struct declaration *declaration;
    struct definition *definition;
    struct symbol *symbol;
    struct written_init *init;
    struct designator *designator;
    struct selection *selection;
    struct expr *expr;
    struct stmt *stmt;
    expr_list exprs;
    stmt_list stmts;
}

%token GOAL_UNIT GOAL_EXPRESSION
%token NAME TYPE_NAME NUMBER CHARACTER STRING PRAGMA
%token ARROW "->" ELLIPSIS "..." AND "&&" OR "||"
%token <number> STEP SHIFT EQUALITY RELATION UPDATE PART
%token <number> QUALIFIER MODIFIER TYPE_WORD RECORD TRUTH
%token IF ELSE SWITCH CASE DEFAULT WHILE DO FOR GOTO BREAK CONTINUE RETURN
%token SIZEOF ALIGNOF ALIGNAS ATOMIC ENUM GENERIC STATIC_ASSERT
%token ASM LABEL TYPEOF TYPEOF_UNQUAL NULLPTR VA_ARG OFFSETOF TYPES_COMPATIBLE CONVERT_VECTOR
%token ATTRIBUTE EXTENSION /* The feed skips these. */

%precedence WITHOUT_ELSE
%precedence ELSE
%left "||"
%left "&&"
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left RELATION
%left SHIFT
%left '+' '-'
%left '*' '/' '%'

%type <number> unary_operator qualifiers array_words
%type <text> link_name
%type <type> type_name whole_type
%type <specifiers> specifiers typeless_specifiers modifier modifiers whole_list word_list
%type <declarator> declarator plain_declarator plain_direct shadowing_declarator shadowing_direct
%type <declarator> parameter_declarator shadowing_parameter shadowing_parameter_direct
%type <declarator> member optional_abstract abstract_declarator abstract_direct
%type <derivation> pointer suffix named_suffix parameters parameter_names
%type <symbol> parameter
%type <declaration> declaring declared bare_declaring bare_declared
%type <definition> record_head members member_list enum_head enumerators
%type <init> initializer braces init_items init_item
%type <designator> designators designator
%type <selection> associations
%type <expr> primary postfix unary cast binary conditional assignment expression
%type <expr> optional_expression condition member_path asm_operand
%type <exprs> arguments argument_list asm_operands asm_operand_list
%type <stmt> declaration statement unprefixed prefix block block_item for_init asm_tail
%type <stmts> block_items asm_labels asm_jumps

%%

goal
    : GOAL_UNIT externals
    | GOAL_EXPRESSION expression { feed->result = $2; }
    ;

externals: %empty | externals external;

external
    : declaration
    | bare_declaring ';'
    | function_head old_parameters { function_begin_body(parser, @2.last); }
      '{' block_items '}' { function_end(parser, stmt_block(parser, $5, SPAN(@4, @6)), @$); }
    | ASM '(' strings ')' ';'
    | PRAGMA { file_scope_pragma(parser, @$); }
    | ';'
    ;

function_head
    : specifiers declarator                { if (!function_begin(parser, $1, $2, @2)) YYABORT; }
    | typeless_specifiers plain_declarator { if (!function_begin(parser, $1, $2, @2)) YYABORT; }
    | plain_declarator { if (!function_begin(parser, specifiers_none(parser), $1, @1)) YYABORT; }
    ;

old_parameters: %empty | old_parameters declaration;

/* Declarations (6.7) */

declaration
    : declaring ';'           { $$ = declaration_end(parser, $1, @$); }
    | specifiers ';'          { $$ = stmt_new(parser, STMT_DECLARATION, @$); }
    | typeless_specifiers ';' { $$ = stmt_new(parser, STMT_DECLARATION, @$); }
    | static_assertion        { $$ = stmt_new(parser, STMT_DECLARATION, @$); }
    ;

declaring
    : declared                 { declaration_initialize(parser, $$ = $1, NULL); }
    | declared '=' initializer { declaration_initialize(parser, $$ = $1, $3); }
    ;

/* A name is in scope before its initialiser. */
declared
    : specifiers declarator link_name
        { $$ = declare(parser, declaration_new(parser, $1), $2, $3, @$); }
    | typeless_specifiers plain_declarator link_name
        { $$ = declare(parser, declaration_new(parser, $1), $2, $3, @$); }
    | declaring ',' declarator link_name { $$ = declare(parser, $1, $3, $4, SPAN(@3, @4)); }
    ;

/* At file scope, old C needs no specifiers at all. */
bare_declaring
    : bare_declared                 { declaration_initialize(parser, $$ = $1, NULL); }
    | bare_declared '=' initializer { declaration_initialize(parser, $$ = $1, $3); }
    ;

bare_declared
    : plain_declarator
        { $$ = declare(parser, declaration_new(parser, specifiers_none(parser)), $1, NULL, @1); }
    | bare_declaring ',' declarator { $$ = declare(parser, $1, $3, NULL, @3); }
    ;

link_name
    : %empty              { $$ = NULL; }
    | ASM '(' strings ')' { $$ = literal_string(parser, @3)->string.bytes; }
    ;

static_assertion
    : STATIC_ASSERT '(' conditional ',' strings ')' ';' { check_static_assertion(parser, $3, @5); }
    | STATIC_ASSERT '(' conditional ')' ';'             { check_static_assertion(parser, $3, @3); }
    ;

/* Once a list has its type, a typedef name can only be what is being declared. */
specifiers
    : whole_list { $$ = specifiers_finish(parser, $1, @$); }
    | word_list  { $$ = specifiers_finish(parser, $1, @$); }
    ;

typeless_specifiers: modifiers { $$ = specifiers_finish(parser, $1, @$); };

whole_list
    : whole_type           { $$ = specifiers_new(parser, (struct specifiers){.type = $1}); }
    | modifiers whole_type { $$ = $1; $$->type = $2; }
    | whole_list modifier  { $$ = specifiers_merge($1, $2); }
    ;

word_list
    : TYPE_WORD
        { $$ = specifiers_add_word(parser, NEW(parser->arena, struct specifiers), $1, @1.last); }
    | modifiers TYPE_WORD { $$ = specifiers_add_word(parser, $1, $2, @2.last); }
    | word_list TYPE_WORD { $$ = specifiers_add_word(parser, $1, $2, @2.last); }
    | word_list modifier  { $$ = specifiers_merge($1, $2); }
    ;

modifiers
    : modifier
    | modifiers modifier { $$ = specifiers_merge($1, $2); }
    ;

modifier
    : MODIFIER  { $$ = specifiers_new(parser, (struct specifiers){.modifiers = $1}); }
    | QUALIFIER { $$ = specifiers_new(parser, (struct specifiers){.qualifiers = $1}); }
    | ALIGNAS '(' type_name ')'   { $$ = specifiers_aligned(parser, type_align($3)); }
    | ALIGNAS '(' conditional ')' { $$ = specifiers_aligned(parser, alignment_of(parser, $3)); }
    ;

whole_type
    : TYPE_NAME                 { $$ = typedef_type(parser, @1.last); }
    | RECORD any_name           { $$ = tag_reference(parser, $1, @2.last); }
    | ENUM any_name             { $$ = tag_reference(parser, TYPE_UINT, @2.last); }
    | members '}'               { $$ = record_end(parser, $1, @$); }
    | member_list '}'           { $$ = record_end(parser, $1, @$); }
    | enumerators comma '}'     { $$ = enum_end(parser, $1, @$); }
    | ATOMIC '(' type_name ')'  { $$ = type_qualified(parser->arena, $3, QUALIFIER_ATOMIC); }
    | TYPEOF '(' type_name ')'  { $$ = $3; }
    | TYPEOF '(' expression ')' { $$ = $3->type; }
    | TYPEOF_UNQUAL '(' type_name ')'  { $$ = type_unqualified(parser->arena, $3); }
    | TYPEOF_UNQUAL '(' expression ')' { $$ = type_unqualified(parser->arena, $3->type); }
    ;

any_name: NAME | TYPE_NAME;
comma: %empty | ',';
strings: STRING | strings STRING;

/* Structs, unions and enums (6.7.2.1, 6.7.2.2) */

record_head
    : RECORD '{'          { $$ = tag_begin(parser, $1, @1.last, false); }
    | RECORD any_name '{' { $$ = tag_begin(parser, $1, @2.last, true); }
    ;

members
    : record_head
    | member_list ';'
    | members specifiers ';' { record_add_anonymous(parser, $$ = $1, $2, @2.last); }
    | members static_assertion
    | members ';'
    ;

member_list
    : members specifiers member { $$ = $1; $$->specifiers = $2; record_add(parser, $$, $3, @3); }
    | member_list ',' member    { record_add(parser, $$ = $1, $3, @3); }
    ;

member
    : declarator
    | declarator ':' conditional { $$ = $1; $$->width = $3; }
    | ':' conditional            { $$ = declarator_new(parser, @1.last, false); $$->width = $2; }
    ;

enum_head
    : ENUM '{'          { $$ = tag_begin(parser, TYPE_UINT, @1.last, false); }
    | ENUM any_name '{' { $$ = tag_begin(parser, TYPE_UINT, @2.last, true); }
    ;

enumerators
    : enum_head any_name                       { enum_add(parser, $$ = $1, @2.last, NULL); }
    | enum_head any_name '=' conditional       { enum_add(parser, $$ = $1, @2.last, $4); }
    | enumerators ',' any_name                 { enum_add(parser, $$ = $1, @3.last, NULL); }
    | enumerators ',' any_name '=' conditional { enum_add(parser, $$ = $1, @3.last, $5); }
    ;

/* Declarators (6.7.6). A shadowing one declares a name that is a typedef further out. */

declarator: plain_declarator | shadowing_declarator;

plain_declarator
    : plain_direct
    | pointer plain_declarator { $$ = declarator_derive($2, $1); }
    ;

plain_direct
    : NAME                      { $$ = declarator_new(parser, @1.last, true); }
    | '(' plain_declarator ')'  { $$ = $2; }
    | plain_direct named_suffix { $$ = declarator_derive($1, $2); }
    ;

shadowing_declarator
    : shadowing_direct
    | pointer shadowing_declarator { $$ = declarator_derive($2, $1); }
    ;

shadowing_direct
    : TYPE_NAME                     { $$ = declarator_new(parser, @1.last, true); }
    | '(' shadowing_declarator ')'  { $$ = $2; }
    | shadowing_direct named_suffix { $$ = declarator_derive($1, $2); }
    ;

/* In a parameter, `(T)` is a parameter list and never a name in parentheses (6.7.6.3p11). */
parameter_declarator: plain_declarator | shadowing_parameter | optional_abstract;

shadowing_parameter
    : shadowing_parameter_direct
    | pointer shadowing_parameter { $$ = declarator_derive($2, $1); }
    ;

shadowing_parameter_direct
    : TYPE_NAME                           { $$ = declarator_new(parser, @1.last, true); }
    | '(' pointer shadowing_parameter ')' { $$ = declarator_derive($3, $2); }
    | shadowing_parameter_direct suffix   { $$ = declarator_derive($1, $2); }
    ;

optional_abstract
    : %empty { $$ = declarator_new(parser, @$.last, false); }
    | abstract_declarator
    ;

abstract_declarator
    : abstract_direct
    | pointer optional_abstract { $$ = declarator_derive($2, $1); }
    ;

abstract_direct
    : suffix { $$ = declarator_derive(declarator_new(parser, @1.first, false), $1); }
    | '(' abstract_declarator ')' { $$ = $2; }
    | abstract_direct suffix      { $$ = declarator_derive($1, $2); }
    ;

pointer: '*' qualifiers { $$ = derive_pointer(parser, $2); };

qualifiers
    : %empty               { $$ = 0; }
    | qualifiers QUALIFIER { $$ = $1 | $2; }
    ;

named_suffix
    : suffix
    | '(' parameter_names ')' { $$ = $2; scope_close(parser); }
    ;

suffix
    : '[' array_words ']'            { $$ = derive_array(parser, $2, NULL); }
    | '[' array_words assignment ']' { $$ = derive_array(parser, $2, $3); }
    | '[' array_words '*' ']'        { $$ = derive_unspecified_array(parser, $2, @3); }
    | '(' ')'                        { $$ = derive_function(parser, false); scope_close(parser); }
    | '(' "..." ')'
        { $$ = derive_function(parser, true); $$->is_variadic = true; scope_close(parser); }
    | '(' parameters ')'             { $$ = $2; scope_close(parser); }
    | '(' parameters ',' "..." ')'   { $$ = $2; $$->is_variadic = true; scope_close(parser); }
    ;

array_words
    : %empty                { $$ = 0; }
    | array_words QUALIFIER { $$ = $1 | $2; }
    | array_words MODIFIER
    ;

parameters
    : <derivation>{ $$ = derive_function(parser, true); } parameter
        { add_parameter(parser, $$ = $1, $2); }
    | parameters ',' parameter { add_parameter(parser, $$ = $1, $3); }
    ;

parameter
    : specifiers parameter_declarator       { $$ = declare_parameter(parser, $1, $2, @$); }
    | typeless_specifiers plain_declarator  { $$ = declare_parameter(parser, $1, $2, @$); }
    | typeless_specifiers optional_abstract { $$ = declare_parameter(parser, $1, $2, @$); }
    ;

parameter_names
    : NAME { $$ = derive_function(parser, false); add_parameter_name(parser, $$, @1.last); }
    | parameter_names ',' NAME { add_parameter_name(parser, $$ = $1, @3.last); }
    ;

type_name
    : specifiers optional_abstract          { $$ = declarator_type_name(parser, $1, $2, @$); }
    | typeless_specifiers optional_abstract { $$ = declarator_type_name(parser, $1, $2, @$); }
    ;

/* Initialisers (6.7.9) */

initializer
    : assignment { $$ = init_value(parser, $1); }
    | braces
    ;

braces
    : '{' '}'                  { $$ = init_new(parser); $$->tokens = @$; }
    | '{' init_items comma '}' { $$ = $2; $$->tokens = @$; }
    ;

init_items
    : init_item                { $$ = init_append(parser, init_new(parser), $1); }
    | init_items ',' init_item { $$ = init_append(parser, $1, $3); }
    ;

init_item
    : initializer
    | designators '=' initializer { $$ = $3; $$->designators = $1; }
    | designators initializer     { $$ = $2; $$->designators = $1; }
    | any_name ':' initializer    { $$ = $3; $$->designators = designate_member(parser, @1.last); }
    ;

designators
    : designator
    | designator designators { $$ = $1; $$->next = $2; }
    ;

designator
    : '.' any_name                          { $$ = designate_member(parser, @2.last); }
    | '[' conditional ']'                   { $$ = designate_elements(parser, $2, $2); }
    | '[' conditional "..." conditional ']' { $$ = designate_elements(parser, $2, $4); }
    ;

/* Expressions (6.5) */

primary
    : NAME                                            { $$ = expr_name(parser, @$); }
    | NUMBER                                          { $$ = literal_number(parser, @$); }
    | CHARACTER                                       { $$ = literal_character(parser, @$); }
    | TRUTH                                           { $$ = literal_truth(parser, $1, @$); }
    | NULLPTR                                         { $$ = literal_null_pointer(parser, @$); }
    | strings                                         { $$ = literal_string(parser, @$); }
    | '(' expression ')'                              { $$ = expr_widen($2, @$); }
    | '(' block ')'                                   { $$ = expr_statement(parser, $2, @$); }
    | associations ')'                                { $$ = selection_end(parser, $1, @$); }
    | VA_ARG '(' assignment ',' type_name ')'         { $$ = builtin_va_arg(parser, $3, $5, @$); }
    | CONVERT_VECTOR '(' assignment ',' type_name ')' { $$ = expr_cast(parser, $5, $3, @$); }
    | TYPES_COMPATIBLE '(' type_name ',' type_name ')'
        { $$ = expr_int(parser, type_same_unqualified($3, $5), @$); }
    | member_path ')'                                 { $$ = builtin_offsetof(parser, $1, @$); }
    ;

associations
    : GENERIC '(' assignment                    { $$ = selection_begin(parser, $3); }
    | associations ',' type_name ':' assignment { selection_add($$ = $1, $3, $5); }
    | associations ',' DEFAULT ':' assignment   { selection_add($$ = $1, NULL, $5); }
    ;

member_path
    : OFFSETOF '(' type_name ',' any_name
        { $$ = expr_member(parser, builtin_object_at_zero(parser, $3, @3), @$); }
    | member_path '.' any_name       { $$ = expr_member(parser, $1, @$); }
    | member_path '[' expression ']' { $$ = expr_index(parser, $1, $3, @$); }
    ;

postfix
    : primary
    | postfix '[' expression ']' { $$ = expr_index(parser, $1, $3, @$); }
    | postfix '(' arguments ')'  { $$ = builtin_or_call(parser, $1, $3, @$); }
    | postfix '.' any_name       { $$ = expr_member(parser, $1, @$); }
    | postfix "->" any_name      { $$ = expr_arrow(parser, $1, @$); }
    | postfix STEP               { $$ = expr_increment(parser, $2, $1, true, @$); }
    | '(' type_name ')' braces   { $$ = expr_compound_literal(parser, $2, $4, @$); }
    ;

arguments
    : %empty { $$ = NO_EXPRS; }
    | argument_list
    ;

argument_list
    : assignment                   { $$ = NO_EXPRS; VEC_PUSH(parser->arena, $$, $1); }
    | argument_list ',' assignment { $$ = $1; VEC_PUSH(parser->arena, $$, $3); }
    ;

unary
    : postfix
    | STEP unary                { $$ = expr_increment(parser, $1, $2, false, @$); }
    | '&' cast                  { $$ = expr_address(parser, $2, @$); }
    | '*' cast                  { $$ = expr_deref(parser, $2, @$); }
    | unary_operator cast       { $$ = expr_unary(parser, $1, $2, @$); }
    | "&&" any_name             { $$ = expr_label_address(parser, @$); }
    | SIZEOF unary              { $$ = expr_sizeof(parser, $2->type, $2, @$); }
    | SIZEOF '(' type_name ')'  { $$ = expr_sizeof(parser, $3, NULL, @$); }
    | ALIGNOF unary             { $$ = expr_alignof(parser, $2->type, $2, @$); }
    | ALIGNOF '(' type_name ')' { $$ = expr_alignof(parser, $3, NULL, @$); }
    ;

unary_operator
    : '+' { $$ = OP_ADD; }
    | '-' { $$ = OP_NEGATE; }
    | '!' { $$ = OP_NOT; }
    | '~' { $$ = OP_BIT_NOT; }
    | PART
    ;

cast
    : unary
    | '(' type_name ')' cast { $$ = expr_cast(parser, $2, $4, @$); }
    ;

binary
    : cast
    | binary '*' binary      { $$ = expr_binary(parser, OP_MUL, $1, $3, @2.last); }
    | binary '/' binary      { $$ = expr_binary(parser, OP_DIV, $1, $3, @2.last); }
    | binary '%' binary      { $$ = expr_binary(parser, OP_MOD, $1, $3, @2.last); }
    | binary '+' binary      { $$ = expr_binary(parser, OP_ADD, $1, $3, @2.last); }
    | binary '-' binary      { $$ = expr_binary(parser, OP_SUB, $1, $3, @2.last); }
    | binary SHIFT binary    { $$ = expr_binary(parser, $2, $1, $3, @2.last); }
    | binary RELATION binary { $$ = expr_binary(parser, $2, $1, $3, @2.last); }
    | binary EQUALITY binary { $$ = expr_binary(parser, $2, $1, $3, @2.last); }
    | binary '&' binary      { $$ = expr_binary(parser, OP_BIT_AND, $1, $3, @2.last); }
    | binary '^' binary      { $$ = expr_binary(parser, OP_BIT_XOR, $1, $3, @2.last); }
    | binary '|' binary      { $$ = expr_binary(parser, OP_BIT_OR, $1, $3, @2.last); }
    | binary "&&" binary     { $$ = expr_binary(parser, OP_AND, $1, $3, @2.last); }
    | binary "||" binary     { $$ = expr_binary(parser, OP_OR, $1, $3, @2.last); }
    ;

conditional
    : binary
    | binary '?' optional_expression ':' conditional
        { $$ = expr_conditional(parser, $1, $3, $5, @2.last); }
    ;

assignment
    : conditional
    | conditional '=' assignment    { $$ = expr_assign(parser, OP_NONE, $1, $3, @2.last); }
    | conditional UPDATE assignment { $$ = expr_assign(parser, $2, $1, $3, @2.last); }
    ;

expression
    : assignment
    | expression ',' assignment { $$ = expr_comma(parser, $1, $3, @2.last); }
    ;

optional_expression
    : %empty { $$ = NULL; }
    | expression
    ;

/* Statements (6.8). In a block, a prefix is an item of its own, which stmt_block joins to the
 * next: so a label may come last, and a misplaced pragma gets a message of its own. */

statement
    : unprefixed
    | prefix statement { $$ = stmt_attach(parser, $1, $2); }
    ;

prefix
    : any_name ':'                           { $$ = stmt_label(parser, @1.last, @$); }
    | CASE conditional ':'                   { $$ = stmt_case(parser, $2, $2, @$); }
    | CASE conditional "..." conditional ':' { $$ = stmt_case(parser, $2, $4, @$); }
    | DEFAULT ':'                            { $$ = stmt_case(parser, NULL, NULL, @$); }
    | PRAGMA                                 { $$ = stmt_pragma(parser, @$); }
    ;

block
    : '{'             { scope_open(parser); }
      block_items '}' { scope_close(parser); $$ = stmt_block(parser, $3, @$); }
    ;

block_items
    : %empty                 { $$ = NO_STMTS; }
    | block_items block_item { $$ = $1; VEC_PUSH(parser->arena, $$, $2); }
    | block_items LABEL local_labels ';'
    ;

block_item
    : declaration
    | unprefixed
    | prefix
    | specifiers declarator '{' { $$ = NULL; refuse_nested_function(parser, $2, @3.last); YYABORT; }
    ;

local_labels
    : any_name                  { declare_local_label(parser, @1.last); }
    | local_labels ',' any_name { declare_local_label(parser, @3.last); }
    ;

unprefixed
    : block
    | optional_expression ';'                   { $$ = stmt_expression(parser, $1, @$); }
    | IF condition statement %prec WITHOUT_ELSE { $$ = stmt_if(parser, $2, $3, NULL, @$); }
    | IF condition statement ELSE statement     { $$ = stmt_if(parser, $2, $3, $5, @$); }
    | SWITCH condition statement                { $$ = stmt_switch(parser, $2, $3, @$); }
    | WHILE condition statement                 { $$ = stmt_loop(parser, STMT_WHILE, $2, $3, @$); }
    | DO statement WHILE condition ';'          { $$ = stmt_loop(parser, STMT_DO, $4, $2, @$); }
    | FOR '(' { scope_open(parser); }
      for_init optional_expression ';' optional_expression ')' statement {
          $$ = stmt_for(parser, $4, $5, $7, $9, @$);
          scope_close(parser);
          yychar = feed_reclassify(feed, yychar); /* An `if` may have looked for its `else`. */
      }
    | GOTO any_name ';'                         { $$ = stmt_goto(parser, @2.last, @$); }
    | GOTO '*' expression ';'                   { $$ = stmt_computed_goto(parser, $3, @$); }
    | BREAK ';'                                 { $$ = stmt_new(parser, STMT_BREAK, @$); }
    | CONTINUE ';'                              { $$ = stmt_new(parser, STMT_CONTINUE, @$); }
    | RETURN optional_expression ';'            { $$ = stmt_return(parser, $2, @$); }
    | ASM asm_words '(' strings asm_tail ')' ';'
        { $$ = $5; $$->tokens = @$; $$->loc = token_loc(parser, @1.last); }
    ;

condition: '(' expression ')' { $$ = $2; };

for_init
    : declaration
    | optional_expression ';' { $$ = $1 ? stmt_expression(parser, $1, @$) : NULL; }
    ;

asm_words: %empty | asm_words QUALIFIER | asm_words MODIFIER | asm_words GOTO;

asm_tail
    : %empty           { $$ = stmt_asm(parser, NO_EXPRS, NO_EXPRS, NO_STMTS); }
    | ':' asm_operands { $$ = stmt_asm(parser, $2, NO_EXPRS, NO_STMTS); }
    | ':' asm_operands ':' asm_operands asm_labels { $$ = stmt_asm(parser, $2, $4, $5); }
    ;

asm_operands
    : %empty { $$ = NO_EXPRS; }
    | asm_operand_list
    ;

asm_operand_list
    : asm_operand                      { $$ = NO_EXPRS; VEC_PUSH(parser->arena, $$, $1); }
    | asm_operand_list ',' asm_operand { $$ = $1; VEC_PUSH(parser->arena, $$, $3); }
    ;

asm_operand
    : strings '(' expression ')'                  { $$ = $3; }
    | '[' any_name ']' strings '(' expression ')' { $$ = $6; }
    ;

/* The clobbers, which do not concern us, and then the labels of an `asm goto`. */
asm_labels
    : %empty                     { $$ = NO_STMTS; }
    | ':' clobbers               { $$ = NO_STMTS; }
    | ':' clobbers ':' asm_jumps { $$ = $4; }
    ;

asm_jumps
    : any_name { $$ = NO_STMTS; VEC_PUSH(parser->arena, $$, stmt_goto(parser, @1.last, @1)); }
    | asm_jumps ',' any_name
        { $$ = $1; VEC_PUSH(parser->arena, $$, stmt_goto(parser, @3.last, @3)); }
    ;

clobbers: %empty | strings | clobbers ',' strings;

%%

/* Of all that could come next, names the first in this list: most likely it was left out. */
static int yyreport_syntax_error(const yypcontext_t *context, struct parser *parser,
                                 struct feed *feed)
{
    static const struct {
        int code;
        const char *words;
    } likely[] = {
        {T_RETURN, "a statement"}, {T_NUMBER, "an expression"}, {T_WHILE, "'while'"},
        {';', "';'"}, {')', "')'"}, {']', "']'"}, {'}', "'}'"}, {':', "':'"},
        {T_NAME, "a name"}, {'(', "'('"}, {',', "','"}, {T_TYPE_WORD, "a type"},
    };
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    const char *wanted = NULL;
    for (int i = 0; i < COUNT_OF(likely) && !wanted; i++)
        for (int j = 0; j < count; j++)
            if (expected[j] == YYTRANSLATE(likely[i].code))
                wanted = likely[i].words;
    report_syntax_error(parser, feed->current, wanted ? wanted : "something else");
    return 0;
}
