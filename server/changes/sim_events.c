#include "server/changes/sim_events.h"

#include "platform/log.h"
#include "server/changes/change_log.h"
#include "server/changes/outbox.h"
#include "server/protocol/checks.h"
#include "server/sim/body.h"
#include "server/sim/joint.h"
#include "server/sim/trigger.h"

static void publish_removal(void *server, const World *world, Removal reason, uint64_t *ids,
                            uint32_t count) {
  uint64_t tags[SIM_REMOVAL_BATCH];
  for (uint32_t i = 0; i < count; i++) {
    tags[i] = body_record(world, ids[i])->tag;
    if (reason == REMOVAL_OUT_OF_BOUNDS || reason == REMOVAL_NOT_FINITE) {
      change_log_note_loss(server, world, ids[i]);
    }
  }
  Pb(BodiesRemoved) removed = PB(BODIES_REMOVED__INIT);
  removed.n_bodies = removed.n_tags = count;
  removed.bodies = ids;
  removed.tags = tags;
  removed.reason = (Pb(RemovalReason))reason;
  EVENT(event, BODIES_REMOVED, bodies_removed, &removed);
  server_publish_event(server, world, &event);
  if (reason == REMOVAL_NOT_FINITE) {
    log_warning("world \"%s\": %u bodies became non-finite and were removed", world->name, count);
  }
}

// Returns NULL if the body has no such part.
static Pb(Part) *
    write_part(const World *world, uint32_t index, uint32_t word, Pb(Part) * message) {
  BodyPart part = body_part_of(world, index, word);
  *message = (Pb(Part))PB(PART__INIT);
  message->kind_case = part.child >= 0 ? PB(PART__KIND_CHILD) : PB(PART__KIND_MATERIAL);
  message->child = (uint32_t)(part.child >= 0 ? part.child : part.material);
  message->tag = part.tag;
  return word != 0 ? message : NULL;
}

static void publish_contact(ServerState *server, const World *world, const Report *report) {
  Pb(Vec3) point = write_point(point_of_position(report->point));
  Pb(Vec3) normal = write_point(point_of_vector(report->normal));
  Pb(Vec3) impulse = write_point(point_of_vector(report->impulse));
  Pb(Contact) contact = PB(CONTACT__INIT);
  contact.body = world_body_id(world, report->index);
  contact.tag = world_body_record(world, report->index)->tag;
  if (report->other != REPORT_NO_BODY) {
    contact.other = world_body_id(world, report->other);
    contact.other_tag = world_body_record(world, report->other)->tag;
  }
  Pb(Part) parts[2];
  contact.part = write_part(world, report->index, report->parts & UINT16_MAX, &parts[0]);
  contact.other_part = write_part(world, report->other, report->parts >> 16U, &parts[1]);
  contact.point = &point;
  contact.normal = &normal;
  contact.impulse = &impulse;
  EVENT(event, CONTACT, contact, &contact);
  server_publish_event(server, world, &event);
}

static void publish_crossing(ServerState *server, const World *world, const Report *report) {
  Status cannot_fail;
  Pb(Crossing) crossing = PB(CROSSING__INIT);
  crossing.trigger = report->other;
  crossing.trigger_tag = trigger_by_id(world, report->other, &cannot_fail)->tag;
  crossing.body = world_body_id(world, report->index);
  crossing.tag = world_body_record(world, report->index)->tag;
  crossing.entered = report->kind == REPORT_ENTERED;
  crossing.fraction = report->fraction;
  EVENT(event, CROSSING, crossing, &crossing);
  server_publish_event(server, world, &event);
}

static void publish_joint_break(ServerState *server, const World *world, const Report *report) {
  Status cannot_fail;
  const JointEntry *joint = joint_by_id(server->sim, world, report->other, &cannot_fail);
  Pb(Vec3) point = write_point(point_of_position(report->point));
  Pb(JointBroken) broken = PB(JOINT_BROKEN__INIT);
  broken.joint = joint->id;
  broken.body = joint->bodies[0];
  broken.other = joint->bodies[1];
  broken.tag = joint->tag;
  broken.point = &point;
  EVENT(event, JOINT_BROKEN, joint_broken, &broken);
  server_publish_event(server, world, &event);
}

static void publish_report(void *server, const World *world, const Report *report) {
  if (report->kind == REPORT_CONTACT) {
    publish_contact(server, world, report);
  } else if (report->kind == REPORT_BROKEN) {
    publish_joint_break(server, world, report);
  } else {
    publish_crossing(server, world, report);
  }
}

static void publish_dropped_pairs(void *server, const World *world, uint64_t count,
                                  const char *message) {
  Pb(PairsDropped) dropped = PB(PAIRS_DROPPED__INIT);
  dropped.count = count;
  dropped.message = (char *)message;
  EVENT(event, PAIRS_DROPPED, pairs_dropped, &dropped);
  server_publish_event(server, world, &event);
}

static void publish_dropped_reports(void *server, const World *world, uint64_t count,
                                    const char *message) {
  Pb(ReportsDropped) dropped = PB(REPORTS_DROPPED__INIT);
  dropped.count = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
  dropped.message = (char *)message;
  EVENT(event, REPORTS_DROPPED, reports_dropped, &dropped);
  server_publish_event(server, world, &event);
}

SimListener sim_events_make_listener(ServerState *server) {
  return (SimListener){publish_removal, publish_report, publish_dropped_pairs,
                       publish_dropped_reports, server};
}
