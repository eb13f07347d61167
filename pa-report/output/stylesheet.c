#include "output/stylesheet.h"

#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/xsltutils.h>

struct Stylesheet {
    xsltStylesheet *compiled;
    xsltSecurityPrefs *limits;
    char *last_path;
    GString *complaints;
};

G_GNUC_PRINTF(2, 3) static void collect_complaint(void *complaints, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(complaints, format, arguments);
    va_end(arguments);
}

/* The libraries print their errors unless told where to put them. NULL restores that. */
static void listen(GString *complaints)
{
    xmlSetGenericErrorFunc(complaints, complaints ? collect_complaint : NULL);
    xsltSetGenericErrorFunc(complaints, complaints ? collect_complaint : NULL);
}

static void fail(const Stylesheet *stylesheet, GError **error)
{
    g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_PARSE, "cannot use the template %s:\n%s",
                stylesheet->last_path, g_strchomp(stylesheet->complaints->str));
}

static xmlDoc *import_all(const char *const *paths)
{
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewDocNode(document, NULL, BAD_CAST "stylesheet", NULL);
    xmlDocSetRootElement(document, root);
    xmlSetNs(root, xmlNewNs(root, XSLT_NAMESPACE, BAD_CAST "xsl"));
    xmlNewProp(root, BAD_CAST "version", BAD_CAST "1.0");
    for (; *paths; paths++) {
        g_autofree char *absolute = g_canonicalize_filename(*paths, NULL);
        g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL);
        xmlNewProp(xmlNewChild(root, root->ns, BAD_CAST "import", NULL), BAD_CAST "href", BAD_CAST uri);
    }
    return document;
}

static xsltSecurityPrefs *make_limits(void)
{
    static const xsltSecurityOption forbidden[] = {XSLT_SECPREF_WRITE_FILE, XSLT_SECPREF_CREATE_DIRECTORY,
                                                   XSLT_SECPREF_READ_NETWORK, XSLT_SECPREF_WRITE_NETWORK};
    xsltSecurityPrefs *limits = xsltNewSecurityPrefs();
    for (guint i = 0; i < G_N_ELEMENTS(forbidden); i++)
        xsltSetSecurityPrefs(limits, forbidden[i], xsltSecurityForbid);
    return limits;
}

Stylesheet *stylesheet_load(const char *const *paths, GError **error)
{
    Stylesheet *stylesheet = g_new0(Stylesheet, 1);
    stylesheet->complaints = g_string_new(NULL);
    stylesheet->last_path = g_strdup(paths[g_strv_length((char **)paths) - 1]);
    stylesheet->limits = make_limits();
    xmlSetExternalEntityLoader(xmlNoNetExternalEntityLoader);

    xmlDoc *document = import_all(paths);
    listen(stylesheet->complaints);
    stylesheet->compiled = xsltParseStylesheetDoc(document);
    listen(NULL);
    if (!stylesheet->compiled)
        xmlFreeDoc(document);
    if (!stylesheet->compiled || stylesheet->compiled->errors > 0) {
        fail(stylesheet, error);
        g_clear_pointer(&stylesheet, stylesheet_free);
    }
    return stylesheet;
}

void stylesheet_free(Stylesheet *stylesheet)
{
    xsltFreeStylesheet(stylesheet->compiled);
    xsltFreeSecurityPrefs(stylesheet->limits);
    g_string_free(stylesheet->complaints, TRUE);
    g_free(stylesheet->last_path);
    g_free(stylesheet);
}

GBytes *stylesheet_apply(Stylesheet *stylesheet, xmlDoc *page, GError **error)
{
    xsltTransformContext *context = xsltNewTransformContext(stylesheet->compiled, page);
    xsltSetCtxtSecurityPrefs(stylesheet->limits, context);
    listen(stylesheet->complaints);
    xmlDoc *result = xsltApplyStylesheetUser(stylesheet->compiled, page, NULL, NULL, NULL, context);
    xmlChar *html = NULL;
    int length = 0;
    gboolean done = result && context->state == XSLT_STATE_OK &&
                    xsltSaveResultToString(&html, &length, result, stylesheet->compiled) == 0;
    listen(NULL);
    xsltFreeTransformContext(context);
    xmlFreeDoc(result);
    if (!done) {
        fail(stylesheet, error);
        return NULL;
    }
    return g_bytes_new_with_free_func(html, (gsize)length, xmlFree, html);
}
