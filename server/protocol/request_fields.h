// Finds the fields that requests of every kind have.
#ifndef JOUNCE_SERVER_PROTOCOL_REQUEST_FIELDS_H
#define JOUNCE_SERVER_PROTOCOL_REQUEST_FIELDS_H

#include "common/wire/schema.h"

// Returns the field of the `kind` oneof that is set. The request must have a kind.
const ProtobufCFieldDescriptor *request_kind(const Pb(Request) * request);
// Returns the message in that field.
ProtobufCMessage *request_content(const Pb(Request) * request);
// Returns a pointer to the request's world id, or NULL if this kind of request has none.
uint32_t *request_world(const Pb(Request) * request);
// Does the same for a request's content alone. `kind` is the content's field number in Request.
uint32_t *request_content_world(uint32_t kind, const ProtobufCMessage *content);

#endif
