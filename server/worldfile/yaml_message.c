#include "server/worldfile/yaml_message.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "common/wire/schema.h"

// MAX_MESSAGE_BYTES also bounds what YAML aliases can expand to.
enum { MAX_DEPTH = 32, MAX_MESSAGE_BYTES = 256 << 20, QUOTED_BYTES = 60, MAX_NUMBER_BYTES = 512 };

static yaml_node_t *node_at(YamlFile *file, int index) {
  return yaml_document_get_node(&file->document, index);
}

static const char *text_of(const yaml_node_t *node) {
  return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static size_t length_of(const yaml_node_t *sequence) {
  return (size_t)(sequence->data.sequence.items.top - sequence->data.sequence.items.start);
}

static bool is_null(const yaml_node_t *node) {
  const char *text = text_of(node);
  return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
         (text[0] == '\0' || strcmp(text, "~") == 0 || strcmp(text, "null") == 0 ||
          strcmp(text, "Null") == 0 || strcmp(text, "NULL") == 0);
}

static bool fail_expected(const yaml_node_t *node, const char *what, Status *status) {
  if (node->type == YAML_SCALAR_NODE) {
    return status_fail(status, STATUS_INVALID, "", "expected %s, not \"%.*s\"", what, QUOTED_BYTES,
                       text_of(node));
  }
  return status_fail(status, STATUS_INVALID, "", "expected %s, not a %s", what,
                     node->type == YAML_SEQUENCE_NODE ? "list" : "mapping");
}

static void *allocate(YamlFile *file, size_t size, Status *status) {
  void *block = arena_allocate(&file->arena, size);
  if (block == NULL) {
    status_fail(status, STATUS_TOO_LARGE, "", "the file expands to over %d bytes",
                MAX_MESSAGE_BYTES);
  }
  return block;
}

// Takes 1.5e3, 0xFF, 0o17, 0b101, 1_000 and .inf. A leading 0 does not mean octal, as in YAML 1.2.
// A long double holds every 64-bit whole number exactly.
static bool parse_number(const char *text, long double *value) {
  char digits[MAX_NUMBER_BYTES] = {0};
  size_t length = 0;
  for (const char *at = text; *at != '\0'; at++) {
    if (length == sizeof digits - 1) {
      return false;
    }
    if (*at != '_' || at == text || !isalnum((unsigned char)at[-1])) {
      digits[length++] = *at;
    }
  }
  const char *start = digits + (digits[0] == '-' || digits[0] == '+');
  int base = strncmp(start, "0o", 2) == 0 ? 8 : strncmp(start, "0b", 2) == 0 ? 2 : 0;
  start += base != 0 ? 2 : strcasecmp(start, ".inf") == 0 || strcasecmp(start, ".nan") == 0;
  if (!isalnum((unsigned char)*start) && *start != '.') {
    return false;
  }
  char *end = NULL;
  errno = 0;
  *value = base != 0 ? (long double)strtoull(start, &end, base) : strtold(start, &end);
  // Rounded once, as a client's own number would be.
  *value = *value == floorl(*value) ? *value : strtod(start, NULL);
  *value = digits[0] == '-' ? -*value : *value;
  return end != start && *end == '\0' && (base == 0 || errno == 0);
}

static bool read_real(const yaml_node_t *node, double *value, Status *status) {
  long double number = 0;
  bool ok = parse_number(text_of(node), &number);
  *value = (double)number;
  return ok || fail_expected(node, "a number such as 1.5", status);
}

static bool read_unsigned(const yaml_node_t *node, uint64_t limit, uint64_t *value,
                          Status *status) {
  long double number = 0;
  if (!parse_number(text_of(node), &number) || !(number >= 0 && number <= limit) ||
      number != floorl(number)) {
    char what[64];
    snprintf(what, sizeof what, "a whole number from 0 to %llu", (unsigned long long)limit);
    return fail_expected(node, what, status);
  }
  *value = (uint64_t)number;
  return true;
}

static bool read_bool(const yaml_node_t *node, protobuf_c_boolean *value, Status *status) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (strcasecmp(text_of(node), words[i]) == 0) {
      *value = i % 2 == 1;
      return true;
    }
  }
  return fail_expected(node, "true or false", status);
}

static bool read_text(YamlFile *file, const yaml_node_t *node, char **text, Status *status) {
  if (node->type != YAML_SCALAR_NODE) {
    return fail_expected(node, "text", status);
  }
  *text = allocate(file, node->data.scalar.length + 1, status);
  if (*text != NULL) {
    memcpy(*text, text_of(node), node->data.scalar.length + 1);
  }
  return *text != NULL;
}

// Leaving an empty item out would change the ids of those after it.
static bool check_item(const yaml_node_t *item, Status *status) {
  return !is_null(item) ||
         status_fail(status, STATUS_INVALID, "", "an item of a list cannot be null or empty");
}

static ProtobufCMessage *read_message(YamlFile *file, const yaml_node_t *node,
                                      const ProtobufCMessageDescriptor *descriptor, Status *status);

// NOLINTBEGIN(misc-no-recursion): as deep as the schema, which has no cycle
static bool read_value(YamlFile *file, const yaml_node_t *node,
                       const ProtobufCFieldDescriptor *field, void *value, Status *status) {
  double real = 0;
  uint64_t whole = 0;
  bool ok = false;
  switch (field->type) {
  case PROTOBUF_C_TYPE_DOUBLE:
    return read_real(node, value, status);
  case PROTOBUF_C_TYPE_FLOAT:
    ok = read_real(node, &real, status);
    *(float *)value = (float)real;
    return ok;
  case PROTOBUF_C_TYPE_UINT64:
    return read_unsigned(node, UINT64_MAX, value, status);
  case PROTOBUF_C_TYPE_UINT32:
    ok = read_unsigned(node, UINT32_MAX, &whole, status);
    *(uint32_t *)value = (uint32_t)whole;
    return ok;
  case PROTOBUF_C_TYPE_BOOL:
    return read_bool(node, value, status);
  case PROTOBUF_C_TYPE_STRING:
    return read_text(file, node, value, status);
  case PROTOBUF_C_TYPE_BYTES:
    ok = read_text(file, node, (char **)&((ProtobufCBinaryData *)value)->data, status);
    ((ProtobufCBinaryData *)value)->len = ok ? node->data.scalar.length : 0;
    return ok;
  case PROTOBUF_C_TYPE_MESSAGE:
    *(ProtobufCMessage **)value = read_message(file, node, field->descriptor, status);
    return *(ProtobufCMessage **)value != NULL;
  default:
    return status_fail(status, STATUS_UNSUPPORTED, "", "this cannot be set from a file");
  }
}

static bool read_list(YamlFile *file, const yaml_node_t *node, ProtobufCMessage *message,
                      const ProtobufCFieldDescriptor *field, Status *status) {
  if (node->type != YAML_SEQUENCE_NODE) {
    fail_expected(node, "a list, each item starting with \"- \"", status);
    return status_nest(status, "%s", field->name);
  }
  size_t size = schema_value_size(field);
  char *items = allocate(file, length_of(node) * size, status);
  for (size_t i = 0; items != NULL && i < length_of(node); i++) {
    const yaml_node_t *item = node_at(file, node->data.sequence.items.start[i]);
    if (!check_item(item, status) || !read_value(file, item, field, items + i * size, status)) {
      return status_nest(status, "%s[%zu]", field->name, i);
    }
  }
  *(char **)schema_member(message, field->offset) = items;
  *(size_t *)schema_member(message, field->quantifier_offset) = length_of(node);
  return items != NULL;
}

static bool read_field(YamlFile *file, const yaml_node_t *node, ProtobufCMessage *message,
                       const ProtobufCFieldDescriptor *field, Status *status) {
  if (field->label == PROTOBUF_C_LABEL_REPEATED) {
    return read_list(file, node, message, field, status);
  }
  uint32_t *quantifier = schema_member(message, field->quantifier_offset);
  if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0) {
    if (*quantifier != 0) {
      return status_fail(
          status, STATUS_INVALID, field->name, "it cannot go together with `%s`",
          protobuf_c_message_descriptor_get_field(message->descriptor, *quantifier)->name);
    }
    *quantifier = field->id;
  } else if (field->quantifier_offset != 0) {
    *quantifier = true;
  }
  return read_value(file, node, field, schema_member(message, field->offset), status) ||
         status_nest(status, "%s", field->name);
}

static bool refuse_key(const ProtobufCMessageDescriptor *descriptor, const char *key,
                       Status *status) {
  Bytes known = {0};
  for (unsigned i = 0; i < descriptor->n_fields; i++) {
    bytes_print(&known, "%s%s", i > 0 ? ", " : "", descriptor->fields[i].name);
  }
  status_fail(status, STATUS_INVALID, key, "unknown key; the keys here are %.*s", (int)known.size,
              (const char *)known.data);
  bytes_free(&known);
  return false;
}

static bool read_mapping(YamlFile *file, const yaml_node_t *node, ProtobufCMessage *message,
                         Status *status) {
  for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
       pair < node->data.mapping.pairs.top; pair++) {
    const yaml_node_t *key = node_at(file, pair->key);
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, text_of(key));
    const yaml_node_pair_t *first = node->data.mapping.pairs.start;
    while (strcmp(text_of(node_at(file, first->key)), text_of(key)) != 0) {
      first++;
    }
    if (field == NULL || first != pair) {
      file->error_line = key->start_mark.line + 1;
      return field == NULL ? refuse_key(message->descriptor, text_of(key), status)
                           : status_fail(status, STATUS_INVALID, field->name, "it is given twice");
    }
    const yaml_node_t *value = node_at(file, pair->value);
    if (!is_null(value) && !read_field(file, value, message, field, status)) {
      return false;
    }
  }
  return true;
}

static bool read_numbers(YamlFile *file, const yaml_node_t *node, ProtobufCMessage *message,
                         Status *status) {
  unsigned count = message->descriptor->n_fields;
  const char *form = count == 3 ? "[x, y, z]" : "[x, y, z, w]";
  if (node->type != YAML_SEQUENCE_NODE) {
    return fail_expected(node, form, status);
  }
  if (length_of(node) != count) {
    return status_fail(status, STATUS_INVALID, "", "expected %s, not %zu values", form,
                       length_of(node));
  }
  for (unsigned i = 0; i < count; i++) {
    if (!read_field(file, node_at(file, node->data.sequence.items.start[i]), message,
                    &message->descriptor->fields[i], status)) {
      return false;
    }
  }
  return true;
}

static ProtobufCMessage *read_message(YamlFile *file, const yaml_node_t *node,
                                      const ProtobufCMessageDescriptor *descriptor,
                                      Status *status) {
  ProtobufCMessage *message = allocate(file, descriptor->sizeof_message, status);
  if (message == NULL) {
    return NULL;
  }
  protobuf_c_message_init(descriptor, message);
  bool ok = false;
  if (node->type == YAML_MAPPING_NODE) {
    ok = read_mapping(file, node, message, status);
  } else if (descriptor == &jounce__v1__vec3__descriptor ||
             descriptor == &jounce__v1__quat__descriptor) {
    ok = read_numbers(file, node, message, status);
  } else {
    ok = is_null(node) || fail_expected(node, "keys with values, like `key: value`", status);
  }
  return ok ? message : NULL;
}
// NOLINTEND(misc-no-recursion)

// Returns a hint, since libyaml's messages do not name the usual mistakes.
static const char *likely_cause(const yaml_parser_t *parser, const Bytes *text) {
  if (*parser->buffer.pointer == '\t') {
    return "; indent with spaces, not tabs";
  }
  if (*parser->buffer.pointer == '`') {
    return "; remove the ``` fence";
  }
  return memmem(text->data, text->size, "\xc2\xa0", 2) != NULL
             ? "; the file has a no-break space (U+00A0), which YAML does not take for a space"
             : "";
}

static bool refuse_syntax(YamlFile *file, const yaml_parser_t *parser, const Bytes *text,
                          Status *status) {
  file->error_line = parser->problem_mark.line + 1;
  if (parser->error == YAML_READER_ERROR) {
    for (size_t at = 0; at < parser->problem_offset && at < text->size; at++) {
      file->error_line += text->data[at] == '\n';
    }
    return status_fail(status, STATUS_INVALID, "", "%s; save the file as UTF-8", parser->problem);
  }
  return status_fail(status, STATUS_INVALID, "", "%s%s%s%s", parser->problem ? parser->problem : "",
                     parser->context ? " " : "", parser->context ? parser->context : "",
                     likely_cause(parser, text));
}

// Checks the depth and the number of documents without building nodes, since libyaml takes
// quadratic time on deep nesting.
static bool check_outline(YamlFile *file, yaml_parser_t *parser, const Bytes *text,
                          Status *status) {
  int depth = 0;
  int documents = 0;
  for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
    yaml_event_t event;
    if (!yaml_parser_parse(parser, &event)) {
      return refuse_syntax(file, parser, text, status);
    }
    type = event.type;
    size_t line = event.start_mark.line + 1;
    yaml_event_delete(&event);
    bool opens = type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
    documents += opens && depth == 0;
    depth += opens - (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
    if (depth > MAX_DEPTH || documents > 1) {
      file->error_line = line;
      return documents > 1
                 ? status_fail(status, STATUS_INVALID, "", "a second document starts here")
                 : status_fail(status, STATUS_TOO_LARGE, "", "nested over %d deep", MAX_DEPTH);
    }
  }
  return true;
}

static bool load_document(YamlFile *file, yaml_parser_t *parser, const Bytes *text,
                          Status *status) {
  return yaml_parser_load(parser, &file->document) || refuse_syntax(file, parser, text, status);
}

static bool parse(YamlFile *file, const Bytes *text,
                  bool (*pass)(YamlFile *, yaml_parser_t *, const Bytes *, Status *),
                  Status *status) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, text->data, text->size);
  bool ok = pass(file, &parser, text, status);
  yaml_parser_delete(&parser);
  return ok;
}

ProtobufCMessage *yaml_file_read(YamlFile *file, const Bytes *text,
                                 const ProtobufCMessageDescriptor *descriptor, Status *status) {
  *file = (YamlFile){.arena.limit = MAX_MESSAGE_BYTES};
  if (!parse(file, text, check_outline, status) || !parse(file, text, load_document, status)) {
    return NULL;
  }
  const yaml_node_t *root = yaml_document_get_root_node(&file->document);
  if (root == NULL) {
    status_fail(status, STATUS_INVALID, "", "the file is empty");
    return NULL;
  }
  return read_message(file, root, descriptor, status);
}

void yaml_file_deinit(YamlFile *file) {
  yaml_document_delete(&file->document);
  arena_deinit(&file->arena);
}

// Follows one step of a path, a key or "[n]", and sets `line` to its line. Returns NULL if absent.
static const yaml_node_t *descend(YamlFile *file, const yaml_node_t *node, const char *step,
                                  size_t length, size_t *line) {
  if (node->type == YAML_SEQUENCE_NODE && step[0] == '[') {
    size_t index = strtoul(step + 1, NULL, 10);
    node = index < length_of(node) ? node_at(file, node->data.sequence.items.start[index]) : NULL;
    *line = node != NULL ? node->start_mark.line + 1 : *line;
    return node;
  }
  for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
       node->type == YAML_MAPPING_NODE && pair < node->data.mapping.pairs.top; pair++) {
    const yaml_node_t *key = node_at(file, pair->key);
    if (strlen(text_of(key)) == length && strncmp(text_of(key), step, length) == 0) {
      *line = key->start_mark.line + 1;
      return node_at(file, pair->value);
    }
  }
  return NULL;
}

size_t yaml_file_line(YamlFile *file, const char *path) {
  if (file->error_line != 0) {
    return file->error_line;
  }
  const yaml_node_t *node = yaml_document_get_root_node(&file->document);
  size_t line = node != NULL ? node->start_mark.line + 1 : 1;
  while (node != NULL && *path != '\0') {
    size_t length = 1 + strcspn(path + 1, ".[");
    node = descend(file, node, path, length, &line);
    path += length + (path[length] == '.');
  }
  return line;
}
