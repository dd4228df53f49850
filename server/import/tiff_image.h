// Decodes TIFF heightmaps and material maps, through libtiff.
#ifndef JOUNCE_SERVER_IMPORT_TIFF_IMAGE_H
#define JOUNCE_SERVER_IMPORT_TIFF_IMAGE_H

#include "server/import/image.h"

// Reads channel 0 of the first image, in strips or tiles, with any compression. Refuses a sample
// that a GeoTIFF marks as having no data.
bool tiff_image_read(const char *path, PaletteUse palette, Image *image, Status *status);

#endif
