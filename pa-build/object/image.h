/* A relocatable object in memory, with an address for each byte and its debug information relocated to match.
 */
#ifndef PA_OBJECT_IMAGE_H
#define PA_OBJECT_IMAGE_H

#include <glib.h>
#include <libelf.h>

typedef struct ObjectImage ObjectImage;

ObjectImage *image_open(const char *path, GError **error);
void image_free(ObjectImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ObjectImage, image_free)

Elf *image_elf(const ObjectImage *image);
const char *image_path(const ObjectImage *image);

/* Whether it holds instructions, or GCC's code for the link-time optimizer. */
gboolean image_has_code(const ObjectImage *image);

/* For each symbol named PREFIX followed by a number below `count`, stores its address under that number. No
 * address is 0, and those of two sections are far apart. */
void image_find_numbered(const ObjectImage *image, const char *prefix, guint64 *addresses, guint count);

/* The bytes from an address to the end of its section; NULL if it has none. */
const guint8 *image_bytes(const ObjectImage *image, guint64 address, gsize *size);

#endif
