#include "outline/names.h"

#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

#define MODULE_MARK "_MOD_"

typedef struct demangle_component Component;

/* Clang names a lambda "$_N" in a function that is not inline. */
static gboolean is_lambda(const Component *component)
{
    return component->type == DEMANGLE_COMPONENT_LAMBDA ||
           (component->type == DEMANGLE_COMPONENT_NAME && g_str_has_prefix(component->u.s_name.s, "$_"));
}

static void append_word(GString *name, Component *component)
{
    size_t size = 0;
    char *printed = is_lambda(component) ? NULL : cplus_demangle_print(0, component, 32, &size);
    const char *word = printed ? printed : is_lambda(component) ? NAMES_LAMBDA : "operator";

    /* The abbreviations for the standard library come with their template arguments. */
    gsize length = component->type == DEMANGLE_COMPONENT_SUB_STD ? strcspn(word, "<") : strlen(word);
    gboolean implied = strcmp(word, "(anonymous namespace)") == 0 ||
                       (strcmp(word, "operator()") == 0 && g_str_has_suffix(name->str, NAMES_LAMBDA));
    if (!implied) {
        g_string_append(name, name->len ? "::" : "");
        g_string_append_len(name, word, (gssize)length);
    }
    free(printed);
}

/* Walks the tree, since printing template arguments only to drop them takes long for expression templates. */
static void append_components(GString *name, Component *root)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();

    g_ptr_array_add(stack, root);
    while (stack->len > 0) {
        Component *component = g_ptr_array_steal_index(stack, stack->len - 1);
        switch (component->type) {
        case DEMANGLE_COMPONENT_QUAL_NAME:
        case DEMANGLE_COMPONENT_LOCAL_NAME:
            g_ptr_array_add(stack, component->u.s_binary.right);
            G_GNUC_FALLTHROUGH;
        case DEMANGLE_COMPONENT_TYPED_NAME:
        case DEMANGLE_COMPONENT_TEMPLATE:
        case DEMANGLE_COMPONENT_TAGGED_NAME:
        case DEMANGLE_COMPONENT_CONST_THIS:
        case DEMANGLE_COMPONENT_VOLATILE_THIS:
        case DEMANGLE_COMPONENT_RESTRICT_THIS:
        case DEMANGLE_COMPONENT_REFERENCE_THIS:
        case DEMANGLE_COMPONENT_RVALUE_REFERENCE_THIS:
        case DEMANGLE_COMPONENT_THUNK:
        case DEMANGLE_COMPONENT_VIRTUAL_THUNK:
        case DEMANGLE_COMPONENT_COVARIANT_THUNK:
            g_ptr_array_add(stack, component->u.s_binary.left);
            break;
        default:
            append_word(name, component);
        }
    }
}

static const char *demangle(const char *symbol)
{
    void *memory = NULL;
    Component *root = cplus_demangle_v3_components(symbol, DMGL_NO_RECURSE_LIMIT, &memory);
    if (!root)
        return g_intern_string(symbol);

    g_autoptr(GString) name = g_string_new(NULL);
    append_components(name, root);
    free(memory);
    return g_intern_string(name->str);
}

/* flang writes "_Q", then each scope in lower case after a capital: M for a module, S for a submodule, F for
 * a host, and P for the procedure. Returns that P, or NULL for any other symbol. */
static const char *find_flang_procedure(const char *symbol)
{
    return g_str_has_prefix(symbol, "_Q") && symbol[2] && strchr("MFP", symbol[2]) ? strchr(symbol, 'P')
                                                                                   : NULL;
}

static const char *name_flang_scopes(const char *scopes, const char *end)
{
    g_autoptr(GString) name = g_string_new(NULL);

    for (const char *at = scopes; at < end; at++) {
        if (!g_ascii_isupper(*at))
            g_string_append_c(name, *at);
        else if (name->len > 0)
            g_string_append(name, "::");
    }
    return g_intern_string(name->str);
}

const char *names_module(const char *symbol)
{
    if (find_flang_procedure(symbol))
        return name_flang_scopes(symbol + strlen("_Q"), find_flang_procedure(symbol));

    const char *mark = g_str_has_prefix(symbol, "__") ? strstr(symbol + 2, MODULE_MARK) : NULL;
    g_autofree char *module = mark ? g_strndup(symbol + 2, mark - symbol - 2) : NULL;
    return g_intern_string(module ? module : "");
}

const char *names_from_symbol(const char *symbol, gboolean fortran)
{
    gboolean in_module = *names_module(symbol) != '\0';

    if (strcmp(symbol, "_QQmain") == 0)
        return g_intern_static_string("MAIN__");
    if (find_flang_procedure(symbol))
        symbol = find_flang_procedure(symbol) + 1;
    else if (in_module)
        symbol = strstr(symbol + 2, MODULE_MARK) + strlen(MODULE_MARK);
    /* gfortran puts the code of a procedure with ENTRY statements in "master.N.NAME". */
    if (fortran && g_str_has_prefix(symbol, "master.") && strchr(symbol + strlen("master."), '.'))
        symbol = strchr(symbol + strlen("master."), '.') + 1;

    gsize length = *symbol ? 1 + strcspn(symbol + 1, ".") : 0;
    g_autofree char *name = g_strndup(symbol, length);
    if (g_str_has_prefix(name, "_Z"))
        return demangle(name);
    if (fortran && !in_module && length > 1 && name[length - 1] == '_' && strcmp(name, "MAIN__") != 0)
        name[length - 1] = '\0';
    return g_intern_string(name);
}
