#include "tests/bench/jolt/joints.h"

#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

using namespace JPH;

namespace {

// A body's subgroup is its index. Jolt's own GroupFilterTable has a bit for every pair of bodies,
// which is too many for a large scene.
struct JointedPairFilter : GroupFilter {
  std::vector<std::vector<uint32_t>> neighbours;

  bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
    if (a.GetGroupFilter() != b.GetGroupFilter()) {
      return true;
    }
    const std::vector<uint32_t> &jointed = neighbours[a.GetSubGroupID()];
    return std::find(jointed.begin(), jointed.end(), b.GetSubGroupID()) == jointed.end();
  }
};

Constraint *create_constraint(const JoltJoint &joint, Body &parent, Body &child) {
  RVec3 anchor(joint.anchor[0], joint.anchor[1], joint.anchor[2]);
  if (joint.kind == JOLT_POINT_JOINT) {
    PointConstraintSettings point;
    point.mPoint1 = point.mPoint2 = anchor;
    return point.Create(parent, child);
  }
  Vec3 axis = Vec3(joint.axis[0], joint.axis[1], joint.axis[2]).Normalized();
  Vec3 normal = Vec3(joint.normal[0], joint.normal[1], joint.normal[2]).Normalized();
  if (joint.kind == JOLT_HINGE_JOINT) {
    HingeConstraintSettings hinge;
    hinge.mPoint1 = hinge.mPoint2 = anchor;
    hinge.mHingeAxis1 = hinge.mHingeAxis2 = axis;
    hinge.mNormalAxis1 = hinge.mNormalAxis2 = normal;
    hinge.mLimitsMin = joint.twist[0];
    hinge.mLimitsMax = joint.twist[1];
    hinge.mMaxFrictionTorque = joint.friction;
    return hinge.Create(parent, child);
  }
  SwingTwistConstraintSettings cone;
  cone.mPosition1 = cone.mPosition2 = anchor;
  cone.mTwistAxis1 = cone.mTwistAxis2 = axis;
  cone.mPlaneAxis1 = cone.mPlaneAxis2 = normal;
  cone.mNormalHalfConeAngle = cone.mPlaneHalfConeAngle = joint.swing;
  cone.mTwistMinAngle = joint.twist[0];
  cone.mTwistMaxAngle = joint.twist[1];
  cone.mMaxFrictionTorque = joint.friction;
  return cone.Create(parent, child);
}

} // namespace

void add_joints(const std::vector<JoltJoint> &joints, PhysicsSystem &system,
                const std::vector<Body *> &bodies) {
  Ref<JointedPairFilter> filter = new JointedPairFilter;
  filter->neighbours.resize(bodies.size());
  for (const JoltJoint &joint : joints) {
    auto [first, second] = joint.bodies;
    Body &other = second != JOLT_NO_BODY ? *bodies[second] : Body::sFixedToWorld;
    system.AddConstraint(create_constraint(joint, other, *bodies[first]));
    if (second != JOLT_NO_BODY) {
      for (auto [body, neighbour] : {std::pair(first, second), std::pair(second, first)}) {
        filter->neighbours[body].push_back(neighbour);
        bodies[body]->SetCollisionGroup(CollisionGroup(filter, 0, body));
      }
    }
  }
}
