#include "text/table.h"

#include "text/text.h"

#include <math.h>

enum { GAP = 2, DEPTH_LIMIT = 60 };

Table *table_new(void)
{
    Table *table = g_new0(Table, 1);
    table->columns = g_array_sized_new(FALSE, FALSE, sizeof(Column), 16);
    table->cells = g_array_sized_new(FALSE, FALSE, sizeof(Cell), 16);
    table->strings = g_string_chunk_new(512);
    table->scratch = g_string_sized_new(128);
    return table;
}

void table_free(Table *table)
{
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_string_chunk_free(table->strings);
    g_string_free(table->scratch, TRUE);
    g_free(table);
}

void table_add_row(Table *table)
{
    g_assert(table->filled == table->columns->len);
    table->rows++;
    table->filled = 0;
}

const char *table_keep(Table *table, const char *text)
{
    return text ? g_string_chunk_insert(table->strings, text) : NULL;
}

static Cell *add_cell(Table *table, const char *title, ColumnKind kind, const char *text)
{
    if (table->rows == 1) {
        Column column = {table_keep(table, title), kind, 0};
        g_array_append_val(table->columns, column);
    }
    g_assert(table->filled < table->columns->len);
    Cell cell = {.text = "", .value = NAN, .bar = NAN};
    if (text && *text) {
        cell.width = text_append(g_string_truncate(table->scratch, 0), text, TEXT_PROSE_LIMIT);
        cell.text = table_keep(table, table->scratch->str);
    }
    Column *column = &g_array_index(table->columns, Column, table->filled++);
    column->width = MAX(column->width, cell.width);
    g_array_append_val(table->cells, cell);
    return &g_array_index(table->cells, Cell, table->cells->len - 1);
}

void table_skip_to(Table *table, const char *title)
{
    while (table->filled < table->columns->len &&
           g_strcmp0(g_array_index(table->columns, Column, table->filled).title, title) != 0)
        add_cell(table, NULL, COLUMN_WORDS, NULL);
}

Cell *table_add_words(Table *table, const char *title, const char *words)
{
    return add_cell(table, title, COLUMN_WORDS, words);
}

Cell *table_add_code(Table *table, const char *title, const char *code)
{
    g_autofree char *shortened =
        code && strlen(code) > TEXT_NAME_LIMIT ? text_shorten(code, TEXT_NAME_LIMIT) : NULL;
    return add_cell(table, title, COLUMN_CODE, shortened ? shortened : code);
}

Cell *table_add_figure(Table *table, const char *title, Figure figure)
{
    Cell *cell = add_cell(table, title, COLUMN_NUMBER, figure.text);
    cell->value = figure.value;
    return cell;
}

Cell *table_add_fact(Table *table, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_add_row(table);
    table_add_words(table, "", name);
    return table_add_words(table, "", text);
}

const Cell *table_cell(const Table *table, guint row, guint column)
{
    return &g_array_index(table->cells, Cell, row * table->columns->len + column);
}

static guint indent_of(const Cell *cell)
{
    return GAP * MIN(cell->depth, DEPTH_LIMIT);
}

static void print_cell(GString *out, const Cell *cell, ColumnKind kind, guint width)
{
    guint slack = width - cell->width - indent_of(cell);
    if (kind != COLUMN_NUMBER) {
        text_pad(out, indent_of(cell));
        text_pad(g_string_append(out, cell->text), slack + GAP);
    } else {
        text_pad(out, cell->width ? slack : slack - 1);
        text_pad(g_string_append(out, cell->width ? cell->text : "-"), GAP);
    }
}

void table_print(const Table *table, GString *out, guint indent)
{
    if (table->rows == 0)
        return;
    g_autofree guint *widths = g_new0(guint, table->columns->len);
    const Column *columns = (const Column *)table->columns->data;
    text_pad(out, indent);
    for (guint c = 0; c < table->columns->len; c++) {
        if (columns[c].width == 0)
            continue;
        Cell title = {
            .width = text_append(g_string_truncate(table->scratch, 0), columns[c].title, TEXT_NAME_LIMIT)};
        title.text = table->scratch->str;
        widths[c] = title.width;
        for (guint row = 0; row < table->rows; row++)
            widths[c] =
                MAX(widths[c], table_cell(table, row, c)->width + indent_of(table_cell(table, row, c)));
        print_cell(out, &title, columns[c].kind, widths[c]);
    }
    text_end_line(out);
    for (guint row = 0; row < table->rows; row++) {
        text_pad(out, indent);
        for (guint c = 0; c < table->columns->len; c++)
            if (widths[c] > 0)
                print_cell(out, table_cell(table, row, c), columns[c].kind, widths[c]);
        text_end_line(out);
    }
}

void table_print_facts(const Table *facts, GString *out, guint indent)
{
    enum { LEAST_WIDTH = 8 }; /* so that most lists line up with each other */
    for (guint row = 0; row < facts->rows; row++) {
        guint width = MAX(g_array_index(facts->columns, Column, 0).width, LEAST_WIDTH);
        text_pad(out, indent);
        print_cell(out, table_cell(facts, row, 0), COLUMN_WORDS, width);
        text_wrap(out, table_cell(facts, row, 1)->text, indent + width + GAP);
    }
}
