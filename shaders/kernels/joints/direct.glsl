// Solves all rows of a joint island at once, by a sparse Cholesky factorization in blocks of 3 x 3.
// One workgroup does it, level by level, from the schedule that the host made for the island's
// graph (physics/records/joints.h). It needs joint_rows.glsl and common/workgroup.glsl.
//
// Solving joints directly is Baraff's idea (1996). His order of elimination is sequential, and
// needs a tree. Here each row has a compliance just above the rounding error, which makes the
// matrix safely positive definite. So any order is stable, and a chain takes log2 of its length in
// levels.
//
// A bounded row is held at its target if it was there after the last sweep, and left out otherwise.
// The sweep that follows corrects the choice.

// The island at hand.
uint schedule;
uint first_block;
uint first_entry;

#define BLOCK(number) joint_blocks[first_block + (number)]
#define ENTRY(number) factor_entries[first_entry + (number)]

uvec2 halves(uint word) { return uvec2(word & 0xffffu, word >> 16); }

uint level_count() { return schedule_words[schedule]; }

uvec2 level_entries(uint level) {
  return halves(schedule_words[schedule + SCHEDULE_HEADER_WORDS + level]);
}

uint entry_word(uint entry, uint word) {
  return schedule_words[schedule + SCHEDULE_HEADER_WORDS + level_count() + 1 +
                        SCHEDULE_ENTRY_WORDS * entry + word];
}

// Returns whether a limit holds the row, and then makes its speed the error from that limit.
bool hold_at_limit(inout float speed, float impulse, float inverse_effective_mass,
                   JointSettings settings, vec2 limit_speeds) {
  float side = impulse != 0 ? impulse : solve_limit(0, speed, inverse_effective_mass, limit_speeds);
  bool is_held = side != 0 || settings.low == settings.high;
  speed += is_held ? (side > 0 ? limit_speeds.x : -limit_speeds.y) : 0;
  return is_held;
}

// `at` is the joint's place in the list, and `place` in its island.
void write_blocks(uint at, uint place) {
  uint joint_index = listed_joint(at);
  JointSettings settings = joints[joint_index].settings;
  JointRows rows = joint_rows(joint_index, listed_softness(at), joint_body_load(joint_index, 0),
                              joint_body_load(joint_index, 1));
  bool is_distance = settings.kind == JOINT_DISTANCE;
  float speed = is_distance ? rows.linear.speed_error.x : rows.angular.speed_error.z;
  bool is_held = hold_at_limit(
      speed, is_distance ? rows.linear_impulse.x : joints[joint_index].limit_impulse,
      is_distance ? block_inverse_masses(rows.linear).x : block_inverse_masses(rows.angular).z,
      settings, rows.limit_speeds);
  vec3 linear_kept = vec3(1);
  vec3 angular_kept = vec3(1);
  if (is_distance) {
    rows.linear.speed_error.x = speed;
    linear_kept = vec3(is_held, 0, 0);
  } else if (settings.kind == JOINT_HINGE) {
    bool is_driven =
        abs(joints[joint_index].motor_impulse) < settings.motor_torque * substep_seconds();
    rows.angular.speed_error.z = is_held ? speed : speed - settings.motor_speed;
    angular_kept.z = float(is_held || is_driven);
  }
  joints[joint_index].is_at_limit = uint(is_held);
  // A joint that is breaking keeps the impulse that the sweep has left it with.
  bool takes_part =
      joints[joint_index].activity == OWN_ACTIVITY && joints[joint_index].is_overloaded == 0;
  if (!takes_part) {
    Axes none = Axes(vec3(0), vec3(0), vec3(0));
    rows.linear = rows.angular =
        JointBlock(none, none, none, vec3(0), vec3(1), vec3(0), 0, 0, 0, 0);
  }
  BLOCK(2 * place) = block_mask(rows.linear, linear_kept);
  if (joint_has_angular_rows(settings.kind)) {
    BLOCK(2 * place + 1) = block_mask(rows.angular, angular_kept);
  }
}

void assemble_entry(uint entry) {
  uvec2 blocks = halves(entry_word(entry, 0));
  JointBlock row = BLOCK(blocks.x);
  mat3 matrix = block_coupling(row, BLOCK(blocks.y));
  bool is_diagonal = blocks.x == blocks.y;
  matrix += diagonal_matrix(is_diagonal ? row.compliance : vec3(0));
  ENTRY(entry) = FactorEntry(axes_from(matrix), -row.speed_error);
}

// The lower triangular L whose L * transpose(L) is `m`, with the inverses on its diagonal. No pivot
// is truly under the compliance, so one that rounding has put there is raised.
mat3 cholesky(mat3 m, vec3 compliance) {
  float x = inversesqrt(max(m[0][0], compliance.x));
  vec2 first = m[0].yz * x;
  float y = inversesqrt(max(m[1][1] - first.x * first.x, compliance.y));
  float second = (m[1][2] - first.x * first.y) * y;
  float z = inversesqrt(max(m[2][2] - first.y * first.y - second * second, compliance.z));
  return mat3(x, first, 0, y, second, 0, 0, z);
}

vec3 substitute_forward(mat3 l, vec3 v) {
  float x = v.x * l[0][0];
  float y = (v.y - l[0][1] * x) * l[1][1];
  return vec3(x, y, (v.z - l[0][2] * x - l[1][2] * y) * l[2][2]);
}

vec3 substitute_back(mat3 l, vec3 v) {
  float z = v.z * l[2][2];
  float y = (v.y - l[1][2] * z) * l[1][1];
  return vec3((v.x - l[0][1] * y - l[0][2] * z) * l[0][0], y, z);
}

// Subtracts what the earlier columns contribute, and factors an entry on the diagonal.
void update_entry(uint entry, bool is_diagonal) {
  FactorEntry own = ENTRY(entry);
  mat3 matrix = matrix_from(own.matrix);
  KEEP_LOOP for (uint word = entry_word(entry, 2), end = entry_word(entry + 1, 2); word < end;
                 word++) {
    uvec2 factors = halves(schedule_words[schedule + word]);
    FactorEntry first = ENTRY(factors.x);
    Axes second = ENTRY(factors.y).matrix;
    matrix -= matrix_from(first.matrix) * transpose(matrix_from(second));
    own.vector -= first.vector;
  }
  if (is_diagonal) {
    matrix = cholesky(matrix, BLOCK(halves(entry_word(entry, 0)).x).compliance);
    own.vector = substitute_forward(matrix, own.vector);
  }
  ENTRY(entry) = FactorEntry(axes_from(matrix), own.vector);
}

void divide_entry(uint entry) {
  FactorEntry diagonal = ENTRY(entry_word(entry, 1));
  mat3 l = matrix_from(diagonal.matrix);
  Axes own = ENTRY(entry).matrix;
  mat3 rows = transpose(matrix_from(own));
  mat3 matrix = transpose(mat3(substitute_forward(l, rows[0]), substitute_forward(l, rows[1]),
                               substitute_forward(l, rows[2])));
  ENTRY(entry) = FactorEntry(axes_from(matrix), matrix * diagonal.vector);
}

void solve_column(uint entry) {
  FactorEntry diagonal = ENTRY(entry);
  uvec2 others = halves(entry_word(entry, 1));
  KEEP_LOOP for (uint other = others.x; other < others.x + others.y; other++) {
    Axes matrix = ENTRY(other).matrix;
    diagonal.vector -= axes_to_local(matrix, BLOCK(halves(entry_word(other, 0)).x).change);
  }
  BLOCK(halves(entry_word(entry, 0)).x).change =
      substitute_back(matrix_from(diagonal.matrix), diagonal.vector);
}

// Leaves the change of each row's impulse in its block.
void solve_directly(JointIsland island) {
  schedule = island.schedule;
  first_block = joints[listed_joint(island.first)].first_block;
  first_entry = joints[listed_joint(island.first)].first_entry;
  FOR_GROUP_STRIDE(place, 0, island.count) { write_blocks(island.first + place, place); }
  group_barrier();
  FOR_GROUP_STRIDE(entry, 0, schedule_words[schedule + 1]) { assemble_entry(entry); }
  group_barrier();
  KEEP_LOOP for (uint level = 0; level < level_count(); level++) {
    uvec2 starts = level_entries(level);
    uint end = level_entries(level + 1).x;
    FOR_GROUP_STRIDE(entry, starts.x, end) { update_entry(entry, entry < starts.y); }
    group_barrier();
    FOR_GROUP_STRIDE(entry, starts.y, end) { divide_entry(entry); }
    group_barrier();
  }
  KEEP_LOOP for (uint level = level_count(); level > 0; level--) {
    uvec2 starts = level_entries(level - 1);
    FOR_GROUP_STRIDE(entry, starts.x, starts.y) { solve_column(entry); }
    group_barrier();
  }
}

// Applies the direct solver's result to one joint. Returns whether a sweep must check its bounds.
bool apply_direct_solution(uint at, uint place) {
  uint joint_index = listed_joint(at);
  JointSettings settings = joints[joint_index].settings;
  JointBody a = joint_body_load(joint_index, 0);
  JointBody b = joint_body_load(joint_index, 1);
  mat3 directions = joint_directions(settings.kind, joint_separation(a, b));
  bool is_hinge = settings.kind == JOINT_HINGE;
  vec3 turn = joint_has_angular_rows(settings.kind) ? BLOCK(2 * place + 1).change : vec3(0);
  vec3 linear = joints[joint_index].impulse * directions + BLOCK(2 * place).change;
  vec3 angular = joints[joint_index].angular_impulse + turn;
  if (joint_store(joint_index, a, b, directions, linear, angular) >= 0 && is_hinge) {
    bool is_at_limit = joints[joint_index].is_at_limit != 0;
    joints[joint_index].limit_impulse += is_at_limit ? turn.z : 0;
    joints[joint_index].motor_impulse += is_at_limit ? 0 : turn.z;
  }
  bool is_bounded = is_hinge ? settings.motor_torque > 0 || settings.high < JOINT_UNLIMITED
                             : settings.kind == JOINT_DISTANCE && settings.low != settings.high;
  return is_bounded || joints[joint_index].is_overloaded != 0 ||
         length(linear) > settings.break_force * substep_seconds() ||
         length(angular) > settings.break_torque * substep_seconds();
}
