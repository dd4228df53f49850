// jounce-peer-jolt: times a scene of jounce-bench on Jolt Physics, set up for speed as its manual
// advises: two layers, bodies added at once, a tuned tree, every core, and no promise of
// determinism. Controls go in and poses come out on every core too.
#include "tests/bench/jolt/drivers.h"
#include "tests/bench/jolt/joints.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <sched.h>
#include <vector>

using namespace JPH;

namespace {

constexpr float tick_seconds = 1.0f / 60;
constexpr uint bodies_per_batch = 64;

template <typename Item> std::vector<Item> read_items(size_t count) {
  std::vector<Item> items(count);
  if (fread(items.data(), sizeof(Item), count, stdin) != count) {
    fputs("jounce-peer-jolt: only jounce-bench can run it\n", stderr);
    exit(EXIT_FAILURE);
  }
  return items;
}

struct ContactCounter : ContactListener {
  std::atomic<uint32_t> count{0};
  void OnContactAdded(const Body &, const Body &, const ContactManifold &,
                      ContactSettings &) override {
    count++;
  }
  void OnContactPersisted(const Body &, const Body &, const ContactManifold &,
                          ContactSettings &) override {
    count++;
  }
};

// Calls `work` with each index below `count`, on all threads.
template <typename Work> void parallel_for(JobSystem &jobs, uint count, const Work &work) {
  std::atomic<uint> next{0};
  auto take = [&] {
    for (uint first = 0; (first = next.fetch_add(bodies_per_batch)) < count;) {
      for (uint i = first; i < min(first + bodies_per_batch, count); i++) {
        work(i);
      }
    }
  };
  JobSystem::Barrier *barrier = jobs.CreateBarrier();
  for (int i = 0; i < jobs.GetMaxConcurrency(); i++) {
    barrier->AddJob(jobs.CreateJob("share", Color::sWhite, take));
  }
  jobs.WaitForJobs(barrier);
  jobs.DestroyBarrier(barrier);
}

// It has the triangles of bench_add_level.
RefConst<Shape> mesh_of_heights(const JoltScene &scene, const std::vector<float> &heights) {
  VertexList vertices;
  IndexedTriangleList triangles;
  for (uint32_t z = 0, at = 0; z < scene.side; z++) {
    for (uint32_t x = 0; x < scene.side; x++, at++) {
      vertices.push_back({float(x), heights[at] + scene.lift, float(z)});
      if (x + 1 < scene.side && z + 1 < scene.side) {
        triangles.emplace_back(at, at + scene.side, at + scene.side + 1, 0);
        triangles.emplace_back(at, at + scene.side + 1, at + 1, 0);
      }
    }
  }
  return MeshShapeSettings(vertices, triangles).Create().Get();
}

// Flat ground is a box, which costs Jolt less than a height field.
TransformedShape add_ground(const JoltScene &scene, BodyInterface &bodies) {
  std::vector<float> heights = read_items<float>(size_t(scene.side) * scene.side);
  auto [lowest, highest] = std::minmax_element(heights.begin(), heights.end());
  float half = float(scene.side) / 2;
  BodyCreationSettings ground(new BoxShape(Vec3(half, 1, half)), RVec3(half, *lowest - 1, half),
                              Quat::sIdentity(), EMotionType::Static, LAYER_GROUND);
  if (scene.lift > 0) {
    ground.SetShape(mesh_of_heights(scene, heights));
    ground.mPosition = RVec3::sZero();
  } else if (*lowest != *highest) {
    HeightFieldShapeSettings field(heights.data(), Vec3::sZero(), Vec3::sOne(), scene.side);
    ground.SetShape(field.Create().Get());
    ground.mPosition = RVec3::sZero();
  }
  ground.mFriction = 1;
  Body *body = bodies.CreateBody(ground);
  bodies.AddBody(body->GetID(), EActivation::DontActivate);
  return body->GetTransformedShape();
}

std::vector<Body *> add_bodies(const JoltScene &scene, BodyInterface &bodies) {
  Vec3 center(scene.hull_center[0], scene.hull_center[1], scene.hull_center[2]);
  RefConst<Shape> hull =
      new BoxShape(Vec3(scene.hull_half[0], scene.hull_half[1], scene.hull_half[2]));
  if (scene.radius > 0) {
    hull = new SphereShape(scene.radius);
  }
  if (scene.point_count > 0) {
    Array<Vec3> points;
    for (uint32_t i = 0; i < scene.point_count; i++) {
      points.emplace_back(scene.points[i][0], scene.points[i][1], scene.points[i][2]);
    }
    hull = ConvexHullShapeSettings(points).Create().Get();
    center = -hull->GetCenterOfMass();
  } else if (!center.IsNearZero()) {
    hull = new OffsetCenterOfMassShape(hull, -center);
  }
  BodyCreationSettings def(hull, RVec3::sZero(), Quat::sIdentity(), EMotionType::Dynamic,
                           LAYER_MOVING);
  def.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
  def.mMassPropertiesOverride.mMass = scene.mass;
  def.mFriction = scene.friction;
  def.mLinearDamping = def.mAngularDamping = 0;
  def.mAllowSleeping = false;
  // Limbs that land at 20 m/s would otherwise pass through the mesh.
  def.mMotionQuality =
      scene.kind == JOLT_RAGDOLLS ? EMotionQuality::LinearCast : EMotionQuality::Discrete;
  std::map<std::pair<float, float>, RefConst<Shape>> capsules;
  std::vector<Body *> made;
  std::vector<BodyID> ids;
  for (const JoltBody &from : read_items<JoltBody>(scene.count)) {
    if (scene.kind == JOLT_RAGDOLLS) {
      RefConst<Shape> &capsule = capsules[{from.radius, from.half_height}];
      if (capsule == nullptr) {
        capsule = new CapsuleShape(from.half_height - from.radius, from.radius);
      }
      def.SetShape(capsule);
      def.mMassPropertiesOverride.mMass = from.mass;
    }
    const float *turn = from.orientation;
    def.mRotation = Quat(turn[0], turn[1], turn[2], turn[3]).Normalized();
    def.mPosition = RVec3(from.center[0], from.center[1], from.center[2]) + def.mRotation * center;
    def.mMotionType = from.is_static != 0 ? EMotionType::Static : EMotionType::Dynamic;
    def.mObjectLayer = from.is_static != 0 ? LAYER_GROUND : LAYER_MOVING;
    made.push_back(bodies.CreateBody(def));
    ids.push_back(made.back()->GetID());
  }
  int count = int(ids.size());
  bodies.AddBodiesFinalize(ids.data(), count, bodies.AddBodiesPrepare(ids.data(), count),
                           EActivation::Activate);
  return made;
}

void write_bodies(const std::vector<Body *> &bodies) {
  for (const Body *body : bodies) {
    RVec3 at = body->GetCenterOfMassPosition();
    Quat turn = body->GetRotation();
    JoltBody to = {{float(at.GetX()), float(at.GetY()), float(at.GetZ())},
                   {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()},
                   body->IsStatic(),
                   0,
                   0,
                   0};
    fwrite(&to, sizeof to, 1, stdout);
  }
}

void check_bodies(const JoltScene &scene, const TransformedShape &ground,
                  const std::vector<Body *> &bodies, JoltResult &result) {
  double speeds = 0;
  for (const Body *body : bodies) {
    RVec3 center = body->GetCenterOfMassPosition();
    RayCastResult hit;
    bool is_lost = center.IsNaN();
    result.lost += is_lost;
    // Chains and nets hang beside the ground, not over it.
    result.below_ground += !is_lost && (scene.joint_count == 0 || scene.kind == JOLT_RAGDOLLS) &&
                           !ground.CastRay({center, Vec3(0, -1000, 0)}, hit);
    speeds += body->GetLinearVelocity().Length();
  }
  result.mean_speed = float(speeds / double(bodies.size()));
}

JoltResult run(const JoltScene &scene, uint threads) {
  ObjectLayerPairFilterTable pairs(LAYER_COUNT);
  pairs.EnableCollision(LAYER_MOVING, LAYER_GROUND);
  pairs.EnableCollision(LAYER_MOVING, LAYER_MOVING);
  BroadPhaseLayerInterfaceTable trees(LAYER_COUNT, LAYER_COUNT);
  trees.MapObjectToBroadPhaseLayer(LAYER_GROUND, BroadPhaseLayer(LAYER_GROUND));
  trees.MapObjectToBroadPhaseLayer(LAYER_MOVING, BroadPhaseLayer(LAYER_MOVING));
  ObjectVsBroadPhaseLayerFilterTable searches(trees, LAYER_COUNT, pairs, LAYER_COUNT);
  PhysicsSystem system;
  uint contacts = scene.contacts_per_body * scene.count + 1024;
  system.Init(scene.count + 1, 0, 4 * contacts, contacts, trees, searches, pairs);
  PhysicsSettings settings;
  settings.mDeterministicSimulation = false;
  settings.mAllowSleeping = false;
  system.SetPhysicsSettings(settings);
  TempAllocatorImpl scratch((size_t(16) << 20) + size_t(1200) * contacts);
  JobSystemThreadPool jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, int(threads) - 1);

  TransformedShape ground = add_ground(scene, system.GetBodyInterfaceNoLock());
  std::vector<Body *> bodies = add_bodies(scene, system.GetBodyInterfaceNoLock());
  add_joints(read_items<JoltJoint>(scene.joint_count), system, bodies);
  std::vector<WheeledVehicleController *> cars;
  for (uint i = 0; scene.kind == JOLT_CARS && i < scene.count; i++) {
    cars.push_back(add_wheels(scene, system, *bodies[i]));
  }
  system.OptimizeBroadPhase();

  JoltResult result = {};
  std::vector<float> steers(scene.count);
  std::vector<std::pair<RVec3, Quat>> poses(scene.count);
  ContactCounter counter;
  // One more tick counts the contacts, since a listener costs time.
  uint timed_end = scene.warm_up_ticks + JOLT_TIMED_TICKS;
  for (uint tick = 0; tick <= timed_end; tick++) {
    system.SetContactListener(tick == timed_end ? &counter : nullptr);
    for (uint i = 0; i < scene.count; i++) {
      steers[i] = float(sin(tick * double(tick_seconds) + i));
    }
    auto start = std::chrono::steady_clock::now();
    if (scene.kind == JOLT_CARS) {
      parallel_for(jobs, scene.count, [&](uint i) { cars[i]->SetDriverInput(1, steers[i], 0, 0); });
    } else if (scene.kind == JOLT_HOVER_CARS) {
      parallel_for(jobs, scene.count, [&](uint i) { hover(scene, ground, *bodies[i], steers[i]); });
    }
    result.overflowed_ticks +=
        system.Update(tick_seconds, 1, &scratch, &jobs) != EPhysicsUpdateError::None;
    parallel_for(jobs, scene.count,
                 [&](uint i) { poses[i] = {bodies[i]->GetPosition(), bodies[i]->GetRotation()}; });
    std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    if (tick >= scene.warm_up_ticks && tick < timed_end) {
      result.tick_ms[tick - scene.warm_up_ticks] = took.count();
    }
    if (tick + 1 == timed_end) {
      write_bodies(bodies);
    }
  }
  result.touching = counter.count;
  check_bodies(scene, ground, bodies, result);
  return result;
}

} // namespace

int main() {
  RegisterDefaultAllocator();
  Factory::sInstance = new Factory;
  RegisterTypes();
  cpu_set_t processors;
  sched_getaffinity(0, sizeof processors, &processors);
  uint threads = uint(CPU_COUNT(&processors));
  JoltResult result = run(read_items<JoltScene>(1)[0], threads);
  result.threads = threads;
  snprintf(result.name, sizeof result.name, "Jolt %d.%d.%d", JPH_VERSION_MAJOR, JPH_VERSION_MINOR,
           JPH_VERSION_PATCH);
  return fwrite(&result, sizeof result, 1, stdout) == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
