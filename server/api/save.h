// Writes a capture as the content of a checkpoint.
#ifndef JOUNCE_API_SAVE_H
#define JOUNCE_API_SAVE_H

#include "api/capture.h"
#include "api/checkpoint_file.h"

// From any thread, once the vault has been fetched. With the id of `only_world` it is the start of
// a recording: that world and its seats, without assets, events or used tokens.
void checkpoint_save(Sink *sink, const Capture *capture, uint32_t only_world);

#endif
