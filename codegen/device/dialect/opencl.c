/* OpenCL C 1.2. NVIDIA's compiler also takes PTX, which gives it the lane exchanges and the
 * asynchronous copies that the language lacks.
 *
 * Compilers let a vector alias anything, so only casts between scalars need an aliasing type. */
#include "codegen/device/device_file.h"
#include "codegen/device/dialect/dialect.h"

static const char *function_name(struct arena *arena, const struct intrinsic *function)
{
    (void)arena;
    return function->opencl;
}

static const char *kernel_heading(struct arena *arena, const int *shape, int most_threads,
                                  int resident_blocks)
{
    (void)most_threads, (void)resident_blocks;
    if (!shape)
        return "__kernel void";
    return arena_format(arena, "__kernel __attribute__((reqd_work_group_size(%d, %d, %d))) void",
                        shape[0], shape[1], shape[2]);
}

/* Minima, maxima and bit operations of 64 bits are a further extension, which is not asked for. */
static const struct native_atomic atomics[] = {
    {"atomic_add", &ir_i32, .op = IR_ADD},     {"atomic_add", &ir_u32, .op = IR_ADD},
    {"atom_add", &ir_i64, .op = IR_ADD},       {"atom_add", &ir_u64, .op = IR_ADD},
    {"atomic_sub", &ir_i32, .op = IR_SUB},     {"atomic_sub", &ir_u32, .op = IR_SUB},
    {"atom_sub", &ir_i64, .op = IR_SUB},       {"atom_sub", &ir_u64, .op = IR_SUB},
    {"atomic_min", &ir_i32, .op = IR_MIN},     {"atomic_min", &ir_u32, .op = IR_MIN},
    {"atomic_max", &ir_i32, .op = IR_MAX},     {"atomic_max", &ir_u32, .op = IR_MAX},
    {"atomic_and", &ir_i32, .op = IR_BIT_AND}, {"atomic_and", &ir_u32, .op = IR_BIT_AND},
    {"atomic_or", &ir_i32, .op = IR_BIT_OR},   {"atomic_or", &ir_u32, .op = IR_BIT_OR},
    {"atomic_xor", &ir_i32, .op = IR_BIT_XOR}, {"atomic_xor", &ir_u32, .op = IR_BIT_XOR},
    {"atomic_xchg", &ir_i32, .stores = true},  {"atomic_xchg", &ir_u32, .stores = true},
    {"atom_xchg", &ir_i64, .stores = true},    {"atom_xchg", &ir_u64, .stores = true},
    {"atomic_xchg", &ir_f32, .stores = true},  {0},
};

static const char local_limit[] = "/* The runtime says how much local memory the device has. */\n"
                                  "#ifndef MC_LOCAL_BYTES\n"
                                  "#define MC_LOCAL_BYTES 49152\n"
                                  "#endif\n";

static const char normal_rsqrt[] = "/* For an argument that is known not to be subnormal. */\n"
                                   "static float mc_rsqrt(float x)\n"
                                   "{\n"
                                   "#ifdef __NV_CL_C_VERSION\n"
                                   "    __asm__(\"rsqrt.approx.ftz.f32 %0, %0;\" : \"+f\"(x));\n"
                                   "    return x;\n"
                                   "#else\n"
                                   "    return rsqrt(x);\n"
                                   "#endif\n"
                                   "}\n";

static const char product[] = "/* A product that is rounded before anything is added to it. */\n"
                              "static $T mc_product_$T($T x, $T y)\n"
                              "{\n"
                              "    volatile $T rounded = x * y;\n"
                              "    return rounded;\n"
                              "}\n";

static const char follow_link[] =
    "/* Where the host's pointer in a slot of `table` leads on the device. */\n"
    "static __global void *mc_follow(const __global void *pool, const __global void *links,\n"
    "                                const __global void *table, const __global void *slot)\n"
    "{\n"
    "    const long place = (const __global char *)slot - (const __global char *)table;\n"
    "    const long offset = *(const __global long *)((const __global char *)links + place);\n"
    "    return offset ? (__global char *)pool + offset : 0;\n"
    "}\n";

static const char load[] = "static $T mc_load_$S_$W(__$S $T *at)\n"
                           "{\n"
                           "    return as_$T($C((volatile __$S $B *)at, ($B)0, ($B)0));\n"
                           "}\n";

static const char replace[] =
    "/* Stores `value` if the bits of `old` are still there; otherwise renews `old`. */\n"
    "static bool mc_replace_$S_$W(__$S $T *at, $T *old, $T value)\n"
    "{\n"
    "    const $B expected = as_$B(*old);\n"
    "    const $B seen = $C((volatile __$S $B *)at, expected, as_$B(value));\n"
    "    *old = as_$T(seen);\n"
    "    return seen == expected;\n"
    "}\n";

#define WORD_AROUND                                              \
    "    const int place = (size_t)at & 3, shift = 8 * place;\n" \
    "    volatile __$S uint *word = (volatile __$S uint *)((__$S char *)at - place);\n"

static const char narrow_load[] = "static $T mc_load_$S_$W(__$S $T *at)\n"
                                  "{\n" WORD_AROUND "    return atomic_add(word, 0) >> shift;\n"
                                  "}\n";

static const char narrow_replace[] =
    "/* Stores `value` if `old` is still there; otherwise renews `old`. The rest of the word\n"
    " * stays as it is. */\n"
    "static bool mc_replace_$S_$W(__$S $T *at, $T *old, $T value)\n"
    "{\n" WORD_AROUND
    "    const uint mask = ((1u << $N) - 1) << shift, seen = atomic_add(word, 0);\n"
    "    const uint wanted = (seen & ~mask) | ((uint)value << shift & mask);\n"
    "    const $T expected = *old;\n"
    "    *old = seen >> shift;\n"
    "    return *old == expected && atomic_cmpxchg(word, seen, wanted) == seen;\n"
    "}\n";

static const char exchange[] =
    "/* The value of the work-item whose number differs from this one's by the bits of `step`. */\n"
    "static $T mc_exchange_$W(__local void *lanes, $T value, int step)\n"
    "{\n"
    "#ifdef __NV_CL_C_VERSION\n"
    "    union { $T value; uint words[$N]; } bits = {value};\n"
    "    for (int at = 0; at < $N; at++)\n"
    "        __asm__ volatile(\"shfl.sync.bfly.b32 %0, %0, %1, 31, -1;\"\n"
    "                         : \"+r\"(bits.words[at]) : \"r\"(step));\n"
    "    return bits.value;\n"
    "#else\n"
    "    const int row = get_local_id(2) * get_local_size(1) + get_local_id(1);\n"
    "    const int self = row * get_local_size(0) + get_local_id(0);\n"
    "    ((__local $T *)lanes)[self] = value;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    value = ((__local $T *)lanes)[self ^ step];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    return value;\n"
    "#endif\n"
    "}\n";

#define COPY_ASYNC(caching)                                                         \
    "/* Starts a copy of $N bytes from global to local memory. */\n"                \
    "static void mc_copy$N_async(__local void *to, const __global void *from)\n"    \
    "{\n"                                                                           \
    "#ifdef MC_NV_ASYNC\n"                                                          \
    "    __asm__ volatile(\"cp.async." caching ".shared.global [%0], [%1], $N;\"\n" \
    "                     :: \"r\"((uint)(size_t)to), \"l\"(from) : \"memory\");\n" \
    "#else\n"                                                                       \
    "    *(__local $T *)to = *(const __global $T *)from;\n"                         \
    "#endif\n"                                                                      \
    "}\n"

static const char commit_copies[] =
    "/* Makes a group of the copies started since the last. */\n"
    "static void mc_commit_copies(void)\n"
    "{\n"
    "#ifdef MC_NV_ASYNC\n"
    "    __asm__ volatile(\"cp.async.commit_group;\" ::: \"memory\");\n"
    "#endif\n"
    "}\n";

static const char await_copies[] =
    "/* Waits until at most $N of this work-item's groups of copies are unfinished. */\n"
    "static void mc_await_copies_but_$N(void)\n"
    "{\n"
    "#ifdef MC_NV_ASYNC\n"
    "    __asm__ volatile(\"cp.async.wait_group $N;\" ::: \"memory\");\n"
    "#endif\n"
    "}\n";

static const char fail[] =
    "/* Leaves the first failed assertion's message for the host, which stops the program. */\n"
    "static void mc_fail(__global int *failure, __constant char *message)\n"
    "{\n"
    "    if (atomic_xchg(failure, 1) == 0)\n"
    "        for (__global char *to = (__global char *)(failure + 1); *message; message++)\n"
    "            *to++ = *message;\n"
    "}\n";

#define EXTENSION(name)                                                               \
    {                                                                                 \
        name, "#ifdef " name "\n#pragma OPENCL EXTENSION " name " : enable\n#endif\n" \
    }

const struct dialect opencl_dialect = {
    .language = "OpenCL",
    .bool_type = "bool",
    .truth = {"false", "true"},
    .integer_types = {{"uchar", "char"}, {"ushort", "short"}, {"uint", "int"}, {"ulong", "long"}},
    .address_space =
        {[SPACE_GLOBAL] = "__global", [SPACE_SHARED] = "__local", [SPACE_CONSTANT] = "__constant"},
    .grid = {[IR_THREAD_ID] = {"get_local_id(0)", "get_local_id(1)", "get_local_id(2)"},
             [IR_BLOCK_ID] = {"get_group_id(0)", "get_group_id(1)", "get_group_id(2)"},
             [IR_BLOCK_SIZE] = {"get_local_size(0)", "get_local_size(1)", "get_local_size(2)"},
             [IR_GRID_SIZE] = {"get_num_groups(0)", "get_num_groups(1)", "get_num_groups(2)"}},
    .float_extremes = {{"fmin", "fmax"}, {"fmin", "fmax"}},
    .integer_extremes = {"min", "max"},
    .function_name = function_name,
    .barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
    .atomics = atomics,
    .swaps = {{"uint", "atomic_cmpxchg"}, {"ulong", "atom_cmpxchg"}},
    .pieces =
        {
            [PIECE_ADDRESS] = {"mc_address",
                               "typedef ulong mc_address; /* A pointer, as memory holds it. */\n"},
            [PIECE_ALIASING] = {"mc_any_$W", "typedef $T __attribute__((may_alias)) mc_any_$W;\n"},
            [PIECE_WIDE_VECTOR] = {"$W4", NULL},
            [PIECE_DOUBLES] = EXTENSION("cl_khr_fp64"),
            [PIECE_WIDE_ATOMICS] = EXTENSION("cl_khr_int64_base_atomics"),
            [PIECE_LOCAL_LIMIT] = {"MC_LOCAL_BYTES", local_limit},
            /* NVIDIA's INFINITY and NAN are calls, which no table may hold. */
            [PIECE_INFINITY] = {"__builtin_inff()", NULL},
            [PIECE_NAN] = {"__builtin_nanf(\"\")", NULL},
            [PIECE_NORMAL_RSQRT] = {"mc_rsqrt", normal_rsqrt},
            [PIECE_PRODUCT] = {NULL, product},
            [PIECE_FOLLOW_LINK] = {"mc_follow", follow_link},
            [PIECE_LOAD] = {"mc_load_$S_$W", load},
            [PIECE_REPLACE] = {"mc_replace_$S_$W", replace},
            [PIECE_NARROW_LOAD] = {"mc_load_$S_$W", narrow_load},
            [PIECE_NARROW_REPLACE] = {"mc_replace_$S_$W", narrow_replace},
            [PIECE_EXCHANGE] = {"mc_exchange_$W", exchange},
            [PIECE_COPY_ASYNC] = {"mc_copy$N_async", COPY_ASYNC("ca")},
            [PIECE_COPY_LINE_ASYNC] = {"mc_copy$N_async", COPY_ASYNC("cg")},
            [PIECE_COMMIT_COPIES] = {"mc_commit_copies", commit_copies},
            [PIECE_AWAIT_COPIES] = {"mc_await_copies_but_$N", await_copies},
            [PIECE_FAIL] = {"mc_fail", fail},
        },
    .aligned_open = "__attribute__((aligned(",
    .aligned_close = ")))",
    .restrict_word = "restrict",
    .table_qualifier = "__constant",
    .shared_qualifier = "__local",
    .kernel_heading = kernel_heading,
    .has_buffers = true,
    .exchanges_in_shared = true,
};
