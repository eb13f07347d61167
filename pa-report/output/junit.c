#include "output/junit.h"

#include "output/sink.h"
#include "text/text.h"

#include <libxml/tree.h>

typedef struct {
    xmlNode *node;
    guint tests, failures, skipped;
} Suite;

static void set_text(xmlNode *node, const char *name, const char *value)
{
    g_autoptr(GString) clean = g_string_new(NULL);
    text_append(clean, value, TEXT_PROSE_LIMIT);
    xmlNewProp(node, BAD_CAST name, BAD_CAST clean->str);
}

static void set_number(xmlNode *node, const char *name, guint value)
{
    g_autofree char *text = g_strdup_printf("%u", value);
    set_text(node, name, text);
}

/* `failure` and `excuse` may be NULL. */
static xmlNode *add_case(Suite *suite, const char *group, const char *name, const char *failure,
                         const char *excuse)
{
    xmlNode *node = xmlNewChild(suite->node, NULL, BAD_CAST "testcase", NULL);
    g_autofree char *class_name = g_strconcat("pa-report.", group, NULL);

    set_text(node, "classname", class_name);
    set_text(node, "name", name);
    suite->tests++;
    if (excuse || failure) {
        xmlNode *outcome = xmlNewChild(node, NULL, BAD_CAST(excuse ? "skipped" : "failure"), NULL);
        set_text(outcome, "message", excuse ? excuse : failure);
        /* GitLab shows only the element's text. */
        xmlNodeAddContent(outcome,
                          outcome->properties->children ? outcome->properties->children->content : NULL);
        *(excuse ? &suite->skipped : &suite->failures) += 1;
    }
    return node;
}

static void add_breach(Suite *suite, const Breach *breach)
{
    const ModelLoop *loop = breach->change->new.loop;
    g_autofree char *name = g_strdup_printf("%s:%u %s", loop->file->path, loop->first_line, loop->function);
    g_autofree char *text = diff_tables_describe(breach);
    g_autofree char *excuse =
        breach->waiver ? g_strdup_printf("%s; waived: %s", text, breach->waiver->reason) : NULL;
    xmlNode *node = add_case(suite, rules_names[breach->rule], name, text, excuse);

    set_text(node, "file", loop->file->path);
    set_number(node, "line", loop->first_line);
}

gboolean junit_write(const Diff *diff, const char *directory, GError **error)
{
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewDocNode(document, NULL, BAD_CAST "testsuites", NULL);
    Suite suite = {.node = xmlNewChild(root, NULL, BAD_CAST "testsuite", NULL)};

    xmlDocSetRootElement(document, root);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        const Verdict *verdict = &diff->gate->verdicts[rule];
        if (verdict->on && !verdict->broken)
            add_case(&suite, rules_names[rule], rules_names[rule], NULL, verdict->skipped);
    }
    for (guint i = 0; i < diff->gate->breaches->len; i++)
        add_breach(&suite, PA_AT(diff->gate->breaches, Breach, i));
    /* Jenkins fails a job whose file has no case. */
    if (suite.tests == 0)
        add_case(&suite, "diff", "rules", NULL, "--fail-on was not given");
    set_text(suite.node, "name", "pa-report diff");
    set_number(suite.node, "tests", suite.tests);
    set_number(suite.node, "failures", suite.failures);
    set_number(suite.node, "errors", 0);
    set_number(suite.node, "skipped", suite.skipped);

    xmlChar *bytes = NULL;
    int size = 0;
    xmlDocDumpFormatMemoryEnc(document, &bytes, &size, "UTF-8", 1);
    gboolean saved = sink_save(directory, "junit.xml", (const char *)bytes, size, error);
    xmlFree(bytes);
    xmlFreeDoc(document);
    return saved;
}
