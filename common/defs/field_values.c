#include "common/defs/field_values.h"

#include <stdlib.h>

#include "common/defs/space_values.h"
#include "common/defs/wheeled_model.h"

static const double min_size = 0.01;
static const double max_size = 40000;
static const double max_track_size = 500;
static const float max_range = 10000;
static const double max_bank = 1000;

static bool check_size(Status *status, const char *field, double size) {
  return status_check_range(status, field, size, min_size, max_size);
}

static bool is_of_tubes(const Pb(Field) * message) {
  return message->kind_case == PB(FIELD__KIND_TUBE) ||
         (message->kind_case == PB(FIELD__KIND_TRACK) && message->track->n_branches > 0 &&
          message->track->branches[0]->kind_case == PB(BRANCH__KIND_TUBE));
}

// `size` is the full extent, where the kind has one.
static bool read_kind(const Pb(Field) * message, FieldDef *def, Point *size, Status *status) {
  uint32_t *kind = &def->field.kind;
  switch (message->kind_case) {
  case PB(FIELD__KIND_FLOOR):
    *kind = FIELD_FLOOR;
    def->middle.y = message->floor->height;
    return status_check_range(status, "floor.height", def->middle.y, -MAX_COORDINATE,
                              MAX_COORDINATE);
  case PB(FIELD__KIND_PANEL):
    *kind = FIELD_BOX;
    *size = (Point){message->panel->width, 0, message->panel->length};
    return check_size(status, "panel.width", size->x) &&
           check_size(status, "panel.length", size->z);
  case PB(FIELD__KIND_BOX):
    *kind = FIELD_BOX;
    return read_point(message->box, "box", min_size, max_size, size, status);
  case PB(FIELD__KIND_SPHERE):
    *kind = FIELD_SPHERE;
    *size = point_scaled((Point){2, 2, 2}, message->sphere->radius);
    return check_size(status, "sphere.radius", message->sphere->radius);
  case PB(FIELD__KIND_CYLINDER):
    *kind = FIELD_CYLINDER;
    *size = (Point){2 * message->cylinder->radius, message->cylinder->height,
                    2 * message->cylinder->radius};
    return check_size(status, "cylinder.radius", message->cylinder->radius) &&
           check_size(status, "cylinder.height", size->y);
  case PB(FIELD__KIND_TERRAIN):
    *kind = FIELD_TERRAIN;
    return true;
  case PB(FIELD__KIND_FUNCTION):
    *kind = FIELD_FUNCTION;
    return true;
  default:
    *kind = is_of_tubes(message) ? FIELD_TUBES : FIELD_RIBBONS;
    return field_is_track(message) ||
           status_fail(status, STATUS_INVALID, "",
                       "it needs one of floor, panel, sphere, box, cylinder, tube, ribbon, track, "
                       "terrain and function");
  }
}

static bool read_repeat(const Pb(Repeat) * message, Point size, Field *field, Status *status) {
  Vec3 count = v3_all(0);
  if (!read_vector(message->spacing, "repeat.spacing", 0, max_size, &field->spacing, status) ||
      !read_vector(message->count, "repeat.count", 0, 1e6, &count, status)) {
    return false;
  }
  field->last_copy = v3_sub(count, v3_all(1));
  for (int axis = 0; axis < 3; axis++) {
    float spacing = field->spacing.raw[axis];
    if (count.raw[axis] != floorf(count.raw[axis])) {
      return status_fail(status, STATUS_INVALID, "repeat.count", "%g is not a whole number",
                         (double)count.raw[axis]);
    }
    if (spacing > 0 && spacing < max_float(vector_of_point(size).raw[axis], (float)min_size)) {
      return status_fail(status, STATUS_INVALID, "repeat.spacing",
                         "at %g the copies would overlap along %c", (double)spacing, "xyz"[axis]);
    }
  }
  return true;
}

static bool check_options(const Pb(Field) * message, uint32_t kind, Status *status) {
  bool is_shape =
      kind == FIELD_BOX || kind == FIELD_SPHERE || kind == FIELD_CYLINDER || kind == FIELD_FUNCTION;
  bool posed =
      message->position || message->orientation || message->velocity || message->angular_velocity;
  const char *bad_option = NULL;
  if (message->hollow && (!is_shape || message->kind_case == PB(FIELD__KIND_PANEL))) {
    bad_option = "hollow";
  } else if (message->repeat != NULL && !is_shape) {
    bad_option = "repeat";
  } else if (kind == FIELD_TERRAIN && (posed || message->solid)) {
    bad_option = posed ? "position" : "solid";
  }
  return bad_option == NULL ||
         status_fail(status, STATUS_INVALID, bad_option, "it does not apply to this kind of field");
}

bool field_read(const Pb(Field) * message, FieldDef *def, Status *status) {
  *def = (FieldDef){.field = {.hollow = message->hollow != 0,
                              .solid = message->solid != 0,
                              .range = message->range,
                              .strength = message->strength,
                              .friction = message->friction}};
  Point size = {0};
  Field *field = &def->field;
  if (!read_kind(message, def, &size, status)) {
    return false;
  }
  field->gravity = message->has_gravity
                       ? message->gravity
                       : (field->kind == FIELD_TERRAIN ? field_default_for_terrain().gravity : 1);
  field->extent = vector_of_point(point_scaled(size, 0.5));
  def->radius =
      point_length(size) > 0 && message->repeat == NULL ? point_length(size) / 2 : INFINITY;
  return check_options(message, field->kind, status) &&
         (message->repeat == NULL || read_repeat(message->repeat, size, field, status)) &&
         status_check_float(status, "range", field->range, 0.1f, max_range) &&
         status_check_float(status, "strength", field->strength, 0, 10) &&
         status_check_float(status, "gravity", field->gravity, 0, 1) &&
         status_check_float(status, "friction", field->friction, 0, MAX_FRICTION) &&
         read_motion(message->position, message->orientation, message->velocity,
                     message->angular_velocity, &def->motion, status);
}

bool field_is_track(const Pb(Field) * message) {
  return message->kind_case == PB(FIELD__KIND_TUBE) ||
         message->kind_case == PB(FIELD__KIND_RIBBON) ||
         message->kind_case == PB(FIELD__KIND_TRACK);
}

static bool read_tube(const Pb(Tube) * tube, Spline *spline, Status *status) {
  *spline = (Spline){.count = (uint32_t)tube->n_points,
                     .closed = tube->closed,
                     .is_tube = true,
                     .size = tube->radius,
                     .up.y = 1};
  return (read_points(tube->points, tube->n_points, &spline->points, status) &&
          status_check_range(status, "radius", tube->radius, 0.5, max_track_size)) ||
         status_nest(status, "tube");
}

static bool read_banks(const Pb(Ribbon) * ribbon, Spline *spline, Status *status) {
  if (ribbon->n_banks == 0) {
    return true;
  }
  if (ribbon->n_banks != ribbon->n_points) {
    return status_fail(status, STATUS_INVALID, "banks", "there are %zu for %zu points",
                       ribbon->n_banks, ribbon->n_points);
  }
  spline->banks = memory_zeroed(ribbon->n_banks, sizeof *spline->banks);
  for (size_t i = 0; i < ribbon->n_banks; i++) {
    spline->banks[i] = ribbon->banks[i];
    if (!status_check_range(status, "", spline->banks[i], -max_bank, max_bank)) {
      return status_nest(status, "banks[%zu]", i);
    }
  }
  return true;
}

static bool read_ribbon(const Pb(Ribbon) * ribbon, Spline *spline, Status *status) {
  *spline = (Spline){.count = (uint32_t)ribbon->n_points,
                     .closed = ribbon->closed,
                     .size = ribbon->width / 2,
                     .up.y = 1};
  return (read_points(ribbon->points, ribbon->n_points, &spline->points, status) &&
          status_check_range(status, "width", ribbon->width, 0.1, 2 * max_track_size) &&
          read_point(ribbon->up, "up", -MAX_COORDINATE, MAX_COORDINATE, &spline->up, status) &&
          read_banks(ribbon, spline, status)) ||
         status_nest(status, "ribbon");
}

static bool read_branch(const Pb(Branch) * branch, bool of_tubes, Spline *spline, Status *status) {
  if (branch->kind_case != (of_tubes ? PB(BRANCH__KIND_TUBE) : PB(BRANCH__KIND_RIBBON))) {
    return status_fail(status, STATUS_INVALID, "",
                       "a track's branches are each a `tube`, or each a `ribbon`");
  }
  return of_tubes ? read_tube(branch->tube, spline, status)
                  : read_ribbon(branch->ribbon, spline, status);
}

bool field_read_track(const Pb(Field) * message, Spline *branches, uint32_t *count,
                      Status *status) {
  if (message->kind_case != PB(FIELD__KIND_TRACK)) {
    *count = 1;
    return is_of_tubes(message) ? read_tube(message->tube, branches, status)
                                : read_ribbon(message->ribbon, branches, status);
  }
  const Pb(Track) *track = message->track;
  if (track->n_branches == 0 || track->n_branches > TRACK_MAX_BRANCHES) {
    return status_fail(status, STATUS_INVALID, "track.branches", "a track has 1 to %d, not %zu",
                       TRACK_MAX_BRANCHES, track->n_branches);
  }
  for (size_t i = 0; i < track->n_branches; i++) {
    if (!read_branch(track->branches[i], is_of_tubes(message), &branches[(*count)++], status)) {
      return status_nest(status, "track.branches[%zu]", i);
    }
  }
  return true;
}

void field_rename_error_path(const Pb(Field) * message, uint32_t branch, Status *status) {
  if (branch == NO_BRANCH) {
    return;
  }
  status_nest(status, "%s", is_of_tubes(message) ? "tube" : "ribbon");
  if (message->kind_case == PB(FIELD__KIND_TRACK)) {
    status_nest(status, "track.branches[%u]", branch);
  }
}
