// Solves all rows of a joint island at once, by a sparse Cholesky factorization in blocks of 3 x 3.
// One workgroup does it, level by level, from the schedule that the host made for the island's
// graph (physics/records/joints.h). It needs sweep.glsl and common/workgroup.glsl.
//
// Solving joints directly is Baraff's idea (1996). His order of elimination is sequential, and
// needs a tree. Here each row has a compliance just above the rounding error, which makes the
// matrix safely positive definite. So any order is stable, and a chain takes log2 of its length in
// levels.
//
// A bounded row takes the step or the slope of its law that it would by itself. The sweep that
// follows corrects the choice.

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

// Makes a bounded row's law linear. A flat slope becomes a very soft row, which gets the slope's
// impulse whatever its speed.
void linearize_row(inout JointBlock block, uint row, RowLaw law, float impulse,
                   float inverse_effective_mass) {
  RowSolution alone = solve_row(law, impulse, block.speed_error[row], inverse_effective_mass);
  float compliance = alone.is_held ? 0 : 1 / max(law.damping, 1e-6 / inverse_effective_mass);
  block.speed_error[row] += alone.is_held ? -alone.at : (impulse - alone.at) * compliance;
  block.compliance[row] += compliance;
}

// `at` is the joint's place in the list, and `place` in its island.
void write_blocks(uint at, uint place) {
  uint joint_index = listed_joint(at);
  JointSettings settings = JOINT.settings;
  JointBody a = joint_body_load(joint_index, 0);
  JointBody b = joint_body_load(joint_index, 1);
  JointRows rows = joint_rows(joint_index, settings, listed_softness(at), a, b);
  RowValues impulses = joint_load_impulses(joint_index, settings, rows.basis);
  RowValues speeds = row_speeds(rows, a.rigid, b.rigid, impulses);
  JointBlock linear = rows.linear_block;
  JointBlock angular = rows.angular_block;
  linear.speed_error = speeds.linear * axis_mask(rows_used(settings.rows), AXIS_X);
  angular.speed_error = speeds.angular * axis_mask(rows_used(settings.rows), AXIS_SWING_X);
  uint bounded = rows_bounded(settings.rows);
  if (bounded != 0) {
    RowValues inverse_masses = RowValues(block_inverse_masses(linear) + linear.compliance,
                                         block_inverse_masses(angular) + angular.compliance);
    if (rows.shared_impulse > 0) {
      ConeDrive drive = cone_drive(rows, impulses.angular, speeds.angular, inverse_masses.angular);
      share_cone_impulse(rows, drive.impulses -
                                   drive.speed_errors / v3_max_component(inverse_masses.angular));
    }
    UNROLL for (uint i = 0; i < 3; i++) {
      if (has_axis(bounded, i)) {
        linearize_row(linear, i, row_laws[i], impulses.linear[i], inverse_masses.linear[i]);
      }
      if (has_axis(bounded, 3 + i)) {
        linearize_row(angular, i, row_laws[3 + i], impulses.angular[i], inverse_masses.angular[i]);
      }
    }
  }
  // A joint that is breaking keeps the impulse that the sweep has left it with.
  if (JOINT.activity != OWN_ACTIVITY || JOINT.is_overloaded != 0) {
    linear = angular = unused_block();
  }
  BLOCK(2 * place) = linear;
  if (rows_are_angular(settings.rows)) {
    BLOCK(2 * place + 1) = angular;
  }
}

// The speeds of the rows of `one` that unit impulses in the rows of `other` give.
mat3 block_coupling(JointBlock one, JointBlock other) {
  // Which of the other block's bodies are the first and the second of this one.
  vec2 first = vec2(one.slot_a == other.slot_a, one.slot_a == other.slot_b);
  vec2 second = vec2(one.slot_b == other.slot_a, one.slot_b == other.slot_b);
  mat3 push_a = matrix_from(other.push_a);
  mat3 push_b = matrix_from(other.push_b);
  mat3 lever_a = matrix_from(other.lever_a);
  mat3 lever_b = matrix_from(other.lever_b);
  return gram(one.push_a, push_a * first.x + push_b * first.y) +
         gram(one.push_b, push_a * second.x + push_b * second.y) +
         gram(one.lever_a, lever_a * first.x + lever_b * first.y) +
         gram(one.lever_b, lever_a * second.x + lever_b * second.y);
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
  JointSettings settings = JOINT.settings;
  JointBody a = joint_body_load(joint_index, 0);
  JointBody b = joint_body_load(joint_index, 1);
  Jacobian linear = linear_axes(joint_index, settings, a, b).rows;
  mat3 basis = mat3(1);
  vec3 angular_change = vec3(0);
  if (rows_are_angular(settings.rows)) {
    basis = angular_axes(settings, a, b).basis;
    angular_change = BLOCK(2 * place + 1).change;
  }
  RowValues before = joint_load_impulses(joint_index, settings, basis);
  RowValues after =
      RowValues(before.linear + BLOCK(2 * place).change, before.angular + angular_change);
  joint_store(joint_index, settings, a, b, linear, basis, before, after);
  return rows_bounded(settings.rows) != 0 || JOINT.is_overloaded != 0 ||
         limit_to_breaking(after, breaking_impulses(settings, linear));
}
