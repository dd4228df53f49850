// A replay rewrites the ids in a recorded request, and nothing else.
#include <criterion/criterion.h>

#include "server/protocol/controls.h"
#include "server/replay/id_remap.h"

// Every kind of object has the same recorded id, and a live id of its own.
enum { RECORDED = 1 << 24 | 5, LIVE_BODY = 2 << 24, LIVE_JOINT, LIVE_TRIGGER, LIVE_FIELD };

static Pb(Made) one_of_each(uint64_t *body, uint32_t *others) {
  Pb(Made) made = PB(MADE__INIT);
  made.n_bodies = made.n_joints = made.n_triggers = made.n_fields = 1;
  made.bodies = body;
  made.joints = &others[0];
  made.triggers = &others[1];
  made.fields = &others[2];
  return made;
}

// Remaps a batch that has this one command.
static void remap_command(Pb(Command__KindCase) kind, void *content) {
  uint64_t bodies[] = {RECORDED, LIVE_BODY};
  uint32_t others[][3] = {{RECORDED, RECORDED, RECORDED}, {LIVE_JOINT, LIVE_TRIGGER, LIVE_FIELD}};
  Pb(Made) recorded = one_of_each(&bodies[0], others[0]);
  Pb(Made) live = one_of_each(&bodies[1], others[1]);
  IdRemap remap = {0};
  id_remap_add(&remap, &recorded, &live);

  Pb(Command) command = PB(COMMAND__INIT);
  command.kind_case = kind;
  command.teleport = content; // all members of the oneof share one pointer
  Pb(Batch) batch = PB(BATCH__INIT);
  batch.n_commands = 1;
  batch.commands = (Pb(Command) *[]){&command};
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_BATCH);
  request.batch = &batch;
  id_remap_apply(&remap, &request);
  id_remap_free(&remap);
}

Test(id_remap, the_body_that_a_view_follows_is_remapped) {
  Pb(PlayerView) view = PB(PLAYER_VIEW__INIT);
  view.center_case = PB(PLAYER_VIEW__CENTER_FOLLOW);
  view.follow = RECORDED;
  Pb(ConfigurePlayer) configure = PB(CONFIGURE_PLAYER__INIT);
  configure.view = &view;
  remap_command(PB(COMMAND__KIND_CONFIGURE_PLAYER), &configure);
  cr_expect_eq(view.follow, LIVE_BODY);
}

Test(id_remap, each_kind_of_id_has_its_own_map_and_plain_numbers_stay) {
  Pb(AddJoint) add = PB(ADD_JOINT__INIT);
  add.body = add.other = add.tag = add.world = RECORDED;
  remap_command(PB(COMMAND__KIND_ADD_JOINT), &add);
  cr_expect(add.body == LIVE_BODY && add.other == LIVE_BODY);
  cr_expect(add.tag == RECORDED && add.world == RECORDED);

  Pb(RemoveJoint) joint = PB(REMOVE_JOINT__INIT);
  Pb(RemoveTrigger) trigger = PB(REMOVE_TRIGGER__INIT);
  Pb(MoveField) field = PB(MOVE_FIELD__INIT);
  joint.joint = trigger.trigger = field.field = RECORDED;
  remap_command(PB(COMMAND__KIND_REMOVE_JOINT), &joint);
  remap_command(PB(COMMAND__KIND_REMOVE_TRIGGER), &trigger);
  remap_command(PB(COMMAND__KIND_MOVE_FIELD), &field);
  cr_expect_eq(joint.joint, LIVE_JOINT);
  cr_expect_eq(trigger.trigger, LIVE_TRIGGER);
  cr_expect_eq(field.field, LIVE_FIELD);
}

Test(id_remap, lists_and_packed_rows_are_remapped) {
  uint64_t bodies[] = {1, RECORDED};
  Pb(HideBodies) hide = PB(HIDE_BODIES__INIT);
  hide.n_bodies = 2;
  hide.bodies = bodies;
  remap_command(PB(COMMAND__KIND_HIDE_BODIES), &hide);
  cr_expect(bodies[0] == 1 && bodies[1] == LIVE_BODY);

  ControlRow rows[] = {{.body = 1}, {.body = RECORDED}};
  Pb(SetManyControls) controls = PB(SET_MANY_CONTROLS__INIT);
  controls.rows = (ProtobufCBinaryData){sizeof rows, (uint8_t *)rows};
  remap_command(PB(COMMAND__KIND_SET_MANY_CONTROLS), &controls);
  cr_expect(rows[0].body == 1 && rows[1].body == LIVE_BODY);
}
