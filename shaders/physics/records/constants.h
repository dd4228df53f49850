// Every tolerance and tuning constant of the simulation, with its unit and its reason.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_CONSTANTS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_CONSTANTS_H

#define TWO_PI 6.2831853f

// m/s^2. Scales settings that are given in units of weight; it is not a world's gravity.
#define STANDARD_GRAVITY 9.81f

// m/s and rad/s. Bodies are held to these, which bounds the terrain that one tick sweeps.
#define MAX_SPEED 500.0f
#define MAX_ANGULAR_SPEED 100.0f
// A body is slowed to this fraction of either limit, so that rounding cannot leave it over.
#define SPEED_LIMIT_SHARE 0.999999f
// Fixed-point iterations that find a tumbling body's mean spin in a substep. At the default step
// each leaves at most a fifth of the error, and a slender body magnifies what is left.
#define MIDPOINT_ITERATIONS 5u

// ---- Contacts

// m. A gap this small counts as touching.
#define CONTACT_SLOP 0.005f
// Hz and damping ratio of the spring that removes overlap: Catto's values for the soft step.
#define CONTACT_HERTZ 30.0f
#define CONTACT_DAMPING_RATIO 10.0f
// m/s. Overlap is removed no faster, so that a body placed inside another is not fired out.
#define CONTACT_PUSH_SPEED 3.0f
// m/s. Slower impacts do not bounce, so that bodies come to rest.
#define RESTITUTION_SPEED 1.0f
// A lone body repeats its contact sweep until no point's velocity changes by more than this (m/s).
// One sweep is enough at rest. In a crash, a single sweep would leave a bounce that depends on the
// points' order.
#define SOLVER_TOLERANCE 0.002f
#define SOLVER_MAX_SWEEPS 16

// ---- Pairs of bodies

// m. Bodies that come this near within a tick get contacts. Each body adds how far its spin moves
// its surface.
#define PAIR_MARGIN 0.02f
// The frequency of all of a pair's points together, as a fraction of the rate of steps. Stiffer
// pairs make a tall stack bounce.
#define PAIR_HERTZ_PER_RATE 0.2f
// A contact's spring is preloaded by this share of what it carried in the last tick, and by at most
// this much (m) with no microsteps. The preload lags behind the load, which would set a tall stack
// bouncing. So the limit is reached ten bodies below the top, or in a tall, clamped stack about a
// quarter of the way down.
#define PAIR_PRELOAD_SHARE 0.9f
#define PAIR_MAX_PRELOAD 0.0018f
#define CLAMPED_PRELOAD_PER_LAYER 0.00003f
// m/s. A pair's overlap is removed no faster.
#define PAIR_PUSH_SPEED 1.0f
// m/s. The speeds of a stack's pairs add up, so the layers of a loaded island share the first. Each
// pair keeps the second, and enough to carry this many times the island's greatest load.
#define ISLAND_PUSH_SPEED 4.0f
#define ISLAND_LEAST_PUSH_SPEED 0.25f
#define ISLAND_PUSH_RESERVE 8.0f
// m/s. A pair that parts at the first speed starts to lose its warm start. At the second it keeps
// only as much as gives its own bodies the third speed in a step, which is several times their
// weight.
#define REBOUND_START_SPEED 0.02f
#define REBOUND_FULL_SPEED 0.1f
#define REBOUND_KEPT_SPEED 0.25f
// A box may be clamped if it moves no faster than these (m/s and rad/s), in an island that has too
// few microsteps, is this many bodies high, and has a pair that carries this many times a body's
// weight.
#define CLAMPED_MAX_SPEED 1.0f
#define CLAMPED_MAX_SPIN 0.2f
#define CLAMPED_ISLAND_HEIGHT 24.0f
#define CLAMPED_ISLAND_LOAD 7.0f
// A refined island has too few if it needs this many times more. It would buckle at 1.8.
#define CLAMPED_SHORTFALL 1.4f
// It carries some multiple of its weight. The excess over the first number, up to the second,
// counts as a mass at the distance of its thickness, times the third. A wall of 100 cubes buckles
// with a quarter of that, and a wall of 50 with four times as much.
#define CLAMPED_LOAD 3.0f
#define CLAMPED_MAX_LOAD 100.0f
#define CLAMPED_INERTIA_SCALE 2.0f
// The least length of the mean of a clamped pair's normals.
#define CLAMPED_FLATNESS 0.9999f
// m. Past this depth a contact is twice as stiff, for the chains of force in a heap.
#define PAIR_FIRM_DEPTH 0.005f
// At CONTACT_DAMPING_RATIO a stack of ten would sway for several seconds.
#define PAIR_DAMPING_RATIO 20.0f
// m. Less motion in a tick is left to the margin, so that resting bodies keep their neighbours.
#define PAIR_STILL 0.002f
// m. A probe whose path goes no deeper than this only grazes, and must not be turned aside.
#define PROBE_GRAZE 0.001f
#define PROBE_MAX_STEPS 32
// rad. How far a contact's normal may leave a probe's cone. A cone under PROBE_SMOOTH is a patch of
// smooth surface: it allows that much, and bends the normal back into itself.
#define PROBE_CONE_SLACK 0.26f
#define PROBE_SMOOTH 0.52f
// A pair that overlaps by WEDGE_DEPTH (m), and whose impulses cancel to the fraction WEDGE_BALANCE,
// has been wedged by a hit. Friction would keep the overlap for good, so the pair has no friction
// until it has slid out.
#define WEDGE_DEPTH 0.01f
#define WEDGE_BALANCE 0.3f
// A pair whose friction is under this share of its limit is sticking, and not sliding.
#define STICKING_SHARE 0.98f
// The share of the friction limit with which a body may follow a kinematic body's change of speed.
#define RAMP_GRIP_SHARE 0.9f
// A pair repeats its sweep as a lone body does, or until the change has fallen to this fraction.
#define PAIR_SWEEP_GAIN 0.01f
// The most sweeps for a pair at rest, and how many more it may take for each m/s of an impact.
#define PAIR_RESTING_SWEEPS 2.0f
#define PAIR_SWEEPS_PER_SPEED 1.0f
// A body that touches more dynamic bodies than this puts those pairs in the overflow colour, where
// they are solved in parallel with mass splitting.
#define COLOUR_MAX_DEGREE 20u
// No pair is a stray below this colour; see kernels/solver/colour_pairs.comp.
#define COLOUR_LEAST_STRAY 6u

// ---- Slender bodies that turn fast

// A body is slender if it is this many times as long as thick, in the plane in which it turns.
#define TURNING_SLENDERNESS 2.5f
// It turns fast if, in one tick, its tip leaves its tangent by more than CONTACT_SLOP and by more
// than this share of half its thickness.
#define TURNING_SAG_SHARE 0.25f
// A probe's march ends this deep in the other body: a share of half the thinner body's thickness,
// and at most CONTACT_SLOP. Any deeper, the nearest way out might be another side.
#define TURNING_DEPTH_SHARE 0.5f
// A probe that closes at less than this share of the speed that the turning gives it is sliding
// round the other body, and not striking it. It is followed while its normal stays within this
// cosine.
#define TURNING_SLIDE_SHARE 0.5f
#define TURNING_SLIDE_COSINE 0.85f
// m. A point that is further behind a triangle than this is on its other side, and not sunk in it.
#define TURNING_MAX_SINKING 0.05f

// ---- Seams between static or kinematic boxes

// m. Two boxes make one surface if the step between them is less than SEAM_STEP, and the gap less
// than SEAM_GAP.
#define SEAM_STEP 0.002f
#define SEAM_GAP 0.005f
// m. A point that is deeper than this under a surface may be beside the box, and not sunk into it.
#define SEAM_DEPTH 0.03f
// m. A point that stays this far inside the outline of a box's face cannot be touching its rim.
#define SEAM_RIM 0.03f
// Sine of the angle by which a normal may lean over a seam and be left as it is.
#define SEAM_LEAN 1e-4f
// A body that is near more boxes than this at once collides with each as if it stood alone.
#define SEAM_MAX_BOXES 512u

// ---- Joints

// Baumgarte stabilization: the share of its position error that a joint removes in a substep, and
// the most speed (m/s or rad/s) that it does so with.
#define JOINT_BIAS_FACTOR 0.28f
#define JOINT_MAX_BIAS_SPEED 10.0f
// A joint island repeats its sweep until no joint changes a velocity by more than this (m/s and
// rad/s). In a direct island the first few sweeps each follow a direct solve.
#define JOINT_TOLERANCE 0.0002f
#define JOINT_MAX_SWEEPS 12u
#define JOINT_MAX_DIRECT_SOLVES 3u
// A huge island gets this many sweeps, and this bias factor and softness. Its slow modes grow
// unless the sweeps times the softness is at least half of the bias factor.
#define HUGE_JOINT_SWEEPS 3u
#define HUGE_JOINT_BIAS_FACTOR 0.15f
#define HUGE_JOINT_SOFTNESS 0.03f
// A row's compliance, as a fraction of its inverse effective mass. The first is just above the
// rounding of the factorization. The second lets the redundant joints of a loop disagree.
#define JOINT_COMPLIANCE 5e-7f
#define JOINT_LOOP_COMPLIANCE 1e-4f
// A welded beam with more joints than this gets microsteps.
#define JOINT_STIFF_BEAM_WELDS 140u
// The share of its impulses that a joint of an island with no direct solve holds back. That damps
// the slow modes, which sweeps do not reach.
#define JOINT_SOFTNESS 0.01f
// A link's geometric stiffness, times the square of the step and over its inertia. Its vibration is
// unstable from 2. Its island takes more microsteps past the first value, and past the second the
// link is damped.
#define JOINT_REFINED_STIFFNESS 0.5f
#define JOINT_DAMPED_STIFFNESS 1.25f
// Past this one it is damped even if the stiffness has lasted only one step.
#define JOINT_SUDDEN_STIFFNESS 10.0f

// ---- Refined islands

// The most microsteps in a substep, and the most that their count may be times an island's work and
// times its colours. The budgets keep the slowest island to a few milliseconds of a GPU's time.
#define ISLAND_MAX_MICROSTEPS 16u
#define ISLAND_WORK_BUDGET 4096u
#define ISLAND_COLOUR_BUDGET 80u
// The most strain that a body's contacts may have: their compression over the body's thickness.
#define ISLAND_MAX_STRAIN 0.005f
// The most that the strain times the square of a stack's height in bodies may be. A column of cubes
// buckles at 0.95.
#define ISLAND_MAX_SLENDERNESS 0.3f
// Where the masses in an island differ by more than this ratio, its load counts as many times more,
// up to this factor.
#define SQUEEZE_MASS_RATIO 30.0f
#define SQUEEZE_MAX_FACTOR 16.0f
// A body that has just been set down among others is taken to carry this many times its weight.
#define NEW_BODY_LOAD 10.0f
// 1/s. How fast a body forgets a peak of its load.
#define LOAD_DECAY_RATE 2.0f
// No load counts for more, so that even the greatest is forgotten within seconds.
#define MAX_BODY_LOAD 1e6f
// A jointed body gets this many microsteps when one that is this many times as heavy comes at it,
// or when it is in a pair that turns fast.
#define RAMMED_MICROSTEPS 4.0f
#define RAMMING_MASS_RATIO 4.0f
// The most sweeps of the impact pass in a substep, and the most that they times an island's work
// may be.
#define IMPACT_MAX_SWEEPS 256u
#define IMPACT_WORK_BUDGET 16384u
#define IMPACT_FRICTION_SWEEPS 4u

// ---- Sleep

// A body rests once no part of it has moved this far (m, and a fraction of its radius) for this
// long (s). Under weak gravity the distance shrinks in proportion, so a drifting body goes on.
#define SLEEP_DISTANCE 0.005f
#define SLEEP_DISTANCE_PER_RADIUS 0.01f
#define SLEEP_SECONDS 0.5f

// ---- Hulls on terrain

// One impact speeds up and turns the rest of the hull within the same tick. So the hull is swept
// over this many ticks, and features within a margin of it (m, plus a fraction of the sweep) count.
#define HULL_LOOKAHEAD 1.6f
#define HULL_MARGIN 0.04f
#define HULL_MARGIN_PER_MOVE 0.05f
// m. A point this far outside a triangle still hits it, so nothing slips between neighbours.
#define HULL_SEAM 0.01f
// Sine of the angle by which a normal may leave the range that a terrain edge or vertex allows.
#define HULL_NORMAL_SLACK 0.02f
// Cosine of the slope above which a triangle is a wall: 60 degrees.
#define HULL_WALL_COSINE 0.5f
// Change of slope below which a terrain edge or vertex is flat, and nothing can catch on it.
#define HULL_FLAT 0.001f

// ---- Wheels

// Cosine of the steepest ground, measured from the strut, that a wheel stands on: 70 degrees.
#define WHEEL_MIN_COSINE 0.34f
// The rubber stop at the end of the travel: Hz, damping ratio, and the depth (m) past which it
// pushes no harder. It is overdamped, so a hard landing does not throw the car back up.
#define BUMP_STOP_HERTZ 6.0f
#define BUMP_STOP_DAMPING_RATIO 1.5f
#define BUMP_STOP_DEPTH 0.1f
// All wheels are solved at once, each taking 1 / (wheels * split) of its correction. That is
// stable for any model while 1 / SPRING_SPLIT + 1 / TYRE_SPLIT is under 4/3.
#define SPRING_SPLIT 2.0f
#define TYRE_SPLIT 1.25f
// Substeps by which a light body under a wheel may delay its spring.
#define SPRING_MAX_LAG 2.0f
// The fraction of a tyre's grip that the engine may ask for however hard the tyre is cornering.
#define TYRE_RESERVE 0.35f
// The most that the foot brake asks of a steered tyre, in units of its grip. Over 1, so that a
// car braking in a corner runs wide instead of spinning.
#define TYRE_BRAKE_BIAS 1.5f

// rad and m/s. The fixed axle is sliding when it slips by more than this, above this speed.
#define SLIDE_ANGLE 0.06f
#define SLIDE_SPEED 2.0f
// The most that substep^2 * stiffness / mass may be, summed over a vehicle's springs with the
// effective mass at each. Stiffer springs gain energy from striking the ground between substeps.
#define SPRING_LIMIT 0.5f

// ---- Self-righting

// Cosines of the tilt past which a vehicle is overturned, and within which it is upright again.
#define OVERTURNED_COSINE 0.4f
#define UPRIGHT_COSINE 0.85f
// m/s. A faster vehicle is still crashing, not lying.
#define OVERTURNED_SPEED 2.0f
// rad/s of the roll back, and seconds until an attempt is given up.
#define RIGHTING_SPEED 3.0f
#define RIGHTING_TIME 3.0f

#endif
