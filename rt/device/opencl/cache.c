/* An entry is a checksum of its contents, its key with the closing zero, and its contents. */
#include "rt/device/opencl/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MOST_BYTES = 256 << 20, NAME_BYTES = 48 };

/* FNV-1a. */
static uint64_t hash_of(const void *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return hash;
}

static void name_entry(char name[NAME_BYTES], const char *key)
{
    snprintf(name, NAME_BYTES, "%016" PRIx64, hash_of(key, strlen(key)));
}

static const char *absolute_path_in(const char *variable)
{
    const char *path = secure_getenv(variable);
    return path && *path == '/' ? path : NULL;
}

/* Makes it if need be. Returns -1 if there is none to trust. */
static int open_folder(void)
{
    const char *root = absolute_path_in("XDG_CACHE_HOME"), *home = absolute_path_in("HOME");
    if (!mc_is_switched_on("MC_CACHE", true) || (!root && !home))
        return -1;
    char *path = root ? mc_format("%s/mesicc/", root) : mc_format("%s/.cache/mesicc/", home);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    mc_free(path);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
                       !(status.st_mode & (S_IWGRP | S_IWOTH))))
        return folder;
    close(folder);
    return -1;
}

bool mc_has_cache(void)
{
    int folder = open_folder();
    return folder >= 0 && close(folder) == 0;
}

/* Reading it makes it new again, for `trim`. */
static char *read_entry(int folder, const char *name, size_t *size)
{
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat status;
    char *entry = NULL;
    if (fstat(file, &status) == 0 && status.st_size <= MOST_BYTES) {
        entry = mc_allocate(status.st_size);
        *size = mc_max(pread(file, entry, status.st_size, 0), 0);
        futimens(file, NULL);
    }
    close(file);
    return entry;
}

void *mc_cache_get(const char *key, size_t *size)
{
    int folder = open_folder();
    if (folder < 0)
        return NULL;
    char name[NAME_BYTES];
    name_entry(name, key);
    size_t entry_size = 0, key_size = strlen(key) + 1, head_size = sizeof(uint64_t) + key_size;
    char *entry = read_entry(folder, name, &entry_size);
    close(folder);
    if (entry && entry_size > head_size && memcmp(entry + sizeof(uint64_t), key, key_size) == 0) {
        *size = entry_size - head_size;
        uint64_t checksum = hash_of(entry + head_size, *size);
        if (memcmp(entry, &checksum, sizeof checksum) == 0)
            return memmove(entry, entry + head_size, *size);
    }
    mc_free(entry);
    return NULL;
}

/* Removes the entry that was used longest ago, if all together are too large. */
static bool trim(int folder, DIR *listing)
{
    char oldest[NAME_BYTES] = "";
    time_t oldest_time = 0;
    long total = 0;
    rewinddir(listing);
    for (const struct dirent *item; (item = readdir(listing));) {
        struct stat status;
        if (strlen(item->d_name) >= NAME_BYTES ||
            fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        total += status.st_size;
        if (!*oldest || status.st_mtime < oldest_time) {
            strcpy(oldest, item->d_name);
            oldest_time = status.st_mtime;
        }
    }
    return total > MOST_BYTES && unlinkat(folder, oldest, 0) == 0;
}

/* Not by `write` or `read`: a program may have its own functions of those names. */
static bool write_all(int file, const void *bytes, size_t size)
{
    return writev(file, &(struct iovec){(void *)bytes, size}, 1) == (ssize_t)size;
}

static void write_entry(int folder, const char *key, const void *contents, size_t size)
{
    char name[NAME_BYTES], draft[2 * NAME_BYTES];
    name_entry(name, key);
    snprintf(draft, sizeof draft, "%s.%d", name, getpid());
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    uint64_t checksum = hash_of(contents, size);
    bool is_whole = write_all(file, &checksum, sizeof checksum) &&
                    write_all(file, key, strlen(key) + 1) && write_all(file, contents, size);
    if (close(file) != 0 || !is_whole || renameat(folder, draft, folder, name) != 0)
        unlinkat(folder, draft, 0);
}

/* A write past the process's limit on files would end it with a signal. */
static bool may_write(size_t size)
{
    struct rlimit limit;
    return size <= MOST_BYTES && getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

void mc_cache_put(const char *key, const void *contents, size_t size)
{
    int folder = may_write(sizeof(uint64_t) + strlen(key) + 1 + size) ? open_folder() : -1;
    if (folder < 0)
        return;
    write_entry(folder, key, contents, size);
    DIR *listing = fdopendir(folder);
    if (!listing) {
        close(folder);
        return;
    }
    while (trim(folder, listing))
        continue;
    closedir(listing);
}
