#include "clients/c/core/predict/contact_solver.h"

static RigidBody surface_body_at(ContactSurface surface, float elapsed) {
  RigidBody rigid = rigid_static();
  rigid.velocity = surface.velocity;
  rigid.center = v3_scale(surface.velocity, elapsed);
  return rigid;
}

void hull_solver_init(HullSolver *solver, const VehicleModel *model, RigidBody start) {
  solver->model = model;
  solver->start = start;
  solver->impact_work = 0;
  solver->count = 0;
}

void hull_solver_add_contact(HullSolver *solver, ContactCandidate candidate,
                             ContactSurface surface) {
  if (!candidate.valid) {
    return;
  }
  uint32_t at = solver->count;
  float worst = candidate.min_separation;
  for (uint32_t i = 0; solver->count == HULL_SOLVER_MAX_CONTACTS && i < HULL_SOLVER_MAX_CONTACTS;
       i++) {
    if (solver->contacts[i].closest > worst) {
      worst = solver->contacts[i].closest;
      at = i;
    }
  }
  if (at < HULL_SOLVER_MAX_CONTACTS) {
    float friction = sqrtf(solver->model->hull_friction * surface.friction);
    solver->contacts[at].contact =
        contact_make(solver->start, surface_body_at(surface, 0), candidate.point, candidate.normal,
                     candidate.separation, friction, v3_all(0));
    solver->contacts[at].surface = surface;
    solver->contacts[at].closest = candidate.min_separation;
    solver->count += at == solver->count;
  }
}

void hull_solver_warm_start(HullSolver *solver, RigidBody *chassis, float elapsed) {
  for (uint32_t i = 0; i < solver->count; i++) {
    if (solver->contacts[i].contact.normal_impulse > 0) {
      RigidBody surface = surface_body_at(solver->contacts[i].surface, elapsed);
      RigidBody before = *chassis;
      contact_warm_start(solver->contacts[i].contact, chassis, &surface);
      solver->impact_work += contact_work(before, *chassis, surface, surface);
    }
  }
}

// Whether a contact has a gap that this substep will not close, and no impulse to take back.
static bool is_idle(Contact contact, RigidBody chassis, RigidBody surface, float seconds) {
  ContactArms arms = contact_arms(contact, chassis, surface);
  float rate = v3_dot(contact.normal, pair_relative_velocity(chassis, surface, arms));
  return contact.normal_impulse == 0 && arms.separation + min_float(rate, 0) * seconds > 0;
}

static void solve(HullSolver *solver, RigidBody *chassis, Softness soft, float elapsed,
                  float seconds) {
  float change = 1;
  for (int sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    for (uint32_t i = 0; i < solver->count; i++) {
      Contact *contact = &solver->contacts[i].contact;
      RigidBody surface = surface_body_at(solver->contacts[i].surface, elapsed);
      if (!is_idle(*contact, *chassis, surface, seconds)) {
        RigidBody before = *chassis;
        change = max_float(change, contact_solve(contact, chassis, &surface, soft, seconds));
        solver->impact_work += contact_work(before, *chassis, surface, surface);
      }
    }
  }
}

void hull_solver_substep(HullSolver *solver, RigidBody *chassis, float elapsed, float seconds) {
  float hertz = min_float(PAIR_HERTZ, PAIR_HERTZ_PER_RATE / seconds);
  solve(solver, chassis, softness_make(hertz, PAIR_DAMPING_RATIO, seconds), elapsed, seconds);
  rigid_integrate_position(chassis, solver->model->inertia, seconds);
  solve(solver, chassis, softness_rigid(), elapsed + seconds, seconds);
}

uint32_t hull_solver_finish(HullSolver *solver, RigidBody *chassis, float tick_seconds) {
  uint32_t pressed = 0;
  for (uint32_t i = 0; i < solver->count; i++) {
    solver->contacts[i].contact.normal_impulse = 0;
    pressed += solver->contacts[i].contact.pressed;
  }
  RigidBody stopped = *chassis;
  float bounce_work = 0;
  float max_restitution = 0;
  float change = (float)pressed;
  for (int sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    for (uint32_t i = 0; i < solver->count; i++) {
      RigidBody surface = surface_body_at(solver->contacts[i].surface, tick_seconds);
      float restitution =
          max_float(solver->model->hull_restitution, solver->contacts[i].surface.restitution);
      if (restitution > 0) {
        RigidBody before = *chassis;
        change = max_float(change, contact_apply_restitution(&solver->contacts[i].contact, chassis,
                                                             &surface, restitution));
        bounce_work += contact_work(before, *chassis, surface, surface);
        max_restitution = max_float(max_restitution, restitution);
      }
    }
  }
  RigidBody fixed = rigid_static();
  restitution_limit_energy(stopped, chassis, rigid_static(), &fixed, bounce_work,
                           solver->impact_work, max_restitution);
  rigid_limit_velocities(chassis);
  return pressed;
}
