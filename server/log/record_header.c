#include "server/log/record_header.h"

#include "server/protocol/field_functions.h"

Pb(RecordingHeader) * record_header_write(ResultSettings settings, RecordHeaderStorage *storage) {
  const Sim *sim = settings.sim;
  storage->info = record_describe_device(sim->gpu);
  storage->device = (Pb(Device))PB(DEVICE__INIT);
  storage->device.name = storage->info.name;
  storage->device.driver = storage->info.driver;
  storage->device.gpu = storage->info.is_gpu;
  Pb(RecordingHeader) *header = &storage->header;
  *header = (Pb(RecordingHeader))PB(RECORDING_HEADER__INIT);
  header->device = &storage->device;
  header->build = (char *)settings.build_id;
  header->server_version = JOUNCE_VERSION;
  header->has_started = header->has_tick_rate = header->has_substeps = true;
  header->has_raster_gatherer = header->has_contacts_per_body = true;
  header->started = (uint64_t)time(NULL);
  header->tick_rate = sim->config.tick_rate;
  header->substeps = sim->substeps;
  header->raster_gatherer = sim->config.gatherer == GATHERER_RASTER;
  header->contacts_per_body = sim->config.contacts_per_body;
  header->has_max_bodies = header->has_max_joints = header->has_max_worlds = true;
  header->has_terrain_mib = header->has_shape_mib = true;
  header->max_bodies = sim->config.max_bodies;
  header->max_joints = sim->config.max_joints;
  header->max_worlds = sim->config.max_worlds;
  header->terrain_mib = sim->config.terrain_mib;
  header->shape_mib = sim->config.shape_mib;
  header->n_functions =
      field_functions_write(settings.functions, storage->functions, storage->list);
  header->functions = storage->list;
  return header;
}

bool record_header_read(RecordReader *reader, const Pb(Record) * *header, Status *status) {
  Pb(Record) *record = NULL;
  if (!record_reader_next(reader, &record, status)) {
    return false;
  }
  *header = record;
  return record == NULL ||
         (record->kind_case == PB(RECORD__KIND_HEADER) && record->header->device != NULL &&
          record->header->build != NULL && record->header->server_version != NULL) ||
         record_reader_fail(reader, "it has no whole header", status);
}

static bool has_functions(ResultSettings settings, const Pb(RecordingHeader) * header) {
  for (size_t i = 0; i < header->n_functions; i++) {
    if (!field_functions_has_source(settings.functions, header->functions[i])) {
      return false;
    }
  }
  return true;
}

const char *record_header_compare(ResultSettings settings, const Pb(RecordingHeader) * header) {
  RecordHeaderStorage storage;
  const Pb(RecordingHeader) *current = record_header_write(settings, &storage);
  bool has_settings = header->substeps == current->substeps &&
                      !header->raster_gatherer == !current->raster_gatherer &&
                      header->contacts_per_body == current->contacts_per_body;
  return strcmp(header->device->name, current->device->name) != 0       ? "device"
         : strcmp(header->device->driver, current->device->driver) != 0 ? "driver"
         : strcmp(header->build, current->build) != 0                   ? "build"
         : !has_settings                                                ? "configuration"
         : !has_functions(settings, header)                             ? "field function"
                                                                        : NULL;
}

bool record_header_has_larger_capacity(ResultSettings settings,
                                       const Pb(RecordingHeader) * header) {
  const SimConfig *current = &settings.sim->config;
  return header->max_bodies > current->max_bodies || header->max_joints > current->max_joints ||
         header->max_worlds > current->max_worlds || header->terrain_mib > current->terrain_mib ||
         header->shape_mib > current->shape_mib;
}
