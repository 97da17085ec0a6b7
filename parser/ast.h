/* The typed syntax tree. Names are resolved to symbols, and every conversion that C implies is
 * a cast node, so no later stage needs C's rules. Reading an lvalue has no node of its own.
 *
 * Parentheses only widen a node's token range. _Generic, __builtin_choose_expr and
 * __builtin_tgmath are replaced by what they select; offsetof, _Alignof, a fixed sizeof and
 * __builtin_types_compatible_p by their value. Nothing else is folded: see parser/constant.h. */
#ifndef PARSER_AST_H
#define PARSER_AST_H

#include "lexer/token.h"
#include "parser/type.h"

struct directive;
struct stmt;

typedef VEC(struct expr *) expr_list;
typedef VEC(struct stmt *) stmt_list;
typedef VEC(struct symbol *) symbol_list;

/* One scalar of an initialiser, or a whole struct, or a char array given by an EXPR_STRING
 * (which is cut or padded with zeros to the size of `type`). */
struct init_item {
    int64_t offset;                 /* In bytes from the object's start. */
    const struct member *bit_field; /* Or null. `offset` already includes the member's. */
    const struct type *type;
    struct expr *value; /* Converted to `type`. */
    bool is_repeat;     /* `[a ... b] = value` shares an earlier item's value, evaluated once. */
    const struct union_choice *choices; /* The parser's record of the unions that it lies in. */
};

/* The object is zeroed, then the items are stored in order. `int x = 1` has one item.
 * Those of a static object's flexible array member lie past the size of its type. */
struct initializer {
    VEC(struct init_item) items;
    struct token_range tokens;
};

enum symbol_kind { SYMBOL_VARIABLE, SYMBOL_FUNCTION, SYMBOL_TYPEDEF, SYMBOL_ENUMERATOR };
enum storage { STORAGE_AUTOMATIC, STORAGE_STATIC, STORAGE_THREAD };
enum linkage { LINKAGE_NONE, LINKAGE_INTERNAL, LINKAGE_EXTERNAL };

/* One for each entity, however often it is declared. */
struct symbol {
    enum symbol_kind kind;
    const char *name;
    const struct type *type; /* All its declarations combined. */
    int id;                  /* Unique in the unit, rising in order of first declaration. */
    struct loc loc;          /* Its name in the definition, or else in the first declaration. */
    int token;               /* The same place. */
    enum storage storage;    /* Of a variable. */
    enum linkage linkage;
    struct symbol *owner;     /* The function whose local (a static one too) or parameter it is. */
    struct stmt *declaration; /* The STMT_DECLARATION of a local. */
    int align;                /* From _Alignas or an attribute, or 0. */

    bool is_parameter, is_register;
    bool is_constexpr;     /* C23: its initialiser is one number, which constants may use. */
    bool is_defined;       /* This unit holds its storage or its body. */
    bool in_system_header; /* Declared in one, at least once. */
    /* A variable: `&` is applied to it or a part of it, or an array in it decays other than to be
     * subscripted at once. A function: it is named other than to be called. */
    bool is_address_taken;

    struct initializer *initializer; /* Or null. */
    int64_t value;                   /* An enumerator's. */
    struct symbol *cleanup;          /* The function that a cleanup attribute names. */

    /* A function. One defined in a system header has no body here. */
    struct stmt *body;
    symbol_list parameters;
    symbol_list enumerators; /* Those that its body declares, since no statement lists them. */
    struct token_range definition; /* From its first specifier to its closing brace. */
    bool is_inline;                /* Some declaration says so. */
    bool is_inline_only;           /* Its body gives no external definition (C11 6.7.4p7). */
    bool is_builtin;               /* `__builtin_*`, `__atomic_*` or `__sync_*`. */
    bool is_called_undeclared;     /* A call came before any declaration. */
    bool is_noreturn, is_constructor, is_destructor;

    bool is_weak;
    bool is_alias;         /* Another name for some other symbol: alias, weakref or ifunc. */
    const char *link_name; /* From `__asm__("name")`, or null. */
};

enum op {
    OP_NONE,
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_MOD,
    OP_SHL,
    OP_SHR,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_EQ,
    OP_NE,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_AND, /* && */
    OP_OR,  /* || */
    OP_NEGATE,
    OP_NOT,
    OP_BIT_NOT, /* Of a complex number, its conjugate. */
    OP_REAL,    /* __real__ and __imag__: lvalues if their operand is. */
    OP_IMAG,
};

enum expr_kind {
    EXPR_ERROR,            /* Only in a unit with errors. */
    EXPR_INTEGER,          /* integer */
    EXPR_FLOATING,         /* floating */
    EXPR_STRING,           /* string; `__func__` too */
    EXPR_NAME,             /* symbol: a variable or a function */
    EXPR_ADDRESS,          /* &operand */
    EXPR_DEREF,            /* *operand */
    EXPR_INDEX,            /* index */
    EXPR_MEMBER,           /* member */
    EXPR_UNARY,            /* unary */
    EXPR_BINARY,           /* binary */
    EXPR_COMMA,            /* binary, with OP_NONE */
    EXPR_ASSIGN,           /* assign */
    EXPR_INCREMENT,        /* increment */
    EXPR_CONDITIONAL,      /* conditional */
    EXPR_CAST,             /* cast */
    EXPR_CALL,             /* call */
    EXPR_SIZEOF,           /* size_of: only where the size is variable */
    EXPR_COMPOUND_LITERAL, /* literal */
    EXPR_STATEMENT,        /* block: `({ ... })`, whose value is its last STMT_EXPR's */
    EXPR_VA_ARG,           /* operand: the va_list */
    EXPR_LABEL_ADDRESS,    /* label: `&&name` */
};

enum cast_kind {
    CAST_CONVERT,        /* To the node's type, which may be void. Unary plus is one too. */
    CAST_ARRAY_DECAY,    /* An array to the address of its first element. */
    CAST_FUNCTION_DECAY, /* A function to its address. */
};

/* A condition, or an operand of `!`, `&&` or `||`, is any scalar, and is not converted. */
struct expr {
    enum expr_kind kind;
    int height;              /* Of the tree below it, which the parser bounds. */
    const struct type *type; /* An lvalue's keeps its qualifiers. */
    /* The operator of an assignment or of a binary or conditional operation; else its start. */
    struct loc loc;
    struct token_range tokens; /* An implied node has its operand's. */
    union {
        int64_t integer; /* Extended to 64 bits as its type's sign says. */
        /* Rounded to its type. With a complex type it is the imaginary part, as in `2.0i`. */
        long double floating;
        struct {
            const char *bytes; /* Little-endian elements, the closing zero included. */
            int64_t size;      /* In bytes. */
        } string;
        struct symbol *symbol;
        struct expr *operand;
        /* `base` is the pointer (an array has decayed) even in `i[a]`, or else a GNU vector.
         * `index` keeps its own integer type, promoted. */
        struct {
            struct expr *base, *index;
        } index;
        /* `p->m` is a member of an implied EXPR_DEREF. A member of an anonymous struct is
         * reached through a node for that struct. */
        struct {
            struct expr *base;
            const struct member *member;
        } member;
        struct {
            enum op op;
            struct expr *operand;
        } unary;
        /* Both operands have the same type, except that
         * - a shift's are promoted each by itself;
         * - in pointer +/- integer the pointer is `left`, and the integer is only promoted;
         * - in + - * / a real operand beside a complex one stays real (C11 6.3.1.8), with the
         *   type of the other's parts. */
        struct {
            enum op op;
            struct expr *left, *right;
        } binary;
        /* With OP_NONE, `value` has the target's type. Otherwise this means
         * `target = (its type)((computation)target op value)`, the target evaluated once,
         * and `value` is converted as the right operand of that operation. */
        struct {
            enum op op;
            struct expr *target, *value;
            const struct type *computation;
        } assign;
        struct {
            enum op op; /* OP_ADD or OP_SUB */
            bool is_postfix;
            struct expr *target;
        } increment;
        /* In GNU's `a ?: b`, `then` is null: the value is the condition's, converted. */
        struct {
            struct expr *condition, *then, *otherwise;
        } conditional;
        struct {
            enum cast_kind kind;
            bool is_implicit;
            struct expr *operand;
        } cast;
        /* `callee` is a pointer to a function: see expr_called_function. The arguments of a
         * type-generic builtin (__builtin_isnan, __atomic_*, ...) keep their own types. */
        struct {
            struct expr *callee;
            expr_list arguments;
        } call;
        struct {
            const struct type *type;
            struct expr *operand; /* Null for `sizeof(type)`. */
        } size_of;
        struct {
            struct initializer *initializer;
        } literal;
        struct stmt *block;
        struct {
            const char *name;
            struct stmt *target;
        } label;
    };
};

enum stmt_kind {
    STMT_EMPTY,
    STMT_EXPR,          /* expr */
    STMT_DECLARATION,   /* declared */
    STMT_BLOCK,         /* block */
    STMT_IF,            /* branch */
    STMT_SWITCH,        /* choice */
    STMT_CASE,          /* option; `default` too */
    STMT_WHILE,         /* loop */
    STMT_DO,            /* loop */
    STMT_FOR,           /* loop */
    STMT_LABEL,         /* label */
    STMT_GOTO,          /* jump */
    STMT_BREAK,         /* jump */
    STMT_CONTINUE,      /* jump */
    STMT_COMPUTED_GOTO, /* expr */
    STMT_RETURN,        /* expr: converted to the function's result, or null */
    STMT_ASM,           /* assembly */
    STMT_DIRECTIVE,     /* directive: a pragma and the statement after it */
};

struct stmt {
    enum stmt_kind kind;
    struct loc loc;
    struct token_range tokens;
    struct stmt *parent; /* The nearest around it, even through `({ })`. Null for a body. */
    const struct directive *construct; /* Of a STMT_BLOCK that stands for one: see directive.h. */
    union {
        struct expr *expr;
        /* Variables (static and extern too), typedefs and functions; maybe none. Only those whose
         * `declaration` is this statement are created here. */
        symbol_list declared;
        stmt_list block;
        struct {
            struct expr *condition;
            struct stmt *then, *otherwise; /* `otherwise` may be null. */
        } branch;
        struct {
            struct expr *value; /* Promoted. */
            struct stmt *body;
            stmt_list cases; /* Its STMT_CASEs in order, however deep they lie. */
        } choice;
        struct {
            bool is_default;
            int64_t low, high; /* In the switch's type. They differ in `case 1 ... 5`. */
            struct stmt *body;
        } option;
        struct {
            struct stmt *init;             /* A declaration or STMT_EXPR with its `;`, or null. */
            struct expr *condition, *step; /* Each may be null. */
            struct stmt *body;
        } loop;
        struct {
            const char *name;
            /* Before another label, a declaration or `}`, the body of a label or of a case is
             * a STMT_EMPTY on its colon, and what follows is the next item of the block. */
            struct stmt *body;
            bool is_address_taken;
        } label;
        struct {
            const char *name;    /* Of a goto's label. */
            struct stmt *target; /* The label, loop or switch. */
        } jump;
        struct {
            expr_list outputs, inputs;
            stmt_list jumps; /* A STMT_GOTO for each label of an `asm goto`. */
        } assembly;
        struct directive *directive;
    };
};

/* As C spells it: "+", "&&", "__real__". */
const char *op_spelling(enum op op);
bool op_is_comparison(enum op op);

/* The comparison that holds with the operands swapped, and the one that holds when it fails. */
enum op op_swapped(enum op op);
enum op op_negated(enum op op);

/* The expression as the user wrote it, under any implied casts. */
struct expr *expr_without_implicit_casts(const struct expr *expr);
bool expr_is_lvalue(const struct expr *expr);

/* The function that a call names directly, or null for a call through a pointer. */
struct symbol *expr_called_function(const struct expr *call);

/* The object that `expr` designates a part of, where no pointer leads to it; or null. */
const struct expr *expr_enclosing_object(const struct expr *expr);

/* The variable that an lvalue is, or is a member or an element of, with no pointer between. */
struct symbol *expr_root_variable(const struct expr *lvalue);

bool stmt_is_loop(const struct stmt *stmt);
bool stmt_is_label(const struct stmt *stmt); /* A case is one too. */

/* Whether `inner` is `outer` or lies inside it. */
bool stmt_contains(const struct stmt *outer, const struct stmt *inner);

/* The one statement inside any braces, not counting empty ones; or the braces if they hold more. */
struct stmt *stmt_without_braces(const struct stmt *stmt);

/* Whether a pointer may reach the variable. */
bool symbol_is_exposed(const struct symbol *symbol);

#endif
