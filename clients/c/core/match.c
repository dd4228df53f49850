#include "clients/c/core/match.h"

#include <stdlib.h>

#include "clients/c/core/protocol_error.h"
#include "clients/c/core/replication/interpolation.h"
#include "common/defs/space_values.h"

enum { TURBO_STEPS = 8192, MAX_POSITION_STEPS = 1024 };
static const double default_margin = 0.25; // ticks

void match_init(Match *match, ClientContext *context) {
  *match = (Match){.context = context, .scene.context = context};
}

static void free_world(Match *match) {
  free(match->name);
  mirror_deinit(&match->mirror);
  scene_sync_free(&match->scene);
  prediction_free(&match->prediction);
}

void match_deinit(Match *match) {
  free_world(match);
  free(match->desired.world);
}

void match_interrupt(Match *match) {
  match->is_live = false;
  input_stamper_start(&match->stamper, 0);
}

static void empty_mirror(Match *match) {
  WorldMirror *mirror = &match->mirror;
  for (uint32_t index = 0; index < mirror_count(mirror); index++) {
    const MirrorBody *body = mirror_body(mirror, index);
    event_queue_push(
        &match->context->events,
        (JounceEvent){.kind = JOUNCE_EVENT_BODY_LEFT, .body = body->id, .number = body->look});
  }
  mirror_deinit(mirror);
}

static void end_match(Match *match) {
  empty_mirror(match);
  free_world(match);
  DesiredState desired = match->desired;
  InputStamper stamper = match->stamper;
  match_init(match, match->context);
  match->desired = desired;
  match->stamper = stamper;
  input_stamper_start(&match->stamper, 0);
  match->context->requests.match_epoch++;
}

static void begin_clocks(Match *match, const Pb(WorldInfo) * world) {
  match->context->clock =
      (ServerClock){match->context->tick_rate, match->context->clock.round_trip, world->paused != 0,
                    (double)world->tick, match->context->now};
  double margin = match->context->settings.input_margin * match->context->tick_rate;
  match->stamper.min_margin = margin > 0 ? margin : default_margin;
  match->stamper.stamp_clock = match->render_clock =
      (SlewedClock){(double)world->tick, match->context->now};
}

static bool take_world(void *target, const Reply *reply, Status *status) {
  Match *match = target;
  if (match->desired.world_is_due) {
    return true;
  }
  end_match(match);
  if (reply->message == NULL) {
    context_report_error(match->context, &reply->refusal);
    return true;
  }
  const Pb(WorldInfo) *world = reply->message->world;
  if (world->id == 0 || world->tick >= TICK_LIMIT) {
    return protocol_error(status, "a world has an impossible id or tick");
  }
  text_replace(&match->name, world->name);
  match->world = (JounceWorld){.gravity = public_vector(world->gravity),
                               .id = world->id,
                               .tick_rate = match->context->tick_rate,
                               .body_count = world->body_count,
                               .name = match->name};
  if (world->bounds != NULL) {
    match->world.bounds_min = public_vector(world->bounds->min);
    match->world.bounds_max = public_vector(world->bounds->max);
  }
  match->is_live = match->desired.view_is_due = true;
  match->desired.vehicle_is_due = match->desired.vehicle != 0;
  begin_clocks(match, world);
  event_queue_push(&match->context->events, (JounceEvent){.kind = JOUNCE_EVENT_JOINED});
  return scene_sync_begin(&match->scene, world, status) &&
         prediction_begin(&match->prediction, &match->scene, world, status);
}

static void quit_world(Match *match) {
  Pb(Drive) none = PB(DRIVE__INIT);
  REQUEST(UNSUBSCRIBE, unsubscribe, Unsubscribe, UNSUBSCRIBE);
  none.world = content.world = match->world.id;
  requests_send_one_way(&match->context->requests, &request);
  request.kind_case = PB(REQUEST__KIND_DRIVE);
  request.drive = &none;
  // The reply will be of an old epoch and so be dropped, which is why it needs no handler.
  requests_send(&match->context->requests, &request, (RequestDesc){.owner = REQUEST_OWNER_MATCH});
  match_interrupt(match);
}

static void request_world(Match *match) {
  if (match->is_live) {
    quit_world(match);
  }
  match->context->requests.match_epoch++;
  char *name =
      match->desired.world != NULL ? match->desired.world : match->context->identity.world_name;
  REQUEST(FIND_WORLD, find_world, FindWorld, FIND_WORLD);
  content.key_case = PB(FIND_WORLD__KEY_NAME);
  content.name = name != NULL ? name : "default";
  requests_send(&match->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_WORLD),
                              .handler = take_world, .target = match});
  match->desired.world_is_due = false;
}

static bool take_subscribed(void *target, const Reply *reply, Status *status) {
  Match *match = target;
  if (reply->message == NULL) {
    context_report_error(match->context, &reply->refusal);
    // Falls back to the default view, so that something is seen. The followed body may have been
    // removed meanwhile.
    if (match->subscription == 0 && reply->detail != 0 && !match->desired.view_is_due) {
      match->desired.view = (JounceView){0};
      match->desired.view_is_due = true;
    }
    return true;
  }
  const Pb(Subscribed) *granted = reply->message->subscribed;
  if (granted->subscription == 0 || granted->history > MIRROR_MAX_STATES ||
      granted->position_steps == 0 || granted->position_steps > MAX_POSITION_STEPS) {
    return protocol_error(status, "a subscription has impossible settings");
  }
  if (granted->subscription != match->subscription) {
    // Enough states to reach back over the interpolation delay, at any rate that a later view may
    // have.
    double drawn_states = 1.5 * match->context->settings.delay * match->context->tick_rate + 4;
    empty_mirror(match);
    mirror_init(&match->mirror, (SnapshotScale){granted->position_steps, match->context->tick_rate},
                (uint32_t)fmax(granted->history, drawn_states), match->context->max_bodies);
    match->subscription = granted->subscription;
    match->is_lossy = granted->history > 1;
    match->unacknowledged = 0;
  }
  return true;
}

static void request_view(Match *match) {
  const JounceView *view = &match->desired.view;
  Pb(Vec3) point = write_point(point_of_public(view->point));
  REQUEST(SUBSCRIBE, subscribe, Subscribe, SUBSCRIBE);
  content.world = match->world.id;
  content.rate = view->rate;
  content.budget_bits_per_second = view->bits_per_second;
  content.range = (float)view->range;
  content.position_steps = view->position_steps;
  if (view->has_point != 0) {
    content.center_case = PB(SUBSCRIBE__CENTER_POINT);
    content.point = &point;
  } else if (view->follow != 0) {
    content.center_case = PB(SUBSCRIBE__CENTER_FOLLOW);
    content.follow = view->follow;
  }
  bool is_custom = content.center_case != 0 || view->range != 0 ||
                   (view->rate | view->bits_per_second | view->position_steps) != 0;
  requests_send(&match->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_SUBSCRIBED),
                              take_subscribed, match, is_custom});
  match->desired.view_is_due = false;
}

static bool take_vehicle(void *target, const Reply *reply, Status *status) {
  Match *match = target;
  (void)status;
  if (reply->message != NULL) {
    input_stamper_start(&match->stamper, reply->detail);
    prediction_forget_vehicle(&match->prediction);
    return true;
  }
  context_report_error(match->context, &reply->refusal);
  if (match->desired.vehicle == reply->detail) {
    match->desired.vehicle = match->stamper.body;
  }
  return true;
}

static void request_vehicle(Match *match) {
  REQUEST(DRIVE, drive, Drive, DRIVE);
  content.world = match->world.id;
  content.body = match->desired.vehicle;
  requests_send(&match->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_WORLD), take_vehicle,
                              match, content.body});
  match->desired.vehicle_is_due = false;
}

bool match_send_requests(Match *match, Status *status) {
  if (match->desired.world_is_due) {
    request_world(match);
  }
  if (!match->is_live) {
    return true;
  }
  // In this order, so that the view starts at the vehicle.
  if (match->desired.vehicle_is_due) {
    request_vehicle(match);
  }
  if (match->desired.view_is_due) {
    request_view(match);
  }
  prediction_send_requests(&match->prediction);
  return scene_sync_advance(&match->scene, &match->mirror, status);
}

void match_advance_clocks(Match *match) {
  if (match->is_live) {
    input_stamper_advance(&match->stamper, &match->context->clock, match->context->now);
  }
  if (!match->arrivals.has_begun) {
    return;
  }
  double rate = match->world.tick_rate;
  double target =
      (match->context->now - match->arrivals.epoch - match->context->settings.delay) * rate;
  slewed_clock_follow(&match->render_clock, target, rate / 4, rate, match->context->now);
  if (match->context->clock.paused) {
    match->render_clock.tick = fmin(match->render_clock.tick, (double)match->mirror.tick);
  }
}

static void report_changes(Match *match) {
  WorldMirror *mirror = &match->mirror;
  for (size_t i = 0; i < mirror->changes.count; i++) {
    MirrorChange change = mirror->changes.items[i];
    event_queue_push(&match->context->events, (JounceEvent){.kind = change.kind,
                                                            .body = change.body,
                                                            .tick = mirror->tick,
                                                            .number = change.look});
    if (change.kind == JOUNCE_EVENT_BODY_ENTERED || change.kind == JOUNCE_EVENT_BODY_CHANGED) {
      look_cache_want(&match->scene.looks, change.look, match->context->now);
    } else if (change.kind == JOUNCE_EVENT_BODY_REMOVED && change.body == match->stamper.body) {
      match->desired.vehicle = match->desired.vehicle != change.body ? match->desired.vehicle : 0;
      input_stamper_start(&match->stamper, 0);
    }
  }
  mirror->changes.count = 0;
}

bool match_wants_snapshot(const Match *match, const Pb(Snapshot) * snapshot) {
  return match->is_live && match->subscription != 0 &&
         snapshot->subscription == match->subscription &&
         mirror_is_behind(&match->mirror, snapshot);
}

bool match_take_snapshot(Match *match, const Pb(Snapshot) * snapshot, Status *status) {
  // Pings at once: the server's pongs have the world's clock only from the first snapshot on, and a
  // paused world may be running again.
  if (match->mirror.sequence == 0 || match->context->clock.paused) {
    match->context->ping_due = 0;
    match->arrivals.has_begun = false;
  }
  bool applies = mirror_apply(&match->mirror, snapshot, status);
  report_changes(match);
  if (!applies) {
    return false;
  }
  match->world.body_count = snapshot->body_count;
  match->scene.latest_version = snapshot->scene_version;
  arrival_estimate_update(&match->arrivals, snapshot->tick, match->context->tick_rate,
                          match->context->now);
  server_clock_take_tick(&match->context->clock, snapshot->tick, match->context->now);
  const Pb(OwnState) *own = snapshot->own;
  if (own != NULL && own->body == match->stamper.body && own->body != 0) {
    input_stamper_take_own_state(&match->stamper, own);
    match->turbo = own->n_driver > 1 ? 1 - (double)own->driver[1] / TURBO_STEPS : 0;
    applies = prediction_take_snapshot(&match->prediction, snapshot, status);
  }
  return applies;
}

void match_take_event(Match *match, const Pb(Event) * event) {
  if (event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED) && match->is_live &&
      event->world == match->world.id) {
    end_match(match);
    match->desired.has_world = match->desired.world_is_due;
    event_queue_push(&match->context->events,
                     (JounceEvent){.kind = JOUNCE_EVENT_WORLD_ENDED, .tick = event->tick});
  }
}

// One tick past the stamp clock, so that controls show even in a frame that gets no stamp.
double match_predicted_tick(const Match *match) {
  return match->stamper.stamp_clock.tick + !match->context->clock.paused;
}

bool match_predicted_pose(Match *match, uint64_t body, PredictedPose *pose) {
  return body == match->stamper.body &&
         prediction_pose(&match->prediction, body, match_predicted_tick(match), pose);
}
