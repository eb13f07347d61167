#include "runtime/folder.h"

#include "runtime/text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* The link defines it for --data-dir. The executable's wins, although its libraries register first. */
extern const char pa_data_dir[] __attribute__((weak, visibility("default")));

enum { NAME_SIZE = 160, CREATE = O_RDWR | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC };

static struct {
    char start[PATH_MAX], path[PATH_MAX];
    char run[NAME_SIZE]; /* empty if there is no file */
    uint64_t inode, size;
    uint64_t errors; /* the inode of stderr at the start */
    PaRunHeader *ancestor;
    bool warned;
} folder;

static uint64_t inode_of(long file)
{
    struct stat status;
    status.st_ino = 0;
    PA_SYS(SYS_fstat, file, &status);
    return status.st_ino;
}

void pa_folder_warn(const char *message, const char *detail)
{
    /* The program may have closed stderr, and given its number to a file of its own. */
    if (*folder.path && inode_of(2) != folder.errors)
        return;
    /* Short enough for any thread's stack. */
    char line[1024];
    line[0] = '\0';
    pa_text_append(line, sizeof line - 1, "pa-profiling: ");
    pa_text_append(line, sizeof line - 256, message);
    pa_text_append(line, sizeof line - 1, detail ? ": " : "");
    pa_text_append(line, sizeof line - 1, detail ? detail : "");
    pa_text_append(line, sizeof line, "\n");
    pa_sys_write(2, line, pa_text_length(line), -1);
}

static void fail(long error)
{
    if (__atomic_exchange_n(&folder.warned, true, __ATOMIC_RELAXED))
        return;
    if (folder.ancestor &&
        __atomic_fetch_or(&folder.ancestor->loss, PA_LOSS_CHILD, __ATOMIC_RELAXED) & PA_LOSS_CHILD)
        return;
    char message[PATH_MAX + 32];
    message[0] = '\0';
    pa_text_append(message, sizeof message, "cannot write data to ");
    pa_text_append(message, sizeof message, folder.path);
    pa_folder_warn(message, strerrordesc_np((int)-error));
}

void pa_folder_append_absolute(char *buffer, size_t size, const char *path)
{
    if (*path != '/' && *folder.start == '/') {
        pa_text_append(buffer, size, folder.start);
        pa_text_append(buffer, size, "/");
    }
    pa_text_append(buffer, size, path);
}

void pa_folder_choose(const char *linked)
{
    const char *path = pa_text_variable("PA_DATA_DIR");
    if (!path)
        path = pa_data_dir ? pa_data_dir : linked ? linked : "pa-data";
    folder.errors = inode_of(2);
    PA_SYS(SYS_getcwd, folder.start, sizeof folder.start);
    pa_folder_append_absolute(folder.path, sizeof folder.path, path);
}

static void make_folders(void)
{
    char path[PATH_MAX];
    for (size_t at = 0; at == 0 || folder.path[at - 1]; at++) {
        path[at] = '\0';
        if (at && (folder.path[at] == '/' || !folder.path[at]))
            PA_SYS(SYS_mkdir, path, 0777);
        path[at] = folder.path[at];
    }
}

static long open_folder(bool make)
{
    /* The user of a set-uid program chooses where it starts, and must not send its files elsewhere by a link.
     */
    int flags = O_PATH | O_DIRECTORY | O_CLOEXEC | (getauxval(AT_SECURE) ? O_NOFOLLOW : 0);
    long descriptor = PA_SYS(SYS_open, folder.path, flags);
    if (descriptor != -ENOENT || !make)
        return descriptor;
    if (PA_SYS(SYS_mkdir, folder.path, 0777) == -ENOENT)
        make_folders();
    return PA_SYS(SYS_open, folder.path, flags);
}

/* Appends what sets this process apart from others of any host, and from earlier ones with its pid. */
static void append_unique(char *name)
{
    pa_text_append(name, NAME_SIZE, "-");
    pa_text_append_number(name, NAME_SIZE, PA_SYS(SYS_getpid), 10, 1);
    pa_text_append(name, NAME_SIZE, "-");
    pa_text_append_number(name, NAME_SIZE, pa_sys_ticks(), 16, 1);
}

/* A file appears under its name whole or not at all. */
static long write_whole(long directory, const char *name, const void *bytes, size_t size)
{
    char draft[NAME_SIZE];
    draft[0] = '\0';
    pa_text_append(draft, sizeof draft, ".draft");
    append_unique(draft);
    long file = PA_SYS(SYS_openat, directory, draft, CREATE, 0666);
    if (file < 0)
        return file;
    long error = pa_sys_write(file, bytes, size, 0);
    long closed = PA_SYS(SYS_close, file);
    if (!error)
        error = closed ? closed : PA_SYS(SYS_renameat, directory, draft, directory, name);
    if (error)
        PA_SYS(SYS_unlinkat, directory, draft, 0);
    return error;
}

void pa_folder_store_maps(uint64_t build, const void *section, size_t size)
{
    char name[NAME_SIZE];
    name[0] = '\0';
    pa_text_append_number(name, sizeof name, build, 16, 16);
    pa_text_append(name, sizeof name, PA_MAP_SUFFIX);
    long directory = open_folder(true);
    if (directory < 0) {
        fail(directory);
        return;
    }
    struct stat status;
    status.st_mode = 0;
    PA_SYS(SYS_newfstatat, directory, name, &status, AT_SYMLINK_NOFOLLOW);
    bool stored = S_ISREG(status.st_mode) && (size_t)status.st_size == size;
    long error = stored ? 0 : write_whole(directory, name, section, size);
    PA_SYS(SYS_close, directory);
    if (error)
        fail(error);
}

/* Writing the pages first reserves their space, so a full disk cannot raise SIGBUS later. */
static long move_pages(long file, void *memory, size_t size, uint64_t offset)
{
    long error = pa_sys_write(file, memory, size, (long)offset);
    if (error)
        return error;
    long address =
        PA_SYS(SYS_mmap, memory, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, offset);
    if (address < 0) {
        /* A file system that refuses the mapping may have removed the old one. */
        if (!pa_sys_readable((uintptr_t)memory) && pa_sys_reserve(memory, size))
            PA_SYS(SYS_pread64, file, memory, size, offset);
        return address;
    }
    PA_SYS(SYS_madvise, memory, size, MADV_RANDOM);
    return 0;
}

static long create_run(long directory, PaRunHeader *header)
{
    long file = PA_SYS(SYS_openat, directory, folder.run, CREATE, 0666);
    if (file < 0)
        return file;
    folder.inode = inode_of(file);
    folder.size = PA_PAGE;
    long error = move_pages(file, header, PA_PAGE, 0);
    PA_SYS(SYS_close, file);
    if (error)
        PA_SYS(SYS_unlinkat, directory, folder.run, 0);
    return error;
}

void pa_folder_create_run(PaRunHeader *header)
{
    folder.run[0] = '\0';
    pa_text_append(folder.run, NAME_SIZE, header->host);
    for (char *at = folder.run; *at; at++)
        if (*at == '/' || (*at == '.' && at == folder.run))
            *at = '_';
    append_unique(folder.run);
    pa_text_append(folder.run, NAME_SIZE, PA_RUN_SUFFIX);

    long directory = open_folder(true);
    long error = directory < 0 ? directory : create_run(directory, header);
    if (directory >= 0)
        PA_SYS(SYS_close, directory);
    if (error) {
        folder.run[0] = '\0';
        fail(error);
    }
}

void pa_folder_keep_ancestor(PaRunHeader *header)
{
    if (folder.ancestor || !folder.run[0])
        return;
    /* An old size of 0 asks for a second view of a shared mapping. */
    long view = PA_SYS(SYS_mremap, header, 0, PA_PAGE, MREMAP_MAYMOVE);
    folder.ancestor = view < 0 ? NULL : (PaRunHeader *)view;
}

static long reopen_run(void)
{
    long directory = open_folder(false);
    if (directory < 0)
        return directory;
    long file = PA_SYS(SYS_openat, directory, folder.run, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    PA_SYS(SYS_close, directory);
    if (file < 0 || inode_of(file) == folder.inode)
        return file;
    PA_SYS(SYS_close, file);
    return -ESTALE;
}

uint32_t pa_folder_back(void *memory, size_t size)
{
    if (!folder.run[0])
        return 0;
    long file = reopen_run();
    if (file < 0) {
        fail(file);
        return 0;
    }
    uint64_t offset = __atomic_fetch_add(&folder.size, size, __ATOMIC_RELAXED);
    long error = move_pages(file, memory, size, offset);
    PA_SYS(SYS_close, file);
    if (error)
        fail(error);
    return error ? 0 : offset / PA_PAGE;
}
