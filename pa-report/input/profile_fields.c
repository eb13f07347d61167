/* The fields of a profile and of the runs in it. Their names are those of the archive, so a rename needs a
 * new version of it. */
#include "input/profile.h"

const char *const profile_bases[] = {"auto", "table", "samples", NULL};
static const char *const source_states[] = {"missing", "changed", "withheld", "kept", NULL};

static const RecordField count_fields[] = {
    RECORD_FIELD(PaCount, map, RECORD_U64),
    RECORD_FIELD(PaCount, part, RECORD_UINT),
    RECORD_FIELD(PaCount, entries, RECORD_U64),
    RECORD_FIELD(PaCount, trips, RECORD_U64),
    RECORD_FIELD(PaCount, measured_entries, RECORD_U64),
    RECORD_FIELD(PaCount, measured_trips, RECORD_U64),
};
static const RecordType count_type = RECORD_TYPE("count", PaCount, count_fields);

static const RecordField node_fields[] = {
    RECORD_FIELD(PaNode, parent, RECORD_INT),
    RECORD_FIELD(PaNode, count, RECORD_INT),
    RECORD_FIELD(PaNode, ns, RECORD_U64),
};
static const RecordType node_type = RECORD_TYPE("node", PaNode, node_fields);

static const RecordField sample_fields[] = {
    RECORD_FIELD(PaSample, holder, RECORD_INT),      RECORD_FIELD(PaSample, node, RECORD_INT),
    RECORD_FIELD(PaSample, instruction, RECORD_INT), RECORD_FIELD(PaSample, library, RECORD_STRING),
    RECORD_FIELD(PaSample, function, RECORD_STRING), RECORD_FIELD(PaSample, samples, RECORD_U64),
    RECORD_FIELD(PaSample, ns, RECORD_U64),
};
static const RecordType sample_type = RECORD_TYPE("sample", PaSample, sample_fields);

static const RecordField sighting_fields[] = {
    RECORD_FIELD(PaSighting, holder, RECORD_INT),
    RECORD_FIELD(PaSighting, node, RECORD_INT),
    RECORD_FIELD(PaSighting, placed, RECORD_BOOL),
    RECORD_FIELD(PaSighting, entries, RECORD_U64),
};
static const RecordType sighting_type = RECORD_TYPE("sighting", PaSighting, sighting_fields);

static const RecordField reading_fields[] = {
    RECORD_FIELD(PaReading, count, RECORD_INT),
    RECORD_FIELD(PaReading, event, RECORD_INT),
    RECORD_FIELD(PaReading, value, RECORD_U64),
};
static const RecordType reading_type = RECORD_TYPE("reading", PaReading, reading_fields);

static const RecordField arc_fields[] = {
    RECORD_FIELD(PaArc, caller, RECORD_INT),     RECORD_FIELD(PaArc, callee, RECORD_INT),
    RECORD_FIELD(PaArc, library, RECORD_STRING), RECORD_FIELD(PaArc, function, RECORD_STRING),
    RECORD_FIELD(PaArc, calls, RECORD_U64),
};
static const RecordType arc_type = RECORD_TYPE("arc", PaArc, arc_fields);

static const RecordField slice_fields[] = {
    RECORD_FIELD(PaSlice, count, RECORD_INT),
    RECORD_FIELD(PaSlice, start, RECORD_U64),
    RECORD_FIELD(PaSlice, ns, RECORD_U64),
};
static const RecordType slice_type = RECORD_TYPE("slice", PaSlice, slice_fields);

static const RecordField thread_fields[] = {
    RECORD_FIELD(PaThread, number, RECORD_UINT),      RECORD_FIELD(PaThread, threads, RECORD_UINT),
    RECORD_FIELD(PaThread, probe_ns, RECORD_U64),     RECORD_FIELD(PaThread, waited_ns, RECORD_U64),
    RECORD_LIST_OF(PaThread, counts, count_type),     RECORD_LIST_OF(PaThread, nodes, node_type),
    RECORD_LIST_OF(PaThread, samples, sample_type),   RECORD_LIST_OF(PaThread, sightings, sighting_type),
    RECORD_LIST_OF(PaThread, readings, reading_type), RECORD_LIST_OF(PaThread, arcs, arc_type),
    RECORD_LIST_OF(PaThread, slices, slice_type),
};
static const RecordType thread_type = RECORD_TYPE("thread", PaThread, thread_fields);

static const RecordField event_fields[] = {
    RECORD_FIELD(PaEvent, name, RECORD_STRING),
    RECORD_FIELD(PaEvent, missing, RECORD_STRING),
};
static const RecordType event_type = RECORD_TYPE("event", PaEvent, event_fields);

static const RecordField loaded_fields[] = {
    RECORD_FIELD(PaLoaded, map, RECORD_U64),
};
static const RecordType loaded_type = RECORD_TYPE("loaded", PaLoaded, loaded_fields);

static const RecordField profile_build_fields[] = {
    RECORD_FIELD(PaBuild, id, RECORD_U64),
    RECORD_LIST_OF(PaBuild, maps, loaded_type),
};
const RecordType profile_build_type = RECORD_TYPE("build", PaBuild, profile_build_fields);

static const RecordField use_fields[] = {
    RECORD_FIELD(PaUse, build, RECORD_U64),
};
static const RecordType use_type = RECORD_TYPE("use", PaUse, use_fields);

static const RecordField profile_process_fields[] = {
    RECORD_FIELD(PaProcess, program, RECORD_STRING),     RECORD_FIELD(PaProcess, test, RECORD_STRING),
    RECORD_FIELD(PaProcess, host, RECORD_STRING),        RECORD_FIELD(PaProcess, pid, RECORD_UINT),
    RECORD_FIELD(PaProcess, rank, RECORD_INT),           RECORD_FIELD(PaProcess, repeat, RECORD_UINT),
    RECORD_FIELD(PaProcess, start, RECORD_U64),          RECORD_FIELD(PaProcess, ns, RECORD_U64),
    RECORD_FIELD(PaProcess, forked, RECORD_BOOL),        RECORD_FIELD(PaProcess, cut_short, RECORD_BOOL),
    RECORD_FIELD(PaProcess, loss, RECORD_STRING),        RECORD_FIELD(PaProcess, vendor, RECORD_STRING),
    RECORD_FIELD(PaProcess, processor, RECORD_STRING),   RECORD_FIELD(PaProcess, family, RECORD_UINT),
    RECORD_FIELD(PaProcess, model, RECORD_UINT),         RECORD_FIELD(PaProcess, hertz, RECORD_U64),
    RECORD_FIELD(PaProcess, sampler, RECORD_STRING),     RECORD_FIELD(PaProcess, traced, RECORD_BOOL),
    RECORD_FIELD(PaProcess, dropped_slices, RECORD_U64), RECORD_FIELD(PaProcess, dropped_below, RECORD_U64),
    RECORD_LIST_OF(PaProcess, uses, use_type),           RECORD_LIST_OF(PaProcess, events, event_type),
    RECORD_LIST_OF(PaProcess, threads, thread_type),
};
const RecordType profile_process_type = RECORD_TYPE("process", PaProcess, profile_process_fields);

static const RecordField line_fields[] = {
    RECORD_BULK(ProfileLine, text),
};
static const RecordType line_type = RECORD_TYPE("line", ProfileLine, line_fields);

static const RecordField profile_source_fields[] = {
    RECORD_FIELD(ProfileSource, path, RECORD_STRING),
    RECORD_FIELD(ProfileSource, hash, RECORD_STRING),
    RECORD_ENUM_OF(ProfileSource, state, source_states),
    RECORD_LIST_OF(ProfileSource, lines, line_type),
};
const RecordType profile_source_type = RECORD_TYPE("source", ProfileSource, profile_source_fields);

static const RecordField profile_table_fields[] = {
    RECORD_FIELD(ProfileTable, name, RECORD_STRING),
    RECORD_FIELD(ProfileTable, forced, RECORD_BOOL),
    RECORD_LIST_OF(ProfileTable, lines, line_type),
};
const RecordType profile_table_type = RECORD_TYPE("table", ProfileTable, profile_table_fields);

static const RecordField profile_fields[] = {
    RECORD_FIELD(Profile, release, RECORD_STRING),
    RECORD_FIELD(Profile, revision, RECORD_STRING),
    RECORD_ENUM_OF(Profile, basis, profile_bases),
    RECORD_FIELD(Profile, from_trace, RECORD_BOOL),
    RECORD_FIELD(Profile, date, RECORD_U64),
    RECORD_LIST_OF(Profile, roots, line_type),
    RECORD_LIST_OF(Profile, notes, map_note_type),
    RECORD_LIST_OF(Profile, tables, profile_table_type),
    RECORD_LIST_OF(Profile, sources, profile_source_type),
    RECORD_LIST_OF(Profile, maps, map_type),
    RECORD_LIST_OF(Profile, builds, profile_build_type),
    RECORD_LIST_OF(Profile, processes, profile_process_type),
};
const RecordType profile_type = RECORD_TYPE("profile", Profile, profile_fields);
