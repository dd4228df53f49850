// Which fields of a request hold ids and name assets. cmake/FieldMarks.cmake generates the table
// from the marks that protocol.proto describes.
#ifndef JOUNCE_SERVER_PROTOCOL_FIELD_MARKS_H
#define JOUNCE_SERVER_PROTOCOL_FIELD_MARKS_H

#include "common/wire/schema.h"

typedef enum FieldMark {
  MARK_NONE, // the message has no field with this number
  MARK_PLAIN,
  MARK_MESSAGE,
  MARK_WORLD, // a uint32, as are the next three
  MARK_JOINT,
  MARK_TRIGGER,
  MARK_FIELD,
  MARK_BODY,         // a uint64
  MARK_CONTROL_ROWS, // bytes that hold ControlRows
  MARK_TERRAIN,      // a string, which may be NULL, as may the next
  MARK_MESH,
} FieldMark;

typedef struct MessageMarks MessageMarks;

typedef struct MarkedField {
  FieldMark mark;
  const MessageMarks *message; // for MARK_MESSAGE
} MarkedField;

struct MessageMarks {
  size_t count;
  const MarkedField *fields; // indexed by field number
};

extern const MessageMarks *const request_marks;

// `value` points to one value in its message, and may be written to.
typedef void MarkVisitor(void *user, FieldMark mark, void *value);

// Visits each value in the request, at any depth, whose field has a mark other than plain.
void request_visit_marks(const Pb(Request) * request, MarkVisitor *visit, void *user);

#endif
