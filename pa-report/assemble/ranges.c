/* The ranges and their children: numbers, modes, sums and warnings. */
#include "assemble/passes.h"

#include <string.h>

typedef struct {
    const Unit *unit;
    const PaRange *range;
} Mention;

static int compare_texts(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

/* Units that were built with one ranges file list the same ranges, and those keep their order. */
static int compare_mentions(gconstpointer left, gconstpointer right)
{
    const PaRange *a = ((const Mention *)left)->range, *b = ((const Mention *)right)->range;
    int order = ORDER(a->row, b->row);
    order = order ? order : compare_texts(a->file, b->file);
    order = order ? order : compare_texts(a->module, b->module);
    order = order ? order : ORDER(a->first_line, b->first_line);
    order = order ? order : ORDER(a->last_line, b->last_line);
    return order ? order : ORDER(a->mode, b->mode);
}

void pass_range_numbers(Passes *passes)
{
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    for (const Unit *unit = passes->units; unit < passes->units + passes->unit_count; unit++)
        for (guint r = 0; !unit->usage->stale && r < unit->map->ranges->len; r++)
            g_array_append_vals(mentions, &(Mention){unit, PA_AT(unit->map->ranges, PaRange, r)}, 1);
    g_array_sort(mentions, compare_mentions);
    for (guint m = 0, number = 0; m < mentions->len; m++) {
        const Mention *mention = PA_AT(mentions, Mention, m);
        number += m == 0 || compare_mentions(mention - 1, mention) != 0;
        mention->unit->ranges[mention->range - (const PaRange *)mention->unit->map->ranges->data] = number;
    }
}

/* A range, or a part in one, before it is known which rows are shown. */
typedef struct Node {
    GPtrArray *children;
    const PaRange *range; /* a range of the file */
    gboolean matched;
    ModelFunction *function; /* one that the range names */
    const Code *code;        /* a child */
    guint index;
    gboolean probed; /* it, or a part inside it */
} Node;

static void free_node(gpointer node)
{
    g_ptr_array_unref(((Node *)node)->children);
    g_free(node);
}

static Node *new_node(GPtrArray *all)
{
    Node *node = g_new0(Node, 1);
    node->children = g_ptr_array_new();
    g_ptr_array_add(all, node);
    return node;
}

static void describe_ranges(Model *model, GPtrArray *nodes, const Unit *unit)
{
    for (guint r = 0; r < unit->map->ranges->len; r++) {
        const PaRange *range = PA_AT(unit->map->ranges, PaRange, r);
        while (nodes->len < unit->ranges[r])
            new_node(nodes);
        Node *node = nodes->pdata[unit->ranges[r] - 1];
        node->range = range;
        node->matched |= range->matched;
        const ModelLoop *cut = unit_loop(unit, range->cuts);
        g_autofree char *subject = cut ? g_strdup_printf("range %u", unit->ranges[r]) : NULL;
        if (cut)
            model_add_note(
                model, MODEL_NOTE_WARNING, subject,
                "lines %u to %u cut through the loop at %s:%u-%u; a range takes a loop whole if the loop "
                "starts in it, and else not at all",
                range->first_line, range->last_line, cut->file->path, cut->first_line, cut->last_line);
    }
}

/* Ranges may nest. A part hangs below the part around it only if one range takes both. */
static void add_children(const Passes *passes, GPtrArray *nodes, const Code *code)
{
    guint first = code->function->first_part, count = code->function->part_count;
    g_autofree guint *order = parts_in_order(code);
    g_autofree Node **made = g_new0(Node *, count);
    g_autofree guint *depths = g_new0(guint, count);
    for (guint p = 0; p < count; p++) {
        const PaPart *part = code_part(code, order[p]);
        Node *range = part->range ? nodes->pdata[code->unit->ranges[part->range - 1] - 1] : NULL;
        if (range && part->kind == PA_PART_FUNCTION)
            range->function = passes->function_of[code->unit->first_part + first + order[p]];
        if (!range || part->kind == PA_PART_FUNCTION)
            continue;
        guint above = part->parent - first;
        gboolean nested = part->parent >= 0 && made[above] && code_part(code, above)->range == part->range &&
                          depths[above] < DEEPEST_NEST;
        Node *node = made[order[p]] = new_node(nodes);
        node->code = code;
        node->index = order[p];
        depths[order[p]] = nested ? depths[above] + 1 : 0;
        g_ptr_array_add((nested ? made[above] : range)->children, node);
    }
}

static gboolean find_probed(Node *node)
{
    node->probed = node->code && node->code->parts[node->index];
    for (guint c = 0; c < node->children->len; c++)
        node->probed |= find_probed(node->children->pdata[c]);
    return node->probed;
}

/* Events are not scaled up, so one that covers few entries must not pass for the count of all. */
static void flag_partial_events(const Model *model, ModelRange *row, const ModelPart *part)
{
    for (guint e = 0; e < model->events->len; e++)
        if (!isnan(part->events[e]) && part->measured_entries < part->entries)
            row->remark = "events cover only the measured entries";
}

static void describe_child(const Passes *passes, ModelRange *row, ModelPart *part)
{
    row->part = part;
    row->file = part->file ? part->file->path : "";
    row->module = part->loop && *part->loop->function ? part->loop->function : part->function;
    row->first_line = part->first_line;
    row->last_line = part->last_line;
    row->entries = part->entries;
    row->measured_entries = part->measured_entries;
    row->time = part->time;
    row->time.method = source_of(passes, part)->total_method;
    row->remark = part->entries == 0 ? "never ran" : "";
    for (guint e = 0; e < passes->model->events->len; e++)
        row->events[e] = part->events[e];
    flag_partial_events(passes->model, row, part);
    part->range = row;
    part->label = row->number;
}

static void add_rows(const Passes *passes, ModelRange *parent, const Node *node)
{
    for (guint c = 0; c < node->children->len; c++) {
        const Node *child = node->children->pdata[c];
        ModelPart *part = child->code->parts[child->index];
        if (!child->probed)
            continue;
        if (parent->mode == PA_MODE_ENTIRE) {
            if (part)
                part->range = parent;
            add_rows(passes, parent, child);
            continue;
        }
        g_autofree char *number = g_strdup_printf("%s.%u", parent->number, c + 1);
        ModelRange *row = model_add_range(passes->model);
        row->number = model_text(passes->model, number);
        row->depth = parent->depth + 1;
        row->parent = parent;
        row->mode = parent->mode;
        row->shown = part != NULL;
        g_ptr_array_add(parent->children, row);
        if (part)
            describe_child(passes, row, part);
        add_rows(passes, row, child);
    }
}

/* Adds the outermost parts with probes below `node`. Returns how many of them ran. */
static guint sum_children(const Passes *passes, ModelRange *row, const Node *node, Tally *totals,
                          const ModelPart **last)
{
    guint ran = 0;
    for (guint c = 0; c < node->children->len; c++) {
        const Node *child = node->children->pdata[c];
        const ModelPart *part = child->code->parts[child->index];
        if (!part) {
            ran += sum_children(passes, row, child, totals, last);
        } else if (!isnan(part->time.total)) {
            tally_add(totals, part->time.total, source_of(passes, part)->total_method, 0);
            add_measured(&row->time.total, part->time.total);
            add_measured(&row->time.self, part->time.self);
            for (guint e = 0; e < passes->model->events->len; e++)
                add_measured(&row->events[e], part->events[e]);
            flag_partial_events(passes->model, row, part);
            *last = part;
            ran++;
        }
    }
    return ran;
}

static void explain_empty(Model *model, ModelRange *row, const Node *node)
{
    g_autofree char *subject = g_strdup_printf("range %s", row->number);
    g_autofree char *lines =
        row->first_line ? g_strdup_printf(",%u,%u", row->first_line, row->last_line) : g_strdup("");
    if (!node->matched) {
        row->remark = "matched nothing";
        row->shown = TRUE;
        model_add_note(model, MODEL_NOTE_WARNING, subject,
                       "%s,%s%s (line %u of the ranges file) matched nothing in %s", row->file, row->module,
                       lines, node->range->row, model->ran ? "the programs that ran" : "this file");
    } else if (node->children->len) {
        row->remark = "has no child that its mode takes";
        model_add_note(model, MODEL_NOTE_WARNING, subject, "%s,%s%s was not split, so %s takes nothing of it",
                       row->file, row->module, lines, map_modes[row->mode]);
    } else {
        row->remark = "deleted by the optimizer";
        row->shown = TRUE;
    }
}

static ModelRange *add_range(const Passes *passes, Node *node, guint number)
{
    Model *model = passes->model;
    ModelRange *row = model_add_range(model);
    g_autofree char *text = g_strdup_printf("%u", number);
    row->number = model_text(model, text);
    row->mode = node->range->mode;
    row->shown = row->mode == PA_MODE_ALL || row->mode == PA_MODE_ENTIRE;
    row->file = model_text(model, node->range->file);
    row->module = model_text(model, node->range->module);
    row->first_line = node->range->first_line;
    row->last_line = node->range->last_line;
    if (!find_probed(node) && node->function) {
        row->time = node->function->time;
        row->entries = node->function->calls;
    } else if (!node->probed) {
        explain_empty(model, row, node);
    } else {
        Tally totals = {0};
        const ModelPart *last = NULL;
        guint ran = sum_children(passes, row, node, &totals, &last);
        row->time.method = tally_method(&totals);
        row->remark = ran || !model->ran ? row->remark : "never ran";
        if (ran == 1 && row->mode == PA_MODE_ENTIRE) {
            row->entries = last->entries;
            row->measured_entries = last->measured_entries;
        }
        add_rows(passes, row, node);
    }
    return row;
}

/* Where one child calls another, their sum holds the callee twice. A range without rows below it can do
 * better. */
static void correct_overlaps(const Passes *passes, const GPtrArray *rows)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (guint r = 0; r < rows->len; r++)
        g_hash_table_insert(numbers, rows->pdata[r], GUINT_TO_POINTER(r + 1));
    g_autofree gint *groups = g_new(gint, passes->number_count);
    for (guint n = 0; n < passes->number_count; n++) {
        const ModelRange *row = passes->part_of[n] ? passes->part_of[n]->range : NULL;
        while (row && row->parent)
            row = row->parent;
        groups[n] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, row)) - 1;
    }
    g_autofree guint64 *once = account_group_totals(passes->account, groups, rows->len);
    for (guint r = 0; r < rows->len; r++) {
        ModelRange *row = rows->pdata[r];
        if (once[r] == 0 || !(row->time.total > SECONDS(once[r])))
            continue;
        g_autofree char *subject = g_strdup_printf("range %s", row->number);
        if (row->mode == PA_MODE_ENTIRE)
            row->time.total = SECONDS(once[r]);
        else if (row->shown && row->time.total > 1.01 * SECONDS(once[r]))
            model_add_note(passes->model, MODEL_NOTE_INFO, subject,
                           "its time is the sum of children that call each other; counted once it is %.6f s",
                           SECONDS(once[r]));
    }
}

void pass_ranges(Passes *passes)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(free_node);
    for (guint u = 0; u < passes->unit_count; u++)
        if (!passes->units[u].usage->stale)
            describe_ranges(passes->model, nodes, &passes->units[u]);
    guint count = nodes->len;
    if (count == 0)
        return;
    for (guint c = 0; c < passes->codes->len; c++)
        add_children(passes, nodes, PA_AT(passes->codes, Code, c));
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint r = 0; r < count; r++)
        g_ptr_array_add(rows, add_range(passes, nodes->pdata[r], r + 1));
    if (passes->account)
        correct_overlaps(passes, rows);
}
