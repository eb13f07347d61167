/* Where the code at an address of an object file comes from, by its line table and inline chains. */
#ifndef PA_OBJECT_ORIGINS_H
#define PA_OBJECT_ORIGINS_H

#include "object/image.h"
#include "outline/paths.h"

typedef struct ObjectScope ObjectScope;

typedef struct {
    const char *file;         /* as by paths_resolve(); NULL if not known */
    guint line, column;       /* line 0: no origin */
    const ObjectScope *scope; /* the function or inlined copy that it stands in; NULL if not known */
} ObjectPlace;

/* A function, or one inlined copy of it. Each copy is an object of its own. */
struct ObjectScope {
    const char *name;   /* unqualified; or "" */
    const char *symbol; /* the linkage name if there is one, else the name */
    ObjectPlace call;   /* where it was inlined; call.scope is NULL for a function that was not */
};

/* An address, and where to store its place. */
typedef struct {
    guint64 address;
    ObjectPlace *place;
} ObjectQuery;

/* Answers a GArray of ObjectQuery, which it sorts. Returns the scopes that the places point to. */
GPtrArray *origins_find(const ObjectImage *image, Paths *paths, GArray *queries);

/* The names of the files in the line tables, as they stand there. NULL if there is no table to read. */
GPtrArray *origins_list_files(const ObjectImage *image);

#endif
