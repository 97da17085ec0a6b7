/* One kernel: its heading, its parameters in the order that rt/mc_rt.h gives, its shared memory. */
#include "codegen/device/device_file.h"
#include "codegen/device/prune.h"
#include "codegen/device/stmt/stmt.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "kernel/gpu.h"
#include "rt/mc_rt.h"
#include "support/integer.h"

#include <inttypes.h>
#include <string.h>

static int most_threads(const struct kernel *kernel)
{
    int threads = 1;
    for (int axis = 0; axis < 3; axis++)
        threads *= kernel->block[axis] ? kernel->block[axis] : 1;
    if (kernel->block[0])
        return threads;
    return kernel->blocks ? MC_COMBINE_THREADS : MAX_BLOCK_THREADS;
}

static bool note_exchange(struct ir_stmt *stmt, void *context)
{
    int64_t *widest = context;
    if (stmt->kind == IR_EXCHANGE && stmt->var->type->size > *widest)
        *widest = round_up(stmt->var->type->size, 4);
    return false;
}

int64_t kernel_exchange_bytes(const struct kernel *kernel)
{
    int64_t widest = 0;
    ir_any_stmt(&kernel->body, note_exchange, &widest);
    return widest * round_up(most_threads(kernel), WARP_THREADS);
}

static bool fails(struct ir_stmt *stmt, void *context)
{
    (void)context;
    return is_effect(stmt, IR_ASSERT_FAIL);
}

bool loop_asserts(const struct ir_loop *loop)
{
    return ir_any_stmt(&loop->nest, fails, NULL);
}

/* ---- Parameters */

struct signature {
    string_list parameters;
    struct text origins; /* The statements that make pointers of buffers. */
    bool is_disjoint, synchronises;
};

static void add_parameter(struct printer *printer, struct signature *signature, const char *text)
{
    VEC_PUSH(printer->arena, signature->parameters, text);
}

/* A parameter that the kernel ignores leaves its name to a local, such as a reduction's. */
static const char *bind_parameter(struct printer *printer, const struct ir_var *var)
{
    if (usage_of(&printer->usage, var)->is_mentioned ||
        !table_get_text(&printer->usage.locals, var->name, strlen(var->name)))
        return bind_var(printer, var);
    const char *name = take_name(printer, &printer->variables,
                                 arena_format(printer->arena, "%s_unused", var->name));
    table_put(printer->arena, &printer->names, var, name);
    return name;
}

/* OpenCL cannot pass a bool. */
static void add_value(struct printer *printer, struct signature *signature,
                      const struct ir_var *var)
{
    const struct ir_type *type = ir_stored_type(var->type);
    add_parameter(printer, signature, declaration(printer, type, bind_parameter(printer, var)));
}

/* A compiler may move a store through a restricted pointer past a barrier. */
static const char *restricted(struct printer *printer, const struct signature *signature,
                              struct qualifiers qualifiers, const char *name)
{
    if (!signature->is_disjoint || (!qualifiers.is_const && signature->synchronises))
        return name;
    return arena_format(printer->arena, "%s %s", printer->dialect->restrict_word, name);
}

static void add_pointer(struct printer *printer, struct signature *signature, struct ir_var *var)
{
    const struct qualifiers qualifiers = qualifiers_of(printer, ir_use(printer->arena, var));
    const char *name = restricted(printer, signature, qualifiers, bind_parameter(printer, var));
    add_parameter(printer, signature,
                  pointer_declaration(printer, var->type->element, qualifiers, name));
}

static void add_array(struct printer *printer, struct signature *signature, struct ir_var *var,
                      bool is_used)
{
    if (!printer->dialect->has_buffers) {
        add_pointer(printer, signature, var);
        return;
    }
    struct arena *arena = printer->arena;
    const struct qualifiers qualifiers = qualifiers_of(printer, ir_use(arena, var));
    const char *name = bind_parameter(printer, var);
    const char *buffer =
        take_name(printer, &printer->variables, arena_format(arena, "%s_buffer", var->name));
    const char *origin =
        take_name(printer, &printer->variables, arena_format(arena, "%s_origin", var->name));
    const char *bytes = pointer_declaration(printer, &ir_i8, qualifiers,
                                            restricted(printer, signature, qualifiers, buffer));
    add_parameter(printer, signature,
                  arena_format(arena, OPEN "%s," GAP "%s" CLOSE, bytes,
                               declaration(printer, &ir_i64, origin)));
    if (is_used)
        lay_out_code(&signature->origins, "%s =" HANG "(%s)(%s + %s);",
                     pointer_declaration(printer, var->type->element, qualifiers, name),
                     pointer_declaration(printer, var->type->element, qualifiers, ""), buffer,
                     origin);
}

static void add_parameters(struct printer *printer, struct signature *signature,
                           const struct ir_loop *loop, const struct kernel *kernel,
                           const struct kernel *owner)
{
    VEC_EACH (level, owner->levels) {
        add_value(printer, signature, level->first);
        add_value(printer, signature, level->count);
    }
    VEC_EACH (each, loop->arrays) {
        const struct ir_array *array = *each;
        const bool is_used = usage_of(&printer->usage, array->var)->is_mentioned;
        add_array(printer, signature, array->var, is_used);
        if (array->parent)
            add_array(printer, signature, array->links, is_used);
    }
    VEC_EACH (value, loop->values)
        add_value(printer, signature, (*value)->var);
    VEC_EACH (scratch, owner->scratch)
        add_pointer(printer, signature, scratch->var);
    VEC_EACH (bounds, owner->bounds) {
        add_value(printer, signature, bounds->low);
        add_value(printer, signature, bounds->high);
    }
    VEC_EACH (table, owner->tables)
        add_value(printer, signature, table->var);
    if (loop_asserts(loop))
        add_parameter(printer, signature,
                      pointer_declaration(printer, &ir_i32,
                                          (struct qualifiers){SPACE_GLOBAL, false}, FAILURE_NAME));
    if (kernel != owner) {
        add_value(printer, signature, kernel->blocks);
        add_value(printer, signature, kernel->threads);
    }
}

/* ---- Shared memory */

static void declare_dynamic_shared(struct printer *printer, const struct kernel *kernel)
{
    lay_out_code(&printer->out, "extern %s %s unsigned char mc_shared[];",
                 printer->dialect->shared_qualifier, aligned_to(printer, CACHE_LINE_BYTES));
    int64_t offset = 0;
    VEC_EACH (var, kernel->shared) {
        if (usage_of(&printer->usage, *var)->is_mentioned)
            lay_out_code(&printer->out, "auto &%s =" HANG "*(%s)&mc_shared[%" PRId64 "];",
                         bind_var(printer, *var),
                         pointer_declaration(printer, (*var)->type,
                                             (struct qualifiers){SPACE_SHARED, false}, ""),
                         offset);
        offset += round_up((*var)->type->size, WIDEST_ACCESS);
    }
}

static void declare_shared(struct printer *printer, const struct ir_type *type, const char *name)
{
    /* An atomic update of a narrow element takes the whole word around it. */
    if (type->kind == IR_ARRAY && type->size % 4 && ir_is_number(type->element))
        type = ir_array_of(printer->arena, type->element,
                           round_up(type->size, 4) / type->element->size);
    lay_out_code(&printer->out, "%s %s %s;", printer->dialect->shared_qualifier,
                 aligned_to(printer, WIDEST_ACCESS), declaration(printer, type, name));
}

static void print_shared(struct printer *printer, const struct kernel *kernel, const ir_block *body)
{
    if (kernel_shared_bytes(kernel) > MC_STATIC_SHARED_BYTES)
        declare_dynamic_shared(printer, kernel);
    else
        VEC_EACH (var, kernel->shared)
            if (usage_of(&printer->usage, *var)->is_mentioned)
                declare_shared(printer, (*var)->type, bind_var(printer, *var));
    if (printer->dialect->exchanges_in_shared && ir_has_stmt(body, IR_EXCHANGE))
        declare_shared(printer, ir_array_of(printer->arena, &ir_u8, kernel_exchange_bytes(kernel)),
                       LANES_NAME);
}

/* ---- The whole */

static void print_heading(struct printer *printer, const struct kernel *kernel,
                          const struct signature *signature)
{
    const struct loc loc = printer->loop->loc;
    lay_out_comment(&printer->out, arena_format(printer->arena, "%s:%d: %s", loc.file->name,
                                                loc.line, kernel->summary));
    if (kernel->passes)
        text_line(&printer->out, "/* Passes:%s */", kernel->passes);
    text_line(&printer->out, "%s",
              printer->dialect->kernel_heading(printer->arena,
                                               kernel->block[0] ? kernel->block : NULL,
                                               most_threads(kernel), kernel->resident_blocks));
    lay_out_code(
        &printer->out, "%s",
        call_code(printer, kernel->name, signature->parameters.count, signature->parameters.items)
            .text);
}

static bool note_needs(const struct ir_expr *expr, void *needs)
{
    *(unsigned *)needs |= needs_of_type(expr->type);
    return false;
}

void print_kernel(struct printer *printer, const struct ir_loop *loop, const struct kernel *kernel,
                  const struct kernel *owner)
{
    const ir_block body = prune_body(printer->arena, &kernel->body);
    printer->loop = loop;
    printer->usage = (struct usage){.arena = printer->arena};
    printer->labels = (struct name_set){0};
    printer->label_names = (struct table){0};
    survey_usage(&printer->usage, &body);
    ir_any_expr_in(&body, note_needs, &printer->needs);
    if (printer->usage.reads_unset)
        use_piece(printer, PIECE_NO_WARNINGS);
    VEC_EACH (table, loop->tables)
        if (usage_of(&printer->usage, *table)->is_mentioned)
            define_table(printer, *table);

    const int kept = printer->variables.order.count;
    struct signature signature = {.origins = {.arena = printer->arena, .indent = 1},
                                  .is_disjoint = kernel->disjoint,
                                  .synchronises = synchronises(&body)};
    add_parameters(printer, &signature, loop, kernel, owner);
    print_heading(printer, kernel, &signature);

    struct text *out = &printer->out;
    text_line(out, "{");
    const size_t start = out->length;
    text_print(out, "%s", text_string(&signature.origins));
    out->indent++;
    print_shared(printer, kernel, &body);
    if (out->length > start && body.count)
        text_line(out, "%s", "");
    print_statements(printer, &body);
    out->indent--;
    text_line(out, "}");
    release_names(printer, &printer->variables, kept);
}
