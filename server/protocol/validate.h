// Validation that applies to every field of every message, whatever the field means. It walks the
// schema's descriptors, so a new field cannot be forgotten.
#ifndef JOUNCE_SERVER_PROTOCOL_VALIDATE_H
#define JOUNCE_SERVER_PROTOCOL_VALIDATE_H

#include "common/base/status.h"
#include "common/wire/schema.h"

#define MAX_TEXT_BYTES 4096

// Refuses numbers that are not finite or are absurdly large, text that is not UTF-8 or has control
// characters, and fields that this build does not know. Strings must come from an Arena. Also turns
// -0 into 0, as repacking a message does, so that a recording has exactly the request that ran.
bool validate_message(const ProtobufCMessage *message, Status *status);
// For a reader that needs each number's exact bits, and checks the ranges itself.
bool validate_all_but_numbers(const ProtobufCMessage *message, Status *status);

bool validate_text(const char *text, size_t bytes, Status *status);

// Replaces each byte of a truncated or invalid UTF-8 character with '?', since no client could
// decode it.
void text_repair_utf8(char *text);

// Like validate_message, but the field paths in errors start inside the request's kind. Also
// refuses a request that has no kind.
bool validate_request(const Pb(Request) * request, Status *status);

#endif
