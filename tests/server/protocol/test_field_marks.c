// The generated table of marks, against protobuf-c's own descriptors.
#include <criterion/criterion.h>
#include <string.h>

#include "server/protocol/field_marks.h"
#include "server/protocol/request_fields.h"

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle
static void expect_all_marked(const ProtobufCMessageDescriptor *type, const MessageMarks *marks) {
  for (unsigned i = 0; i < type->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &type->fields[i];
    cr_assert(field->id < marks->count && marks->fields[field->id].mark != MARK_NONE,
              "%s.%s is not in the table", type->name, field->name);
    bool is_message = field->type == PROTOBUF_C_TYPE_MESSAGE;
    cr_assert_eq(marks->fields[field->id].mark == MARK_MESSAGE, is_message, "%s.%s", type->name,
                 field->name);
    if (is_message) {
      expect_all_marked(field->descriptor, marks->fields[field->id].message);
    }
  }
}

Test(field_marks, the_table_has_every_field_that_a_request_can_hold) {
  expect_all_marked(&jounce__v1__request__descriptor, request_marks);
}

// A token's world is enforced through this mark, so a wrong one would open other worlds.
Test(field_marks, a_field_of_a_request_has_the_world_mark_only_if_it_is_named_world) {
  const ProtobufCMessageDescriptor *request = &jounce__v1__request__descriptor;
  for (const ProtobufCFieldDescriptor *kind = request->fields;
       kind < request->fields + request->n_fields; kind++) {
    const ProtobufCMessageDescriptor *type = kind->descriptor;
    for (unsigned i = 0; kind->type == PROTOBUF_C_TYPE_MESSAGE && i < type->n_fields; i++) {
      FieldMark mark = request_marks->fields[kind->id].message->fields[type->fields[i].id].mark;
      cr_expect_eq(mark == MARK_WORLD, strcmp(type->fields[i].name, "world") == 0, "%s.%s",
                   type->name, type->fields[i].name);
    }
  }
}

Test(field_marks, the_world_of_a_request_is_found_if_it_has_one) {
  Pb(Step) step = PB(STEP__INIT);
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_STEP);
  request.step = &step;
  cr_expect_eq(request_world(&request), &step.world);

  Pb(FindWorld) find = PB(FIND_WORLD__INIT);
  request.kind_case = PB(REQUEST__KIND_FIND_WORLD);
  request.find_world = &find;
  cr_expect_null(request_world(&request));
}
