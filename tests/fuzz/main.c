// jounce-fuzz --target=NAME [libFuzzer's flags] [CORPUS or INPUT]...
#include <stdlib.h>

#include "tests/fuzz/mutator.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned seed);

// One takes bytes, or else a message of inputs.proto.
typedef struct FuzzTarget {
  const char *flag;
  void (*take_bytes)(const uint8_t *data, size_t size);
  void (*take_message)(const ProtobufCMessage *message);
  const ProtobufCMessageDescriptor *type;
} FuzzTarget;

static const FuzzTarget targets[] = {
    {"--target=frames", .take_bytes = fuzz_frames},
    {"--target=requests", NULL, fuzz_requests, &fuzz__script__descriptor},
    {"--target=datagrams", NULL, fuzz_datagrams, &fuzz__datagram_sequence__descriptor},
    {"--target=snapshots", NULL, fuzz_snapshots, &fuzz__client_session__descriptor},
    {"--target=client_sessions", NULL, fuzz_client_sessions, &fuzz__script__descriptor},
    {"--target=world_files", .take_bytes = fuzz_world_files},
    {"--target=checkpoints", NULL, fuzz_checkpoints, &fuzz__checkpoint_file__descriptor},
    {"--target=recordings", NULL, fuzz_recordings, &fuzz__record_file__descriptor},
    {"--target=logs", NULL, fuzz_logs, &fuzz__record_file__descriptor},
};

static const FuzzTarget *target;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  for (size_t i = 0; *argc > 1 && i < COUNT_OF(targets); i++) {
    target = strcmp((*argv)[1], targets[i].flag) == 0 ? &targets[i] : target;
  }
  if (target == NULL) {
    fputs("the first argument is one of:\n", stderr);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
      fprintf(stderr, "  %s\n", targets[i].flag);
    }
    exit(2);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  environment_reset();
  if (target->type == NULL) {
    target->take_bytes(data, size);
    return 0;
  }
  ProtobufCMessage *message = protobuf_c_message_unpack(target->type, NULL, size, data);
  if (message != NULL) {
    target->take_message(message);
    protobuf_c_message_free_unpacked(message, NULL);
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  if (target->type != NULL && seed % 16 != 0) {
    return mutate_message(target->type, data, size, most, seed);
  }
  return target->take_bytes == fuzz_world_files && seed % 2 == 0
             ? mutate_number(data, size, most, seed)
             : LLVMFuzzerMutate(data, size, most);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned seed) {
  return mutate_by_splicing(target->type != NULL,
                            (ProtobufCBinaryData){first_size, (uint8_t *)first},
                            (ProtobufCBinaryData){second_size, (uint8_t *)second}, out, most, seed);
}
