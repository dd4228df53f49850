// The public functions that read bodies.
#include "clients/c/core/client.h"
#include "clients/c/core/replication/interpolation.h"
#include "clients/c/core/sized_struct.h"

static bool check_moment(JounceClient *client, uint32_t moment) {
  return status_check_range(&client->last_error, "moment", moment, JOUNCE_DRAWN, JOUNCE_UNSMOOTHED);
}

static JounceVec3 vector_of_floats(const float *v) { return (JounceVec3){v[0], v[1], v[2]}; }

static void take_pose(const PredictedPose *pose, bool is_smoothed, JounceBody *body) {
  const double *position = is_smoothed ? pose->position : pose->unsmoothed_position;
  const float *q = is_smoothed ? pose->orientation : pose->unsmoothed_orientation;
  body->position = (JounceVec3){position[0], position[1], position[2]};
  body->orientation = (JounceQuat){q[0], q[1], q[2], q[3]};
  body->velocity = vector_of_floats(pose->velocity);
  body->angular_velocity = vector_of_floats(pose->angular_velocity);
  body->tick = pose->tick;
  body->steer_angle = pose->steer_angle;
  body->turbo = pose->turbo;
  body->flags = JOUNCE_PREDICTED;
  body->wheel_count = pose->wheel_count;
}

// `pose` is set if the body's flags say that it is predicted.
static void sample_body(JounceClient *client, uint32_t moment, const MirrorBody *body,
                        InterpolatedBody *result, PredictedPose *pose) {
  const Match *match = &client->match;
  bool is_predicted =
      moment != JOUNCE_LATEST && match_predicted_pose(&client->match, body->id, pose);
  if (moment == JOUNCE_LATEST || is_predicted) {
    interpolate_latest(&match->mirror, body, result);
  } else {
    interpolate_at(&match->mirror, body, match->render_clock.tick, result);
  }
  if (is_predicted) {
    take_pose(pose, moment == JOUNCE_DRAWN, &result->body);
  } else if (body->id == client->match.stamper.body) {
    result->body.turbo = match->turbo;
  }
}

uint32_t jounce_get_bodies(JounceClient *client, uint32_t moment, JounceBody *bodies,
                           uint32_t capacity, uint32_t size) {
  const WorldMirror *mirror = &client->match.mirror;
  uint32_t count = check_moment(client, moment) ? mirror_count(mirror) : 0;
  for (uint32_t index = 0; index < count && index < capacity; index++) {
    InterpolatedBody result;
    PredictedPose pose;
    sample_body(client, moment, mirror_body(mirror, index), &result, &pose);
    sized_write(bodies, index, size, &result.body, sizeof result.body);
  }
  return count;
}

static bool sample_body_by_id(JounceClient *client, uint32_t moment, uint64_t id,
                              InterpolatedBody *result, PredictedPose *pose) {
  const MirrorBody *body = mirror_find(&client->match.mirror, id);
  if (body == NULL) {
    status_fail(&client->last_error, STATUS_NOT_FOUND, "", "body %llu is not in view",
                (unsigned long long)id);
  }
  if (body == NULL || !check_moment(client, moment)) {
    return false;
  }
  sample_body(client, moment, body, result, pose);
  return true;
}

int32_t jounce_get_body(JounceClient *client, uint32_t moment, uint64_t id, JounceBody *body,
                        uint32_t size) {
  InterpolatedBody result;
  PredictedPose pose;
  bool is_found = sample_body_by_id(client, moment, id, &result, &pose);
  if (is_found) {
    sized_write(body, 0, size, &result.body, sizeof result.body);
  }
  return client_result(client, is_found);
}

static double forward_speed(const JounceBody *body) {
  JounceQuat q = body->orientation;
  Point forward = {2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
                   1 - 2 * (q.x * q.x + q.y * q.y)};
  return point_dot(forward, point_of_public(body->velocity));
}

static JounceWheel pose_wheel(const WheelMount *mount, const InterpolatedBody *result,
                              const PredictedPose *pose, uint32_t index) {
  const JounceBody *body = &result->body;
  JounceWheel wheel = {mount->hub, mount->radius, .steer_angle = mount->steer * body->steer_angle,
                       .width = mount->width};
  if (index < body->wheel_count && (body->flags & JOUNCE_PREDICTED) != 0) {
    wheel.compression = mount->travel > 0 ? pose->wheels[index].compression / mount->travel : 0;
    wheel.spin = pose->wheels[index].spin;
  } else {
    WheelPose sent = index < body->wheel_count ? result->wheels[index] : (WheelPose){0.5, 0};
    wheel.compression = sent.compression;
    wheel.spin = mount->radius > 0 ? (forward_speed(body) + sent.slip) / mount->radius : 0;
  }
  wheel.hub.y -= (1 - wheel.compression) * mount->travel;
  return wheel;
}

uint32_t jounce_get_wheels(JounceClient *client, uint32_t moment, uint64_t body,
                           JounceWheel *wheels, uint32_t capacity, uint32_t size) {
  InterpolatedBody result;
  PredictedPose pose = {0};
  const CachedLook *look = sample_body_by_id(client, moment, body, &result, &pose)
                               ? look_cache_find(&client->match.scene.looks, result.body.look)
                               : NULL;
  uint32_t count = look != NULL ? look->wheel_count : 0;
  for (uint32_t i = 0; i < count && i < capacity; i++) {
    JounceWheel wheel = pose_wheel(&look->wheels[i], &result, &pose, i);
    sized_write(wheels, i, size, &wheel, sizeof wheel);
  }
  return count;
}
