/* A loop as tables, which libmc interprets under MC_CHECK (rt/check/). Nothing else reads them, so
 * they cost a program no time. Like mc_rt.h, this includes nothing. */
#ifndef MC_REPLAY_H
#define MC_REPLAY_H

/* The low two bits of a number's type are the logarithm of its size. A truth value is an MC_U8. */
enum mc_replay_type {
    MC_U8,
    MC_U16,
    MC_U32,
    MC_U64,
    MC_I8,
    MC_I16,
    MC_I32,
    MC_I64,
    MC_F32 = 10,
    MC_F64,
    MC_POINTER = 15,
    MC_ELEMENTS, /* The rest occur only in layouts. */
    MC_STRUCT,   /* Its gaps are padding. */
    MC_BYTES     /* A union, in which any byte may hold data. */
};

/* What a register holds while its variable has no value. C lets a struct be copied with members
 * unset, and a device may store anything for those. As a double this is a NaN that no operation
 * makes, and no narrow integer extends to it. */
#define MC_NO_VALUE (-0x000b5a3c96e1d287L)

/* `to`, `a`, `b` and `c` are registers, unless a comment says otherwise. A register that no step
 * sets holds 0. `type` is that of the result, or of what is compared or stored. */
enum mc_replay_operation {
    MC_OP_SET,      /* to = the 64 bits whose high half is the number a, and whose low half is b */
    MC_OP_ARGUMENT, /* to = the launch's value number a */
    MC_OP_ARRAY,    /* to = the pointer of the launch's array number a */
    MC_OP_OWN,      /* to = the address of the replay's own variable number a */
    MC_OP_MOVE,

    MC_OP_OFFSET,  /* to = a + b * the number c, in bytes */
    MC_OP_GET,     /* to = a[b], at site number c */
    MC_OP_PUT,     /* a[b] = to, at site number c */
    MC_OP_COPY,    /* As many bytes as the number b, from a at site c + 1, to `to` at site c. */
    MC_OP_FOLLOW,  /* to = b, which was read at a, as a row of the launch's array number c */
    MC_OP_SECTION, /* Only the c bytes from a + b are reduced. */

    /* to = a op b, or op a */
    MC_OP_ADD,
    MC_OP_SUB,
    MC_OP_MUL,
    MC_OP_DIV,
    MC_OP_MOD,
    MC_OP_AND,
    MC_OP_OR,
    MC_OP_XOR,
    MC_OP_SHL,
    MC_OP_SHR,
    MC_OP_MIN,
    MC_OP_MAX,
    MC_OP_LT,
    MC_OP_LE,
    MC_OP_EQ,
    MC_OP_NE,
    MC_OP_NEG,
    MC_OP_NOT,
    MC_OP_LESSER,  /* a < b ? a : b, of floats. Unlike a test, it is continuous at a = b. */
    MC_OP_GREATER, /* a < b ? b : a */
    MC_OP_GATHER,  /* to += a, and a = 0: a term of a reduction of floats, summed in double. */
    MC_OP_CONVERT, /* to = a, whose type is the number b */
    MC_OP_APPLY,   /* to = the function of site number c, of the registers from a on */

    MC_OP_JUMP,    /* To step number c. */
    MC_OP_UNLESS,  /* The same, if a is 0. */
    MC_OP_ENTER,   /* The loop of level number a starts. */
    MC_OP_NEXT,    /* So does one of its iterations. */
    MC_OP_ITERATE, /* The innermost body starts, and ends before step number c. */
    MC_OP_FORK,   /* An annotated loop inside the body starts, with the index a, named by site c. */
    MC_OP_BRANCH, /* So does one of its iterations. */
    MC_OP_JOIN,   /* It has ended. */
    MC_OP_LEAVE,  /* The last iteration has ended. */
    MC_OP_CAPTURE, /* An atomic access has given its old value. The number a: it may be a lock. */
    MC_OP_END
};

struct mc_replay_step {
    unsigned char operation, type;
    int to, a, b, c;
};

enum mc_sharing {
    MC_ALONE,    /* No other iteration may write what it touches. */
    MC_REDUCED,  /* Part of a reduction, or of the raising of a flag, or of a private's value. */
    MC_GATHERED, /* The store of what MC_OP_GATHER has summed. */
    MC_COMMUTES, /* Atomic, with the same outcome in any order. */
    MC_ORDERED,  /* Atomic, with an outcome that depends on the order. */
    MC_PEEKS     /* A plain read of what atomic statements change. */
};

/* An access; or a function or an index, whose name is `text`. */
struct mc_replay_site {
    const char *text; /* Of an access: its file, or null for the loop's. */
    int line;
    enum mc_sharing sharing;
};

/* A type, or a member. Other layouts are given by their number. */
struct mc_replay_layout {
    enum mc_replay_type type;
    long size;
    int inner, member_count; /* Its element, or its first member, which the others follow. */
    const char *name;
    long offset;
};

enum {
    MC_IS_SINGLE = 1,     /* A variable that is not an array, so that it takes no subscript. */
    MC_IS_INDIRECT = 2,   /* Where the loop writes it depends on data. */
    MC_MAY_BE_LONGER = 4, /* An own array of variable length, whose `size` is only a first guess. */
};

/* One of the launch's arrays; or one of the loop's own variables, or constant tables. */
struct mc_replay_variable {
    int layout; /* Of an element. */
    int grain;  /* No access is smaller. It is 1, 2, 4 or 8. */
    unsigned flags;
    const char *name; /* These three are given only for the loop's own. */
    long size;
    const char *contents;
};

struct mc_replay_index {
    const char *name;
    int held_in; /* A register. */
    enum mc_replay_type type;
};

enum {
    MC_HIDES_SUBSCRIPTS = 1, /* No box describes those of its own variables, or of a section. */
    MC_PRINTS = 2,
    MC_FAST_MATH = 4,
    MC_MEETS_IF_UNFIT = 8 /* A launch is `unfit` where its iterations may meet. */
};

struct mc_replay {
    const struct mc_replay_step *steps;
    const struct mc_replay_site *sites;
    const struct mc_replay_layout *layouts;
    const struct mc_replay_variable *variables; /* The launch's arrays, then the loop's own. */
    const struct mc_replay_index *indices;      /* One for each parallel loop, outermost first. */
    int register_count, site_count, array_count, own_count, index_count;
    unsigned flags;
};

#endif
