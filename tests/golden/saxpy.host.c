/* The host code that mesicc made of saxpy.mc. */
#include "mc_rt.h"

MC_HAS_CUDA_CODE
__asm__(".pushsection .rodata\n.balign 16\n"
        "mc_cuda_fatbin: .incbin \"saxpy.fatbin\"\n"
        ".byte 0\n.popsection");
extern const char mc_cuda_fatbin[] __attribute__((visibility("hidden")));
__asm__(".pushsection .rodata\n.balign 16\n"
        "mc_opencl_source: .incbin \"saxpy.cl\"\n"
        ".byte 0\n.popsection");
extern const char mc_opencl_source[] __attribute__((visibility("hidden")));
static struct mc_module mc_module = {.cuda_fatbin = mc_cuda_fatbin, .opencl_source = mc_opencl_source};
/* The loop of line 4, for MC_CHECK. */
static const struct mc_replay_step mc_steps_of_saxpy_4[] = {
    {MC_OP_ARGUMENT, MC_I32, 2, 0, 0, 0}, {MC_OP_ARGUMENT, MC_F32, 4, 1, 0, 0},
    {MC_OP_ARRAY, 0, 5, 0, 0, 0}, {MC_OP_ARRAY, 0, 8, 1, 0, 0}, {MC_OP_SET, 0, 11, 0, 1, 0},
    {MC_OP_MOVE, 0, 1, 0, 0, 0}, {MC_OP_ENTER, 0, 0, 0, 0, 0}, {MC_OP_LT, MC_I32, 3, 1, 2, 0},
    {MC_OP_UNLESS, 0, 0, 3, 0, 19}, {MC_OP_NEXT, 0, 0, 0, 0, 0}, {MC_OP_ITERATE, 0, 0, 0, 0, 16},
    {MC_OP_GET, MC_F32, 6, 5, 1, 0}, {MC_OP_MUL, MC_F32, 7, 4, 6, 0},
    {MC_OP_GET, MC_F32, 9, 8, 1, 1}, {MC_OP_ADD, MC_F32, 10, 7, 9, 0},
    {MC_OP_PUT, MC_F32, 10, 8, 1, 2}, {MC_OP_ADD, MC_I32, 12, 1, 11, 0},
    {MC_OP_MOVE, 0, 1, 12, 0, 0}, {MC_OP_JUMP, 0, 0, 0, 0, 7}, {MC_OP_LEAVE, 0, 0, 0, 0, 0},
    {MC_OP_END, 0, 0, 0, 0, 0},
};
static const struct mc_replay_site mc_sites_of_saxpy_4[] = {
    {0, 6, MC_ALONE}, {0, 6, MC_ALONE}, {0, 6, MC_ALONE},
};
static const struct mc_replay_layout mc_layouts_of_saxpy_4[] = {
    {MC_F32, 4, 0, 0, 0, 0},
};
static const struct mc_replay_variable mc_variables_of_saxpy_4[] = {
    {0, 4, 0, 0, 0, 0}, {0, 4, 0, 0, 0, 0},
};
static const struct mc_replay_index mc_indices_of_saxpy_4[] = {
    {"i", 1, MC_I32},
};
static const struct mc_replay mc_replay_of_saxpy_4 =
    {.steps = mc_steps_of_saxpy_4, .sites = mc_sites_of_saxpy_4,
     .layouts = mc_layouts_of_saxpy_4, .variables = mc_variables_of_saxpy_4,
     .indices = mc_indices_of_saxpy_4, .register_count = 13, .site_count = 3,
     .array_count = 2, .index_count = 1};
static const struct mc_kernel mc_kernels_saxpy_4[] = {
    {.name = "saxpy_4_wide", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {0, -1, -1}, .widest_x = 128, .span = {4, 1, 1}, .lanes = 1,
     .min_blocks_per_100_units = 400},
    {.name = "saxpy_4_coarse", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {0, -1, -1}, .widest_x = 128, .span = {4, 1, 1}, .lanes = 1,
     .min_blocks_per_100_units = 400},
    {.name = "saxpy_4_plain", .axis_level = {0, -1, -1}, .widest_x = 128,
     .span = {1, 1, 1}, .lanes = 1},
};
static struct mc_loop mc_loop_saxpy_4 =
    {.file = "saxpy.mc", .line = 4, .module = &mc_module,
     .replay = &mc_replay_of_saxpy_4, .kernels = mc_kernels_saxpy_4,
     .kernel_count = 3, .host_levels = 1};

#line 1 "saxpy.mc"
// An elementwise loop, with host code that reads its result.
float saxpy(int n, float a, const float *x, float *y)
{ MC_ANY_CALLER;
    { /* The parallel loop of line 4: libmc chooses where it runs. */
        int mc_first = 0;
        const int mc_limit = n;
        const long mc_step = 1;
        const long mc_count =
            mc_first < mc_limit ? mc_trips((unsigned long)mc_limit - (unsigned long)mc_first - 1, mc_step) : 0;
        const long mc_the_i_count = mc_max(n, 0);
        const struct mc_level mc_levels[] = {
            {.step = 1, .count = mc_the_i_count, .index_size = 4}, /* i */
        };
        struct mc_array mc_arrays[] = {
            {.name = "x", .pointer = x},
            {.name = "y", .pointer = y, .merge = {MC_MERGE_CHANGES, 4}},
        };
        const struct mc_access mc_accesses[] = {
            {.array = 0 /* x */, .flags = MC_READ | MC_EXACT, .size = 4,
             .level_strides = (const long[]){4}},
            {.array = 1 /* y */, .flags = MC_READ | MC_WRITE | MC_EXACT, .size = 4,
             .level_strides = (const long[]){4}},
        };
        const struct mc_value mc_values[] = {
            MC_VALUE(int, n),
            MC_VALUE(float, a),
        };
        const struct mc_choice mc_choices[] = {
            {.suits = ((long)(float *)x & 15) == 0 &&
                      ((long)(float *)y & 15) == 0}, /* saxpy_4_wide */
            {.suits = 1}, /* saxpy_4_coarse */
            {.suits = 1}, /* saxpy_4_plain */
        };
        struct mc_launch mc_this =
            {.loop = &mc_loop_saxpy_4, .levels = mc_levels,
             .level_count = MC_COUNT(mc_levels), .arrays = mc_arrays,
             .array_count = MC_COUNT(mc_arrays), .accesses = mc_accesses,
             .access_count = MC_COUNT(mc_accesses), .operations = 6.0,
             .values = mc_values, .value_count = MC_COUNT(mc_values),
             .choices = mc_choices};
        int mc_threads = mc_launch(&mc_this);
        while (mc_threads > 0) {
            if (mc_count > 0) {
                const struct mc_share mc_share = mc_share_of(&mc_this, 0, mc_count);
                #pragma omp parallel for num_threads(mc_threads) schedule(static, 1) firstprivate(n, y, a, x)
                for (int mc_thread = 0; mc_thread < mc_threads; mc_thread++) {
                    {
                        const struct mc_part mc_part = mc_deal(mc_share.mc_length, mc_thread, mc_threads, 0, 1);
                        __typeof__(mc_first) const mc_stop = (int)(mc_first + (mc_share.mc_skipped + mc_part.mc_end));
                        for (__typeof__(mc_first) i = (int)(mc_first + (mc_share.mc_skipped + mc_part.mc_begin)); i < mc_stop; i++)
#line 6
        y[i] = a * x[i] + y[i];
                    }
                }
            }
            mc_threads = mc_host_finished(&mc_this);
        }
    }
#line 7
    return MC_LOAD(y[0]);
}

float mc_entry_saxpy(int n, float a, const float *x, float *y)
{
#line 8
    MC_CALLER_IS_KNOWN = 1;
    return (saxpy)(n, a, x, y);
}
MC_MANNER(saxpy, MC_MAY_LAUNCH);

