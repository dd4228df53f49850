#include "predict/touches.h"

static Rigid surface_body_at(Partner surface, float elapsed) {
  Rigid rigid = rigid_static();
  rigid.velocity = surface.velocity;
  rigid.center = v3_scale(surface.velocity, elapsed);
  return rigid;
}

void touches_init(Touches *solver, const VehicleModel *model, Rigid start) {
  solver->model = model;
  solver->start = start;
  solver->impact_work = 0;
  solver->count = 0;
}

void touches_add(Touches *solver, Finding candidate, Partner surface) {
  if (!candidate.valid) {
    return;
  }
  uint32_t at = solver->count;
  float worst = candidate.closest;
  for (uint32_t i = 0; solver->count == MAX_TOUCHES && i < MAX_TOUCHES; i++) {
    if (solver->all[i].closest > worst) {
      worst = solver->all[i].closest;
      at = i;
    }
  }
  if (at < MAX_TOUCHES) {
    float friction = sqrtf(solver->model->hull_friction * surface.friction);
    solver->all[at].contact =
        contact_between(solver->start, surface_body_at(surface, 0), candidate.point, candidate.normal,
                        candidate.separation, friction, v3_all(0));
    solver->all[at].surface = surface;
    solver->all[at].closest = candidate.closest;
    solver->count += at == solver->count;
  }
}

void touches_warm_start(Touches *solver, Rigid *chassis, float elapsed) {
  for (uint32_t i = 0; i < solver->count; i++) {
    if (solver->all[i].contact.normal_impulse > 0) {
      Rigid surface = surface_body_at(solver->all[i].surface, elapsed);
      Rigid before = *chassis;
      contact_warm_start(solver->all[i].contact, chassis, &surface);
      solver->impact_work += contact_work(before, *chassis, surface, surface);
    }
  }
}

// Whether a contact has a gap that this substep will not close, and no impulse to take back.
static bool is_idle(Contact contact, Rigid chassis, Rigid surface, float seconds) {
  Arms arms = contact_arms(contact, chassis, surface);
  float rate = v3_dot(contact.normal, pair_velocity(chassis, surface, arms));
  return contact.normal_impulse == 0 && arms.separation + min_float(rate, 0) * seconds > 0;
}

static void solve(Touches *solver, Rigid *chassis, Softness soft, float elapsed, float seconds) {
  float change = 1;
  for (int sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    for (uint32_t i = 0; i < solver->count; i++) {
      Contact *contact = &solver->all[i].contact;
      Rigid surface = surface_body_at(solver->all[i].surface, elapsed);
      if (!is_idle(*contact, *chassis, surface, seconds)) {
        Rigid before = *chassis;
        change = max_float(change, contact_solve(contact, chassis, &surface, soft, seconds));
        solver->impact_work += contact_work(before, *chassis, surface, surface);
      }
    }
  }
}

void touches_advance(Touches *solver, Rigid *chassis, float elapsed, float seconds) {
  float hertz = min_float(PAIR_HERTZ, PAIR_HERTZ_PER_RATE / seconds);
  solve(solver, chassis, softness_of_contacts(hertz, PAIR_DAMPING_RATIO, seconds), elapsed,
        seconds);
  rigid_advance(chassis, solver->model->inertia, seconds);
  solve(solver, chassis, softness_of_relaxing(), elapsed + seconds, seconds);
}

uint32_t touches_finish(Touches *solver, Rigid *chassis, float tick_seconds) {
  uint32_t pressed = 0;
  for (uint32_t i = 0; i < solver->count; i++) {
    solver->all[i].contact.normal_impulse = 0;
    pressed += solver->all[i].contact.pressed;
  }
  Rigid stopped = *chassis;
  float bounce_work = 0;
  float max_restitution = 0;
  float change = (float)pressed;
  for (int sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    for (uint32_t i = 0; i < solver->count; i++) {
      Rigid surface = surface_body_at(solver->all[i].surface, tick_seconds);
      float restitution =
          max_float(solver->model->hull_restitution, solver->all[i].surface.restitution);
      if (restitution > 0) {
        Rigid before = *chassis;
        change = max_float(
            change, contact_bounce(&solver->all[i].contact, chassis, &surface, restitution));
        bounce_work += contact_work(before, *chassis, surface, surface);
        max_restitution = max_float(max_restitution, restitution);
      }
    }
  }
  Rigid fixed = rigid_static();
  bounce_limit(stopped, chassis, rigid_static(), &fixed, bounce_work, solver->impact_work,
               max_restitution);
  rigid_limit_velocities(chassis);
  return pressed;
}
