/* Reads LLVM's optimization records: a YAML document for each, tagged !Passed, !Missed or !Analysis. The
 * reasons for a miss are the vectorizer's analyses that come before it. */
#include "outline/span.h"
#include "remarks/collector.h"

#include <yaml.h>

/* By "Pass Name". */
static const CollectorRule kinds[] = {
    {"loop-vectorize Vectorized", "vectorization"},
    {"loop-vectorize Interleaved", "interleaving"},
    {"loop-unroll-and-jam ", "unroll-and-jam"},
    {"loop-unroll Peeled", "peeling"},
    {"loop-unroll ", "unrolling"},
    {"loop-distribute ", "distribution"},
    {"loop-interchange ", "interchange"},
    {"loop-idiom ", "idiom"},
    {"loop-delete ", "deletion"},
    {"loop-fusion ", "fusion"},
    {"loop-flatten ", "flattening"},
    {"loop-versioning", "versioning"},
    {NULL, NULL},
};

/* By "Name message". An empty cause marks what is no reason. */
static const CollectorRule causes[] = {
    {"Interleaving", ""},
    {"AllDisabled", ""},
    {"-fno-math-errno", "math-errno"},
    {"CantReorderFPOps", "reduction"},
    {"CantReorderMemOps", "aliasing"},
    {"CantIdentifyArrayBounds", "aliasing"},
    {"CantCheckMemDeps", "aliasing"},
    {"UnsafeDep", "dependence"},
    {"UnsafeMemDep", "dependence"},
    {"invariant address", "dependence"},
    {"Libcall", "call"},
    {"CantVectorizeCall", "call"},
    {"NonSimple", "call"},
    {"NumberOfIterations", "trip-count"},
    {"EarlyExit", "early-exit"},
    {"exiting block", "early-exit"},
    {"NotInnerMost", "outer-loop"},
    {"CFG", "control-flow"},
    {"Switch", "control-flow"},
    {"ConditionalStore", "control-flow"},
    {"NonReductionValue", "recurrence"},
    {"ValueUsedOutside", "recurrence"},
    {"Induction", "recurrence"},
    {"TripCount", "few-trips"},
    {"SingleIteration", "few-trips"},
    {"OptForSize", "disabled"},
    {"ExplicitlyDisabled", "disabled"},
    {"NotBeneficial", "cost"},
    {"RunTimeChecks", "cost"},
    {"CantVectorize", "unsupported"},
    {NULL, "other"},
};

typedef struct {
    Collector *collector;
    Paths *paths;
    yaml_document_t *document;
    GArray *reasons; /* Remark: those of the attempt under way, with interned strings */
} Reader;

static const char *text_of(const yaml_node_t *node)
{
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static const yaml_node_t *field(const Reader *reader, const yaml_node_t *map, const char *key)
{
    if (!map || map->type != YAML_MAPPING_NODE)
        return NULL;
    for (yaml_node_pair_t *pair = map->data.mapping.pairs.start; pair < map->data.mapping.pairs.top; pair++)
        if (strcmp(text_of(yaml_document_get_node(reader->document, pair->key)), key) == 0)
            return yaml_document_get_node(reader->document, pair->value);
    return NULL;
}

static guint number_of(const yaml_node_t *node)
{
    guint64 number = 0;
    return g_ascii_string_to_unsigned(text_of(node), 10, 0, G_MAXINT, &number, NULL) ? number : 0;
}

/* The message is the first value of each argument. The caller frees it. */
static char *read_arguments(const Reader *reader, const yaml_node_t *list, Remark *remark)
{
    GString *message = g_string_new(NULL);
    gboolean is_list = list && list->type == YAML_SEQUENCE_NODE;

    for (yaml_node_item_t *item = is_list ? list->data.sequence.items.start : NULL;
         item && item < list->data.sequence.items.top; item++) {
        const yaml_node_t *argument = yaml_document_get_node(reader->document, *item);
        if (argument->type != YAML_MAPPING_NODE ||
            argument->data.mapping.pairs.start == argument->data.mapping.pairs.top)
            continue;
        g_string_append(message, text_of(yaml_document_get_node(reader->document,
                                                                argument->data.mapping.pairs.start->value)));
        remark->width += number_of(field(reader, argument, "VectorizationFactor"));
        remark->interleave += number_of(field(reader, argument, "InterleaveCount"));
        remark->said.amount += number_of(field(reader, argument, "UnrollCount"));
        remark->said.amount += number_of(field(reader, argument, "PeelCount"));
    }
    return g_string_free(message, FALSE);
}

/* Adds the reasons that were gathered, as being about `loop`. */
static void add_reasons(Reader *reader, const Remark *loop)
{
    gboolean has_reason = FALSE;

    for (guint i = 0; i < reader->reasons->len; i++) {
        Remark reason = g_array_index(reader->reasons, Remark, i);
        /* "instruction cannot be vectorized" only repeats the reason before it. */
        if (reason.symbol != loop->symbol || (has_reason && strcmp(reason.said.cause, "unsupported") == 0))
            continue;
        has_reason = TRUE;
        reason.loop_file = loop->file;
        reason.loop_line = loop->said.line;
        reason.loop_column = loop->said.column;
        if (!reason.file) {
            reason.file = loop->file;
            reason.said.line = loop->said.line;
            reason.said.column = loop->said.column;
        }
        if (loop->file)
            collector_add(reader->collector, reason);
    }
    g_array_set_size(reader->reasons, 0);
}

static void read_success(Reader *reader, Remark remark, const char *pass, const char *name)
{
    g_autofree char *key = g_strconcat(pass, " ", name, NULL);

    remark.said.kind = collector_classify(kinds, key);
    remark.said.done = TRUE;
    remark.complete = strcmp(name, "FullyUnrolled") == 0;
    if (strcmp(name, "Interleaved") == 0) {
        remark.width = 1;
        remark.said.amount = remark.interleave;
        add_reasons(reader, &remark);
    }
    g_array_set_size(reader->reasons, 0);
    /* These name the function around the loop, and would differ for each inlined copy. */
    if (strcmp(pass, "loop-idiom") == 0)
        remark.said.message = strstr(remark.said.message, "llvm.memset")    ? "loop replaced by memset"
                              : strstr(remark.said.message, "llvm.memcpy")  ? "loop replaced by memcpy"
                              : strstr(remark.said.message, "llvm.memmove") ? "loop replaced by memmove"
                                                                            : remark.said.message;
    if (remark.said.kind && remark.file)
        collector_add(reader->collector, remark);
}

static void read_miss(Reader *reader, Remark remark, const char *name, gboolean final)
{
    g_autofree char *key = g_strconcat(name, " ", remark.said.message, NULL);

    remark.said.kind = "vectorization";
    remark.said.cause = collector_classify(causes, key);
    remark.said.message = g_intern_string(remark.said.message);
    remark.width = remark.interleave = 0;
    if (*remark.said.cause && (strcmp(name, "MissedDetails") != 0 || reader->reasons->len == 0))
        g_array_append_val(reader->reasons, remark);
    if (final)
        add_reasons(reader, &remark);
}

static void read_record(Reader *reader, const yaml_node_t *record)
{
    const yaml_node_t *location = field(reader, record, "DebugLoc");
    const char *tag = record->tag ? (const char *)record->tag : "";
    const char *pass = text_of(field(reader, record, "Pass"));
    const char *name = text_of(field(reader, record, "Name"));
    guint line = number_of(field(reader, location, "Line"));
    const char *file =
        line ? paths_resolve_partial(reader->paths, text_of(field(reader, location, "File"))) : NULL;
    Remark remark = collector_start(file, line, number_of(field(reader, location, "Column")));
    g_autofree char *message = read_arguments(reader, field(reader, record, "Args"), &remark);

    remark.said.message = message;
    remark.symbol = g_intern_string(text_of(field(reader, record, "Function")));
    if (strcmp(tag, "!Passed") == 0)
        read_success(reader, remark, pass, name);
    else if (strcmp(pass, "loop-vectorize") == 0 || (!*pass && g_str_has_prefix(tag, "!Analysis")))
        read_miss(reader, remark, name,
                  strcmp(tag, "!Missed") == 0); /* a forced loop's analyses name no pass */
}

gboolean remarks_read_llvm(GArray *remarks, const char *path, Paths *paths, GError **error)
{
    g_auto(Collector) collector = {0};
    if (!collector_open(&collector, remarks, path, error))
        return FALSE;

    g_autoptr(GArray) reasons = g_array_new(FALSE, FALSE, sizeof(Remark));
    Span text = collector.file ? span_of_file(collector.file) : (Span){"", ""};
    yaml_parser_t parser;
    yaml_document_t document;
    Reader reader = {&collector, paths, &document, reasons};
    gboolean more = yaml_parser_initialize(&parser);

    yaml_parser_set_input_string(&parser, (const unsigned char *)text.at, span_length(text));
    while (more && yaml_parser_load(&parser, &document)) {
        const yaml_node_t *record = yaml_document_get_root_node(&document);
        more = record != NULL;
        if (record)
            read_record(&reader, record);
        yaml_document_delete(&document);
    }
    if (more)
        g_set_error(error, REMARKS_ERROR, 0, "%s:%zu: cannot read the optimization record: %s", path,
                    parser.problem_mark.line + 1, parser.problem ? parser.problem : "out of memory");
    yaml_parser_delete(&parser);
    return !more;
}
