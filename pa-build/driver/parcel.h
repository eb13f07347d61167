/* What a compile tells the link: all that link-time optimization needs to probe the code later, or why the
 * code has no probes. A parcel is text with a mark in front, so it is found in any object or archive alike.
 */
#ifndef PA_DRIVER_PARCEL_H
#define PA_DRIVER_PARCEL_H

#include "driver/job.h"

#define PARCEL_SECTION ".pa_parcel"

/* Appends a section to an assembly file, which the linker leaves out of programs and libraries. */
gboolean parcel_add_to_assembly(const GString *parcels, const char *path, GError **error);

/* Appends a block to an LLVM bitcode file, which LLVM skips. */
gboolean parcel_add_to_bitcode(const GString *parcels, const char *path, GError **error);

/* Appends to an ELF object, behind its table of sections. */
gboolean parcel_add_to_object(const GString *parcels, const char *path, GError **error);

/* Packs the job's map, settings and outline, with the remarks in a file that may be NULL or missing. */
GString *parcel_pack(const Job *job, const char *remarks);

/* Packs the reason why the job's code has no probes. */
GString *parcel_pack_refusal(const Job *job, const char *reason);

/* Packs the map of a unit that no range reaches, for an object that has none inside. */
GString *parcel_pack_unreached(const Job *job);

/* Appends each parcel among some bytes to `parcels`. Returns whether there was one. */
gboolean parcel_gather(GString *parcels, const char *bytes, gsize size);

/* Adds a note for each refusal. */
void parcel_unpack_refusals(const GString *parcels, PaMap *map);

/* Gives the link's own unit the ranges and the table of the units that no range reached. Returns whether
 * there were any. */
gboolean parcel_unpack_unreached(const GString *parcels, Job *job);

/* Gives a job of the link-time optimizer the outlines, remarks and notes of the compiles, and their ranges,
 * table and --functions unless the link has its own. */
gboolean parcel_unpack(const GString *parcels, Job *job, GError **error);

#endif
