/* Each import has a relocation that names its symbol. */
#include "rt/session/imports.h"

#include <link.h>
#include <string.h>

struct search {
    const char *const *names;
    bool skips_next; /* The executable is visited first. */
};

/* The value of each of the standard tags in an object's dynamic section. */
typedef long dynamic_values[DT_NUM];

/* On most machines the loader has added the object's base to the addresses, but not on all. */
static const void *address_of(const struct dl_phdr_info *object, long value)
{
    return mc_pointer(value < (long)object->dlpi_addr ? value + (long)object->dlpi_addr : value);
}

static bool table_imports(const struct dl_phdr_info *object, const dynamic_values values,
                          int table_tag, int size_tag, const char *const *names)
{
    const Elf64_Rela *table = address_of(object, values[table_tag]);
    const Elf64_Sym *symbols = address_of(object, values[DT_SYMTAB]);
    const char *strings = address_of(object, values[DT_STRTAB]);
    for (size_t i = 0; i < values[size_tag] / sizeof *table; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        if (symbol->st_shndx != SHN_UNDEF || !symbol->st_name)
            continue;
        for (const char *const *name = names; *name; name++)
            if (strcmp(strings + symbol->st_name, *name) == 0)
                return true;
    }
    return false;
}

static int object_imports(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct search *search = context;
    if (search->skips_next) {
        search->skips_next = false;
        return false;
    }
    dynamic_values values = {0};
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const Elf64_Dyn *entry =
            mc_pointer((long)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr));
        for (; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag < DT_NUM)
                values[entry->d_tag] = (long)entry->d_un.d_val;
    }
    return table_imports(object, values, DT_JMPREL, DT_PLTRELSZ, search->names) ||
           table_imports(object, values, DT_RELA, DT_RELASZ, search->names);
}

bool mc_is_imported(const char *const *names, bool by_executable_too)
{
    return dl_iterate_phdr(object_imports, &(struct search){names, !by_executable_too});
}
