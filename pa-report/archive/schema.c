#include "archive/archive.h"

#include "archive/cell.h"

static void describe_attribute(GString *out, const RecordField *field)
{
    static const char *const types[] = {
        [RECORD_UINT] = "xs:unsignedInt", [RECORD_INT] = "xs:int",          [RECORD_INDEX] = "xs:int",
        [RECORD_BOOL] = "flag",           [RECORD_U64] = "xs:unsignedLong", [RECORD_STRING] = "xs:string"};
    if (field->kind != RECORD_ENUM) {
        g_string_append_printf(out, "    <xs:attribute name=\"%s\" type=\"%s\"/>\n", field->name,
                               types[field->kind]);
        return;
    }
    g_autofree char *words = g_strjoinv("|", (char **)field->words);
    g_string_append_printf(
        out,
        "    <xs:attribute name=\"%s\">\n"
        "      <xs:simpleType><xs:restriction base=\"xs:string\"><xs:pattern value=\"%s\"/>"
        "</xs:restriction></xs:simpleType>\n"
        "    </xs:attribute>\n",
        field->name, words);
}

static void describe_list(GString *out, const RecordField *field)
{
    const RecordType *type = field->element;
    if (!cell_makes_rows(type)) {
        g_string_append_printf(
            out, "      <xs:element name=\"%s\" type=\"%s\" minOccurs=\"0\" maxOccurs=\"unbounded\"/>\n",
            type->name, type->name);
        return;
    }
    g_string_append_printf(out, "      <xs:element name=\"%s\" type=\"rows\" minOccurs=\"0\"/> <!--",
                           field->name);
    for (guint f = 0; f < type->field_count; f++)
        g_string_append_printf(out, " %s", type->fields[f].name);
    g_string_append(out, " -->\n");
}

static void describe_type(GString *out, const RecordType *type)
{
    const RecordField *end = type->fields + type->field_count;
    g_string_append_printf(out, "  <xs:complexType name=\"%s\">\n    <xs:sequence>\n", type->name);
    for (const RecordField *field = type->fields; field < end; field++)
        if (field->kind == RECORD_LIST)
            describe_list(out, field);
    g_string_append(out, "    </xs:sequence>\n");
    if (type == &profile_type)
        g_string_append_printf(
            out, "    <xs:attribute name=\"version\" type=\"xs:int\" use=\"required\" fixed=\"%d\"/>\n",
            ARCHIVE_VERSION);
    for (const RecordField *field = type->fields; field < end; field++)
        if (field->kind != RECORD_LIST)
            describe_attribute(out, field);
    g_string_append(out, "  </xs:complexType>\n");
    for (const RecordField *field = type->fields; field < end; field++)
        if (field->kind == RECORD_LIST && !cell_makes_rows(field->element))
            describe_type(out, field->element);
}

char *archive_schema(void)
{
    GString *out =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<!-- The archive of PA Profiling, as printed by `pa-report schema`. -->\n"
                     "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n"
                     "  <xs:element name=\"profile\" type=\"profile\"/>\n"
                     "  <xs:simpleType name=\"flag\">\n"
                     "    <xs:restriction base=\"xs:boolean\"><xs:pattern value=\"0|1\"/></xs:restriction>\n"
                     "  </xs:simpleType>\n"
                     "  <xs:complexType name=\"rows\">\n"
                     "    <xs:simpleContent>\n"
                     "      <xs:extension base=\"xs:string\">\n"
                     "        <xs:attribute name=\"columns\" type=\"xs:NMTOKENS\" use=\"required\"/>\n"
                     "      </xs:extension>\n"
                     "    </xs:simpleContent>\n"
                     "  </xs:complexType>\n");
    describe_type(out, &profile_type);
    return g_string_free(g_string_append(out, "</xs:schema>\n"), FALSE);
}
