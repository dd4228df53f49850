// The simulation thread, with a driver in its process and no clients.
#include <criterion/criterion.h>
#include <semaphore.h>

#include "server/loop/sim_loop.h"
#include "server/sim/lifecycle.h"
#include "tests/support/rig.h"

enum { TICKS = 20 };

typedef struct Course {
  Rig rig;
  uint64_t car;
  uint64_t calls;
  bool was_always_due;
  sem_t ended;
} Course;

static void begin_course(Course *course, Sim *sim, const Land *land) {
  *course = (Course){.rig = rig_create(sim, land, (Point){0}), .was_always_due = true};
  course->car = rig_spawn(&course->rig, (Motion){.position = {4, 10, 4}, .orientation.w = 1});
}

static void turn_wheel(Course *course) {
  float steer = course->rig.world->tick % 3 == 0 ? -1 : 1;
  body_set_controls(course->rig.sim, course->rig.world, course->car, (Controls){.steer = steer});
}

static void steer(void *user) {
  Course *course = user;
  World *world = course->rig.world;
  if (world->paused) {
    return;
  }
  course->was_always_due = course->was_always_due && world->due && world->tick == course->calls;
  turn_wheel(course);
  if (++course->calls == TICKS) {
    world->paused = true;
    sem_post(&course->ended);
  }
}

static void ignore(void *user) { (void)user; }

Test(sim_loop, a_driver_steers_each_tick_once_just_before_it) {
  Sim *sim = rig_create_sim(GATHERER_COMPUTE);
  Land land = land_create(8, 8, 1, 0, 0, (Point){0});
  Status status;
  Course by_hand;
  begin_course(&by_hand, sim, &land);
  for (int tick = 0; tick < TICKS; tick++) {
    turn_wheel(&by_hand);
    rig_step(&by_hand.rig, 1);
  }
  float expected = rig_inspect(&by_hand.rig, by_hand.car).state.vehicle.steer_angle;
  cr_assert_neq(expected, 0);
  rig_destroy(&by_hand.rig);

  SimLoop sim_loop;
  Course driven;
  cr_assert(sim_loop_init(&sim_loop, sim, 1, &status));
  begin_course(&driven, sim, &land);
  sem_init(&driven.ended, 0, 0);
  sim_loop.control_hook = (ControlHook){steer, &driven};
  cr_assert(sim_loop_start(&sim_loop, ignore, NULL, &status));
  sem_wait(&driven.ended);
  sim_loop_stop(&sim_loop);

  cr_assert(driven.was_always_due);
  cr_assert_eq(driven.rig.world->tick, TICKS);
  cr_assert_eq(rig_inspect(&driven.rig, driven.car).state.vehicle.steer_angle, expected);
  sem_destroy(&driven.ended);
  rig_destroy(&driven.rig);
  sim_loop_deinit(&sim_loop);
  sim_destroy(sim);
  land_destroy(&land);
}
