#include "cube/anchor_parser.h"

#include "base/decimal.h"
#include "base/limits.h"
#include "cube/anchor_grammar.h"
#include "cube/anchor_quotes.h"

#include <expat.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define BLANKS " \t\r\n"

struct frame {
    enum pps_cube_tag kind;
    /* Its position in the array of its kind. */
    uint32_t index;
    size_t field;
    /* The ends of its lists so far. */
    struct pps_cube_pair *last_attribute, *last_parameter;
};

struct pps_cube_anchor_parser {
    struct pps_cube_anchor *anchor;
    XML_Parser xml;
    struct pps_error error;
    bool failed;
    struct pps_cube_quoter quoter;
    struct pps_buffer quoted, text;
    /* Bytes that Expat has been given, and those of them that it is done with. */
    int64_t given, parsed;
    size_t depth;
    /* The document, <cube> and <program> lie above the call tree, and a parameter below it. */
    struct frame frames[PPS_MAX_DEPTH + 4];
};

/* Expat may still call a handler or two after this. */
static void stop(struct pps_cube_anchor_parser *parser)
{
    parser->failed = true;
    XML_StopParser(parser->xml, XML_FALSE);
}

static void fail(struct pps_cube_anchor_parser *parser, const char *subject, const char *cause)
{
    if (!parser->failed)
        pps_error_format(&parser->error, "%s %s", subject, cause);
    stop(parser);
}

static bool allocated(struct pps_cube_anchor_parser *parser, bool success)
{
    if (!success) {
        pps_error_memory(&parser->error);
        stop(parser);
    }
    return success;
}

/* Most of a large anchor's strings are these few. */
static const char *keep(struct pps_cube_anchor_parser *parser, const char *text)
{
    static const char *const common[] = {"", "thread", "process", "Master thread"};

    for (size_t i = 0; i < PPS_COUNT(common); i++)
        if (text[0] == common[i][0] && strcmp(text, common[i]) == 0)
            return common[i];

    const char *copy = pps_arena_copy(&parser->anchor->arena, text, strlen(text));

    return allocated(parser, copy != NULL) ? copy : "";
}

static const char *find(const char **attributes, const char *name)
{
    while (*attributes && strcmp(*attributes, name) != 0)
        attributes += 2;
    return *attributes ? attributes[1] : NULL;
}

static const char *string(struct pps_cube_anchor_parser *parser, const char **attributes,
                          const char *name, const char *otherwise)
{
    const char *value = find(attributes, name);

    return value ? keep(parser, value) : otherwise;
}

static uint32_t whole_number(struct pps_cube_anchor_parser *parser, const char *name,
                             const char *text)
{
    const char *digits = text ? text + strspn(text, BLANKS) : "";
    size_t length = strcspn(digits, BLANKS);
    uint64_t value = 0;

    if (!pps_decimal_parse(digits, length, PPS_MAX_LABEL, &value) ||
        digits[length + strspn(digits + length, BLANKS)] != '\0')
        fail(parser, name, text ? "is not a whole number that fits 31 bits" : "is missing");
    return (uint32_t)value;
}

static uint32_t number(struct pps_cube_anchor_parser *parser, const char **attributes,
                       const char *name)
{
    return whole_number(parser, name, find(attributes, name));
}

static int64_t line(const char **attributes, const char *name)
{
    const char *value = find(attributes, name);

    return value && *value ? strtoll(value, NULL, 10) : -1;
}

static void *object_of(const struct pps_cube_anchor_parser *parser, const struct frame *frame)
{
    struct pps_cube_anchor *anchor = parser->anchor;

    switch (frame->kind) {
    case PPS_TAG_METRIC:
        return &anchor->metrics.items[frame->index];
    case PPS_TAG_REGION:
        return &anchor->regions.items[frame->index];
    case PPS_TAG_CNODE:
        return &anchor->cnodes.items[frame->index];
    case PPS_TAG_NODE:
        return &anchor->nodes.items[frame->index];
    case PPS_TAG_GROUP:
        return &anchor->groups.items[frame->index];
    case PPS_TAG_LOCATION:
        return &anchor->locations.items[frame->index];
    case PPS_TAG_CART:
        return &anchor->topologies.items[frame->index];
    default:
        return anchor;
    }
}

/* Appends to the enclosing element's attributes, parameters or mirrors. */
static void add_pair(struct pps_cube_anchor_parser *parser, struct frame *owner,
                     struct pps_cube_pair pair)
{
    static const size_t lists[PPS_TAG_KINDS] = {
        [PPS_TAG_CUBE] = offsetof(struct pps_cube_anchor, attributes),
        [PPS_TAG_MIRRORS] = offsetof(struct pps_cube_anchor, mirrors),
        [PPS_TAG_METRIC] = offsetof(struct pps_cube_metric, attributes),
        [PPS_TAG_REGION] = offsetof(struct pps_cube_region, attributes),
        [PPS_TAG_CNODE] = offsetof(struct pps_cube_cnode, attributes),
        [PPS_TAG_NODE] = offsetof(struct pps_cube_node, attributes),
        [PPS_TAG_GROUP] = offsetof(struct pps_cube_place, attributes),
        [PPS_TAG_LOCATION] = offsetof(struct pps_cube_place, attributes)};
    size_t list = pair.type ? offsetof(struct pps_cube_cnode, parameters) : lists[owner->kind];
    struct pps_cube_pair **last = pair.type ? &owner->last_parameter : &owner->last_attribute;
    struct pps_cube_pair *added = pps_arena_allocate(&parser->anchor->arena, sizeof *added);

    if (!allocated(parser, added != NULL))
        return;
    *added = pair;
    if (*last)
        (*last)->next = added;
    else
        *(struct pps_cube_pair **)((char *)object_of(parser, owner) + list) = added;
    *last = added;
}

/* Appends the item, and is worth its position. */
#define ADD(parser, array, limit, what, ...)                                                       \
    ((array).count >= (limit) ? fail(parser, "more than " PPS_SPELL(limit), what)                  \
                              : (void)allocated(parser, PPS_PUSH(array, __VA_ARGS__)),             \
     (uint32_t)(array).count - 1)

static uint32_t start_metric(struct pps_cube_anchor_parser *parser, uint32_t parent,
                             const char **attributes)
{
    struct pps_cube_metric metric = {.id = number(parser, attributes, "id"),
                                     .parent = parent,
                                     .name = "",
                                     .dtype = "",
                                     .display_name = "",
                                     .unit = "",
                                     .url = "",
                                     .description = "",
                                     .type = string(parser, attributes, "type", "EXCLUSIVE"),
                                     .viztype = string(parser, attributes, "viztype", NULL),
                                     .convertible = string(parser, attributes, "convertible", NULL),
                                     .cacheable = string(parser, attributes, "cacheable", NULL)};

    return ADD(parser, parser->anchor->metrics, PPS_MAX_METRICS, "metrics", metric);
}

static uint32_t start_region(struct pps_cube_anchor_parser *parser, const char **attributes)
{
    struct pps_cube_region region = {.id = number(parser, attributes, "id"),
                                     .begin = line(attributes, "begin"),
                                     .end = line(attributes, "end"),
                                     .module = string(parser, attributes, "mod", ""),
                                     .name = "",
                                     .url = "",
                                     .description = ""};

    return ADD(parser, parser->anchor->regions, PPS_MAX_REGIONS, "regions", region);
}

static uint32_t start_cnode(struct pps_cube_anchor_parser *parser, uint32_t parent,
                            const char **attributes)
{
    struct pps_cube_cnode cnode = {.id = number(parser, attributes, "id"),
                                   .parent = parent,
                                   .region = number(parser, attributes, "calleeId"),
                                   .line = line(attributes, "line"),
                                   .module = string(parser, attributes, "mod", NULL)};

    return ADD(parser, parser->anchor->cnodes, PPS_MAX_REGIONS, "call paths", cnode);
}

static uint32_t start_system_part(struct pps_cube_anchor_parser *parser,
                                  const struct pps_cube_element *element, uint32_t parent,
                                  const char **attributes)
{
    struct pps_cube_anchor *anchor = parser->anchor;

    if (element->kind == PPS_TAG_NODE) {
        const char *class = element->field == PPS_TAG_NAMED_BY_CLASS ? element->name : "";
        struct pps_cube_node node = {.parent = parent, .name = "", .class = class};

        return ADD(parser, anchor->nodes, PPS_MAX_CUBE_LOCATIONS, "system nodes", node);
    }

    struct pps_cube_place place = {.id = number(parser, attributes, "Id"),
                                   .parent = parent,
                                   .name = "",
                                   .type = element->kind == PPS_TAG_GROUP ? "process" : "thread"};

    if (element->kind == PPS_TAG_GROUP)
        return ADD(parser, anchor->groups, PPS_MAX_CUBE_LOCATIONS, "processes", place);
    return ADD(parser, anchor->locations, PPS_MAX_CUBE_LOCATIONS, "locations", place);
}

static uint32_t start_topology_part(struct pps_cube_anchor_parser *parser, enum pps_cube_tag kind,
                                    const struct frame *above, const char **attributes)
{
    const char *name = string(parser, attributes, "name", NULL);

    if (kind == PPS_TAG_CART)
        return ADD(parser, parser->anchor->topologies, PPS_MAX_CUBE_LOCATIONS, "topologies",
                   (struct pps_cube_topology){.name = name});

    struct pps_cube_topology *topology = object_of(parser, above);

    if (kind == PPS_TAG_DIM) {
        struct pps_cube_dimension dimension = {name, string(parser, attributes, "size", "0"),
                                               string(parser, attributes, "periodic", "false")};

        return ADD(parser, topology->dimensions, PPS_MAX_DEPTH, "dimensions", dimension);
    }

    /* Coordinates of whole processes or nodes have no location, and are dropped. */
    const char *key = find(attributes, "thrdId") ? "thrdId" : "locId";
    struct pps_cube_coordinate coordinate = {.text = ""};

    if (!find(attributes, key))
        return PPS_NONE;
    coordinate.location = number(parser, attributes, key);
    return ADD(parser, topology->coordinates, PPS_MAX_CUBE_LOCATIONS, "coordinates", coordinate);
}

static void start_section(struct pps_cube_anchor_parser *parser, enum pps_cube_tag kind,
                          const char **attributes)
{
    struct pps_cube_anchor *anchor = parser->anchor;

    if (kind == PPS_TAG_CUBE)
        anchor->version = string(parser, attributes, "version", "");
    else if (kind == PPS_TAG_METRICS)
        anchor->metrics_title = string(parser, attributes, "title", NULL);
    else if (kind == PPS_TAG_PROGRAM)
        anchor->program_title = string(parser, attributes, "title", NULL);
    else if (kind == PPS_TAG_SYSTEM)
        anchor->system_title = string(parser, attributes, "title", NULL);
}

static uint32_t start_aggregation(struct pps_cube_anchor_parser *parser, const char **attributes)
{
    const char *type = find(attributes, "cubeplaggrtype");

    for (uint32_t i = 0; type && i < PPS_CUBE_AGGREGATIONS; i++)
        if (strcasecmp(type, pps_cube_aggregation_names[i]) == 0)
            return i;
    fail(parser, "cubeplaggrtype", "is not plus, minus or aggr");
    return PPS_NONE;
}

static void start_text(const struct pps_cube_anchor_parser *parser, const struct frame *above,
                       const char **attributes)
{
    const char *rowwise = find(attributes, "rowwise");

    if (rowwise && above->kind == PPS_TAG_METRIC)
        parser->anchor->metrics.items[above->index].not_rowwise = strcasecmp(rowwise, "false") == 0;
}

/* Returns the element's position, if it has one. */
static uint32_t take_in(struct pps_cube_anchor_parser *parser,
                        const struct pps_cube_element *element, struct frame *above,
                        const char **attributes)
{
    switch (element->kind) {
    case PPS_TAG_METRIC:
        return start_metric(parser, above->index, attributes);
    case PPS_TAG_REGION:
        return start_region(parser, attributes);
    case PPS_TAG_CNODE:
        return start_cnode(parser, above->index, attributes);
    case PPS_TAG_NODE:
    case PPS_TAG_GROUP:
    case PPS_TAG_LOCATION:
        return start_system_part(parser, element, above->index, attributes);
    case PPS_TAG_CART:
    case PPS_TAG_DIM:
    case PPS_TAG_COORD:
        return start_topology_part(parser, element->kind, above, attributes);
    case PPS_TAG_AGGREGATION:
        return start_aggregation(parser, attributes);
    case PPS_TAG_TEXT:
        start_text(parser, above, attributes);
        break;
    case PPS_TAG_ATTR:
        add_pair(parser, above,
                 (struct pps_cube_pair){.key = string(parser, attributes, "key", ""),
                                        .value = string(parser, attributes, "value", "")});
        break;
    case PPS_TAG_PARAMETER:
        add_pair(parser, above,
                 (struct pps_cube_pair){.key = string(parser, attributes, "parkey", ""),
                                        .value = string(parser, attributes, "parvalue", ""),
                                        .type = string(parser, attributes, "partype", "string")});
        break;
    default:
        start_section(parser, element->kind, attributes);
    }
    return PPS_NONE;
}

static void XMLCALL start_element(void *context, const char *name, const char **attributes)
{
    struct pps_cube_anchor_parser *parser = context;
    struct frame *above = &parser->frames[parser->depth];
    const struct pps_cube_element *element = pps_cube_element_in(above->kind, name);

    if (parser->depth + 1 == PPS_COUNT(parser->frames))
        fail(parser, "elements are nested deeper than", PPS_SPELL(PPS_MAX_DEPTH));
    if (parser->failed)
        return;
    parser->text.size = 0;
    parser->frames[++parser->depth] =
        (struct frame){.kind = element->kind,
                       .index = take_in(parser, element, above, attributes),
                       .field = element->field};
}

static void XMLCALL add_text(void *context, const char *text, int size)
{
    struct pps_cube_anchor_parser *parser = context;
    enum pps_cube_tag kind = parser->frames[parser->depth].kind;

    if (kind != PPS_TAG_TEXT && kind != PPS_TAG_RANK && kind != PPS_TAG_MURL &&
        kind != PPS_TAG_COORD && kind != PPS_TAG_AGGREGATION)
        return;
    pps_buffer_add(&parser->text, text, (size_t)size);
    if (allocated(parser, !parser->text.failed) && parser->text.size > PPS_MAX_CUBE_TEXT)
        fail(parser, "an element's text is longer than", PPS_SPELL(PPS_MAX_CUBE_TEXT) " bytes");
}

static void XMLCALL end_element(void *context, const char *name)
{
    struct pps_cube_anchor_parser *parser = context;

    if (parser->failed)
        return;

    const struct frame *frame = &parser->frames[parser->depth--];
    struct frame *above = &parser->frames[parser->depth];
    void *object = object_of(parser, above);
    const char *text = pps_buffer_string(&parser->text);

    if (frame->kind == PPS_TAG_TEXT)
        *(const char **)((char *)object + frame->field) = keep(parser, text);
    else if (frame->kind == PPS_TAG_AGGREGATION)
        ((struct pps_cube_metric *)object)->aggregations[frame->index] = keep(parser, text);
    else if (frame->kind == PPS_TAG_RANK)
        ((struct pps_cube_place *)object)->rank = whole_number(parser, name, text);
    else if (frame->kind == PPS_TAG_MURL)
        add_pair(parser, above, (struct pps_cube_pair){.key = "", .value = keep(parser, text)});
    else if (frame->kind == PPS_TAG_COORD && frame->index != PPS_NONE)
        ((struct pps_cube_topology *)object)->coordinates.items[frame->index].text =
            keep(parser, text);
}

struct pps_cube_anchor_parser *pps_cube_anchor_parser_create(struct pps_cube_anchor *anchor)
{
    struct pps_cube_anchor_parser *parser = calloc(1, sizeof *parser);

    if (!parser || !(parser->xml = XML_ParserCreate(NULL))) {
        free(parser);
        return NULL;
    }
    parser->anchor = anchor;
    parser->frames[0].kind = PPS_TAG_DOCUMENT;
    XML_SetUserData(parser->xml, parser);
    XML_SetElementHandler(parser->xml, start_element, end_element);
    XML_SetCharacterDataHandler(parser->xml, add_text);
    return parser;
}

void pps_cube_anchor_parser_destroy(struct pps_cube_anchor_parser *parser)
{
    if (!parser)
        return;
    XML_ParserFree(parser->xml);
    pps_buffer_free(&parser->quoted);
    pps_buffer_free(&parser->text);
    free(parser);
}

/* Expat holds an unfinished tag or comment, and before 2.6 scans it anew with every piece. From 2.6
 * on it waits until twice as much has come, hence the factor. */
static bool holds_too_much(struct pps_cube_anchor_parser *parser, size_t size)
{
    parser->given += (int64_t)size;
    parser->parsed = MAX(parser->parsed, XML_GetCurrentByteIndex(parser->xml));
    return parser->given - parser->parsed > 2 * (PPS_MAX_CUBE_TEXT + (int64_t)size);
}

int pps_cube_anchor_parse(struct pps_cube_anchor_parser *parser, const char *text, size_t size,
                          bool last, struct pps_error *error)
{
    /* Formulas come before the regions, and so before nearly all of a large anchor. */
    if (parser->anchor->regions.count == 0) {
        parser->quoted.size = 0;
        pps_cube_quote(&parser->quoter, text, size, &parser->quoted);
        text = pps_buffer_string(&parser->quoted);
        size = parser->quoted.size;
        if (pps_buffer_check(&parser->quoted, error) < 0)
            return -1;
    }
    if (XML_Parse(parser->xml, text, (int)size, last) == XML_STATUS_OK) {
        if (last || !holds_too_much(parser, size))
            return 0;
        fail(parser, "a tag or a comment is longer than", PPS_SPELL(PPS_MAX_CUBE_TEXT) " bytes");
    }
    if (parser->error.fatal || XML_GetErrorCode(parser->xml) == XML_ERROR_NO_MEMORY)
        return pps_error_memory(error);
    return pps_error_set(
        error, "line %lu: %s", (unsigned long)XML_GetCurrentLineNumber(parser->xml),
        parser->failed ? parser->error.text : XML_ErrorString(XML_GetErrorCode(parser->xml)));
}
