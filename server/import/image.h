// Decodes the files that hold heightmaps and material maps: one stored channel, with no gamma.
#ifndef JOUNCE_SERVER_IMPORT_IMAGE_H
#define JOUNCE_SERVER_IMPORT_IMAGE_H

#include "common/base/memory.h"
#include "common/base/status.h"

typedef struct Image {
  uint32_t columns;
  uint32_t rows;
  uint32_t full_scale; // the largest value of an unsigned sample; 1 for signed ones and floats
  float *samples;      // row after row; the caller frees them, after a failure too
} Image;

typedef enum PaletteUse { PALETTE_COLOUR, PALETTE_INDEX } PaletteUse;
typedef enum RawSample { RAW_UINT16, RAW_FLOAT32 } RawSample;

// Zeroed samples, for a decoder to fill. Refuses a size that no terrain can have.
bool image_allocate(Image *image, uint32_t columns, uint32_t rows, Status *status);

// Reads channel 0. Grey of under 8 bits is stretched to 8.
bool image_decode_png(const Bytes *file, PaletteUse palette, Image *image, Status *status);

// Little-endian samples with no header. With `columns` 0 the image must be square.
bool image_decode_raw(const Bytes *file, RawSample sample, uint32_t columns, Image *image,
                      Status *status);

#endif
