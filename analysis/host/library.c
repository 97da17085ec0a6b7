#include "analysis/host/library.h"

#include "support/text.h"

#include <string.h>

/* Each also stands for its float and long double versions. */
static const struct library_function mathematics = {
    "__finite __fpclassify __isinf __isnan __signbit acos acosh asin asinh atan atan2 atanh cabs "
    "cacos cacosh carg casin casinh catan catanh cbrt ccos ccosh ceil cexp cimag clog conj "
    "copysign cos cosh cpow cproj creal csin csinh csqrt ctan ctanh erf erfc exp exp10 exp2 "
    "expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb isinf isnan j0 j1 "
    "jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint "
    "nextafter nexttoward pow remainder remquo rint round scalbln scalbn sin sincos sinh sqrt "
    "tan tanh tgamma trunc y0 y1 yn",
    .roles = "",
};

static const struct library_function functions[] = {
    /* Their prototypes say it all. */
    {"_Exit __assert_fail __bswap_16 __bswap_32 __bswap_64 __ctype_b_loc __ctype_get_mb_cur_max "
     "__ctype_tolower_loc __ctype_toupper_loc __errno_location __libc_current_sigrtmin "
     "__sigsetjmp __uint16_identity __uint32_identity __uint64_identity _exit _setjmp _tolower "
     "_toupper a64l abort abs access alarm alloca asctime asprintf atof atoi atol atoll chdir "
     "chmod clearerr clock_getres clock_nanosleep close closedir creat ctime difftime div dprintf "
     "drand48 drand48_r dup dup2 erand48 erand48_r err errx fchdir fchmod fdatasync fdopen "
     "feclearexcept fedisableexcept feenableexcept fegetenv fegetround feholdexcept feof "
     "feraiseexcept ferror fesetenv fesetround fetestexcept ffs ffsl ffsll "
     "fgetc fgetpos fgetwc fileno flock fnmatch fopen fopen64 fprintf fputc fputc_unlocked fputs "
     "fputs_unlocked fputwc fputws freopen fseek fseeko fseeko64 fsetpos fstat fstatat fsync "
     "ftell ftello ftello64 ftruncate fwprintf get_nprocs get_nprocs_conf getc getc_unlocked "
     "getchar getchar_unlocked getdelim getegid getenv geteuid getgid gethostname getline "
     "getloadavg getlogin getopt getpagesize getpid getppid getrlimit gettid getuid gmtime htonl "
     "htons imaxabs imaxdiv isalnum isalpha isascii isatty isblank iscntrl isdigit isgraph "
     "islower isprint ispunct isspace isupper iswalpha iswdigit iswspace isxdigit jrand48 labs "
     "ldiv link llabs lldiv localeconv localtime lockf lrand48 lrand48_r lseek lstat "
     "malloc_usable_size mblen mbstowcs mbtowc mkdir mkdirat mkfifo mkstemp mktime mrand48 "
     "nanosleep nice nrand48 ntohl ntohs omp_get_default_device omp_get_dynamic "
     "omp_get_initial_device omp_get_level omp_get_max_active_levels omp_get_max_threads "
     "omp_get_nested omp_get_num_devices omp_get_num_procs omp_get_num_teams omp_get_num_threads "
     "omp_get_team_num omp_get_thread_limit omp_get_thread_num omp_get_wtick omp_in_parallel "
     "omp_is_initial_device omp_set_default_device omp_set_dynamic omp_set_max_active_levels "
     "omp_set_nested omp_set_num_threads omp_set_schedule open open64 openat opendir perror pipe "
     "posix_fadvise posix_fallocate printf pthread_equal pthread_self putc putc_unlocked putchar "
     "putchar_unlocked puts rand rand_r random readdir readlink remove rename rewind rewinddir "
     "rmdir sched_getaffinity sched_getcpu sched_setaffinity sched_yield secure_getenv seed48 "
     "setenv setjmp setlinebuf setlocale setrlimit sigaddset sigdelset sigemptyset sigfillset "
     "sleep sprintf srand srand48 srand48_r srandom stat statvfs strcasecmp strcmp strcoll "
     "strcspn strdup strerror strftime strlen strncasecmp strncmp strndup strnlen strsignal "
     "strspn strtod strtof strtoimax strtol strtold strtoll strtoul strtoull strtoumax strverscmp "
     "swprintf symlink sync sysconf timegm tmpfile toascii tolower toupper towlower towupper "
     "truncate tzset umask uname ungetc unlink unlinkat unsetenv usleep utime warn warnx wcscmp "
     "wcslen wcstombs wctomb wprintf",
     .roles = ""},
    {"asctime_r basename ctime_r dirname fgets getcwd gmtime_r index localtime_r memchr memmem "
     "memrchr mkdtemp rawmemchr realpath rindex stpcpy stpncpy strcasestr strcat strchr strchrnul "
     "strcpy strerror_r strncat strncpy strpbrk strrchr strstr wcscpy",
     .roles = "", .returns_argument = true},
    /* The runtime sees these calls itself. */
    {"aligned_alloc calloc exit free malloc memalign mlock mmap munlock munmap realloc "
     "reallocarray valloc",
     .roles = "------"},
    {"posix_memalign", .roles = "w--"},
    {"constant_p object_size prefetch va_copy va_end va_start", .roles = "---"},
    {"assume_aligned expect", .roles = "---", .returns_argument = true},
    {"memcpy memmove mempcpy", .roles = "FRn", .returns_argument = true},
    {"memset", .roles = "F-n", .returns_argument = true},
    {"bzero explicit_bzero", .roles = "Fn"},
    {"bcopy", .roles = "RFn"},
    {"bcmp memcmp", .roles = "RRn"},
    {"fread fread_unlocked", .roles = "Wnn-"},
    {"fwrite fwrite_unlocked", .roles = "Rnn-"},
    {"pread read", .roles = "-Wn"},
    {"pwrite", .roles = "-Rn"},
    {"write", .roles = "-Rn", .may_wake_thread = true},
    {"snprintf", .roles = "Wn"},
    {"vprintf", .roles = "rp"},
    {"vdprintf vfprintf", .roles = "-rp"},
    {"vasprintf vsprintf", .roles = "wrp"},
    {"vsnprintf", .roles = "Wnrp"},
    {"fscanf scanf sscanf", .roles = "", .scans = true},
    {"fmemopen putenv strtok strtok_r", .roles = "k"},
    {"fclose fflush fflush_unlocked", .roles = "f"},
    {"setbuf setvbuf", .roles = "-k"},
    {"__rdtsc __rdtscp clock clock_gettime getrusage gettimeofday ia32_rdtsc ia32_rdtscp "
     "omp_get_wtime time times timespec_get",
     .roles = "", .reads_clock = true},
};

static const struct library_function atomic_builtin = {.roles = "", .synchronises = true};
static const struct library_function plain_builtin = {.roles = "", .returns_argument = true};

static bool is_mathematics(struct arena *arena, const char *name)
{
    const size_t length = strlen(name);
    const bool has_suffix = length > 1 && strchr("fl", name[length - 1]);
    return is_one_of(name, mathematics.names) ||
           (has_suffix && is_one_of(arena_strndup(arena, name, length - 1), mathematics.names));
}

const struct library_function *find_library_function(struct arena *arena,
                                                     const struct symbol *function)
{
    if (function->body || (!function->in_system_header && !function->is_builtin))
        return NULL;
    const bool has_prefix = starts_with(function->name, "__builtin_");
    if (function->is_builtin && !has_prefix)
        return &atomic_builtin;

    const char *name = function->name + (has_prefix ? strlen("__builtin_") : 0);
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (is_one_of(name, functions[i].names))
            return &functions[i];
    if (is_mathematics(arena, name))
        return &mathematics;
    bool is_intrinsic = has_prefix || starts_with(name, "_mm");
    return is_intrinsic && !strstr(name, "longjmp") ? &plain_builtin : NULL;
}

/* What printf may do with a variable argument of this type. */
static enum argument_role printed_role(const struct type *type)
{
    if (type->kind != TYPE_POINTER)
        return ROLE_NONE;
    const struct type *target = type->base;
    if (target->kind == TYPE_CHAR || target->kind == TYPE_UCHAR || target->kind == TYPE_VOID)
        return ROLE_READS;
    return type_is_integer(target) ? ROLE_WRITES : ROLE_NONE; /* For %n; else it is for %p. */
}

static bool is_stream(const struct type *type)
{
    return type->tag && type->tag->name && strcmp(type->tag->name, "_IO_FILE") == 0;
}

enum argument_role argument_role(const struct library_function *function, const struct expr *call,
                                 int index)
{
    if (index < (int)strlen(function->roles))
        return function->roles[index];
    const struct type *type = call->call.arguments.items[index]->type;
    if (type->kind != TYPE_POINTER || is_stream(type->base))
        return ROLE_NONE;
    const struct type *signature = call->call.callee->type->base;
    if (signature->parameters.count > 0 && index >= signature->parameters.count)
        return function->scans ? ROLE_WRITES : printed_role(type);
    return type->base->qualifiers & QUALIFIER_CONST ? ROLE_READS : ROLE_WRITES;
}
