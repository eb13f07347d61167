/* Queries a CSV table on standard input, for the end-to-end tests. An unknown column is an error.
 *
 *   csv where TEST...    the header and the rows that pass each test: COLUMN=TEXT, or COLUMN~GLOB
 *   csv get COLUMN...    those cells, parted by spaces, a line for each row
 *   csv sum COLUMN...    the sum of each column; an empty cell adds nothing
 *   csv count            the number of rows */
#include <csv.h>
#include <fnmatch.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

G_GNUC_NORETURN static void stop(const char *problem, const char *subject)
{
    fprintf(stderr, "csv: %s: %s\n", problem, subject);
    exit(2);
}

/* A table is a list of rows, the header first. While it is read, its last row is the open one. */
static void open_row(int terminator, void *table)
{
    (void)terminator;
    g_ptr_array_add(table, g_ptr_array_new_with_free_func(g_free));
}

static void add_cell(void *text, size_t length, void *data)
{
    GPtrArray *table = data;
    g_ptr_array_add(table->pdata[table->len - 1], length ? g_strndup(text, length) : g_strdup(""));
}

static guint width(const GPtrArray *table, guint row)
{
    return ((GPtrArray *)table->pdata[row])->len;
}

static const char *cell(const GPtrArray *table, guint row, guint column)
{
    return ((GPtrArray *)table->pdata[row])->pdata[column];
}

static GPtrArray *read_table(void)
{
    GPtrArray *table = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    struct csv_parser parser;
    char buffer[BUFSIZ];
    size_t length;

    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    open_row(0, table);
    while ((length = fread(buffer, 1, sizeof buffer, stdin)) > 0) {
        if (csv_parse(&parser, buffer, length, add_cell, open_row, table) != length)
            stop("malformed input", csv_strerror(csv_error(&parser)));
    }
    if (csv_fini(&parser, add_cell, open_row, table) != 0)
        stop("malformed input", "an open quote");
    csv_free(&parser);
    g_ptr_array_remove_index(table, table->len - 1);

    if (table->len == 0)
        stop("malformed input", "no header");
    for (guint row = 1; row < table->len; row++) {
        if (width(table, row) != width(table, 0))
            stop("a row is not as wide as the header", cell(table, row, 0));
    }
    return table;
}

/* The column that an argument names, up to its operator if it has one. */
static guint find_column(const GPtrArray *table, const char *argument)
{
    g_autofree char *name = g_strndup(argument, strcspn(argument, "=~"));
    for (guint column = 0; column < width(table, 0); column++) {
        if (g_str_equal(cell(table, 0, column), name))
            return column;
    }
    stop("no such column", name);
}

static gboolean passes(const GPtrArray *table, guint row, char **tests)
{
    for (; *tests; tests++) {
        const char *text = cell(table, row, find_column(table, *tests));
        const char *sign = strpbrk(*tests, "=~");
        if (!sign)
            stop("not a test", *tests);
        if ((*sign == '=' ? strcmp(sign + 1, text) : fnmatch(sign + 1, text, 0)) != 0)
            return FALSE;
    }
    return TRUE;
}

static void print_where(const GPtrArray *table, char **tests)
{
    for (guint row = 0; row < table->len; row++) {
        if (row > 0 && !passes(table, row, tests))
            continue;
        for (guint column = 0; column < width(table, row); column++) {
            csv_fwrite(stdout, cell(table, row, column), strlen(cell(table, row, column)));
            putchar(column + 1 < width(table, row) ? ',' : '\n');
        }
    }
}

static void print_cells(const GPtrArray *table, char **columns)
{
    for (guint row = 1; row < table->len; row++) {
        for (char **name = columns; *name; name++)
            printf("%s%c", cell(table, row, find_column(table, *name)), name[1] ? ' ' : '\n');
    }
}

static void print_sums(const GPtrArray *table, char **columns)
{
    for (char **name = columns; *name; name++) {
        guint column = find_column(table, *name);
        long double sum = 0;
        for (guint row = 1; row < table->len; row++) {
            char *end;
            sum += strtold(cell(table, row, column), &end);
            if (*end)
                stop("not a number", cell(table, row, column));
        }
        printf("%.18Lg%c", sum, name[1] ? ' ' : '\n');
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        stop("usage", "csv where|get|sum|count [ARGUMENT]...");

    g_autoptr(GPtrArray) table = read_table();
    for (int i = 2; i < argc; i++)
        find_column(table, argv[i]);

    if (g_str_equal(argv[1], "where"))
        print_where(table, argv + 2);
    else if (g_str_equal(argv[1], "get"))
        print_cells(table, argv + 2);
    else if (g_str_equal(argv[1], "sum"))
        print_sums(table, argv + 2);
    else if (g_str_equal(argv[1], "count"))
        printf("%u\n", table->len - 1);
    else
        stop("no such query", argv[1]);
    return 0;
}
