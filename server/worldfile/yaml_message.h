// Reads a YAML document into a protobuf message, through the message's descriptor.
//
// Keys are field names. A Vec3 or a Quat may also be a list of its numbers.
#ifndef JOUNCE_SERVER_WORLDFILE_YAML_MESSAGE_H
#define JOUNCE_SERVER_WORLDFILE_YAML_MESSAGE_H

#include <yaml.h>

#include "common/base/memory.h"
#include "common/base/status.h"
#include "common/wire/arena.h"

typedef struct YamlFile {
  yaml_document_t document;
  Arena arena;       // holds the message
  size_t error_line; // from 1; set if a failure has a more exact line than its field's, or else 0
} YamlFile;

// Call yaml_file_deinit after a failure too.
ProtobufCMessage *yaml_file_read(YamlFile *file, const Bytes *text,
                                 const ProtobufCMessageDescriptor *descriptor, Status *status);
void yaml_file_deinit(YamlFile *file);

// The line of a path like "worlds[0].gravity.y", or of as much of the path as the file has.
size_t yaml_file_line(YamlFile *file, const char *path);

#endif
