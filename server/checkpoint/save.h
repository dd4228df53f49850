// Writes a capture as the content of a checkpoint.
#ifndef JOUNCE_SERVER_CHECKPOINT_SAVE_H
#define JOUNCE_SERVER_CHECKPOINT_SAVE_H

#include "server/checkpoint/capture.h"
#include "server/checkpoint/checkpoint_file.h"

// May be called from any thread, once the CheckpointStaging has been fetched. If `only_world` is
// not 0, it writes the start of a recording: that world and its seats, without assets, events or
// used tokens.
void checkpoint_save(CheckpointWriter *writer, const Capture *capture, uint32_t only_world);

#endif
