#include "codegen/host/serial_loops.h"

#include "codegen/host/fields.h"

void write_serial_counts(struct rewrite *rewrite, const struct unit *unit)
{
    /* With the loop after it, this is still one statement. */
    VEC_EACH (loop, unit->serial_loops)
        if (loop->profiled)
            rewrite_before(rewrite, loop->profiled->tokens.first,
                           arena_format(unit->arena,
                                        "if (mc_count_serial(&mc_serial_loop_%d), 0) {} else ",
                                        (int)(loop - unit->serial_loops.items)));
}

void print_serial_loops(struct text *out, const struct unit *unit)
{
    struct arena *arena = unit->arena;
    VEC_EACH (loop, unit->serial_loops) {
        if (!loop->profiled)
            continue;
        struct fields fields = {.arena = arena};
        add_field(&fields, "file", quoted(arena, loop->loc.file->name));
        add_number(&fields, "line", loop->loc.line);
        add_field(&fields, "host_reason", quoted(arena, loop->reason));
        text_line(out, "static struct mc_loop mc_serial_loop_%d =",
                  (int)(loop - unit->serial_loops.items));
        print_fields(out, "    ", &fields, ";");
    }
}
