#include "clients/c/core/match.h"

#include <stdlib.h>

#include "clients/c/core/client.h"
#include "clients/c/core/protocol_error.h"
#include "clients/c/core/replication/inputs.h"
#include "clients/c/core/replication/interpolation.h"
#include "clients/c/core/scene/scene_sync.h"
#include "common/defs/space_values.h"

enum { TURBO_STEPS = 8192, MAX_POSITION_STEPS = 1024 };
static const double default_margin = 0.25; // ticks

void match_free(Match *match) {
  free(match->name);
  mirror_deinit(&match->mirror);
  look_cache_free(&match->looks);
  terrain_cache_free(&match->terrain);
  field_cache_free(&match->fields);
  prediction_free(&match->prediction);
  *match = (Match){.epoch = match->epoch + 1};
}

static void empty_mirror(JounceClient *client) {
  WorldMirror *mirror = &client->match.mirror;
  for (uint32_t index = 0; index < mirror_count(mirror); index++) {
    const MirrorBody *body = mirror_body(mirror, index);
    event_queue_push(
        &client->events,
        (JounceEvent){.kind = JOUNCE_EVENT_BODY_LEFT, .body = body->id, .number = body->look});
  }
  mirror_deinit(mirror);
}

static void end_match(JounceClient *client) {
  empty_mirror(client);
  match_free(&client->match);
  input_stamper_start(&client->stamper, 0);
}

static void report_refusal(JounceClient *client, const Reply *reply) {
  client_report(client, (JounceEvent){.kind = JOUNCE_EVENT_ERROR}, &reply->refusal);
}

static void begin_clocks(JounceClient *client, const Pb(WorldInfo) * world) {
  client->clock = (ServerClock){client->tick_rate, client->clock.round_trip, world->paused != 0,
                                (double)world->tick, client->now};
  double margin = client->settings.input_margin * client->tick_rate;
  client->stamper.min_margin = margin > 0 ? margin : default_margin;
  client->stamper.stamp_clock = client->match.render_clock =
      (SlewedClock){(double)world->tick, client->now};
}

static bool take_world(JounceClient *client, const Reply *reply, Status *status) {
  Match *match = &client->match;
  if (client->desired.world_is_due) {
    return true;
  }
  end_match(client);
  if (reply->message == NULL) {
    report_refusal(client, reply);
    return true;
  }
  const Pb(WorldInfo) *world = reply->message->world;
  if (world->id == 0 || world->tick >= TICK_LIMIT) {
    return protocol_error(status, "a world has an impossible id or tick");
  }
  text_replace(&match->name, world->name);
  match->world = (JounceWorld){.gravity = public_vector(world->gravity),
                               .id = world->id,
                               .tick_rate = client->tick_rate,
                               .body_count = world->body_count,
                               .name = match->name};
  if (world->bounds != NULL) {
    match->world.bounds_min = public_vector(world->bounds->min);
    match->world.bounds_max = public_vector(world->bounds->max);
  }
  match->is_live = client->desired.view_is_due = true;
  client->desired.vehicle_is_due = client->desired.vehicle != 0;
  begin_clocks(client, world);
  event_queue_push(&client->events, (JounceEvent){.kind = JOUNCE_EVENT_JOINED});
  return terrain_cache_begin(client, world, status) && prediction_begin(client, world, status);
}

static void quit_world(JounceClient *client) {
  Match *match = &client->match;
  Pb(Drive) none = PB(DRIVE__INIT);
  REQUEST(UNSUBSCRIBE, unsubscribe, Unsubscribe, UNSUBSCRIBE);
  none.world = content.world = match->world.id;
  requests_send_one_way(client, &request);
  request.kind_case = PB(REQUEST__KIND_DRIVE);
  request.drive = &none;
  // the reply will be of an old epoch, and is dropped
  requests_send(client, &request, (RequestDesc){.owner = REQUEST_OWNER_MATCH});
  match->is_live = false;
  input_stamper_start(&client->stamper, 0);
}

static void request_world(JounceClient *client) {
  if (client->match.is_live) {
    quit_world(client);
  }
  client->match.epoch++;
  char *name = client->desired.world != NULL ? client->desired.world : client->identity.world_name;
  REQUEST(FIND_WORLD, find_world, FindWorld, FIND_WORLD);
  content.key_case = PB(FIND_WORLD__KEY_NAME);
  content.name = name != NULL ? name : "default";
  requests_send(
      client, &request,
      (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_WORLD), .handler = take_world});
  client->desired.world_is_due = false;
}

static bool take_subscribed(JounceClient *client, const Reply *reply, Status *status) {
  Match *match = &client->match;
  if (reply->message == NULL) {
    report_refusal(client, reply);
    // Falls back to the default view, so that something is seen. The followed body may have been
    // removed meanwhile.
    if (match->subscription == 0 && reply->detail != 0 && !client->desired.view_is_due) {
      client->desired.view = (JounceView){0};
      client->desired.view_is_due = true;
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
    double drawn_states = 1.5 * client->settings.delay * client->tick_rate + 4;
    empty_mirror(client);
    mirror_init(&match->mirror, (SnapshotScale){granted->position_steps, client->tick_rate},
                (uint32_t)fmax(granted->history, drawn_states), client->max_bodies);
    match->subscription = granted->subscription;
    match->is_lossy = granted->history > 1;
    match->unacknowledged = 0;
  }
  return true;
}

static void request_view(JounceClient *client) {
  const JounceView *view = &client->desired.view;
  Pb(Vec3) point = write_point(point_of_public(view->point));
  REQUEST(SUBSCRIBE, subscribe, Subscribe, SUBSCRIBE);
  content.world = client->match.world.id;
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
  requests_send(client, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_SUBSCRIBED),
                              take_subscribed, is_custom});
  client->desired.view_is_due = false;
}

static bool take_vehicle(JounceClient *client, const Reply *reply, Status *status) {
  (void)status;
  if (reply->message != NULL) {
    input_stamper_start(&client->stamper, reply->detail);
    prediction_forget_vehicle(&client->match.prediction);
    return true;
  }
  report_refusal(client, reply);
  if (client->desired.vehicle == reply->detail) {
    client->desired.vehicle = client->stamper.body;
  }
  return true;
}

static void request_vehicle(JounceClient *client) {
  REQUEST(DRIVE, drive, Drive, DRIVE);
  content.world = client->match.world.id;
  content.body = client->desired.vehicle;
  requests_send(client, &request,
                (RequestDesc){REQUEST_OWNER_MATCH, PB(SERVER_MESSAGE__KIND_WORLD), take_vehicle,
                              content.body});
  client->desired.vehicle_is_due = false;
}

void match_send_requests(JounceClient *client) {
  if (client->desired.world_is_due) {
    request_world(client);
  }
  if (!client->match.is_live) {
    return;
  }
  // In this order, so that the view starts at the vehicle.
  if (client->desired.vehicle_is_due) {
    request_vehicle(client);
  }
  if (client->desired.view_is_due) {
    request_view(client);
  }
  prediction_send_requests(client);
  scene_sync_send_requests(client);
}

void match_advance_clocks(JounceClient *client) {
  Match *match = &client->match;
  if (match->is_live) {
    input_stamper_advance(&client->stamper, &client->clock, client->now);
  }
  if (!match->arrivals.has_begun) {
    return;
  }
  double rate = match->world.tick_rate;
  double target = (client->now - match->arrivals.epoch - client->settings.delay) * rate;
  slewed_clock_follow(&match->render_clock, target, rate / 4, rate, client->now);
  if (client->clock.paused) {
    match->render_clock.tick = fmin(match->render_clock.tick, (double)match->mirror.tick);
  }
}

static void report_changes(JounceClient *client) {
  WorldMirror *mirror = &client->match.mirror;
  const MirrorChange *changes = (const MirrorChange *)mirror->changes.data;
  for (size_t i = 0; i < mirror->changes.size / sizeof *changes; i++) {
    MirrorChange change = changes[i];
    event_queue_push(&client->events, (JounceEvent){.kind = change.kind,
                                                    .body = change.body,
                                                    .tick = mirror->tick,
                                                    .number = change.look});
    if (change.kind == JOUNCE_EVENT_BODY_ENTERED || change.kind == JOUNCE_EVENT_BODY_CHANGED) {
      look_cache_want(&client->match.looks, change.look, client->now);
    } else if (change.kind == JOUNCE_EVENT_BODY_REMOVED && change.body == client->stamper.body) {
      client->desired.vehicle =
          client->desired.vehicle != change.body ? client->desired.vehicle : 0;
      input_stamper_start(&client->stamper, 0);
    }
  }
  mirror->changes.size = 0;
}

bool match_take_snapshot(JounceClient *client, const Pb(Snapshot) * snapshot, Status *status) {
  Match *match = &client->match;
  if (!match->is_live || match->subscription == 0 ||
      snapshot->subscription != match->subscription ||
      !mirror_is_behind(&match->mirror, snapshot)) {
    return true;
  }
  // Pings at once: the server's pongs have the world's clock only from the first snapshot on, and a
  // paused world may be running again.
  if (match->mirror.sequence == 0 || client->clock.paused) {
    client->ping_due = 0;
    match->arrivals.has_begun = false;
  }
  bool applies = mirror_apply(&match->mirror, snapshot, status);
  report_changes(client);
  if (!applies) {
    return false;
  }
  match->world.body_count = snapshot->body_count;
  match->latest_scene_version = snapshot->scene_version;
  arrival_estimate_update(&match->arrivals, snapshot->tick, client->tick_rate, client->now);
  server_clock_take_tick(&client->clock, snapshot->tick, client->now);
  const Pb(OwnState) *own = snapshot->own;
  if (own != NULL && own->body == client->stamper.body && own->body != 0) {
    input_stamper_take_own_state(&client->stamper, own);
    match->turbo = own->n_driver > 1 ? 1 - (double)own->driver[1] / TURBO_STEPS : 0;
    applies = prediction_take_snapshot(&match->prediction, snapshot, status);
  }
  inputs_note_snapshot(client);
  return applies;
}

void match_take_event(JounceClient *client, const Pb(Event) * event) {
  if (event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED) && client->match.is_live &&
      event->world == client->match.world.id) {
    end_match(client);
    client->desired.has_world = client->desired.world_is_due;
    event_queue_push(&client->events,
                     (JounceEvent){.kind = JOUNCE_EVENT_WORLD_ENDED, .tick = event->tick});
  }
}
