/* The fields of the map. Their names are those of the archive, so a rename needs a new version of it. */
#include "format/map.h"

const char *const map_part_kinds[] = {"loop", "block", "call", "function", NULL};
const char *const map_roles[] = {"body", "peel", "remainder", "fallback", NULL};
const char *const map_share_kinds[] = {"fused", "unrolled", NULL};
const char *const map_modes[] = {"all", "entire-loop-only", "main-loop-only", "mod-loop-only", NULL};

static const RecordField file_fields[] = {
    RECORD_FIELD(PaFile, path, RECORD_STRING),
    RECORD_FIELD(PaFile, hash, RECORD_STRING),
};
static const RecordType file_type = RECORD_TYPE("file", PaFile, file_fields);

static const RecordField loop_fields[] = {
    RECORD_INDEX_OF(PaLoop, file, PaMap, files),   RECORD_FIELD(PaLoop, line, RECORD_UINT),
    RECORD_FIELD(PaLoop, column, RECORD_UINT),     RECORD_FIELD(PaLoop, first_line, RECORD_UINT),
    RECORD_FIELD(PaLoop, last_line, RECORD_UINT),  RECORD_FIELD(PaLoop, function, RECORD_STRING),
    RECORD_INDEX_OF(PaLoop, parent, PaMap, loops), RECORD_FIELD(PaLoop, flags, RECORD_UINT),
};
static const RecordType loop_type = RECORD_TYPE("loop", PaLoop, loop_fields);

static const RecordField instruction_fields[] = {
    RECORD_INDEX_OF(PaInstruction, part, PaMap, parts),
    RECORD_INDEX_OF(PaInstruction, loop, PaMap, loops),
    RECORD_INDEX_OF(PaInstruction, file, PaMap, files),
    RECORD_FIELD(PaInstruction, line, RECORD_UINT),
    RECORD_FIELD(PaInstruction, length, RECORD_UINT),
    RECORD_FIELD(PaInstruction, flags, RECORD_UINT),
    RECORD_FIELD(PaInstruction, mnemonic, RECORD_STRING),
    RECORD_FIELD(PaInstruction, operands, RECORD_STRING),
    RECORD_BULK(PaInstruction, text),
};
static const RecordType instruction_type = RECORD_TYPE("instruction", PaInstruction, instruction_fields);

static const RecordField function_fields[] = {
    RECORD_FIELD(PaFunction, symbol, RECORD_STRING),
    RECORD_FIELD(PaFunction, name, RECORD_STRING),
    RECORD_INDEX_OF(PaFunction, file, PaMap, files),
    RECORD_FIELD(PaFunction, line, RECORD_UINT),
    RECORD_FIELD(PaFunction, first_part, RECORD_UINT),
    RECORD_FIELD(PaFunction, part_count, RECORD_UINT),
    RECORD_LIST_OF(PaFunction, instructions, instruction_type),
};
static const RecordType function_type = RECORD_TYPE("function", PaFunction, function_fields);

static const RecordField share_fields[] = {
    RECORD_INDEX_OF(PaShare, loop, PaMap, loops),
    RECORD_ENUM_OF(PaShare, kind, map_share_kinds),
    RECORD_FIELD(PaShare, factor, RECORD_UINT),
};
static const RecordType share_type = RECORD_TYPE("share", PaShare, share_fields);

static const RecordField part_fields[] = {
    RECORD_INDEX_OF(PaPart, function, PaMap, functions),
    RECORD_INDEX_OF(PaPart, parent, PaMap, parts),
    RECORD_INDEX_OF(PaPart, loop, PaMap, loops),
    RECORD_FIELD(PaPart, copy, RECORD_UINT),
    RECORD_FIELD(PaPart, piece, RECORD_UINT),
    RECORD_ENUM_OF(PaPart, kind, map_part_kinds),
    RECORD_ENUM_OF(PaPart, role, map_roles),
    RECORD_FIELD(PaPart, vector_bits, RECORD_UINT),
    RECORD_FIELD(PaPart, lanes, RECORD_UINT),
    RECORD_FIELD(PaPart, factor, RECORD_UINT),
    RECORD_FIELD(PaPart, fixed, RECORD_UINT),
    RECORD_FIELD(PaPart, copies, RECORD_UINT),
    RECORD_INDEX_OF(PaPart, twin, PaMap, parts),
    RECORD_FIELD(PaPart, range, RECORD_UINT),
    RECORD_FIELD(PaPart, probed, RECORD_BOOL),
    RECORD_FIELD(PaPart, step, RECORD_UINT),
    RECORD_FIELD(PaPart, bias, RECORD_UINT),
    RECORD_FIELD(PaPart, plus, RECORD_UINT),
    RECORD_FIELD(PaPart, callee, RECORD_STRING),
    RECORD_INDEX_OF(PaPart, file, PaMap, files),
    RECORD_FIELD(PaPart, first_line, RECORD_UINT),
    RECORD_FIELD(PaPart, last_line, RECORD_UINT),
    RECORD_LIST_OF(PaPart, shares, share_type),
};
static const RecordType part_type = RECORD_TYPE("part", PaPart, part_fields);

static const RecordField range_fields[] = {
    RECORD_FIELD(PaRange, file, RECORD_STRING),     RECORD_FIELD(PaRange, module, RECORD_STRING),
    RECORD_FIELD(PaRange, first_line, RECORD_UINT), RECORD_FIELD(PaRange, last_line, RECORD_UINT),
    RECORD_ENUM_OF(PaRange, mode, map_modes),       RECORD_FIELD(PaRange, row, RECORD_UINT),
    RECORD_FIELD(PaRange, matched, RECORD_BOOL),    RECORD_INDEX_OF(PaRange, cuts, PaMap, loops),
};
static const RecordType range_type = RECORD_TYPE("range", PaRange, range_fields);

static const RecordField remark_fields[] = {
    RECORD_INDEX_OF(PaRemark, file, PaMap, files),
    RECORD_FIELD(PaRemark, line, RECORD_UINT),
    RECORD_FIELD(PaRemark, column, RECORD_UINT),
    RECORD_INDEX_OF(PaRemark, loop, PaMap, loops),
    RECORD_FIELD(PaRemark, function, RECORD_STRING),
    RECORD_FIELD(PaRemark, kind, RECORD_STRING),
    RECORD_FIELD(PaRemark, done, RECORD_BOOL),
    RECORD_FIELD(PaRemark, inferred, RECORD_BOOL),
    RECORD_BULK(PaRemark, message),
    RECORD_FIELD(PaRemark, cause, RECORD_STRING),
    RECORD_FIELD(PaRemark, amount, RECORD_UINT),
};
static const RecordType remark_type = RECORD_TYPE("remark", PaRemark, remark_fields);

static const RecordField note_fields[] = {
    RECORD_FIELD(PaNote, subject, RECORD_STRING),
    RECORD_FIELD(PaNote, reason, RECORD_STRING),
};
const RecordType map_note_type = RECORD_TYPE("note", PaNote, note_fields);

static const RecordField map_fields[] = {
    RECORD_FIELD(PaMap, id, RECORD_U64),
    RECORD_FIELD(PaMap, source, RECORD_STRING),
    RECORD_FIELD(PaMap, output, RECORD_STRING),
    RECORD_FIELD(PaMap, directory, RECORD_STRING),
    RECORD_FIELD(PaMap, compiler, RECORD_STRING),
    RECORD_FIELD(PaMap, flags, RECORD_STRING),
    RECORD_FIELD(PaMap, data_dir, RECORD_STRING),
    RECORD_FIELD(PaMap, table, RECORD_STRING),
    RECORD_FIELD(PaMap, table_text, RECORD_STRING),
    RECORD_FIELD(PaMap, ranges_file, RECORD_STRING),
    RECORD_FIELD(PaMap, with_functions, RECORD_BOOL),
    RECORD_LIST_OF(PaMap, files, file_type),
    RECORD_LIST_OF(PaMap, loops, loop_type),
    RECORD_LIST_OF(PaMap, functions, function_type),
    RECORD_LIST_OF(PaMap, parts, part_type),
    RECORD_LIST_OF(PaMap, ranges, range_type),
    RECORD_LIST_OF(PaMap, remarks, remark_type),
    RECORD_LIST_OF(PaMap, notes, map_note_type),
};
const RecordType map_type = RECORD_TYPE("map", PaMap, map_fields);
