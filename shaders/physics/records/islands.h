// The records of refined islands, which take each substep in several microsteps. See
// kernels/islands/solve_islands.comp. Only BodyLoad outlasts a tick.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_ISLANDS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_ISLANDS_H

#include "shaders/physics/records/counters.h"

// The recent peaks of what a body has had to carry. Each is the bits of a float that is not
// negative, so that an atomic maximum can raise it.
STRUCT(BodyLoad) {
  // m/s^2: the greatest force of one pair on the body, over the body's mass. The second is that of
  // the last tick alone.
  uint32_t contact;
  uint32_t last_contact;
  uint32_t joint;       // the geometric stiffness of its joints; see kernels/joints/warm_start.glsl
  uint32_t motor_reach; // 0 between ticks; see kernels/broadphase/predict_joints.comp
};

#define DEMAND_IS_BOUNCY 1u      // some pair has restitution
#define DEMAND_HAS_IMPACT 2u     // some such pair may bounce in this tick
#define DEMAND_HAS_BAT 4u        // in some such pair a slender body turns fast
#define DEMAND_IS_MET 8u         // it has been granted the microsteps that it needs
#define DEMAND_IS_LOADED 16u     // some body may need to be clamped
#define DEMAND_CANNOT_BUCKLE 32u // it is too low for that, or has enough microsteps
#define DEMAND_HAS_CAPSULE 64u   // among the bodies that may need microsteps

#define DEMAND_MASS_STEPS 1048576.0f

// What an island asks of the solver, summed in the slot of its union-find root.
STRUCT(IslandDemand) {
  uint32_t bodies;
  uint32_t pairs;
  uint32_t work; // of one microstep, in units of about one pair's
  uint32_t flags;
  // The bits of floats: the greatest load, inverse thickness and inverse mass among the bodies that
  // may need microsteps, and the least number of microsteps that its joints need.
  uint32_t load;
  uint32_t inverse_thickness;
  uint32_t inverse_mass;
  uint32_t microsteps;
  // The heights of its highest and its lowest body, the second negated; see ordered_bits.
  uint32_t top;
  uint32_t bottom;
  uint64_t mass;               // of its props, in steps of DEMAND_MASS_STEPS to the kilogram
  uint32_t first_joint_island; // an index plus 1, or 0; the list goes on in Joint.next_island
  uint32_t refined;            // its RefinedIsland's index plus 1, or 0
  uint32_t greatest_mass;      // the bits of a float, among its props
  float push_speed;            // m/s; 0 for PAIR_PUSH_SPEED
};

// Its bodies, and then its touching pairs in the order of their colours, are a run of the pool of
// island words.
STRUCT(RefinedIsland) {
  uint32_t microsteps; // in each substep
  uint32_t work;
  uint32_t flags; // as in IslandDemand
  uint32_t first_joint_island;
  uint32_t first_body_word;
  uint32_t body_count;
  uint32_t first_pair_word;
  uint32_t colours; // a bit for each colour in use
  uint32_t colour_counts[COLOUR_COUNT];
};

#endif
