#include "server/import/tiff_image.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

// The size of the largest heightmap, stored as one strip with four floats a pixel.
static const tmsize_t max_block_bytes = 1L << 30;

typedef struct TiffLayout {
  uint16_t format;
  uint16_t bits;
  uint16_t channels; // interleaved in each pixel, including channel 0
  uint32_t block_columns;
  uint32_t block_rows;
} TiffLayout;

// Keeps libtiff's first error, which is the cause of the others. For a warning, `context` is NULL.
__attribute__((format(printf, 4, 0))) static int
record_error(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments) {
  (void)tiff;
  (void)module;
  Status *tiff_error = context;
  if (tiff_error != NULL && tiff_error->message[0] == '\0') {
    vsnprintf(tiff_error->message, sizeof tiff_error->message, format, arguments);
  }
  return 1;
}

static bool refuse_corrupt(const Status *tiff_error, Status *status) {
  return status_fail(status, STATUS_INVALID, "", "it is not a whole TIFF image: %s",
                     tiff_error->message);
}

static bool read_layout(TIFF *tiff, PaletteUse palette, TiffLayout *layout, Status *status) {
  uint16_t planes = 0;
  uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout->format);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout->bits);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout->channels);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planes);
  TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
  layout->channels = planes == PLANARCONFIG_SEPARATE ? 1 : layout->channels;
  if (TIFFIsTiled(tiff)) {
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout->block_columns);
    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout->block_rows);
  } else {
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &layout->block_columns);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &layout->block_rows);
  }
  if (photometric > (palette == PALETTE_INDEX ? PHOTOMETRIC_PALETTE : PHOTOMETRIC_RGB)) {
    return status_fail(status, STATUS_UNSUPPORTED, "", "its colours are neither grey nor RGB");
  }
  uint16_t bits = layout->bits;
  bool is_integer = layout->format == SAMPLEFORMAT_UINT || layout->format == SAMPLEFORMAT_INT;
  return (is_integer && (bits == 8 || bits == 16 || bits == 32)) ||
         (layout->format == SAMPLEFORMAT_IEEEFP && (bits == 32 || bits == 64)) ||
         status_fail(status, STATUS_UNSUPPORTED, "",
                     "its samples have %u bits; use integers of 8, 16 or 32, or floats of 32 or 64",
                     bits);
}

static float sample_at(const void *block, size_t at, const TiffLayout *layout) {
  bool is_signed = layout->format == SAMPLEFORMAT_INT;
  if (layout->format == SAMPLEFORMAT_IEEEFP) {
    return layout->bits == 32 ? ((const float *)block)[at] : (float)((const double *)block)[at];
  }
  if (layout->bits == 8) {
    return is_signed ? (float)((const int8_t *)block)[at] : (float)((const uint8_t *)block)[at];
  }
  if (layout->bits == 16) {
    return is_signed ? (float)((const int16_t *)block)[at] : (float)((const uint16_t *)block)[at];
  }
  return is_signed ? (float)((const int32_t *)block)[at] : (float)((const uint32_t *)block)[at];
}

// A block is a tile or a strip.
static bool read_blocks(TIFF *tiff, const TiffLayout *layout, Image *image) {
  tmsize_t size = TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
  bool ok =
      size > 0 && size <= max_block_bytes && layout->block_columns > 0 && layout->block_rows > 0;
  void *block = memory_zeroed(ok ? (size_t)size : 0, 1);
  for (size_t top = 0; ok && top < image->rows; top += layout->block_rows) {
    for (size_t left = 0; ok && left < image->columns; left += layout->block_columns) {
      ok = (TIFFIsTiled(tiff) ? TIFFReadTile(tiff, block, (uint32_t)left, (uint32_t)top, 0, 0)
                              : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)top, 0),
                                                     block, size)) > 0;
      for (size_t z = 0; ok && z < layout->block_rows && top + z < image->rows; z++) {
        for (size_t x = 0; x < layout->block_columns && left + x < image->columns; x++) {
          image->samples[(top + z) * image->columns + left + x] =
              sample_at(block, (z * layout->block_columns + x) * layout->channels, layout);
        }
      }
    }
  }
  free(block);
  return ok;
}

// Returns GDAL's no-data tag as text, or NULL. A libtiff that does not know the tag passes a count
// before the text.
static const char *no_data_text(TIFF *tiff) {
  const TIFFField *field = TIFFFindField(tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
  const char *text = NULL;
  uint32_t count = 0;
  if (field != NULL && TIFFFieldPassCount(field)) {
    TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &count, &text);
  } else if (field != NULL) {
    TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &text);
  }
  return text;
}

static bool check_no_data(TIFF *tiff, const Image *image, Status *status) {
  const char *text = no_data_text(tiff);
  float no_data = text != NULL ? strtof(text, NULL) : NAN;
  for (size_t i = 0; i < (size_t)image->columns * image->rows; i++) {
    if (image->samples[i] == no_data) {
      return status_fail(status, STATUS_INVALID, "",
                         "row %zu, column %zu has the no-data value %s; fill the gaps first",
                         i / image->columns, i % image->columns, text);
    }
  }
  return true;
}

static bool decode(TIFF *tiff, PaletteUse palette, const Status *tiff_error, Image *image,
                   Status *status) {
  TiffLayout layout = {0};
  uint32_t columns = 0;
  uint32_t rows = 0;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &columns);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows);
  if (!read_layout(tiff, palette, &layout, status) ||
      !image_allocate(image, columns, rows, status)) {
    return false;
  }
  image->full_scale = layout.format == SAMPLEFORMAT_UINT ? UINT32_MAX >> (32 - layout.bits) : 1;
  return (read_blocks(tiff, &layout, image) || refuse_corrupt(tiff_error, status)) &&
         (palette == PALETTE_INDEX || check_no_data(tiff, image, status));
}

bool tiff_image_read(const char *path, PaletteUse palette, Image *image, Status *status) {
  Status tiff_error = {0};
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options, record_error, &tiff_error);
  TIFFOpenOptionsSetWarningHandlerExtR(options, record_error, NULL);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, max_block_bytes);
  TIFF *tiff = TIFFOpenExt(path, "rm", options);
  TIFFOpenOptionsFree(options);
  if (tiff == NULL) {
    return refuse_corrupt(&tiff_error, status);
  }
  bool ok = decode(tiff, palette, &tiff_error, image, status);
  TIFFClose(tiff);
  return ok;
}
