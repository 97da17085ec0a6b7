/* CUDA C++ for a 64-bit Unix host, where `long` has 64 bits.
 *
 * nvcc draws no conclusion from the types of pointers, so a cast needs no aliasing type. */
#include "codegen/device/device_file.h"
#include "codegen/device/dialect/dialect.h"

static const char *function_name(struct arena *arena, const struct intrinsic *function)
{
    (void)arena;
    return function->cuda;
}

static const char *kernel_heading(struct arena *arena, const int *shape, int most_threads,
                                  int resident_blocks)
{
    (void)shape;
    const char *blocks = resident_blocks ? arena_format(arena, ", %d", resident_blocks) : "";
    return arena_format(arena, "extern \"C\" __global__ void __launch_bounds__(%d%s)", most_threads,
                        blocks);
}

#define WIDE .target_type = "unsigned long long"
#define SIGNED_WIDE .target_type = "long long"

static const struct native_atomic atomics[] = {
    {"atomicAdd", &ir_i32, .op = IR_ADD},
    {"atomicAdd", &ir_u32, .op = IR_ADD},
    {"atomicAdd", &ir_u64, .op = IR_ADD, WIDE},
    {"atomicAdd", &ir_f32, .op = IR_ADD},
    {"atomicAdd", &ir_f64, .op = IR_ADD},
    {"atomicSub", &ir_i32, .op = IR_SUB},
    {"atomicSub", &ir_u32, .op = IR_SUB},
    {"atomicMin", &ir_i32, .op = IR_MIN},
    {"atomicMin", &ir_u32, .op = IR_MIN},
    {"atomicMin", &ir_i64, .op = IR_MIN, SIGNED_WIDE},
    {"atomicMin", &ir_u64, .op = IR_MIN, WIDE},
    {"atomicMax", &ir_i32, .op = IR_MAX},
    {"atomicMax", &ir_u32, .op = IR_MAX},
    {"atomicMax", &ir_i64, .op = IR_MAX, SIGNED_WIDE},
    {"atomicMax", &ir_u64, .op = IR_MAX, WIDE},
    {"atomicAnd", &ir_i32, .op = IR_BIT_AND},
    {"atomicAnd", &ir_u32, .op = IR_BIT_AND},
    {"atomicAnd", &ir_u64, .op = IR_BIT_AND, WIDE},
    {"atomicOr", &ir_i32, .op = IR_BIT_OR},
    {"atomicOr", &ir_u32, .op = IR_BIT_OR},
    {"atomicOr", &ir_u64, .op = IR_BIT_OR, WIDE},
    {"atomicXor", &ir_i32, .op = IR_BIT_XOR},
    {"atomicXor", &ir_u32, .op = IR_BIT_XOR},
    {"atomicXor", &ir_u64, .op = IR_BIT_XOR, WIDE},
    {"atomicExch", &ir_i32, .stores = true},
    {"atomicExch", &ir_u32, .stores = true},
    {"atomicExch", &ir_u64, .stores = true, WIDE},
    {"atomicExch", &ir_f32, .stores = true},
    {0},
};

static const char wide_vector[] = "struct __align__(32) mc_$W4 {\n"
                                  "    $T x, y, z, w;\n"
                                  "};\n";

static const char no_warnings[] =
    "/* The loops hold C that nvcc doubts, such as a constant zero divisor under a condition. */\n"
    "#pragma nv_diag_suppress 39, 62, 63, 175, 186, 514, 549\n";

static const char normal_rsqrt[] =
    "/* One instruction, for an argument that is known not to be subnormal. */\n"
    "static __device__ float mc_rsqrtf(float x)\n"
    "{\n"
    "    asm(\"rsqrt.approx.ftz.f32 %0, %0;\" : \"+f\"(x));\n"
    "    return x;\n"
    "}\n";

static const char follow_link[] =
    "/* Where the host's pointer in a slot of `table` leads on the device. */\n"
    "static __device__ void *mc_follow(const void *pool, const void *links, const void *table,\n"
    "                                  const void *slot)\n"
    "{\n"
    "    const long place = (const char *)slot - (const char *)table;\n"
    "    const long offset = *(const long *)((const char *)links + place);\n"
    "    return offset ? (char *)pool + offset : 0;\n"
    "}\n";

static const char load[] = "template <typename T> static __device__ T mc_load(const T *at)\n"
                           "{\n"
                           "    return *(const volatile T *)at;\n"
                           "}\n";

static const char replace[] =
    "/* Stores `value` if the bits of `old` are still there; otherwise renews `old`. */\n"
    "static __device__ bool mc_replace($T *at, $T *old, $T value)\n"
    "{\n"
    "    $B expected, wanted;\n"
    "    memcpy(&expected, old, sizeof value);\n"
    "    memcpy(&wanted, &value, sizeof value);\n"
    "    const $B seen = $C(($B *)at, expected, wanted);\n"
    "    memcpy(old, &seen, sizeof value);\n"
    "    return seen == expected;\n"
    "}\n";

static const char narrow_replace[] =
    "/* Stores `value` if `old` is still there; otherwise renews `old`. The rest of the word\n"
    " * stays as it is. */\n"
    "static __device__ bool mc_replace($T *at, $T *old, $T value)\n"
    "{\n"
    "    const int place = (size_t)at & 3, shift = 8 * place;\n"
    "    unsigned *word = (unsigned *)((char *)at - place);\n"
    "    const unsigned mask = ((1u << $N) - 1) << shift;\n"
    "    const unsigned seen = *(volatile unsigned *)word;\n"
    "    const unsigned wanted = (seen & ~mask) | ((unsigned)value << shift & mask);\n"
    "    const $T expected = *old;\n"
    "    *old = ($T)(seen >> shift);\n"
    "    return *old == expected && atomicCAS(word, seen, wanted) == seen;\n"
    "}\n";

static const char exchange[] =
    "/* The value of the thread whose number differs from this one's by the bits of `step`. */\n"
    "template <typename T> static __device__ T mc_exchange(T value, int step)\n"
    "{\n"
    "    return __shfl_xor_sync(0xffffffff, value, step);\n"
    "}\n";

#define COPY_ASYNC(caching)                                                             \
    "/* Starts a copy of $N bytes from global to shared memory. */\n"                   \
    "static __device__ void mc_copy$N_async(void *to, const void *from)\n"              \
    "{\n"                                                                               \
    "#if __CUDA_ARCH__ >= 800\n"                                                        \
    "    asm volatile(\"cp.async." caching ".shared.global [%0], [%1], $N;\"\n"         \
    "                 :: \"r\"((unsigned)__cvta_generic_to_shared(to)), \"l\"(from) : " \
    "\"memory\");\n"                                                                    \
    "#else\n"                                                                           \
    "    *($T *)to = *(const $T *)from;\n"                                              \
    "#endif\n"                                                                          \
    "}\n"

static const char commit_copies[] = "/* Makes a group of the copies started since the last. */\n"
                                    "static __device__ void mc_commit_copies()\n"
                                    "{\n"
                                    "#if __CUDA_ARCH__ >= 800\n"
                                    "    asm volatile(\"cp.async.commit_group;\" ::: \"memory\");\n"
                                    "#endif\n"
                                    "}\n";

static const char await_copies[] =
    "/* Waits for all this thread's copies but its latest PENDING groups. */\n"
    "template <int PENDING> static __device__ void mc_await_copies()\n"
    "{\n"
    "#if __CUDA_ARCH__ >= 800\n"
    "    asm volatile(\"cp.async.wait_group %0;\" :: \"n\"(PENDING) : \"memory\");\n"
    "#endif\n"
    "}\n";

static const char mma[] =
    "/* A warp adds the product of a 16x4 and a 4x8 matrix to a 16x8 one, on the tensor cores. */\n"
    "static __device__ __forceinline__ void mc_mma(double &d0, double &d1, double &d2, double "
    "&d3,\n"
    "                                              double a0, double a1, double b)\n"
    "{\n"
    "#if __CUDA_ARCH__ >= 900\n"
    "    asm(\"mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 \"\n"
    "        \"{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};\"\n"
    "        : \"+d\"(d0), \"+d\"(d1), \"+d\"(d2), \"+d\"(d3) : \"d\"(a0), \"d\"(a1), \"d\"(b));\n"
    "#elif __CUDA_ARCH__ >= 800\n"
    "    asm(\"mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};\"\n"
    "        : \"+d\"(d0), \"+d\"(d1) : \"d\"(a0), \"d\"(b));\n"
    "    asm(\"mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};\"\n"
    "        : \"+d\"(d2), \"+d\"(d3) : \"d\"(a1), \"d\"(b));\n"
    "#else\n"
    "    __trap(); /* The runtime picks another kernel for such a device. */\n"
    "#endif\n"
    "}\n";

static const char fail[] =
    "/* Leaves the first failed assertion's message for the host, which stops the program. */\n"
    "static __device__ void mc_fail(int *failure, const char *message)\n"
    "{\n"
    "    if (atomicExch(failure, 1) == 0)\n"
    "        for (char *to = (char *)(failure + 1); *message; message++)\n"
    "            *to++ = *message;\n"
    "}\n";

const struct dialect cuda_dialect = {
    .language = "CUDA",
    .bool_type = "bool",
    .truth = {"false", "true"},
    .integer_types = {{"unsigned char", "signed char"},
                      {"unsigned short", "short"},
                      {"unsigned", "int"},
                      {"unsigned long", "long"}},
    .grid = {[IR_THREAD_ID] = {"threadIdx.x", "threadIdx.y", "threadIdx.z"},
             [IR_BLOCK_ID] = {"blockIdx.x", "blockIdx.y", "blockIdx.z"},
             [IR_BLOCK_SIZE] = {"blockDim.x", "blockDim.y", "blockDim.z"},
             [IR_GRID_SIZE] = {"gridDim.x", "gridDim.y", "gridDim.z"}},
    .float_extremes = {{"fminf", "fmaxf"}, {"fmin", "fmax"}},
    .integer_extremes = {"min", "max"},
    .function_name = function_name,
    .barrier = "__syncthreads()",
    .atomics = atomics,
    .pieces =
        {
            [PIECE_ADDRESS] = {"mc_address", "typedef unsigned long mc_address; /* A pointer, as "
                                             "memory holds it. */\n"},
            [PIECE_ALIASING] = {"$T", NULL},
            [PIECE_WIDE_VECTOR] = {"mc_$W4", wide_vector},
            [PIECE_NO_WARNINGS] = {NULL, no_warnings},
            [PIECE_INFINITY] = {"INFINITY", NULL},
            [PIECE_NAN] = {"NAN", NULL},
            [PIECE_NORMAL_RSQRT] = {"mc_rsqrtf", normal_rsqrt},
            [PIECE_FOLLOW_LINK] = {"mc_follow", follow_link},
            [PIECE_LOAD] = {"mc_load", load},
            [PIECE_REPLACE] = {"mc_replace", replace},
            [PIECE_NARROW_LOAD] = {"mc_load", load},
            [PIECE_NARROW_REPLACE] = {"mc_replace", narrow_replace},
            [PIECE_EXCHANGE] = {"mc_exchange", exchange},
            [PIECE_COPY_ASYNC] = {"mc_copy$N_async", COPY_ASYNC("ca")},
            [PIECE_COPY_LINE_ASYNC] = {"mc_copy$N_async", COPY_ASYNC("cg")},
            [PIECE_COMMIT_COPIES] = {"mc_commit_copies", commit_copies},
            [PIECE_AWAIT_COPIES] = {"mc_await_copies<$N>", await_copies},
            [PIECE_MMA] = {"mc_mma", mma},
            [PIECE_FAIL] = {"mc_fail", fail},
        },
    .swaps = {{"unsigned", "atomicCAS"}, {"unsigned long long", "atomicCAS"}},
    .aligned_open = "__align__(",
    .aligned_close = ")",
    .restrict_word = "__restrict__",
    .table_qualifier = "static __device__ const",
    .shared_qualifier = "__shared__",
    .scope_open = "namespace mesicc {",
    .scope_close = "} // namespace mesicc",
    .static_assertion = "static_assert",
    .kernel_heading = kernel_heading,
    .has_dynamic_shared = true,
};
