#include "runtime/text.h"

#include <sys/auxv.h>
#include <unistd.h>

extern void *__libc_stack_end;

size_t pa_text_length(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

/* What follows `prefix` in `text`, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    for (; *prefix; prefix++, text++)
        if (*text != *prefix)
            return NULL;
    return text;
}

bool pa_text_equal(const char *a, const char *b)
{
    const char *rest = after(a, b);
    return rest && !*rest;
}

void pa_text_append(char *buffer, size_t size, const char *text)
{
    size_t at = pa_text_length(buffer);
    while (*text && at + 1 < size)
        buffer[at++] = *text++;
    buffer[at] = '\0';
}

void pa_text_append_number(char *buffer, size_t size, uint64_t number, unsigned base, unsigned digits)
{
    char text[24];
    char *at = text + sizeof text - 1;
    *at = '\0';
    for (unsigned written = 0; number || written < digits; written++, number /= base)
        *--at = "0123456789abcdef"[number % base];
    pa_text_append(buffer, size, at);
}

long pa_text_number(const char *text)
{
    long number = 0;
    for (; *text; text++) {
        if (*text < '0' || *text > '9' || number >= INT32_MAX / 10)
            return -1;
        number = number * 10 + (*text - '0');
    }
    return number;
}

const char *pa_text_variable(const char *name)
{
    if (getauxval(AT_SECURE))
        return NULL;
    char **entry = __environ;
    if (!entry) {
        /* Before libc's constructor, the environment follows the arguments on the first stack. */
        long *count = __libc_stack_end;
        entry = (char **)(count + 1 + *count + 1);
    }
    for (; *entry; entry++) {
        const char *rest = after(*entry, name);
        if (rest && *rest == '=')
            return rest[1] ? rest + 1 : NULL;
    }
    return NULL;
}
