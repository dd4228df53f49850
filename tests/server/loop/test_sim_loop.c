// The simulation thread, with a driver in its process and no clients.
#include <criterion/criterion.h>
#include <semaphore.h>

#include "server/loop/sim_loop.h"
#include "server/sim/lifecycle.h"
#include "tests/support/car_world.h"

enum { TICKS = 20 };

typedef struct Course {
  CarWorld fixture;
  uint64_t car;
  uint64_t calls;
  bool was_always_due;
  sem_t ended;
} Course;

static void begin_course(Course *course, Sim *sim, const TestTerrain *terrain) {
  *course = (Course){.fixture = car_world_create(sim, terrain, (Point){0}), .was_always_due = true};
  course->car =
      car_world_spawn(&course->fixture, (Motion){.position = {4, 10, 4}, .orientation.w = 1});
}

static void turn_wheel(Course *course) {
  float steer = course->fixture.world->tick % 3 == 0 ? -1 : 1;
  body_set_controls(course->fixture.sim, course->fixture.world, course->car,
                    (Controls){.steer = steer});
}

static void steer(void *user) {
  Course *course = user;
  World *world = course->fixture.world;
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
  Sim *sim = test_sim_create(GATHERER_COMPUTE);
  TestTerrain terrain = test_terrain_create(8, 8, 1, 0, 0, (Point){0});
  Status status;
  Course by_hand;
  begin_course(&by_hand, sim, &terrain);
  for (int tick = 0; tick < TICKS; tick++) {
    turn_wheel(&by_hand);
    car_world_step(&by_hand.fixture, 1);
  }
  float expected = car_world_read_back(&by_hand.fixture, by_hand.car).state.wheeled.steer_angle;
  cr_assert_neq(expected, 0);
  car_world_destroy(&by_hand.fixture);

  SimLoop sim_loop;
  Course driven;
  cr_assert(sim_loop_init(&sim_loop, sim, 1, &status));
  begin_course(&driven, sim, &terrain);
  sem_init(&driven.ended, 0, 0);
  sim_loop.control_hook = (ControlHook){steer, &driven};
  cr_assert(sim_loop_start(&sim_loop, ignore, NULL, &status));
  sem_wait(&driven.ended);
  sim_loop_stop(&sim_loop);

  cr_assert(driven.was_always_due);
  cr_assert_eq(driven.fixture.world->tick, TICKS);
  cr_assert_eq(car_world_read_back(&driven.fixture, driven.car).state.wheeled.steer_angle,
               expected);
  sem_destroy(&driven.ended);
  car_world_destroy(&driven.fixture);
  sim_loop_deinit(&sim_loop);
  sim_destroy(sim);
  test_terrain_destroy(&terrain);
}
