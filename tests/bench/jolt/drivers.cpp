#include "tests/bench/jolt/drivers.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>

using namespace JPH;

namespace {

constexpr float gravity = 9.81f;
constexpr float hover_frequency = 6; // rad/s, critically damped
constexpr float turn_response = 8;   // 1/s

// From the middle of the hull, which is where Jolt has a body's origin.
Vec3 from_hull(const JoltScene &scene, const float *point) {
  return Vec3(point[0], point[1], point[2]) -
         Vec3(scene.hull_center[0], scene.hull_center[1], scene.hull_center[2]);
}

// Returns the fraction of the ray before its hit. It tests only the ground, which skips the broad
// phase.
float cast(const TransformedShape &ground, RVec3 from, Vec3 ray) {
  RayCastResult hit;
  ground.CastRay({from, ray}, hit);
  return min(hit.mFraction, 1.0f);
}

} // namespace

WheeledVehicleController *add_wheels(const JoltScene &scene, PhysicsSystem &system, Body &body) {
  // Every car has the same settings, so one copy of them stays in the cache.
  static const VehicleConstraintSettings settings = [&] {
    VehicleConstraintSettings made;
    for (const JoltWheel &from : scene.wheels) {
      auto *wheel = new WheelSettingsWV;
      wheel->mPosition = from_hull(scene, from.hub) + Vec3(0, from.headroom, 0);
      wheel->mSuspensionMinLength = from.headroom;
      wheel->mSuspensionMaxLength = from.headroom + from.travel;
      wheel->mSuspensionSpring = {ESpringMode::StiffnessAndDamping, from.stiffness, from.damping};
      wheel->mRadius = from.radius;
      wheel->mMaxSteerAngle = from.steer_angle;
      made.mWheels.push_back(wheel);
    }
    auto *drive = new WheeledVehicleControllerSettings;
    drive->mDifferentials.resize(2);
    for (int axle = 0; axle < 2; axle++) {
      drive->mDifferentials[axle].mLeftWheel = 2 * axle;
      drive->mDifferentials[axle].mRightWheel = 2 * axle + 1;
      drive->mDifferentials[axle].mEngineTorqueRatio = 0.5f;
    }
    made.mController = drive;
    return made;
  }();
  static const Ref<VehicleCollisionTester> rays = new VehicleCollisionTesterRay(LAYER_MOVING);
  auto *vehicle = new VehicleConstraint(body, settings);
  vehicle->SetVehicleCollisionTester(rays);
  system.AddConstraint(vehicle);
  system.AddStepListener(vehicle);
  return static_cast<WheeledVehicleController *>(vehicle->GetController());
}

// Each engine looks outward and down along the seven sums of the car's axes, and one more ray from
// the middle finds which way is down: 29 in all. The nearest surface pushes an engine away.
void hover(const JoltScene &scene, const TransformedShape &ground, Body &body, float steer) {
  RMat44 pose = body.GetWorldTransform();
  float reach = 2 * scene.ride_height;
  for (const JoltWheel &engine : scene.wheels) {
    RVec3 at = pose * from_hull(scene, engine.hub);
    Vec3 outward(Sign(engine.hub[0]), -1, Sign(engine.hub[2]));
    float clearance = reach;
    Vec3 away = Vec3::sZero();
    for (int axes = 1; axes < 8; axes++) {
      Vec3 mask(float(axes & 1), float(axes >> 1 & 1), float(axes >> 2));
      Vec3 direction = pose.Multiply3x3((outward * mask).Normalized());
      float distance = reach * cast(ground, at, reach * direction);
      away = distance < clearance ? -direction : away;
      clearance = min(clearance, distance);
    }
    float push = gravity + Square(hover_frequency) * (scene.ride_height - clearance) -
                 2 * hover_frequency * body.GetPointVelocity(at).Dot(away);
    body.AddForce(max(push, 0.0f) * scene.mass / JOLT_WHEELS * away, at);
  }
  Vec3 up = pose.GetAxisY();
  bool is_held = cast(ground, body.GetCenterOfMassPosition(), -reach * up) < 1;
  body.AddForce(scene.mass * ((is_held ? scene.thrust : 0) * pose.GetAxisZ() -
                              scene.drag * body.GetLinearVelocity()));
  float lag = -steer * scene.turn_rate - body.GetAngularVelocity().Dot(up);
  body.AddTorque(turn_response * lag / up.Dot(body.GetInverseInertia().Multiply3x3(up)) * up);
}
