#include "server/protocol/validate.h"

#include <math.h>
#include <string.h>
#include <utf8proc.h>

#include "common/wire/arena.h"

// Above every field's own range, and far enough below FLT_MAX to be squared.
static const double largest_number = 1e12;

static bool validate_number(double value, Status *status) {
  if (!isfinite(value)) {
    return status_fail(status, STATUS_INVALID, "", "%g is not a finite number", value);
  }
  return fabs(value) <= largest_number ||
         status_fail(status, STATUS_INVALID, "", "%g is beyond the limit of %g for any number",
                     value, largest_number);
}

void text_repair_utf8(char *text) {
  while (*text != '\0') {
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), &character);
    if (length < 0) {
      *text = '?';
    }
    text += length < 0 ? 1 : length;
  }
}

bool validate_text(const char *text, size_t bytes, Status *status) {
  utf8proc_ssize_t size = (utf8proc_ssize_t)bytes;
  if (size > MAX_TEXT_BYTES) {
    return status_fail(status, STATUS_INVALID, "", "%td bytes of text are over the limit of %d",
                       size, MAX_TEXT_BYTES);
  }
  for (utf8proc_ssize_t offset = 0; offset < size;) {
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text + offset, size - offset, &character);
    if (length < 0) {
      return status_fail(status, STATUS_INVALID, "", "the text is not UTF-8 at byte %td", offset);
    }
    if (utf8proc_category(character) == UTF8PROC_CATEGORY_CC) {
      return status_fail(status, STATUS_INVALID, "", "the text has the control character U+%04X",
                         (unsigned)character);
    }
    offset += length;
  }
  return true;
}

static bool validate_real(const ProtobufCFieldDescriptor *field, void *value, Status *status) {
  return validate_number(field->type == PROTOBUF_C_TYPE_FLOAT ? (double)(*(float *)value += 0.0f)
                                                              : (*(double *)value += 0.0),
                         status);
}

static bool validate_fields(const ProtobufCMessage *message, bool checks_numbers, Status *status);

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle
static bool validate_value(const ProtobufCFieldDescriptor *field, void *value, bool checks_numbers,
                           Status *status) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_FLOAT:
  case PROTOBUF_C_TYPE_DOUBLE:
    return !checks_numbers || validate_real(field, value, status);
  case PROTOBUF_C_TYPE_STRING: {
    const char *text = *(const char *const *)value;
    return text == NULL || text == field->default_value ||
           validate_text(text, arena_size_of(text) - 1, status);
  }
  case PROTOBUF_C_TYPE_MESSAGE: {
    const ProtobufCMessage *inner = *(const ProtobufCMessage *const *)value;
    return inner == NULL || validate_fields(inner, checks_numbers, status);
  }
  default:
    return true;
  }
}

static bool validate_no_unknown_fields(const ProtobufCMessage *message, Status *status) {
  return message->n_unknown_fields == 0 ||
         status_fail(status, STATUS_UNSUPPORTED, "", "this server does not know field %u of %s",
                     message->unknown_fields[0].tag, message->descriptor->short_name);
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static bool validate_fields(const ProtobufCMessage *message, bool checks_numbers, Status *status) {
  for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
    void *value = schema_member(message, field->offset);
    const void *quantifier = schema_member(message, field->quantifier_offset);
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
      for (size_t item = 0; item < *(const size_t *)quantifier; item++) {
        if (!validate_value(field, *(char *const *)value + item * schema_value_size(field),
                            checks_numbers, status)) {
          return status_nest(status, "%s[%zu]", field->name, item);
        }
      }
    } else if (((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) == 0 ||
                *(const uint32_t *)quantifier == field->id) &&
               !validate_value(field, value, checks_numbers, status)) {
      return status_nest(status, "%s", field->name);
    }
  }
  return validate_no_unknown_fields(message, status);
}

bool validate_message(const ProtobufCMessage *message, Status *status) {
  return validate_fields(message, true, status);
}

bool validate_all_but_numbers(const ProtobufCMessage *message, Status *status) {
  return validate_fields(message, false, status);
}

bool validate_request(const Pb(Request) * request, Status *status) {
  if (!validate_no_unknown_fields(&request->base, status)) {
    return false;
  }
  const ProtobufCFieldDescriptor *kind =
      protobuf_c_message_descriptor_get_field(request->base.descriptor, request->kind_case);
  if (kind == NULL) {
    return status_fail(status, STATUS_UNSUPPORTED, "", "the request has no kind");
  }
  return validate_value(kind, schema_member(&request->base, kind->offset), true, status);
}
