#include "server/import/image.h"

#include <spng.h>
#include <stdlib.h>

#include "common/geometry/heightmap.h"

bool image_allocate(Image *image, uint32_t columns, uint32_t rows, Status *status) {
  if (!heightmap_check_size(columns, rows, status)) {
    return status_fail(status, STATUS_INVALID, "", "it is %u x %u samples; a side must be 2 to %d",
                       columns, rows, HEIGHTMAP_MAX_SIDE);
  }
  *image = (Image){.columns = columns,
                   .rows = rows,
                   .full_scale = UINT16_MAX,
                   .samples = memory_zeroed((size_t)columns * rows, sizeof *image->samples)};
  return true;
}

// Takes one sample from each pixel. Palette indices stay packed as in the file, from a byte's high
// bits down.
static void keep_first_channel(Image *image, const uint8_t *pixels, size_t size, int format,
                               uint32_t depth) {
  for (size_t row = 0; row < image->rows; row++) {
    const uint8_t *line = pixels + row * (size / image->rows);
    float *samples = image->samples + row * image->columns;
    for (size_t column = 0; column < image->columns; column++) {
      if (format == SPNG_FMT_RGBA16) {
        samples[column] = ((const uint16_t *)line)[4 * column];
      } else if (format == SPNG_FMT_RGB8) {
        samples[column] = line[3 * column];
      } else {
        size_t bit = column * depth;
        samples[column] = (float)((line[bit / 8] >> (8 - depth - bit % 8)) & ((1U << depth) - 1));
      }
    }
  }
}

static int decode_pixels(spng_ctx *png, const struct spng_ihdr *header, PaletteUse palette,
                         Image *image) {
  int format = header->bit_depth == 16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGB8;
  if (header->color_type == SPNG_COLOR_TYPE_INDEXED && palette == PALETTE_INDEX) {
    format = SPNG_FMT_PNG;
  }
  size_t size = 0;
  int error = spng_decoded_image_size(png, format, &size);
  if (error != 0) {
    return error;
  }
  uint8_t *pixels = memory_zeroed(size, 1);
  error = spng_decode_image(png, pixels, size, format, 0);
  keep_first_channel(image, pixels, size, format, header->bit_depth);
  image->full_scale = header->bit_depth == 16 ? UINT16_MAX : UINT8_MAX;
  free(pixels);
  return error;
}

bool image_decode_png(const Bytes *file, PaletteUse palette, Image *image, Status *status) {
  spng_ctx *png = spng_ctx_new(0);
  struct spng_ihdr header = {0};
  spng_set_png_buffer(png, file->data, file->size);
  int error = spng_get_ihdr(png, &header);
  bool ok = error == 0 && image_allocate(image, header.width, header.height, status);
  if (ok) {
    error = decode_pixels(png, &header, palette, image);
  }
  spng_ctx_free(png);
  if (error != 0) {
    return status_fail(status, STATUS_INVALID, "", "it is not a whole PNG image: %s",
                       spng_strerror(error));
  }
  return ok;
}

bool image_decode_raw(const Bytes *file, RawSample sample, uint32_t columns, Image *image,
                      Status *status) {
  size_t size = sample == RAW_FLOAT32 ? sizeof(float) : sizeof(uint16_t);
  size_t count = file->size / size;
  if (columns == 0) {
    columns = (uint32_t)lround(sqrt((double)count));
    if (count == 0 || file->size != size * columns * columns) {
      return status_fail(status, STATUS_INVALID, "",
                         "%zu bytes are not a square of %zu-bit samples; give `columns`",
                         file->size, 8 * size);
    }
  }
  if (file->size % (size * columns) != 0) {
    return status_fail(status, STATUS_INVALID, "",
                       "%zu bytes are not whole rows of %u %zu-bit samples", file->size, columns,
                       8 * size);
  }
  if (!image_allocate(image, columns, (uint32_t)(count / columns), status)) {
    return false;
  }
  image->full_scale = sample == RAW_FLOAT32 ? 1 : UINT16_MAX;
  for (size_t i = 0; i < count; i++) {
    image->samples[i] = sample == RAW_FLOAT32 ? ((const float *)file->data)[i]
                                              : (float)((const uint16_t *)file->data)[i];
  }
  return true;
}
