#include "tests/bench/jolt/joints.h"

#include <Jolt/Physics/Constraints/PointConstraint.h>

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

} // namespace

void add_joints(const std::vector<JoltJoint> &joints, PhysicsSystem &system,
                const std::vector<Body *> &bodies) {
  Ref<JointedPairFilter> filter = new JointedPairFilter;
  filter->neighbours.resize(bodies.size());
  for (const JoltJoint &joint : joints) {
    auto [first, second] = joint.bodies;
    PointConstraintSettings def;
    def.mPoint1 = def.mPoint2 = RVec3(joint.anchor[0], joint.anchor[1], joint.anchor[2]);
    Body &other = second != JOLT_NO_BODY ? *bodies[second] : Body::sFixedToWorld;
    system.AddConstraint(def.Create(other, *bodies[first]));
    if (second != JOLT_NO_BODY) {
      for (auto [body, neighbour] : {std::pair(first, second), std::pair(second, first)}) {
        filter->neighbours[body].push_back(neighbour);
        bodies[body]->SetCollisionGroup(CollisionGroup(filter, 0, body));
      }
    }
  }
}
