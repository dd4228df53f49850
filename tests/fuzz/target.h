// The targets, and what the program around them offers.
#ifndef JOUNCE_TESTS_FUZZ_TARGET_H
#define JOUNCE_TESTS_FUZZ_TARGET_H

#include "common/base/memory.h"
#include "common/wire/schema.h"
#include "inputs.pb-c.h"
#include "server/sim/sim.h"
#include "tests/fuzz/require.h"

// Seconds since 1970, as the daemon's code sees them.
#define FIXED_TIME 1800000000
// In place of the hash of the program.
#define FIXED_BUILD "fuzz"

// Declares `fake_name`, which the linker's --wrap puts in the place of `name`, and `real_name`.
#define REPLACE(name)                                                                              \
  __typeof__(name) fake_##name __asm__("__wrap_" #name), real_##name __asm__("__real_" #name)

void fuzz_frames(const uint8_t *data, size_t size);
void fuzz_requests(const ProtobufCMessage *script);
void fuzz_datagrams(const ProtobufCMessage *message);
void fuzz_snapshots(const ProtobufCMessage *message);
void fuzz_client_sessions(const ProtobufCMessage *message);
void fuzz_world_files(const uint8_t *data, size_t size);
void fuzz_checkpoints(const ProtobufCMessage *message);
void fuzz_recordings(const ProtobufCMessage *message);
void fuzz_logs(const ProtobufCMessage *message);

// Starts the clock again, and the count of ticks after which the device is lost.
void environment_reset(void);
void environment_pass_time(uint64_t ns);
// Capacities that are small enough to be reached.
SimConfig environment_config(void);
// Gives the path of a file in memory that has this content until the next call.
const char *environment_file(const void *content, size_t size);

void damage_file(const Fuzz__Damage *damage, Bytes *file);
// Gives the file of a recording, or of a segment of the log.
Bytes write_record_file(const Fuzz__RecordFile *input, const char *magic);

#endif
