#include "server/worldfile/terrain_entry.h"

#include <stdlib.h>

#include "common/geometry/heightmap.h"
#include "platform/file.h"
#include "server/cooking/hills.h"
#include "server/import/tiff_image.h"

// The largest heightmap as an uncompressed 16-bit RGBA image is a little over half of this.
static const size_t max_file_bytes = 1U << 30U;

static bool has_suffix(const char *name, const char *suffix) {
  const char *dot = strrchr(name, '.');
  return dot != NULL && strcasecmp(dot, suffix) == 0;
}

static bool is_raw(const char *name) {
  return has_suffix(name, ".r16") || has_suffix(name, ".raw") || has_suffix(name, ".r32");
}

static bool decode_image(const char *path, const Bytes *file, uint32_t columns, PaletteUse palette,
                         Image *image, Status *status) {
  if (is_raw(path)) {
    return image_decode_raw(file, has_suffix(path, ".r32") ? RAW_FLOAT32 : RAW_UINT16, columns,
                            image, status);
  }
  return has_suffix(path, ".tif") || has_suffix(path, ".tiff")
             ? tiff_image_read(path, palette, image, status)
             : image_decode_png(file, palette, image, status);
}

static bool check_finite(const Image *image, Status *status) {
  for (size_t i = 0; i < (size_t)image->columns * image->rows; i++) {
    if (!isfinite(image->samples[i])) {
      return status_fail(status, STATUS_INVALID, "", "row %zu, column %zu is not a finite number",
                         i / image->columns, i % image->columns);
    }
  }
  return true;
}

static bool read_image(const char *folder, const char *name, uint32_t columns, PaletteUse palette,
                       Image *image, Status *status) {
  Bytes path = file_resolve_path(folder, name);
  Bytes file = {0};
  bool ok = file_read((char *)path.data, max_file_bytes, &file, status);
  if (ok) {
    ok = (decode_image((char *)path.data, &file, columns, palette, image, status) &&
          check_finite(image, status)) ||
         status_fail(status, status->code, "", "%s: %s", (char *)path.data, status->message);
  }
  if (!ok) {
    free(image->samples);
    *image = (Image){0};
  }
  bytes_free(&file);
  bytes_free(&path);
  return ok;
}

static bool read_heights(const Pb(TerrainEntry) * entry, const char *folder, Image *image,
                         Status *status) {
  bool from_file = entry->source_case == PB(TERRAIN_ENTRY__SOURCE_FILE);
  if (entry->has_columns && !(from_file && is_raw(entry->file))) {
    return status_fail(status, STATUS_INVALID, "columns", "it applies to raw files only");
  }
  if (from_file) {
    return read_image(folder, entry->file, entry->columns, PALETTE_COLOUR, image, status) ||
           status_nest(status, "file");
  }
  if (entry->source_case != PB(TERRAIN_ENTRY__SOURCE_GENERATE)) {
    return status_fail(status, STATUS_INVALID, "", "it needs `file` or `generate`");
  }
  const Pb(Hills) *hills = entry->generate;
  if (!status_check_range(status, "generate.size", hills->size, 2, HEIGHTMAP_MAX_SIDE) ||
      !status_check_float(status, "generate.wavelength", hills->wavelength, 1, 1e5f) ||
      !status_check_float(status, "generate.rim", hills->rim, 0, 1)) {
    return false;
  }
  *image = hills_generate(hills->size, hills->seed, hills->wavelength, hills->rim);
  return true;
}

static bool read_materials(const char *name, const char *folder, TerrainRequest *loaded,
                           Status *status) {
  Image image = {0};
  if (!read_image(folder, name, 0, PALETTE_INDEX, &image, status)) {
    return false;
  }
  const Pb(CreateTerrain) *request = &loaded->request;
  bool ok =
      image.full_scale == UINT8_MAX ||
      status_fail(status, STATUS_INVALID, "", "%s does not have 8 unsigned bits a channel", name);
  if (ok && (image.columns != request->columns || image.rows != request->rows)) {
    ok = status_fail(status, STATUS_INVALID, "", "%s is %u x %u, and the heightmap %u x %u", name,
                     image.columns, image.rows, request->columns, request->rows);
  }
  size_t count = (size_t)image.columns * image.rows;
  uint8_t *materials = bytes_extend(&loaded->materials, count);
  for (size_t i = 0; ok && i < count; i++) {
    materials[i] = (uint8_t)image.samples[i];
  }
  free(image.samples);
  return ok;
}

static Pb(Blob) * wrap_as_blob(const Bytes *bytes, Pb(Blob) * blob) {
  *blob = (Pb(Blob))PB(BLOB__INIT);
  blob->source_case = PB(BLOB__SOURCE_DATA);
  blob->data = (ProtobufCBinaryData){bytes->size, bytes->data};
  return blob;
}

bool terrain_entry_load(const Pb(TerrainEntry) * entry, const char *folder, TerrainRequest *loaded,
                        Status *status) {
  *loaded = (TerrainRequest){.request = PB(CREATE_TERRAIN__INIT)};
  Image image = {0};
  if (!status_check_range(status, "height_scale", entry->height_scale, -HEIGHTMAP_MAX_HEIGHT,
                          HEIGHTMAP_MAX_HEIGHT) ||
      !read_heights(entry, folder, &image, status)) {
    return false;
  }
  size_t count = (size_t)image.columns * image.rows;
  float *heights = (float *)bytes_extend(&loaded->heights, count * sizeof *heights);
  for (size_t i = 0; i < count; i++) {
    heights[i] = (float)(image.samples[i] * (entry->height_scale / image.full_scale));
  }
  free(image.samples);

  Pb(CreateTerrain) *request = &loaded->request;
  request->columns = image.columns;
  request->rows = image.rows;
  request->cell_size = entry->cell_size;
  request->heights = wrap_as_blob(&loaded->heights, &loaded->height_blob);
  request->friction = entry->friction;
  request->n_materials = entry->n_materials;
  request->materials = entry->materials;
  if (entry->material_map != NULL) {
    if (!read_materials(entry->material_map, folder, loaded, status)) {
      return status_nest(status, "material_map");
    }
    request->material_map = wrap_as_blob(&loaded->materials, &loaded->material_blob);
  }
  return true;
}

void terrain_entry_free(TerrainRequest *loaded) {
  bytes_free(&loaded->heights);
  bytes_free(&loaded->materials);
}
