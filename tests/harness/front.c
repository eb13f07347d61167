/* Prints what pa-build's readers make of a file, for the end-to-end tests:
 * front loops|places|counts|routines|noreturn|remarks|ranges FILE.
 * A FILE that ends in .ll or .yaml is Clang's. */
#include "outline/outline.h"
#include "ranges/ranges.h"
#include "remarks/remarks.h"

#include <stdio.h>
#include <string.h>

static const char *base_name(const char *path)
{
    return strrchr(path, '/') + 1;
}

static void print_loop(const Outline *outline, const OutlineLoop *loop, gboolean with_places)
{
    printf("%s %u-%u %s", base_name(loop->file), loop->first_line, loop->last_line,
           PA_AT(outline->routines, OutlineRoutine, loop->routine)->name);
    if (loop->tests_first)
        printf(" tests");
    if (loop->parent >= 0)
        printf(" in %u", PA_AT(outline->loops, OutlineLoop, loop->parent)->first_line);
    for (guint i = 0; with_places && i < loop->places->len; i++) {
        const OutlinePlace *place = PA_AT(loop->places, OutlinePlace, i);
        printf(" %u:%u%s%s%s", place->line, place->column, place->condition ? "c" : "",
               place->loads ? "L" : "", place->stores ? "S" : "");
    }
    putchar('\n');
}

/* What is printed has been encoded, and decoded twice over. */
static gboolean print_outline(const char *what, const char *path, Paths *paths, GError **error)
{
    g_autoptr(Outline) read = outline_new();
    g_autoptr(Outline) outline = outline_new();
    if (!(g_str_has_suffix(path, ".ll") ? outline_read_llvm : outline_read_gcc)(read, path, paths, error))
        return FALSE;

    g_autoptr(GBytes) bytes = outline_encode(read);
    for (guint i = 0; i < 2; i++)
        if (!outline_decode(outline, bytes, error))
            return FALSE;
    for (guint i = 0; strcmp(what, "noreturn") == 0 && i < read->noreturn->len; i++)
        puts(g_array_index(outline->noreturn, const char *, i));
    for (guint i = 0; strcmp(what, "counts") == 0 && i < outline->loops->len; i++) {
        const OutlineLoop *loop = PA_AT(outline->loops, OutlineLoop, i);
        if (loop->count)
            printf("%u %u%s\n", loop->first_line, loop->count, loop->always ? " always" : "");
    }
    for (guint i = 0; strcmp(what, "routines") == 0 && i < outline->routines->len; i++) {
        const OutlineRoutine *routine = PA_AT(outline->routines, OutlineRoutine, i);
        printf("%s %s%s%s %u\n", base_name(routine->file), routine->module, *routine->module ? "/" : "",
               routine->name, routine->symbols->len);
    }
    for (guint i = 0; (strcmp(what, "loops") == 0 || strcmp(what, "places") == 0) && i < outline->loops->len;
         i++)
        print_loop(outline, PA_AT(outline->loops, OutlineLoop, i), strcmp(what, "places") == 0);
    return TRUE;
}

static gboolean print_remarks(const char *path, Paths *paths, GError **error)
{
    g_autoptr(GArray) remarks = g_array_new(FALSE, FALSE, sizeof(Remark));
    if (!(g_str_has_suffix(path, ".yaml") ? remarks_read_llvm : remarks_read_gcc)(remarks, path, paths,
                                                                                  error))
        return FALSE;

    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = PA_AT(remarks, Remark, i);
        printf("%u %s ", remark->loop_line, remark->said.kind);
        if (remark->said.done)
            printf("%s%u %ux%u",
                   remark->complete   ? "complete "
                   : remark->epilogue ? "epilogue "
                                      : "",
                   remark->said.amount, remark->width, remark->interleave);
        else
            printf("%s at %u", remark->said.cause, remark->said.line);
        printf(" | %s | %s\n", remark->said.message, remark->file);
    }
    return TRUE;
}

static gboolean print_ranges(const char *path, GError **error)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(PaRange));
    if (!ranges_read(ranges, path, error))
        return FALSE;

    for (guint i = 0; i < ranges->len; i++) {
        const PaRange *range = PA_AT(ranges, PaRange, i);
        printf("%s|%s|%u|%u|%u\n", range->file, range->module, range->first_line, range->last_line,
               range->mode);
    }
    return TRUE;
}

int main(int argc, char **argv)
{
    g_autoptr(Paths) paths = paths_new(".");
    g_autoptr(GError) error = NULL;

    if (argc != 3)
        return 2;
    if (strcmp(argv[1], "ranges") == 0)
        print_ranges(argv[2], &error);
    else if (strcmp(argv[1], "remarks") == 0)
        print_remarks(argv[2], paths, &error);
    else
        print_outline(argv[1], argv[2], paths, &error);
    if (error)
        fprintf(stderr, "%s\n", error->message);
    return error ? 2 : 0;
}
