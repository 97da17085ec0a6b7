/* libFuzzer's target: any bytes, as if they came from the preprocessor. The front end must accept
 * them or say why not. */
#include "parser/parser.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void parse(const char *text, size_t size, unsigned standards)
{
    struct arena *arena = arena_new();
    struct diag diag = {0};
    const struct unit *unit =
        parse_unit(arena, &diag, arena_strndup(arena, text, size), size, standards);
    if (!unit == (diag.error_count == 0))
        abort();
    arena_free(arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { OWN = 0, FOREIGN = STANDARD_OPENMP | STANDARD_OPENACC };
    parse((const char *)bytes, size, size % 4 == 0 ? OWN : FOREIGN);
    return 0;
}
