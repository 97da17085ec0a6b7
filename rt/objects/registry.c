/* A small allocation costs no lock: its size goes in a shadow, which has an entry for every 16
 * bytes of address space, and a search looks back from an address for the nearest start. Larger
 * objects and statics are in a tree. Locals are in rt/objects/locals.c.
 *
 * A shared library may free a block unseen. Its entry lasts until a new object overlaps it. */
#include "rt/objects/registry.h"

#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

#include "rt/objects/locals.h"
#include "rt/objects/unseen_frees.h"
#include "rt/support/tree.h"

void *__real_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);
int __real_munmap(void *address, size_t size);

enum {
    GRANULE = 16,          /* malloc's alignment, and so the bytes for each entry of the shadow. */
    LARGEST_SMALL = 4096,  /* It bounds how far a search looks back. */
    TRANSIENT_BIT = 0x8000 /* In an entry, beside the size. */
};
/* The shadow is mapped in leaves, each for 256 MiB of address space, as they are first needed. */
enum { ADDRESS_BITS = 48, LEAF_BITS = 28 };

typedef _Atomic uint16_t shadow_entry;

struct large_object {
    struct mc_node node;
    struct mc_object object;
};

struct static_table {
    const struct mc_static *first, *end;
};

static MC_LIST(struct static_table) unread_tables;
static shadow_entry *_Atomic leaves[1L << (ADDRESS_BITS - LEAF_BITS)];
static pthread_mutex_t tree_lock = PTHREAD_MUTEX_INITIALIZER;
static struct mc_node *tree;
static atomic_bool has_changed;

/* ---- The shadow */

static shadow_entry *shadow_of(long address)
{
    if ((unsigned long)address >> ADDRESS_BITS)
        return NULL;
    shadow_entry *leaf = atomic_load_explicit(&leaves[address >> LEAF_BITS], memory_order_acquire);
    return leaf ? leaf + (address & ((1L << LEAF_BITS) - 1)) / GRANULE : NULL;
}

static shadow_entry *make_shadow_of(long address)
{
    if ((unsigned long)address >> ADDRESS_BITS)
        return NULL;
    size_t bytes = (1L << LEAF_BITS) / GRANULE * sizeof(shadow_entry);
    shadow_entry *none = NULL,
                 *leaf = __real_mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (leaf != MAP_FAILED &&
        !atomic_compare_exchange_strong(&leaves[address >> LEAF_BITS], &none, leaf))
        __real_munmap(leaf, bytes);
    return shadow_of(address);
}

static unsigned load(const shadow_entry *entry)
{
    return entry ? atomic_load_explicit(entry, memory_order_relaxed) : 0;
}

static void store(shadow_entry *entry, unsigned value)
{
    atomic_store_explicit(entry, value, memory_order_relaxed);
}

/* Whether the shadow can hold this block: it must start a granule, and lie in one leaf. */
static bool is_small(long start, long size)
{
    return size <= LARGEST_SMALL && start % GRANULE == 0 &&
           start >> LEAF_BITS == (start + size - 1) >> LEAF_BITS;
}

static void add_small(long start, long size)
{
    shadow_entry *entry = shadow_of(start);
    if (!entry)
        entry = make_shadow_of(start);
    if (!entry)
        return;
    store(entry, size);
    for (long i = 1; i * GRANULE < size; i++)
        store(entry + i, 0);
}

static struct mc_object small_at(long address)
{
    long start = address & -GRANULE;
    long limit = mc_max(start - LARGEST_SMALL + GRANULE, address & -(1L << LEAF_BITS));
    for (shadow_entry *entry = shadow_of(address); entry && start >= limit; start -= GRANULE) {
        unsigned value = load(entry--);
        struct mc_span span = {start, start + (value & ~TRANSIENT_BIT)};
        if (mc_holds(span, address))
            return (struct mc_object){span, value & TRANSIENT_BIT, .is_allocated = true};
        if (value)
            break;
    }
    return (struct mc_object){0};
}

/* ---- The tree. These need its lock. */

static struct large_object *large_in(struct mc_span span)
{
    return (struct large_object *)mc_tree_first(tree, span);
}

static void insert_large(struct mc_object object)
{
    if (mc_is_empty(object.span))
        return;
    struct large_object *large = mc_allocate(sizeof *large);
    *large = (struct large_object){{.span = object.span}, object};
    mc_tree_insert(&tree, &large->node);
}

static struct mc_object remove_large(struct large_object *large)
{
    struct mc_object object = large->object;
    mc_tree_remove(&tree, &large->node);
    mc_free(large);
    mc_objects_changed();
    return object;
}

/* Statics may be declared twice, and a linker may let equal constants share their bytes. */
static void add_statics(struct static_table table)
{
    for (const struct mc_static *each = table.first; each != table.end; each++) {
        long start = mc_address(each->start);
        struct mc_object object = {{start, start + (long)each->size},
                                   .is_transient = each->residence == MC_TRANSIENT};
        for (struct large_object *duplicate; (duplicate = large_in(object.span));) {
            object.is_transient |= duplicate->object.is_transient;
            object.span = mc_hull(object.span, remove_large(duplicate).span);
        }
        insert_large(object);
    }
}

static void add_statics_once(void)
{
    while (unread_tables.count > 0)
        add_statics(unread_tables.items[--unread_tables.count]);
}

/* ---- Literals */

/* Keeps the segment that holds the address in `*found`, if that is read-only. */
static int find_constants(struct dl_phdr_info *program, size_t size, void *found)
{
    (void)size;
    struct mc_span *span = found;
    long address = span->low;
    *span = (struct mc_span){0};
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &program->dlpi_phdr[i];
        long start = (long)(program->dlpi_addr + header->p_vaddr);
        struct mc_span segment = {start, start + (long)header->p_memsz};
        if (header->p_type == PT_LOAD && (header->p_flags & (PF_R | PF_W)) == PF_R &&
            mc_holds(segment, address))
            *span = segment;
    }
    return 1; /* The program itself comes first. */
}

/* String literals are not declared one by one, but they lie in the program's read-only segment.
 * The stretch of it between two declared statics serves as their object. */
static struct mc_object literal_at(long address, struct mc_span hole)
{
    struct mc_span span = {address, address + 1};
    dl_iterate_phdr(find_constants, &span);
    if (!mc_meet(span, hole))
        return (struct mc_object){0};
    return (struct mc_object){mc_clip(span, hole), .is_transient = true};
}

/* ---- All of them */

void mc_lock_objects(void)
{
    pthread_mutex_lock(&tree_lock);
}

void mc_unlock_objects(void)
{
    pthread_mutex_unlock(&tree_lock);
}

void mc_add_object(struct mc_object object)
{
    mc_lock_objects();
    for (struct large_object *stale; (stale = large_in(object.span));)
        remove_large(stale);
    insert_large(object);
    mc_unlock_objects();
}

void mc_add_statics(const struct mc_static *first, const struct mc_static *end)
{
    mc_lock_objects();
    MC_PUSH(unread_tables, (struct static_table){first, end});
    mc_unlock_objects();
}

long mc_static_bytes(void)
{
    long bytes = 0;
    for (long t = 0; t < unread_tables.count; t++)
        for (const struct mc_static *each = unread_tables.items[t].first;
             each != unread_tables.items[t].end; each++)
            bytes += (long)each->size;
    return bytes;
}

void mc_add_allocation(long start, long size)
{
    if (mc_verifies_blocks)
        size = (long)malloc_usable_size(mc_pointer(start));
    size = mc_max(size, 1); /* An empty row is still an object that a table may point to. */
    if (is_small(start, size))
        add_small(start, size);
    else
        mc_add_object((struct mc_object){{start, start + size}, .is_allocated = true});
}

struct mc_span mc_remove_allocation(long start)
{
    shadow_entry *entry = start % GRANULE ? NULL : shadow_of(start);
    long size = load(entry) & ~TRANSIENT_BIT;
    if (size) {
        store(entry, 0);
        mc_objects_changed();
        return (struct mc_span){start, start + size};
    }
    mc_lock_objects();
    struct large_object *large = large_in(mc_one_byte(start));
    bool is_block = large && large->object.is_allocated && large->node.span.low == start;
    struct mc_span span = is_block ? remove_large(large).span : (struct mc_span){0};
    mc_unlock_objects();
    return span;
}

void mc_remove_range(struct mc_span span)
{
    mc_lock_objects();
    for (struct large_object *large; (large = large_in(span));) {
        struct mc_object cut = remove_large(large);
        if (cut.is_allocated)
            continue;
        insert_large(
            (struct mc_object){{cut.span.low, span.low}, .is_transient = cut.is_transient});
        insert_large(
            (struct mc_object){{span.high, cut.span.high}, .is_transient = cut.is_transient});
    }
    mc_unlock_objects();
}

static bool was_freed_unseen(struct mc_object object)
{
    return mc_verifies_blocks && object.is_allocated && !mc_is_still_a_block(object.span);
}

struct mc_object mc_object_at(long address)
{
    if (address < MC_NEAR_NULL || address >= MC_FAR)
        return (struct mc_object){0};
    struct mc_object object = small_at(address);
    if (was_freed_unseen(object))
        object = (struct mc_object){0};
    mc_lock_objects();
    add_statics_once();
    struct large_object *large = large_in(mc_one_byte(address));
    if (large && was_freed_unseen(large->object)) {
        remove_large(large);
        large = NULL;
    }
    if (large && mc_is_empty(object.span))
        object = large->object;
    else if (large)
        object = (struct mc_object){0}; /* One of the two was freed unseen. */
    else if (mc_is_empty(object.span))
        object = mc_local_at(address, false);
    struct mc_span hole = large ? (struct mc_span){0} : mc_tree_hole(tree, address);
    mc_unlock_objects();
    return mc_is_empty(object.span) ? literal_at(address, hole) : object;
}

void mc_make_transient(long address)
{
    struct mc_span small = small_at(address).span;
    if (!mc_is_empty(small))
        store(shadow_of(small.low), mc_length(small) | TRANSIENT_BIT);
    mc_lock_objects();
    add_statics_once();
    struct large_object *large = large_in(mc_one_byte(address));
    if (large)
        large->object.is_transient = true;
    mc_local_at(address, true);
    mc_unlock_objects();
    mc_objects_changed();
}

void mc_objects_changed(void)
{
    /* The test keeps threads that only free from fighting over the cache line. */
    if (!atomic_load_explicit(&has_changed, memory_order_relaxed))
        atomic_store(&has_changed, true);
}

long mc_objects_version(void)
{
    static long version;
    return version += atomic_exchange(&has_changed, false);
}
