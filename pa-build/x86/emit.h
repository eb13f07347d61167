/* Writes instructions in AT&T syntax. */
#ifndef PA_X86_EMIT_H
#define PA_X86_EMIT_H

#include <glib.h>

/* Appends one line. */
G_GNUC_PRINTF(2, 3) void emit(GString *code, const char *format, ...);

/* The name of a general register's low 16, 32 or 64 bits. */
const char *emit_name(gint reg, guint bits);
#define Q(reg) emit_name(reg, 64)

#endif
