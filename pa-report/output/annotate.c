#include "output/annotate.h"

typedef struct {
    const ModelLoop *loop;
    guint last; /* its last line, or that of a loop inside it if that is later */
} Open;

typedef struct {
    const ModelFile *file;
    GArray *rows;
    GArray *open; /* Open, the outermost first */
    guint shown;  /* the last line that has a row */
} Layout;

static gint by_extent(gconstpointer left, gconstpointer right)
{
    const ModelLoop *a = *(const ModelLoop *const *)left, *b = *(const ModelLoop *const *)right;
    return (a->first_line > b->first_line) - (a->first_line < b->first_line);
}

static gint by_first(gconstpointer left, gconstpointer right)
{
    const Lines *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static guint indent_of(const char *text)
{
    return (guint)strspn(text, " \t");
}

/* A loop's code often ends a line or two before its text, since `}` and `end do` make none. */
static guint last_line_of(const ModelLoop *loop)
{
    guint last = MAX(loop->last_line, loop->first_line);
    const char *head = model_line(loop->file, loop->first_line), *text = model_line(loop->file, last);
    for (guint line = last;
         head && text && (line == loop->first_line || indent_of(text) > indent_of(head));) {
        text = model_line(loop->file, ++line);
        if (!text ||
            (text[indent_of(text)] != '}' && g_ascii_strncasecmp(text + indent_of(text), "end", 3) != 0))
            break;
        if (indent_of(text) == indent_of(head))
            return line;
    }
    return last;
}

void annotate_want(GArray *wanted, const ModelLoop *loop)
{
    Lines lines = {loop->first_line, last_line_of(loop)};
    g_array_append_val(wanted, lines);
}

static Open *innermost(const Layout *layout)
{
    return layout->open->len ? PA_AT(layout->open, Open, layout->open->len - 1) : NULL;
}

static void close_before(Layout *layout, guint line)
{
    while (layout->open->len && innermost(layout)->last < line)
        g_array_set_size(layout->open, layout->open->len - 1);
}

static gboolean holds(const ModelLoop *outer, const ModelLoop *loop)
{
    while (loop && loop != outer)
        loop = loop->parent;
    return loop != NULL;
}

static void open_loop(Layout *layout, const ModelLoop *loop)
{
    close_before(layout, loop->first_line);
    while (layout->open->len && innermost(layout)->last == loop->first_line &&
           !holds(innermost(layout)->loop, loop))
        g_array_set_size(layout->open, layout->open->len - 1);
    Open open = {loop, last_line_of(loop)};
    for (guint i = layout->open->len; i-- > 0 && PA_AT(layout->open, Open, i)->last < open.last;)
        PA_AT(layout->open, Open, i)->last = open.last;
    g_array_append_val(layout->open, open);
}

static void add_row(Layout *layout, guint line, const ModelLoop *begins)
{
    close_before(layout, line);
    Row row = {.line = line, .begins = begins, .depth = layout->open->len};
    row.inside = row.depth ? innermost(layout)->loop : NULL;
    if (line > layout->shown + 1 && layout->rows->len > 0) {
        Row gap = {
            .line = layout->shown + 1, .skipped = line - layout->shown - 1, .depth = row.depth - !!begins};
        g_array_append_val(layout->rows, gap);
    }
    while (row.ending < row.depth && PA_AT(layout->open, Open, row.depth - 1 - row.ending)->last == line)
        row.ending++;
    row.text = line > layout->shown ? model_line(layout->file, line) : NULL;
    g_array_append_val(layout->rows, row);
    layout->shown = line;
}

GArray *annotate_file(const ModelFile *file, GArray *wanted, gboolean all_loops)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Open));
    Layout layout = {file, g_array_new(FALSE, FALSE, sizeof(Row)), open, 0};
    g_autoptr(GPtrArray) loops = g_ptr_array_sized_new(file->loops->len);
    g_ptr_array_extend(loops, file->loops, NULL, NULL);
    g_ptr_array_sort(loops, by_extent);
    g_array_sort(wanted, by_first);

    guint span = 0;
    for (guint i = 0; i <= loops->len; i++) {
        const ModelLoop *loop = i < loops->len ? loops->pdata[i] : NULL;
        guint stop = loop ? loop->first_line : G_MAXUINT;
        for (; span < wanted->len; span++) {
            const Lines *lines = PA_AT(wanted, Lines, span);
            for (guint line = MAX(lines->first, layout.shown + 1);
                 line < stop && line <= MIN(lines->last, file->lines->len); line++)
                add_row(&layout, line, NULL);
            if (lines->last >= stop)
                break;
        }
        if (!loop)
            break;
        open_loop(&layout, loop);
        if (all_loops || (span < wanted->len && PA_AT(wanted, Lines, span)->first <= stop))
            add_row(&layout, stop, loop);
    }
    return layout.rows;
}
