#include "server/protocol/field_marks.h"

#include <stdbool.h>

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle
static void visit_message(const ProtobufCMessage *message, const MessageMarks *marks,
                          MarkVisitor *visit, void *user) {
  for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
    MarkedField marked = marks->fields[field->id];
    const void *quantifier = schema_member(message, field->quantifier_offset);
    if (marked.mark == MARK_PLAIN || ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0 &&
                                      *(const uint32_t *)quantifier != field->id)) {
      continue;
    }
    bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
    void *member = schema_member(message, field->offset);
    char *values = is_list ? *(char **)member : member;
    for (size_t item = 0; item < (is_list ? *(const size_t *)quantifier : 1); item++) {
      void *value = values + item * schema_value_size(field);
      if (marked.mark != MARK_MESSAGE) {
        visit(user, marked.mark, value);
      } else if (*(ProtobufCMessage **)value != NULL) {
        visit_message(*(ProtobufCMessage **)value, marked.message, visit, user);
      }
    }
  }
}

void request_visit_marks(const Pb(Request) * request, MarkVisitor *visit, void *user) {
  visit_message(&request->base, request_marks, visit, user);
}
