#include "input/costs.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { MNEMONIC, OPERANDS, CYCLES, COLUMNS };

static const double most_cycles = 1e9;

struct Costs {
    GHashTable *rows;  /* "mnemonic operands" -> double */
    GHashTable *known; /* PaInstruction's pair of strings -> Known */
    guint unknown;
};

typedef struct {
    const char *mnemonic, *operands;
    double cycles;
} Known;

typedef struct {
    Costs *costs;
    char delimiter; /* 0 until the header is found */
    guint columns[COLUMNS], width;
} Parser;

/* Assemblers and manuals have several names for one condition. */
static char *canonical_mnemonic(const char *mnemonic)
{
    static const char *const stems[] = {"j", "set", "cmov", "loop"};
    static const char *const conditions[][2] = {
        {"e", "z"},   {"ne", "nz"}, {"a", "nbe"}, {"ae", "nb"}, {"nc", "nb"}, {"nae", "b"}, {"c", "b"},
        {"na", "be"}, {"g", "nle"}, {"ge", "nl"}, {"nge", "l"}, {"ng", "le"}, {"pe", "p"},  {"po", "np"}};
    g_autofree char *name = g_ascii_strdown(mnemonic, -1);
    for (guint s = 0; s < G_N_ELEMENTS(stems); s++)
        for (guint c = 0; g_str_has_prefix(name, stems[s]) && c < G_N_ELEMENTS(conditions); c++)
            if (g_str_equal(name + strlen(stems[s]), conditions[c][0]))
                return g_strconcat(stems[s], conditions[c][1], NULL);
    return g_strdup(g_str_equal(name, "sal") ? "shl" : name);
}

static gboolean is_sized(const char *word, char letter)
{
    return word[0] == letter && word[1] && word[1 + strspn(word + 1, "0123456789")] == '\0';
}

static gboolean is_operand(const char *word)
{
    static const char *const words[] = {"m",   "xmm", "ymm", "zmm", "k",  "st", "mm", "imm",
                                        "rel", "cs",  "ds",  "es",  "fs", "gs", "ss", NULL};
    return is_sized(word, 'r') || is_sized(word, 'm') || g_strv_contains(words, word);
}

/* The key of a form. With `any_size`, each memory operand is "m". `*valid` is cleared on a word that no form
 * has. */
static char *form_key(const char *mnemonic, const char *operands, gboolean any_size, gboolean *valid)
{
    g_autofree char *name = canonical_mnemonic(mnemonic);
    g_autofree char *lower = g_ascii_strdown(operands, -1);
    g_auto(GStrv) words = g_strsplit_set(lower, ",; \t", -1);
    GString *key = g_string_new(name);
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        if (valid && !is_operand(*word))
            *valid = FALSE;
        g_string_append_printf(key, " %s", any_size && is_sized(*word, 'm') ? "m" : *word);
    }
    return g_string_free(key, FALSE);
}

static void add_cell(void *text, size_t length, void *cells)
{
    g_ptr_array_add(cells, g_strstrip(g_strndup(text ? text : "", length)));
}

/* NULL if a quote is out of place. Empty cells at the end are dropped. */
static GPtrArray *split_row(const char *line, char delimiter)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, delimiter);
    gboolean whole = csv_parse(&parser, line, strlen(line), add_cell, NULL, cells) == strlen(line) &&
                     csv_fini(&parser, add_cell, NULL, cells) == 0;
    csv_free(&parser);
    while (cells->len && !*(char *)cells->pdata[cells->len - 1])
        g_ptr_array_set_size(cells, (gint)cells->len - 1);
    return whole ? g_steal_pointer(&cells) : NULL;
}

static gboolean same_word(gconstpointer a, gconstpointer b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

/* The header is the first row that names all three columns, and it settles the delimiter. */
static void try_header(Parser *parser, const char *line)
{
    static const char *const names[COLUMNS] = {"mnemonic", "operands", "cycles"};
    for (const char *delimiter = ",;\t|"; *delimiter && !parser->delimiter; delimiter++) {
        g_autoptr(GPtrArray) cells = split_row(line, *delimiter);
        guint found = 0;
        while (cells && found < COLUMNS &&
               g_ptr_array_find_with_equal_func(cells, names[found], same_word, &parser->columns[found]))
            found++;
        if (found == COLUMNS) {
            parser->delimiter = *delimiter;
            parser->width = cells->len;
        }
    }
}

static gboolean refuse(GError **error, const char *format, const char *value) G_GNUC_PRINTF(2, 0);

static gboolean refuse(GError **error, const char *format, const char *value)
{
    g_set_error(error, INPUT_ERROR, 0, format, value);
    return FALSE;
}

static gboolean parse_cycles(const Parser *parser, const char *cell, double *cycles, GError **error)
{
    if (parser->delimiter != ';' && strchr(cell, ',') &&
        g_regex_match_simple("^[1-9]\\d{0,2},\\d{3}$", cell, 0, 0))
        return refuse(error, "the comma in '%s' could mark thousands or decimals: use a point or no mark",
                      cell);
    g_autofree char *number = g_strdelimit(g_strdup(cell), ",", '.');
    char *end = NULL;
    *cycles = g_ascii_strtod(number, &end);
    if (!*number || *end || !(*cycles >= 0 && *cycles <= most_cycles))
        return refuse(error, "the cycles are '%s', which is not a number from 0 to 1e9", cell);
    return TRUE;
}

static gboolean add_row(Parser *parser, const char *const *cell, GError **error)
{
    const char *mnemonic = cell[MNEMONIC];
    if (!g_str_equal(mnemonic, "*") &&
        (!g_ascii_isalpha(*mnemonic) ||
         mnemonic[strspn(mnemonic, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_ ")]))
        return refuse(error, "'%s' is not a mnemonic", mnemonic);
    double cycles = 0;
    gboolean valid = TRUE;
    g_autofree char *key = form_key(mnemonic, cell[OPERANDS], FALSE, &valid);
    if (!valid)
        return refuse(error,
                      "the operands '%s' are not made of r8..r64 m8..m512 m xmm ymm zmm k st mm imm rel",
                      cell[OPERANDS]);
    if (!parse_cycles(parser, cell[CYCLES], &cycles, error))
        return FALSE;
    const double *earlier = g_hash_table_lookup(parser->costs->rows, key);
    if (earlier && *earlier != cycles)
        return refuse(error, "an earlier row gives other cycles for '%s'", key);
    g_hash_table_insert(parser->costs->rows, g_steal_pointer(&key), g_memdup2(&cycles, sizeof cycles));
    return TRUE;
}

static gboolean parse_line(Parser *parser, const char *line, GError **error)
{
    if (line[strspn(line, " \t\"")] == '#')
        return TRUE;
    if (!parser->delimiter) {
        try_header(parser, line);
        return TRUE;
    }
    g_autoptr(GPtrArray) cells = split_row(line, parser->delimiter);
    if (!cells)
        return refuse(error, "a quote is out of place in '%s'", line);
    if (cells->len > parser->width)
        return refuse(error, "'%s' has more fields than the header: quote a field that holds the delimiter",
                      line);
    const char *cell[COLUMNS];
    for (guint c = 0; c < COLUMNS; c++)
        cell[c] = parser->columns[c] < cells->len ? cells->pdata[parser->columns[c]] : "";
    return cells->len == 0 || same_word(cell[MNEMONIC], "mnemonic") || add_row(parser, cell, error);
}

static guint hash_known(gconstpointer key)
{
    const Known *known = key;
    return g_direct_hash(known->mnemonic) * 31 + g_direct_hash(known->operands);
}

static gboolean same_known(gconstpointer left, gconstpointer right)
{
    const Known *a = left, *b = right;
    return a->mnemonic == b->mnemonic && a->operands == b->operands;
}

Costs *costs_parse(const ProfileTable *table, GError **error)
{
    g_autoptr(Costs) costs = g_new0(Costs, 1);
    costs->rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    costs->known = g_hash_table_new_full(hash_known, same_known, g_free, NULL);
    Parser parser = {.costs = costs};
    for (guint i = 0; i < table->lines->len; i++) {
        if (!parse_line(&parser, PA_AT(table->lines, ProfileLine, i)->text, error)) {
            g_prefix_error(error, "%s:%u: ", table->name, i + 1);
            return NULL;
        }
    }
    if (g_hash_table_size(costs->rows) == 0) {
        refuse(error,
               parser.delimiter ? "%s:1: the table has no rows"
                                : "%s:1: the header 'mnemonic,operands,cycles' is missing",
               table->name);
        return NULL;
    }
    return g_steal_pointer(&costs);
}

void costs_free(Costs *costs)
{
    if (!costs)
        return;
    g_hash_table_unref(costs->rows);
    g_hash_table_unref(costs->known);
    g_free(costs);
}

static const double *find_row(const Costs *costs, const char *mnemonic, const char *operands,
                              gboolean any_size)
{
    g_autofree char *key = form_key(mnemonic, operands, any_size, NULL);
    return g_hash_table_lookup(costs->rows, key);
}

double costs_lookup(Costs *costs, const char *mnemonic, const char *operands)
{
    Known form = {mnemonic, operands, 1};
    const Known *known = g_hash_table_lookup(costs->known, &form);
    if (known)
        return known->cycles;
    const double *row = find_row(costs, mnemonic, operands, FALSE);
    row = row ? row : find_row(costs, mnemonic, operands, TRUE);
    row = row ? row : find_row(costs, mnemonic, "", FALSE);
    row = row ? row : find_row(costs, "*", operands, FALSE);
    row = row ? row : find_row(costs, "*", "", FALSE);
    if (row)
        form.cycles = *row;
    else
        costs->unknown++;
    g_hash_table_add(costs->known, g_memdup2(&form, sizeof form));
    return form.cycles;
}

guint costs_unknown(const Costs *costs)
{
    return costs->unknown;
}
