// The reports that a tick sends to the host. Their order varies from run to run, and the host sorts
// them.
#ifndef JOUNCE_SHADERS_KERNELS_COMMON_REPORT_GLSL
#define JOUNCE_SHADERS_KERNELS_COMMON_REPORT_GLSL

#include "shaders/physics/math/position.h"

Report report_make(uint slot, uint kind, uint other) {
  return Report(tick_states[slot].world, kind, tick_states[slot].index, other, 0,
                Position(Int3(0, 0, 0), vec3(0)), vec3(0), vec3(0), 0);
}

// The host has made room for a report from each pair and joint, and two from each body.
void report_send(Report report) { reports[atomicAdd(counters.report_count, 1)] = report; }

// NO_THRESHOLD if the body reports no contact.
float slot_contact_threshold(uint slot) {
  float own = body_properties[slot].contact_threshold;
  float threshold = own > 0 ? own : worlds[tick_states[slot].world].contact_threshold;
  return threshold > 0 ? threshold : NO_THRESHOLD;
}

float pair_contact_threshold(ContactPair pair) {
  return min(slot_contact_threshold(pair.a),
             slot_contact_threshold(pair.b < SLOT_FIELDS ? pair.b : pair.a));
}

// `start` is where the body began the tick.
void report_impact(uint slot, uint other_index, Position start, ImpactSum impact, float threshold,
                   uint parts) {
  if (impact.weight > 0 && length(impact.impulse) >= threshold) {
    Report report = report_make(slot, REPORT_CONTACT, other_index);
    report.point = position_move(start, impact.point / impact.weight);
    report.normal = v3_unit(impact.normal);
    report.impulse = impact.impulse;
    report.parts = parts;
    report_send(report);
  }
}

#endif
