/* Reads GCC's -fopt-info text: "FILE:LINE:COLUMN: optimized: TEXT", or "missed". Other lines continue a
 * message. The reason for a miss is the message that follows "couldn't vectorize loop", wherever it stands.
 */
#include "outline/span.h"
#include "remarks/collector.h"

static const CollectorRule kinds[] = {
    {"basic block", "slp"},
    {"loop vectorized", "vectorization"},
    {"unroll and jam", "unroll-and-jam"},
    {"unrolled", "unrolling"},
    {"peeled", "peeling"},
    {"versioned", "versioning"},
    {"distributed", "distribution"},
    {"interchanged", "interchange"},
    {"nswitching", "unswitching"},
    {"loop split", "splitting"},
    {"loop nest optimized", "polyhedral"},
    {NULL, NULL},
};

static const CollectorRule causes[] = {
    {"nested loops", "outer-loop"},
    {"inner loop", "outer-loop"},
    {"inner-loop", "outer-loop"},
    {"outer loop", "outer-loop"},
    {"outerloop", "outer-loop"},
    {"multiple exits", "early-exit"},
    {"early exit", "early-exit"},
    {"early break", "early-exit"},
    {"control flow", "control-flow"},
    {"latch block not empty", "control-flow"},
    {"can throw", "control-flow"},
    {"abnormal", "control-flow"},
    {"number of iterations", "trip-count"},
    {"iteration count", "few-trips"},
    {"clobbers memory", "call"},
    {"function call", "call"},
    {"volatile", "call"},
    {"involving gather", "dependence"},
    {"alias", "aliasing"},
    {"dependence", "dependence"},
    {"bad dist", "dependence"},
    {"reduction", "reduction"},
    {"unsupported use in stmt", "recurrence"},
    {"used after loop", "recurrence"},
    {"live stmt", "recurrence"},
    {"relevant phi", "recurrence"},
    {"def-use", "recurrence"},
    {"access", "access-pattern"},
    {"data ref", "access-pattern"},
    {"gather", "access-pattern"},
    {"scatter", "access-pattern"},
    {"strided", "access-pattern"},
    {"interleav", "access-pattern"},
    {"unaligned", "access-pattern"},
    {"evolution", "access-pattern"},
    {"profitable", "cost"},
    {"worthwhile", "cost"},
    {"cost", "cost"},
    {"peel", "cost"},
    {"epilog", "cost"},
    {"for size", "disabled"},
    {"simd if(0)", "disabled"},
    {"not supported", "unsupported"},
    {"unsupported", "unsupported"},
    {NULL, "other"},
};

typedef struct {
    Span position, text;
} Message;

typedef struct {
    Collector *collector;
    Paths *paths;
    Message last;                  /* the miss before this one */
    Message verdict, first_reason; /* of the first vector size that was tried for a loop */
    Remark vectorized;             /* the last loop that was, while its epilogue may follow */
} Reader;

/* The first number after `phrase`, or 0. */
static guint number_after(const char *text, const char *phrase)
{
    Span rest = {text, text + strlen(text)};
    guint number = 0;

    if (!span_skip_past(&rest, phrase))
        return 0;
    rest.at += strcspn(rest.at, "0123456789");
    span_take_number(&rest, &number);
    return number;
}

static void cut_at(char *text, const char *phrase)
{
    char *found = strstr(text, phrase);
    if (found)
        *found = '\0';
}

static gboolean same_loop(const Remark *a, const Remark *b)
{
    return a->loop_file == b->loop_file && a->loop_line == b->loop_line && a->loop_column == b->loop_column;
}

/* Before release 15 an epilogue is only a second message for the loop, with narrower vectors. */
static char *word_vectorization(Reader *reader, Remark *remark, const char *text)
{
    gboolean said = g_str_has_prefix(text, "epilogue");

    remark->said.amount = 8 * number_after(text, strstr(text, " byte") ? "using " : "\n");
    remark->epilogue = said || (same_loop(remark, &reader->vectorized) &&
                                remark->said.amount < reader->vectorized.said.amount);
    reader->vectorized = remark->epilogue ? (Remark){0} : *remark;
    return g_strconcat(remark->epilogue && !said ? "epilogue " : "", text, NULL);
}

/* Loop numbers, profile counts and SSA names are taken out: they would make equal remarks differ. */
static void read_success(Reader *reader, Remark remark, char *text)
{
    const char *kind = collector_classify(kinds, text);
    g_autofree char *message = NULL;
    if (!kind)
        return;

    cut_at(text, " (header execution count");
    cut_at(text, " on semi-invariant");
    if (strcmp(kind, "vectorization") == 0) {
        message = word_vectorization(reader, &remark, text);
    } else if (strcmp(kind, "slp") == 0) {
        remark.said.amount = 8 * number_after(text, "using ");
    } else if (strcmp(kind, "unrolling") == 0) {
        remark.complete = strstr(text, "completely") != NULL;
        remark.said.amount =
            remark.complete ? number_after(text, "with ") : number_after(text, "unrolled ") + 1;
    } else if (strcmp(kind, "unroll-and-jam") == 0) {
        remark.said.amount = number_after(text, "factor ");
    } else if (strcmp(kind, "distribution") == 0) {
        remark.said.amount = number_after(text, "split to ") + number_after(text, " and ");
        message =
            g_strconcat(strstr(text, "nest") ? "loop nest " : "loop ", strstr(text, "distributed"), NULL);
    } else if (strcmp(kind, "unswitching") == 0) {
        message = g_strdup("loop unswitched on a condition that does not change in it");
    } else if (g_str_has_prefix(text, "peeled loop")) {
        remark.said.amount = number_after(text, ", ");
        message = g_strdup_printf("loop peeled %u times", remark.said.amount);
    }
    remark.said.kind = kind;
    remark.said.done = TRUE;
    remark.said.message = message ? message : text;
    collector_add(reader->collector, remark);
}

/* The function that "statement clobbers memory: [X = ]NAME (...);" calls, or NULL. */
static char *find_callee(const char *text)
{
    Span call = {text, text + strlen(text)};

    if (!span_skip_past(&call, "clobbers memory: "))
        return NULL;
    call.end = span_find(call, " (");
    if (!call.end)
        return NULL;
    span_skip_past(&call, " = ");
    span_skip(&call, "__builtin_");
    if (span_starts(call, "__asm__"))
        return g_strdup("inline assembly");

    /* An SSA name ends in its number, or in "(D)". */
    const char *digits = call.end;
    while (digits > call.at && g_ascii_isdigit(digits[-1]))
        digits--;
    gboolean indirect = span_find(call, "(") || (digits < call.end && digits > call.at && digits[-1] == '_' &&
                                                 (digits - 1 == call.at || span_find(call, ".")));
    return indirect ? g_strdup("a function pointer") : span_copy(call);
}

static gboolean is_square_root(const char *callee)
{
    return callee && g_strv_contains((const char *const[]){"sqrt", "sqrtf", NULL}, callee);
}

static void add_miss(Reader *reader, Remark remark, char *text)
{
    static const char *const statement_marks[] = {
        " data-refs ", " stmt: ",   "supported: ", " memory: ",   " failed ", " load ", " store ",
        " type: ",     " between ", " for *",      "exception: ", "loop: ",   " = "};
    g_autofree char *callee = find_callee(text);
    g_autofree char *message = callee ? g_strconcat("not vectorized: the loop calls ", callee, NULL) : NULL;

    for (guint i = 0; i < G_N_ELEMENTS(statement_marks); i++) {
        char *found = strstr(text, statement_marks[i]);
        if (found && strpbrk(found, "_*=")) {
            gsize kept = strcmp(statement_marks[i], " between ") == 0 ? 0 : strlen(statement_marks[i]) - 1;
            found[kept - (kept && found[kept - 1] == ':')] = '\0';
        }
    }
    remark.said.kind = "vectorization";
    remark.said.cause = is_square_root(callee) ? "math-errno" : collector_classify(causes, text);
    remark.said.message = message ? message : text;
    collector_add(reader->collector, remark);
}

/* Takes ":NUMBER" off the end. */
static gboolean take_last_number(Span *text, guint *number)
{
    const char *colon = memrchr(text->at, ':', span_length(*text));
    Span digits = {colon ? colon + 1 : text->end, text->end};

    if (!span_take_number(&digits, number) || span_length(digits) > 0)
        return FALSE;
    text->end = colon;
    return TRUE;
}

/* A remark at a message's position, with no file if it has none. */
static Remark locate(const Reader *reader, const Message *message)
{
    Span name = message->position;
    guint line = 0;
    guint column = 0;

    if (!take_last_number(&name, &column) || !take_last_number(&name, &line) || line == 0)
        return (Remark){0};
    g_autofree char *file = span_copy(name);
    return collector_start(paths_resolve_unmapped(reader->paths, file), line, column);
}

static void add_reason(Reader *reader, const Message *attempt, const Message *reason)
{
    Remark remark = locate(reader, attempt);
    Remark place = locate(reader, reason);
    g_autofree char *text = span_copy(reason->text);

    if (place.file) {
        remark.file = place.file;
        remark.said.line = place.said.line;
        remark.said.column = place.said.column;
    }
    if (remark.loop_file && !strstr(text, "already vectorized"))
        add_miss(reader, remark, text);
}

static gboolean same_position(const Message *a, const Message *b)
{
    return a->position.at && span_length(a->position) == span_length(b->position) &&
           memcmp(a->position.at, b->position.at, span_length(a->position)) == 0;
}

/* Whether the vectorizer gives up one vector size with these words. */
static gboolean is_verdict(Span text)
{
    return span_starts(text, "bad ") || span_starts(text, "unexpected pattern") ||
           span_starts(text, "can't determine vectorization factor") || span_starts(text, "Loop costings");
}

static void read_miss(Reader *reader, const Message *message, gboolean internal)
{
    Message *last = &reader->last;

    if (internal && is_verdict(message->text)) {
        if (!same_position(&reader->verdict, message)) {
            reader->verdict = *message;
            gboolean explained = last->text.at && !span_starts(message->text, "Loop costings");
            reader->first_reason = explained ? *last : *message;
        }
    } else if (last->text.at && span_starts(last->text, "couldn't vectorize loop")) {
        add_reason(reader, last, same_position(&reader->verdict, last) ? &reader->first_reason : message);
        reader->verdict = (Message){0};
    } else if (!internal && span_find(message->text, "sqrt")) {
        /* The attempt itself only blames the branch around this call. */
        g_autofree char *text = span_copy(message->text);
        g_autofree char *callee = find_callee(text);
        if (is_square_root(callee))
            add_reason(reader, message, message);
    }
    *last = *message;
}

static void read_line(Reader *reader, Span line)
{
    const char *missed = span_find(line, ": missed: ");
    Message message = {{line.at, missed ? missed : span_find(line, ": optimized: ")}, line};

    if (!message.position.end || !span_skip_past(&message.text, missed ? ": missed: " : ": optimized: "))
        return;
    gboolean internal = span_starts(message.text, " ");
    span_skip_blanks(&message.text);
    if (missed) {
        read_miss(reader, &message, internal);
        return;
    }
    Remark remark = locate(reader, &message);
    g_autofree char *text = span_copy(message.text);
    reader->verdict = reader->last = (Message){0};
    if (remark.file)
        read_success(reader, remark, text);
}

gboolean remarks_read_gcc(GArray *remarks, const char *path, Paths *paths, GError **error)
{
    g_auto(Collector) collector = {0};
    if (!collector_open(&collector, remarks, path, error))
        return FALSE;

    Reader reader = {.collector = &collector, .paths = paths};
    Span text = collector.file ? span_of_file(collector.file) : (Span){0};
    for (Span line; span_next_line(&text, &line);)
        read_line(&reader, line);
    return TRUE;
}
