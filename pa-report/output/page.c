#include "output/page.h"

#include "output/sink.h"
#include "text/text.h"

#include <math.h>

/* The room above FULL_SIZE, up to 5 MB, is for the blocks that are not rows. */
enum { FULL_SIZE = 4000000, ELEMENT_SIZE = 48, LINE_SIZE = 160, BAR_SIZE = 130, ESCAPE_SIZE = 6 };

struct Page {
    const Site *site;
    char *name;
    xmlDoc *document;
    xmlNode *open;
    GPtrArray *charts;
    GString *scratch;
    gsize size;
};

static const xmlChar *admit(Page *page, const char *text, guint limit)
{
    text_append(g_string_truncate(page->scratch, 0), text, limit);
    for (const char *c = page->scratch->str; *c; c++)
        page->size += *c == '&' || *c == '<' || *c == '>' || *c == '"' ? ESCAPE_SIZE : 1;
    return BAD_CAST page->scratch->str;
}

void page_open(Page *page, const char *element)
{
    page->open = xmlNewChild(page->open, NULL, BAD_CAST element, NULL);
    page->size += g_str_equal(element, "line") ? LINE_SIZE : ELEMENT_SIZE;
}

void page_close(Page *page)
{
    page->open = page->open->parent;
}

void page_set(Page *page, const char *attribute, const char *value)
{
    if (value && *value) {
        xmlNewProp(page->open, BAD_CAST attribute, admit(page, value, TEXT_PROSE_LIMIT));
        page->size += strlen(attribute) + 12;
    }
}

void page_set_number(Page *page, const char *attribute, guint value)
{
    char text[16];
    g_snprintf(text, sizeof text, "%u", value);
    page_set(page, attribute, text);
}

static void set_real(Page *page, const char *attribute, const char *format, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    page_set(page, attribute, g_ascii_formatd(text, sizeof text, format, value));
}

void page_set_bar(Page *page, double ratio)
{
    if (!isnan(ratio)) {
        set_real(page, "bar", "%.1f", 100 * CLAMP(ratio, 0, 1));
        page->size += BAR_SIZE;
    }
}

void page_text(Page *page, const char *text, guint limit)
{
    if (*text)
        xmlAddChild(page->open, xmlNewDocText(page->document, admit(page, text, limit)));
}

gsize page_size(const Page *page)
{
    return page->size;
}

gboolean page_is_full(const Page *page)
{
    return page->size >= FULL_SIZE;
}

void page_link(Page *page, const char *text, const char *link)
{
    page_open(page, "link");
    page_set(page, "href", link);
    page_text(page, text, TEXT_PROSE_LIMIT);
    page_close(page);
}

Page *page_new(const Site *site, const char *name, const char *title, const char *subtitle)
{
    Page *page = g_new0(Page, 1);
    page->site = site;
    page->name = g_strdup(name);
    page->charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    page->scratch = g_string_new(NULL);
    page->document = xmlNewDoc(BAD_CAST "1.0");
    page->document->dict = xmlDictCreate();
    page->open = xmlNewDocNode(page->document, NULL, BAD_CAST "page", NULL);
    xmlDocSetRootElement(page->document, page->open);
    page_set(page, "name", name);
    page_set(page, "site", site->title);
    page_set(page, "title", title);
    page_set(page, "subtitle", subtitle);
    page_open(page, "menu");
    for (guint i = 0; i < site->menu->len; i += 2)
        page_link(page, site->menu->pdata[i], site->menu->pdata[i + 1]);
    page_close(page);
    return page;
}

static char *chart_file(const Page *page, guint number, gboolean dark)
{
    return g_strdup_printf("%s-chart%u%s.svg", page->name, number + 1, dark ? "-dark" : "");
}

static gboolean save(const Page *page, GError **error)
{
    for (guint i = 0; i < 2 * page->charts->len; i++) {
        const Chart *chart = page->charts->pdata[i / 2];
        const GString *svg = i % 2 ? chart->dark : chart->light;
        g_autofree char *name = chart_file(page, i / 2, i % 2);
        if (!sink_save(page->site->directory, name, svg->str, svg->len, error))
            return FALSE;
    }
    g_autoptr(GBytes) html = stylesheet_apply(page->site->stylesheet, page->document, error);
    g_autofree char *name = g_strconcat(page->name, ".html", NULL);
    return html && sink_save(page->site->directory, name, g_bytes_get_data(html, NULL),
                             g_bytes_get_size(html), error);
}

gboolean page_finish(Page *page, GError **error)
{
    gboolean saved = save(page, error);
    xmlFreeDoc(page->document);
    g_ptr_array_unref(page->charts);
    g_string_free(page->scratch, TRUE);
    g_free(page->name);
    g_free(page);
    return saved;
}

void page_section(Page *page, const char *id, const char *title)
{
    page->open = xmlDocGetRootElement(page->document);
    page_open(page, "section");
    page_set(page, "id", id);
    page_set(page, "title", title);
}

G_GNUC_PRINTF(3, 0)
static void add_prose(Page *page, const char *element, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    page_open(page, element);
    page_text(page, text, TEXT_PROSE_LIMIT);
    page_close(page);
}

void page_paragraph(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_prose(page, "paragraph", format, arguments);
    va_end(arguments);
}

void page_warning(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_prose(page, "warning", format, arguments);
    va_end(arguments);
}

void page_tile(Page *page, const char *name, const char *value, const char *detail)
{
    if (!*value)
        return;
    if (page->open->last && xmlStrEqual(page->open->last->name, BAD_CAST "tiles"))
        page->open = page->open->last;
    else
        page_open(page, "tiles");
    page_open(page, "tile");
    page_set(page, "name", name);
    page_set(page, "detail", detail);
    page_text(page, value, TEXT_NAME_LIMIT);
    page_close(page);
    page_close(page);
}

void page_fold(Page *page, const char *summary)
{
    page_open(page, "fold");
    page_set(page, "summary", summary);
}

static const char *const KIND_NAMES[] = {
    [COLUMN_WORDS] = "words", [COLUMN_CODE] = "code", [COLUMN_NUMBER] = "number"};

static void add_cell(Page *page, const Cell *cell, ColumnKind column, PageTableKind kind)
{
    page_open(page, KIND_NAMES[column]);
    page_set(page, "href", cell->link);
    page_set_bar(page, cell->bar);
    if (kind != PAGE_FIXED && isfinite(cell->value))
        set_real(page, "value", "%.9g", cell->value);
    if (cell->depth > 0)
        page_set_number(page, "depth", cell->depth);
    page_text(page, cell->text, TEXT_PROSE_LIMIT);
    page_close(page);
}

static void note_left_out(Page *page, guint rows)
{
    if (rows > 0)
        page_warning(page,
                     "This page is full, and %s more row%s left out. The listing and the CSV files have all.",
                     figure_count(rows).text, rows == 1 ? " is" : "s are");
}

void page_table(Page *page, const Table *table, PageTableKind kind)
{
    static const char *const kinds[] = {
        [PAGE_FIXED] = "fixed", [PAGE_SORTED] = "sorted", [PAGE_FILTERED] = "sorted filtered"};
    if (table->rows == 0)
        return;
    const Column *columns = (const Column *)table->columns->data;
    page_open(page, "table");
    page_set(page, "kind", kinds[kind]);
    for (guint c = 0; c < table->columns->len; c++) {
        if (columns[c].width > 0) {
            page_open(page, "column");
            page_set(page, "kind", KIND_NAMES[columns[c].kind]);
            page_text(page, columns[c].title, TEXT_NAME_LIMIT);
            page_close(page);
        }
    }
    guint row = 0;
    for (; row < table->rows && !page_is_full(page); row++) {
        page_open(page, "row");
        for (guint c = 0; c < table->columns->len; c++)
            if (columns[c].width > 0)
                add_cell(page, table_cell(table, row, c), columns[c].kind, kind);
        page_close(page);
    }
    page_close(page);
    note_left_out(page, table->rows - row);
}

void page_facts(Page *page, const Table *facts)
{
    if (facts->rows == 0)
        return;
    page_open(page, "facts");
    guint row = 0;
    for (; row < facts->rows && !page_is_full(page); row++) {
        page_open(page, "fact");
        page_set(page, "name", table_cell(facts, row, 0)->text);
        page_set(page, "href", table_cell(facts, row, 1)->link);
        page_text(page, table_cell(facts, row, 1)->text, TEXT_PROSE_LIMIT);
        page_close(page);
    }
    page_close(page);
    note_left_out(page, facts->rows - row);
}

static void add_area(Page *page, const ChartArea *area)
{
    page_open(page, "area");
    set_real(page, "x", "%.1f", area->box.x);
    set_real(page, "y", "%.1f", area->box.y);
    set_real(page, "width", "%.1f", area->box.width);
    set_real(page, "height", "%.1f", area->box.height);
    page_set(page, "href", area->link);
    page_text(page, area->tip, TEXT_LINE_LIMIT);
    page_close(page);
}

void page_chart(Page *page, Chart *chart, const char *description)
{
    g_autofree char *light = chart_file(page, page->charts->len, FALSE);
    g_autofree char *dark = chart_file(page, page->charts->len, TRUE);
    g_ptr_array_add(page->charts, chart);
    page_open(page, "chart");
    page_set(page, "light", light);
    page_set(page, "dark", dark);
    page_set(page, "description", description);
    page_set_number(page, "width", CHART_WIDTH);
    page_set_number(page, "height", chart->height);
    for (guint i = 0; i < chart->areas->len && !page_is_full(page); i++)
        add_area(page, &g_array_index(chart->areas, ChartArea, i));
    page_close(page);
}
