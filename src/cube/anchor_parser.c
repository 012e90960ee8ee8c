#include "cube/anchor_parser.h"

#include "base/decimal.h"
#include "base/limits.h"

#include <expat.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* IGNORED stands for elements that are not known, and for all within them. */
enum kind {
    IGNORED,
    DOCUMENT,
    CUBE,
    DOC,
    MIRRORS,
    METRICS,
    PROGRAM,
    SYSTEM,
    TOPOLOGIES,
    METRIC,
    REGION,
    CNODE,
    NODE,
    GROUP,
    LOCATION,
    CART,
    DIM,
    COORD,
    ATTR,
    PARAMETER,
    MURL,
    TEXT,
    RANK,
    KINDS
};

struct element {
    const char *name;
    enum kind kind;
    /* For TEXT: where it goes in the enclosing element's struct. For NODE: 0 or the below. */
    size_t field;
};

enum { NAMED_BY_CLASS = 1 };

#define FIELD(name, type, member)                                                                  \
    {                                                                                              \
        name, TEXT, offsetof(struct pps_cube_##type, member)                                       \
    }
#define CHILDREN(...)                                                                              \
    (const struct element[])                                                                       \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

/* By kind of element, those that it may hold. Version 4.0 has other names for the system's. */
static const struct element *const children[KINDS] = {
    [DOCUMENT] = CHILDREN({"cube", CUBE, 0}),
    [CUBE] = CHILDREN({"attr", ATTR, 0}, {"doc", DOC, 0}, {"metrics", METRICS, 0},
                      {"program", PROGRAM, 0}, {"system", SYSTEM, 0}),
    [DOC] = CHILDREN({"mirrors", MIRRORS, 0}),
    [MIRRORS] = CHILDREN({"murl", MURL, 0}),
    [METRICS] = CHILDREN({"metric", METRIC, 0}),
    [METRIC] =
        CHILDREN(FIELD("disp_name", metric, display_name), FIELD("uniq_name", metric, name),
                 FIELD("dtype", metric, dtype), FIELD("uom", metric, unit),
                 FIELD("val", metric, val), FIELD("url", metric, url),
                 FIELD("descr", metric, description), FIELD("cubepl", metric, cubepl),
                 FIELD("cubeplinit", metric, cubeplinit), {"attr", ATTR, 0}, {"metric", METRIC, 0}),
    [PROGRAM] = CHILDREN({"region", REGION, 0}, {"cnode", CNODE, 0}),
    [REGION] =
        CHILDREN(FIELD("name", region, name), FIELD("mangled_name", region, mangled_name),
                 FIELD("paradigm", region, paradigm), FIELD("role", region, role),
                 FIELD("url", region, url), FIELD("descr", region, description), {"attr", ATTR, 0}),
    [CNODE] = CHILDREN({"cnode", CNODE, 0}, {"parameter", PARAMETER, 0}, {"attr", ATTR, 0}),
    [SYSTEM] = CHILDREN({"systemtreenode", NODE, 0}, {"machine", NODE, NAMED_BY_CLASS},
                        {"topologies", TOPOLOGIES, 0}),
    [NODE] = CHILDREN({"locationgroup", GROUP, 0}, FIELD("name", node, name),
                      FIELD("class", node, class), FIELD("descr", node, description),
                      {"attr", ATTR, 0}, {"systemtreenode", NODE, 0},
                      {"node", NODE, NAMED_BY_CLASS}, {"process", GROUP, 0}),
    [GROUP] = CHILDREN(FIELD("name", place, name), {"rank", RANK, 0}, FIELD("type", place, type),
                       {"location", LOCATION, 0}, {"thread", LOCATION, 0}, {"attr", ATTR, 0}),
    [LOCATION] = CHILDREN(FIELD("name", place, name), {"rank", RANK, 0}, FIELD("type", place, type),
                          {"attr", ATTR, 0}),
    [TOPOLOGIES] = CHILDREN({"cart", CART, 0}),
    [CART] = CHILDREN({"coord", COORD, 0}, {"dim", DIM, 0}),
};

struct frame {
    enum kind kind;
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
    struct pps_buffer text;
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
    case METRIC:
        return &anchor->metrics.items[frame->index];
    case REGION:
        return &anchor->regions.items[frame->index];
    case CNODE:
        return &anchor->cnodes.items[frame->index];
    case NODE:
        return &anchor->nodes.items[frame->index];
    case GROUP:
        return &anchor->groups.items[frame->index];
    case LOCATION:
        return &anchor->locations.items[frame->index];
    case CART:
        return &anchor->topologies.items[frame->index];
    default:
        return anchor;
    }
}

/* Appends to the enclosing element's attributes, parameters or mirrors. */
static void add_pair(struct pps_cube_anchor_parser *parser, struct frame *owner,
                     struct pps_cube_pair pair)
{
    static const size_t lists[KINDS] = {[CUBE] = offsetof(struct pps_cube_anchor, attributes),
                                        [MIRRORS] = offsetof(struct pps_cube_anchor, mirrors),
                                        [METRIC] = offsetof(struct pps_cube_metric, attributes),
                                        [REGION] = offsetof(struct pps_cube_region, attributes),
                                        [CNODE] = offsetof(struct pps_cube_cnode, attributes),
                                        [NODE] = offsetof(struct pps_cube_node, attributes),
                                        [GROUP] = offsetof(struct pps_cube_place, attributes),
                                        [LOCATION] = offsetof(struct pps_cube_place, attributes)};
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
                                  const struct element *element, uint32_t parent,
                                  const char **attributes)
{
    struct pps_cube_anchor *anchor = parser->anchor;

    if (element->kind == NODE) {
        const char *class = element->field == NAMED_BY_CLASS ? element->name : "";
        struct pps_cube_node node = {.parent = parent, .name = "", .class = class};

        return ADD(parser, anchor->nodes, PPS_MAX_CUBE_LOCATIONS, "system nodes", node);
    }

    struct pps_cube_place place = {.id = number(parser, attributes, "Id"),
                                   .parent = parent,
                                   .name = "",
                                   .type = element->kind == GROUP ? "process" : "thread"};

    if (element->kind == GROUP)
        return ADD(parser, anchor->groups, PPS_MAX_CUBE_LOCATIONS, "processes", place);
    return ADD(parser, anchor->locations, PPS_MAX_CUBE_LOCATIONS, "locations", place);
}

static uint32_t start_topology_part(struct pps_cube_anchor_parser *parser, enum kind kind,
                                    const struct frame *above, const char **attributes)
{
    const char *name = string(parser, attributes, "name", NULL);

    if (kind == CART)
        return ADD(parser, parser->anchor->topologies, PPS_MAX_CUBE_LOCATIONS, "topologies",
                   (struct pps_cube_topology){.name = name});

    struct pps_cube_topology *topology = object_of(parser, above);

    if (kind == DIM) {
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

static void start_section(struct pps_cube_anchor_parser *parser, enum kind kind,
                          const char **attributes)
{
    struct pps_cube_anchor *anchor = parser->anchor;

    if (kind == CUBE)
        anchor->version = string(parser, attributes, "version", "");
    else if (kind == METRICS)
        anchor->metrics_title = string(parser, attributes, "title", NULL);
    else if (kind == PROGRAM)
        anchor->program_title = string(parser, attributes, "title", NULL);
    else if (kind == SYSTEM)
        anchor->system_title = string(parser, attributes, "title", NULL);
}

/* Returns the element's position, if it has one. */
static uint32_t take_in(struct pps_cube_anchor_parser *parser, const struct element *element,
                        struct frame *above, const char **attributes)
{
    switch (element->kind) {
    case METRIC:
        return start_metric(parser, above->index, attributes);
    case REGION:
        return start_region(parser, attributes);
    case CNODE:
        return start_cnode(parser, above->index, attributes);
    case NODE:
    case GROUP:
    case LOCATION:
        return start_system_part(parser, element, above->index, attributes);
    case CART:
    case DIM:
    case COORD:
        return start_topology_part(parser, element->kind, above, attributes);
    case ATTR:
        add_pair(parser, above,
                 (struct pps_cube_pair){.key = string(parser, attributes, "key", ""),
                                        .value = string(parser, attributes, "value", "")});
        break;
    case PARAMETER:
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
    static const struct element ignored = {0};
    struct pps_cube_anchor_parser *parser = context;
    struct frame *above = &parser->frames[parser->depth];
    const struct element *element = children[above->kind] ? children[above->kind] : &ignored;

    if (parser->depth + 1 == PPS_COUNT(parser->frames))
        fail(parser, "elements are nested deeper than", PPS_SPELL(PPS_MAX_DEPTH));
    if (parser->failed)
        return;
    while (element->name && (element->name[0] != name[0] || strcmp(element->name, name) != 0))
        element++;
    parser->text.size = 0;
    parser->frames[++parser->depth] =
        (struct frame){.kind = element->kind,
                       .index = take_in(parser, element, above, attributes),
                       .field = element->field};
}

static void XMLCALL add_text(void *context, const char *text, int size)
{
    struct pps_cube_anchor_parser *parser = context;
    enum kind kind = parser->frames[parser->depth].kind;

    if (kind != TEXT && kind != RANK && kind != MURL && kind != COORD)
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

    if (frame->kind == TEXT)
        *(const char **)((char *)object + frame->field) = keep(parser, text);
    else if (frame->kind == RANK)
        ((struct pps_cube_place *)object)->rank = whole_number(parser, name, text);
    else if (frame->kind == MURL)
        add_pair(parser, above, (struct pps_cube_pair){.key = "", .value = keep(parser, text)});
    else if (frame->kind == COORD && frame->index != PPS_NONE)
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
    parser->frames[0].kind = DOCUMENT;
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
    pps_buffer_free(&parser->text);
    free(parser);
}

int pps_cube_anchor_parse(struct pps_cube_anchor_parser *parser, const char *text, size_t size,
                          bool last, struct pps_error *error)
{
    if (XML_Parse(parser->xml, text, (int)size, last) == XML_STATUS_OK)
        return 0;
    if (parser->error.fatal || XML_GetErrorCode(parser->xml) == XML_ERROR_NO_MEMORY)
        return pps_error_memory(error);
    return pps_error_set(
        error, "line %lu: %s", (unsigned long)XML_GetCurrentLineNumber(parser->xml),
        parser->failed ? parser->error.text : XML_ErrorString(XML_GetErrorCode(parser->xml)));
}
