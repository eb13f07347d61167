/* nests SEED: prints a C program of loop nests with random control flow. Built with -DTRUTH, that program
 * also prints "LINE ITERATIONS" on stderr for each of its loops. Each body begins with a plain statement on
 * the next line. */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

enum { HELPERS = 3, FUNCTIONS = 9, DEEPEST = 3 };

typedef struct {
    GRand *random;
    guint line, loops, function;
    guint depth, deepest, branches;
    guint open[DEEPEST];       /* the loops around the statement */
    gboolean is_goto[DEEPEST]; /* such a loop has no break and no continue */
} Writer;

G_GNUC_PRINTF(2, 3) static void put(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    printf("%*s%s\n", (int)(2 * (writer->depth + writer->branches)), "", line);
    writer->line++;
}

static guint below(Writer *writer, guint limit)
{
    return (guint)g_rand_int_range(writer->random, 0, (gint32)limit);
}

static const char *pick(Writer *writer, const char *const *words)
{
    return words[below(writer, g_strv_length((char **)words))];
}

#define PICK(writer, ...) pick(writer, (const char *const[]){__VA_ARGS__, NULL})

static const char *condition(Writer *writer)
{
    return PICK(writer, "s % 7 == 3", "(s >> 9 & 7) == 0", "a[s >> 5 & 63] % 5 == 1", "(int)s < -1500000000",
                "(s >> 12 & 1)", "n == 3");
}

static void write_work(Writer *writer)
{
    guint loop = writer->depth ? writer->open[below(writer, writer->depth)] : 0;
    guint constant = below(writer, 60) + 2;
    switch (below(writer, 3)) {
    case 0:
        put(writer, "a[(i%u + %u) & 63] += s;", loop, constant);
        break;
    case 1:
        put(writer, "s ^= (s >> 7) + b[(s + i%u) & 63] * %u;", loop, constant);
        break;
    default:
        put(writer, "s = s * 2654435761u + %u;", constant);
    }
}

static void write_statements(Writer *writer, guint count);

static void write_branch(Writer *writer)
{
    writer->branches++;
    write_statements(writer, 1 + below(writer, 2));
    writer->branches--;
}

static void write_switch(Writer *writer)
{
    guint cases = below(writer, 2) ? 6 : 8; /* with no test of the range, Clang copies the jump */
    put(writer, "switch (s >> 4 & 7) {");
    for (guint value = 0; value < cases; value++) {
        put(writer, "case %u:", value);
        write_work(writer);
        if (writer->depth && !below(writer, 6))
            put(writer, "goto out%u;", writer->open[below(writer, writer->depth)]);
        else if (below(writer, 4))
            put(writer, "break;");
    }
    put(writer, "}");
}

static void write_jump(Writer *writer)
{
    guint way = below(writer, 6);
    put(writer, "if (%s)", condition(writer));
    if (!way || !writer->depth)
        put(writer, "  return s;");
    else if (way == 1 || writer->is_goto[writer->depth - 1])
        put(writer, "  goto out%u;", writer->open[below(writer, writer->depth)]);
    else
        put(writer, way < 4 ? "  break;" : "  continue;");
}

/* What vectorizers and the finders of memset take. */
static void write_plain_loop(Writer *writer)
{
    const char *type = PICK(writer, "int", "unsigned", "long", "unsigned long");
    const char *end = PICK(writer, "n * 5", "(s & 31)", "n + 17", "4", "32", "19");
    const char *body =
        PICK(writer, "p[i] = q[i] * 3 + 1;", "a[i] += b[i];", "s += q[i] ^ 5;", "c[i] = c[i] / 2 + a[i];",
             "p[i] = 0;", "w[i] = w[i] * 0.5 + b[i];", "a[2 * i] = b[i] + 1;");
    if (below(writer, 4))
        put(writer, "for (%s i = 0; i < (%s)(%s); i++) {", type, type, end);
    else
        put(writer, "for (long i = (long)(%s) - 1; i >= 0; i--) {", end);
    put(writer, "  COUNT %s", body);
    put(writer, "}");
}

/* Writes the head of loop `id`, and returns its foot. */
static char *write_head(Writer *writer, guint id)
{
    const char *type = PICK(writer, "int", "unsigned", "long", "unsigned long", "short", "unsigned char");
    const char *trips = PICK(writer, "n", "(s >> 8) % 6", "n / 2 + 1", "3", "n % 3", "5");
    gint step = (const gint[]){1, 1, 1, 2, 3, 7, 8}[below(writer, 7)];
    guint form = below(writer, 10);
    put(writer, "{ %s i%u = 0, e%u = (%s) * %d;", type, id, id, trips, step);
    writer->is_goto[writer->depth] = form == 0;
    switch (form) {
    case 0:
        put(writer, "top%u: {", id);
        return g_strdup_printf("} if ((i%u += %d) < e%u) goto top%u;", id, step, id, id);
    case 1:
        put(writer, "do {");
        return g_strdup_printf("} while ((i%u += %d) < e%u);", id, step, id);
    case 2:
        put(writer, "while (e%u-- > 0 && i%u++ < 6) {", id, id);
        break;
    case 3:
        put(writer, "for (i%u = e%u; i%u > 0; i%u -= %d) {", id, id, id, id, step);
        break;
    case 4:
        put(writer, "for (i%u = e%u; i%u; i%u /= 2) {", id, id, id, id);
        break;
    case 5:
        put(writer, "for (unsigned u = -3u, v = u + e%u; u != v; u += %d, i%u = u & 63) {", id, step, id);
        break;
    case 6:
        put(writer, "for (unsigned *r = p; r < p + e%u; r += %d, i%u = *r & 63) {", id, step, id);
        break;
    default:
        put(writer, "for (i%u = %u; i%u %s e%u; i%u += %d) {", id, below(writer, 3), id,
            PICK(writer, "<", "<="), id, id, step);
    }
    return g_strdup("}");
}

static void write_loop(Writer *writer)
{
    guint id = ++writer->loops;
    g_autofree char *foot = write_head(writer, id);
    writer->open[writer->depth++] = id;
    put(writer, "COUNT s = s * 69069 + a[i%u & 63];", id);
    write_statements(writer, below(writer, 4));
    writer->depth--;
    put(writer, "%s", foot);
    put(writer, "s += %u; out%u:; }", id, id);
}

static void write_statements(Writer *writer, guint count)
{
    while (count--) {
        guint kind = below(writer, 16);
        if (kind < 5 && writer->depth < writer->deepest) {
            write_loop(writer);
        } else if (kind == 5) {
            write_plain_loop(writer);
        } else if (kind == 6) {
            write_switch(writer);
        } else if (kind == 7 && writer->function >= HELPERS) {
            put(writer, "s += f%u(s, s >> 3 & 3, p, q);", below(writer, HELPERS));
        } else if (kind == 8 && writer->branches < 2) {
            put(writer, "if (%s) {", condition(writer));
            write_branch(writer);
            put(writer, "} else {");
            write_branch(writer);
            put(writer, "}");
        } else if (kind > 8 && kind < 13) {
            write_jump(writer);
        } else {
            write_work(writer);
        }
    }
}

static void write_function(Writer *writer)
{
    gboolean helper = writer->function < HELPERS;
    writer->deepest = helper ? 1 : DEEPEST;
    put(writer, "%s unsigned f%u(unsigned s, int n, unsigned *p, unsigned *q) {",
        helper && below(writer, 2) ? "static" : "__attribute__((noinline))", writer->function);
    put(writer, "int i0 = n;");
    write_loop(writer);
    write_statements(writer, below(writer, 3));
    if (!below(writer, 3))
        write_plain_loop(writer);
    put(writer, "return s; }");
}

/* The arrays overlap in some calls, so that fallbacks run too. */
static void write_main(Writer *writer)
{
    put(writer, "int main(void) { unsigned s = %u;", below(writer, 1000));
    for (guint function = HELPERS; function < FUNCTIONS; function++)
        for (guint call = 0; call < 4; call++)
            put(writer, "s += f%u(s, zero + %u, a + zero, %s);", function, call ? below(writer, 8) : 0,
                PICK(writer, "b + zero", "b + zero", "a + zero + 1"));
    put(writer, "printf(\"%%u %%u %%d %%g\\n\", s, a[1] + a[17], c[3], w[2]);");
    put(writer, "TELL return 0; }");
}

static void write_preamble(Writer *writer)
{
    put(writer, "#include <stdio.h>");
    put(writer, "#ifdef TRUTH");
    put(writer, "long counts[9999];");
    put(writer, "#define COUNT counts[__LINE__ - 1]++;");
    put(writer, "#define TELL for (int l = 0; l < 9999; l++) if (counts[l]) fprintf(stderr, \"%%d %%ld\\n\", "
                "l, counts[l]);");
    put(writer, "#else");
    put(writer, "#define COUNT");
    put(writer, "#define TELL");
    put(writer, "#endif");
    put(writer, "unsigned a[128] = {7, 1, 9}, b[128] = {3, 5, 8, 2}; unsigned char c[128]; double w[128]; "
                "volatile int zero;");
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)strtoul(argv[1], NULL, 10));
    Writer writer = {.random = random};
    write_preamble(&writer);
    for (; writer.function < FUNCTIONS; writer.function++)
        write_function(&writer);
    write_main(&writer);
    return 0;
}
