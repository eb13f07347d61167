#include "format/patterns.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static gboolean matches_pattern(const char *pattern, const char *text)
{
    return strcmp(pattern, text) == 0 ||
           fnmatch(pattern, text, strstr(pattern, "**") ? 0 : FNM_PATHNAME) == 0;
}

/* Paths are canonical, so a name that goes through a symbolic link is no suffix of its file's path. */
static gboolean leads_to(const char *name, const char *path)
{
    char *real = realpath(name, NULL);
    gboolean same = g_strcmp0(real, path) == 0;
    free(real);
    return same;
}

gboolean patterns_match_file(const char *file, const char *path)
{
    const char *base = strrchr(path, '/');
    gboolean is_glob = strpbrk(file, "*?[") != NULL;

    if (!base || (!is_glob && !g_str_has_suffix(file, base + 1)))
        return FALSE;

    /* Against the root, "./" and "../" fall away, and what is left is a suffix. */
    g_autofree char *name = g_strdelimit(g_strdup(file), "\\", '/');
    g_autofree char *pattern = g_canonicalize_filename(name, "/");
    for (const char *suffix = path; suffix; suffix = *name == '/' ? NULL : strchr(suffix + 1, '/'))
        if (matches_pattern(pattern, suffix))
            return TRUE;
    return !is_glob && leads_to(name, path);
}

/* Whether `wanted` is one or more neighbouring components of a qualified name. */
static gboolean has_components(const char *name, const char *wanted, gboolean any_case)
{
    gsize length = strlen(wanted);

    for (const char *at = name; at; at = strstr(at, "::") ? strstr(at, "::") + 2 : NULL)
        if ((any_case ? g_ascii_strncasecmp : strncmp)(at, wanted, length) == 0 &&
            (at[length] == '\0' || g_str_has_prefix(at + length, "::")))
            return TRUE;
    return FALSE;
}

gboolean patterns_match_name(const char *pattern, const char *qualified, gboolean any_case)
{
    if (strcmp(pattern, "*") == 0)
        return TRUE;

    g_autofree char *wanted = g_strdup(pattern + (g_str_has_prefix(pattern, "::") ? 2 : 0));
    if (g_str_has_suffix(wanted, "()") && !g_str_has_suffix(wanted, "operator()"))
        wanted[strlen(wanted) - 2] = '\0';
    return has_components(qualified, wanted, any_case);
}
