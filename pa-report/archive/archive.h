/* profile.xml: a profile as XML. docs/archive.md describes the format. All of it follows from the tables of
 * fields: a record is an element, its numbers and strings are attributes, and its lists are what the element
 * holds. */
#ifndef PA_ARCHIVE_ARCHIVE_H
#define PA_ARCHIVE_ARCHIVE_H

#include "input/profile.h"

#define ARCHIVE_NAME "profile.xml"

enum { ARCHIVE_VERSION = 1 };

/* Writes ARCHIVE_NAME into a folder. */
gboolean archive_write(const Profile *profile, const char *directory, GError **error);

/* An error's message starts with the path. */
Profile *archive_read(const char *path, GError **error);

/* The XML Schema of the format. The caller frees it. */
char *archive_schema(void);

#endif
