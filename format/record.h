/* Records: plain structs that a table of fields describes. That one table drives their binary encoding, their
 * freeing, the checks of their indexes, and their form in the XML archive.
 *
 * Strings are interned, so no record owns one; NULL is stored as "". A list is a GArray that its record owns;
 * NULL is stored as empty, and a decoded record has no NULL in it. */
#ifndef PA_FORMAT_RECORD_H
#define PA_FORMAT_RECORD_H

#include <glib.h>
#include <stddef.h>

#define RECORD_ERROR (g_quark_from_static_string("pa-record-error"))
enum { RECORD_ERROR_DAMAGED, RECORD_ERROR_VERSION };

typedef enum {
    RECORD_UINT,   /* guint */
    RECORD_INT,    /* gint, -1 or more; -1 by default */
    RECORD_INDEX,  /* a RECORD_INT that is -1 or names an element of a list of the outermost record */
    RECORD_ENUM,   /* guint, less than the number of `words` */
    RECORD_BOOL,   /* gboolean */
    RECORD_U64,    /* guint64 */
    RECORD_STRING, /* const char * */
    RECORD_LIST,   /* GArray of `element` */
} RecordKind;

typedef struct RecordType RecordType;

typedef struct {
    const char *name; /* in the archive and in messages */
    RecordKind kind;
    gsize offset;
    const RecordType *element; /* RECORD_LIST */
    const char *const *words;  /* RECORD_ENUM: the names of its values, then NULL */
    gboolean bulk;             /* RECORD_STRING: there are too many to intern, so see record_keep */
    gsize target;              /* RECORD_INDEX: the offset of that list */
} RecordField;

/* A type has at least one field, and does not contain itself. */
struct RecordType {
    const char *name;
    gsize size;
    const RecordField *fields;
    guint field_count;
};

/* Rows of a table, and the type that a table makes. */
// clang-format off
#define RECORD_FIELD(Type, member, how) {.name = #member, .kind = (how), .offset = offsetof(Type, member)}
#define RECORD_BULK(Type, member) \
    {.name = #member, .kind = RECORD_STRING, .offset = offsetof(Type, member), .bulk = TRUE}
#define RECORD_INDEX_OF(Type, member, Root, list) \
    {.name = #member, .kind = RECORD_INDEX, .offset = offsetof(Type, member), .target = offsetof(Root, list)}
#define RECORD_ENUM_OF(Type, member, names) \
    {.name = #member, .kind = RECORD_ENUM, .offset = offsetof(Type, member), .words = (names)}
#define RECORD_LIST_OF(Type, member, type) \
    {.name = #member, .kind = RECORD_LIST, .offset = offsetof(Type, member), .element = &(type)}
#define RECORD_TYPE(word, Type, table) {(word), sizeof(Type), (table), G_N_ELEMENTS(table)}
// clang-format on

/* The value of a field, as an lvalue. */
#define RECORD_VALUE(Type, record, field) G_STRUCT_MEMBER(Type, record, (field)->offset)

/* A copy that lives as long as an interned string does, but must not be compared with one by address.
 * GLib 2.74 leaks a copy of its table for each 2,048 strings that it interns: 200 MB for the text of 300,000
 * lines. */
const char *record_keep(const char *text);

/* Gives each field its default: 0, -1, "" or a new empty list. */
void record_init(const RecordType *type, void *record);

/* Frees the lists of a record, at any depth, but not the record itself. */
void record_clear(const RecordType *type, void *record);

/* Fills `to` with a copy of `from` that has lists of its own. */
void record_copy(const RecordType *type, void *to, const void *from);

/* Checks every index and enumeration in an outermost record. */
gboolean record_check(const RecordType *type, const void *record, GError **error);

/* Appends the encoding: a table of strings, then the fields in order as LEB128 numbers. */
void record_encode(const RecordType *type, const void *record, GByteArray *out);

/* Fills and checks `record`, which needs no setting up. Takes any bytes, and ignores those after the
 * encoding. The record must be cleared afterwards, after a failure too. */
gboolean record_decode(const RecordType *type, void *record, const guint8 *bytes, gsize size, GError **error);

#endif
