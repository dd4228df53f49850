#include "predict/touches.h"

static Rigid partner_after(Partner partner, float elapsed) {
  Rigid rigid = rigid_static();
  rigid.velocity = partner.velocity;
  rigid.center = v3_scale(partner.velocity, elapsed);
  return rigid;
}

void touches_init(Touches *touches, const VehicleModel *model, Rigid start) {
  touches->model = model;
  touches->start = start;
  touches->impact_work = 0;
  touches->count = 0;
}

void touches_add(Touches *touches, Finding finding, Partner partner) {
  if (!finding.valid) {
    return;
  }
  uint32_t at = touches->count;
  float worst = finding.closest;
  for (uint32_t i = 0; touches->count == MAX_TOUCHES && i < MAX_TOUCHES; i++) {
    if (touches->all[i].closest > worst) {
      worst = touches->all[i].closest;
      at = i;
    }
  }
  if (at < MAX_TOUCHES) {
    float friction = sqrtf(touches->model->hull_friction * partner.friction);
    touches->all[at].contact =
        contact_between(touches->start, partner_after(partner, 0), finding.point, finding.normal,
                        finding.separation, friction, v3_all(0));
    touches->all[at].partner = partner;
    touches->all[at].closest = finding.closest;
    touches->count += at == touches->count;
  }
}

void touches_warm_start(Touches *touches, Rigid *chassis, float elapsed) {
  for (uint32_t i = 0; i < touches->count; i++) {
    if (touches->all[i].contact.normal_impulse > 0) {
      Rigid partner = partner_after(touches->all[i].partner, elapsed);
      Rigid before = *chassis;
      contact_warm_start(touches->all[i].contact, chassis, &partner);
      touches->impact_work += contact_work(before, *chassis, partner, partner);
    }
  }
}

// Whether it has a gap that this substep will not close, and no impulse to take back.
static bool is_idle(Contact contact, Rigid chassis, Rigid partner, float seconds) {
  Arms arms = contact_arms(contact, chassis, partner);
  float rate = v3_dot(contact.normal, pair_velocity(chassis, partner, arms));
  return contact.normal_impulse == 0 && arms.separation + min_float(rate, 0) * seconds > 0;
}

static void solve(Touches *touches, Rigid *chassis, Softness soft, float elapsed, float seconds) {
  float change = 1;
  for (int sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    for (uint32_t i = 0; i < touches->count; i++) {
      Contact *contact = &touches->all[i].contact;
      Rigid partner = partner_after(touches->all[i].partner, elapsed);
      if (!is_idle(*contact, *chassis, partner, seconds)) {
        Rigid before = *chassis;
        change = max_float(change, contact_solve(contact, chassis, &partner, soft, seconds));
        touches->impact_work += contact_work(before, *chassis, partner, partner);
      }
    }
  }
}

void touches_advance(Touches *touches, Rigid *chassis, float elapsed, float seconds) {
  float hertz = min_float(PAIR_HERTZ, PAIR_HERTZ_PER_RATE / seconds);
  solve(touches, chassis, softness_of_contacts(hertz, PAIR_DAMPING_RATIO, seconds), elapsed,
        seconds);
  rigid_advance(chassis, touches->model->inertia, seconds);
  solve(touches, chassis, softness_of_relaxing(), elapsed + seconds, seconds);
}

uint32_t touches_finish(Touches *touches, Rigid *chassis, float tick_seconds) {
  uint32_t pressed = 0;
  for (uint32_t i = 0; i < touches->count; i++) {
    touches->all[i].contact.normal_impulse = 0;
    pressed += touches->all[i].contact.pressed;
  }
  Rigid stopped = *chassis;
  float bounce_work = 0;
  float most_restitution = 0;
  float change = (float)pressed;
  for (int sweep = 0; sweep < SOLVER_MAX_SWEEPS && change > SOLVER_TOLERANCE; sweep++) {
    change = 0;
    for (uint32_t i = 0; i < touches->count; i++) {
      Rigid partner = partner_after(touches->all[i].partner, tick_seconds);
      float restitution =
          max_float(touches->model->hull_restitution, touches->all[i].partner.restitution);
      if (restitution > 0) {
        Rigid before = *chassis;
        change = max_float(
            change, contact_bounce(&touches->all[i].contact, chassis, &partner, restitution));
        bounce_work += contact_work(before, *chassis, partner, partner);
        most_restitution = max_float(most_restitution, restitution);
      }
    }
  }
  Rigid fixed = rigid_static();
  bounce_limit(stopped, chassis, rigid_static(), &fixed, bounce_work, touches->impact_work,
               most_restitution);
  rigid_limit_velocities(chassis);
  return pressed;
}
