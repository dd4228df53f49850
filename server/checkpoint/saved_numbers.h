// Copies numbers between a record and a checkpoint message, bit for bit. The same calls both save
// and restore, so whatever is saved passes the checks of a restore.
#ifndef JOUNCE_SERVER_CHECKPOINT_SAVED_NUMBERS_H
#define JOUNCE_SERVER_CHECKPOINT_SAVED_NUMBERS_H

#include "common/defs/field_rows.h"
#include "common/wire/message_parts.h"
#include "server/checkpoint/checkpoint_file.h"

// One direction of copying. Saving clamps the record's numbers to their ranges in place, and the
// message's lists may then point into the record. Restoring refuses numbers that are out of range,
// and copies nothing after the first refusal.
typedef struct Transfer {
  MessageParts *parts; // Set for saving, if the message has parts.
  Status *status;      // Set for restoring.
  bool has_failed;
} Transfer;

static inline bool transfer_restores(const Transfer *transfer) { return transfer->status != NULL; }

// `name` is the message's field, for errors.
void transfer_number(Transfer *transfer, const char *name, FieldValue value, void *number);
void transfer_flag(Transfer *transfer, uint32_t *value, protobuf_c_boolean *flag);
// `list` is the address of the list's pointer.
void transfer_vector(Transfer *transfer, const char *name, FieldValue value, void *list,
                     size_t *count);
// Saving appends to a list that has room. Restoring takes from the front of the list, and so
// changes the message's pointer and count.
void transfer_appended(Transfer *transfer, const char *name, FieldValue value, void *list,
                       size_t *count);

// Clamp and check a list of any length, to between -limit and limit.
void floats_clamp(float *values, size_t count, float limit);
bool floats_check(const char *field, const float *values, size_t count, size_t wanted, float limit,
                  Status *status);

#endif
