/* GLib leaks its table of interned strings on purpose, whenever that grows. With --enable-sanitizers, the
 * link sends the ways to that table here, which keeps LeakSanitizer from reporting it. */
#include <glib.h>

#ifdef PA_SANITIZED
#include <sanitizer/lsan_interface.h>

#define MAY_LEAK(type, name)                                                                                 \
    type wrap_##name(const char *text) __asm__("__wrap_" #name);                                             \
    type real_##name(const char *text) __asm__("__real_" #name);                                             \
    type wrap_##name(const char *text)                                                                       \
    {                                                                                                        \
        __lsan_disable();                                                                                    \
        type result = real_##name(text);                                                                     \
        __lsan_enable();                                                                                     \
        return result;                                                                                       \
    }

MAY_LEAK(const char *, g_intern_string)
MAY_LEAK(const char *, g_intern_static_string)
MAY_LEAK(GQuark, g_quark_from_static_string)

/* GLib's constructor makes the first table. */
__attribute__((section(".preinit_array"), used)) static void (*const before_glib)(void) = __lsan_disable;

__attribute__((constructor)) static void after_glib(void)
{
    __lsan_enable();
}
#endif
