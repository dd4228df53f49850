#include "api/record_header.h"

#include "api/function_entry.h"

Pb(RecordingHeader) * record_header_write(const Host *host, HeaderReport *report) {
  const Sim *sim = host->sim;
  report->info = record_name_device(sim->gpu);
  report->device = (Pb(Device))PB(DEVICE__INIT);
  report->device.name = report->info.name;
  report->device.driver = report->info.driver;
  report->device.gpu = report->info.is_gpu;
  Pb(RecordingHeader) *header = &report->header;
  *header = (Pb(RecordingHeader))PB(RECORDING_HEADER__INIT);
  header->device = &report->device;
  header->build = (char *)host->build;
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
  header->n_functions = function_entries_write(host, report->functions, report->list);
  header->functions = report->list;
  return header;
}

bool record_header_read(Playback *playback, const Pb(Record) * *header, Status *status) {
  Pb(Record) *record = NULL;
  if (!playback_read(playback, &record, status)) {
    return false;
  }
  *header = record;
  return record == NULL ||
         (record->kind_case == PB(RECORD__KIND_HEADER) && record->header->device != NULL &&
          record->header->build != NULL && record->header->server_version != NULL) ||
         playback_fail(playback, "it has no whole header", status);
}

static bool has_functions(const Host *host, const Pb(RecordingHeader) * header) {
  for (size_t i = 0; i < header->n_functions; i++) {
    if (!function_has_source(host, header->functions[i])) {
      return false;
    }
  }
  return true;
}

const char *record_header_compare(const Host *host, const Pb(RecordingHeader) * header) {
  HeaderReport report;
  const Pb(RecordingHeader) *here = record_header_write(host, &report);
  bool has_settings = header->substeps == here->substeps &&
                      !header->raster_gatherer == !here->raster_gatherer &&
                      header->contacts_per_body == here->contacts_per_body;
  return strcmp(header->device->name, here->device->name) != 0       ? "device"
         : strcmp(header->device->driver, here->device->driver) != 0 ? "driver"
         : strcmp(header->build, here->build) != 0                   ? "build"
         : !has_settings                                             ? "configuration"
         : !has_functions(host, header)                              ? "field function"
                                                                     : NULL;
}

bool record_header_has_more_room(const Host *host, const Pb(RecordingHeader) * header) {
  const SimConfig *here = &host->sim->config;
  return header->max_bodies > here->max_bodies || header->max_joints > here->max_joints ||
         header->max_worlds > here->max_worlds || header->terrain_mib > here->terrain_mib ||
         header->shape_mib > here->shape_mib;
}
