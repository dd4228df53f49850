#include "common/defs/field_def.h"

Field field_default_for_terrain(void) {
  return (Field){
      .kind = FIELD_TERRAIN, .orientation.w = 1, .range = 10, .strength = 1, .friction = 1};
}

void field_def_bind_track(FieldDef *def, const BakedTrack *track, uint32_t first_word) {
  def->middle = track->center;
  def->radius = point_length(track->extent);
  def->field.pieces = first_word;
  def->field.grid = track->grid;
  def->field.grid.first_word += first_word;
}

Field field_def_evaluate(const FieldDef *def, double seconds) {
  Motion motion = motion_extrapolate(def->motion, seconds);
  Point arm = point_rotate(motion.orientation, def->middle);
  Field field = def->field;
  field.position = position_of_point(point_add_scaled(motion.position, arm, 1));
  field.orientation = motion.orientation;
  field.velocity = v3_add(motion.velocity, v3_cross(motion.angular_velocity, vector_of_point(arm)));
  field.angular_velocity = motion.angular_velocity;
  return field;
}
