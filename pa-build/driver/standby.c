#include "driver/standby.h"

#include "driver/install.h"
#include "standby/request.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static gboolean needs_llvm(Elf *elf)
{
    GElf_Shdr header;
    GElf_Dyn entry;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        Elf_Data *data = header.sh_type == SHT_DYNAMIC ? elf_getdata(section, NULL) : NULL;
        for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
            const char *name =
                entry.d_tag == DT_NEEDED ? elf_strptr(elf, header.sh_link, entry.d_un.d_val) : NULL;
            if (name && g_str_has_prefix(name, "libLLVM"))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean loads_llvm(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FALSE;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    gboolean loads = needs_llvm(elf);
    elf_end(elf);
    close(descriptor);
    return loads;
}

GStrv standby_new_environment(const char *path)
{
    if (!loads_llvm(path))
        return NULL;
    g_autofree char *library = g_build_filename(install_library_folder(), "pa-standby.so", NULL);
    if (strpbrk(library, " :")) /* LD_PRELOAD has no way to quote them */
        return NULL;
    /* Ours goes last, so that a library of the user's that also wraps main is set up before the forks. */
    const char *own = g_getenv("LD_PRELOAD");
    g_autofree char *libraries = g_strjoin(":", own ? own : "", library, NULL);
    return g_environ_setenv(g_get_environ(), "LD_PRELOAD", libraries, TRUE);
}

gboolean standby_is_ready(int socket)
{
    char byte;
    return TEMP_FAILURE_RETRY(read(socket, &byte, 1)) == 1;
}

static void append_strings(GString *text, const char *const *strings)
{
    for (; *strings; strings++)
        g_string_append_len(text, *strings, (gssize)strlen(*strings) + 1);
}

static gboolean send_request(int socket, const Words *command, const int descriptors[REQUEST_DESCRIPTORS])
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_strings(text, WORDS_VECTOR(command));
    append_strings(text, (const char *const *)environ);
    if (write(descriptors[REQUEST_TEXT], text->str, text->len) != (gssize)text->len)
        return FALSE;
    Request request;
    request_init(&request);
    request.words = (int)command->len;
    struct cmsghdr *rights = CMSG_FIRSTHDR(&request.message);
    gsize size = REQUEST_DESCRIPTORS * sizeof(int);
    *rights = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), descriptors, size);
    return sendmsg(socket, &request.message, MSG_NOSIGNAL) > 0;
}

int standby_send(int socket, const Words *command, const int streams[STREAMS_COUNT])
{
    int reply[2];
    if (pipe2(reply, O_CLOEXEC) != 0)
        return -1;
    int text = memfd_create("command", MFD_CLOEXEC);
    gboolean sent =
        send_request(socket, command, (int[]){streams[0], streams[1], streams[2], text, reply[1]});
    close(text);
    close(reply[1]);
    if (!sent)
        close(reply[0]);
    return sent ? reply[0] : -1;
}

int standby_wait(int reply)
{
    int status;
    if (TEMP_FAILURE_RETRY(read(reply, &status, sizeof status)) != sizeof status)
        status = W_EXITCODE(0, SIGKILL); /* the one signal that ends a standby in the middle of a run */
    close(reply);
    return status;
}
