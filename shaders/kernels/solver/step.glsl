// The step that a solver kernel is in. For most islands a step is a substep. The kernel of refined
// islands defines REFINED, and its step is a microstep.
//
// Impulses are always kept as force times one whole substep. So a constraint sees each inverse mass
// multiplied by `step_share`, and nothing that is stored depends on the number of microsteps.

// The share of a substep that one step takes.
float step_share = 1;

#ifdef REFINED
uint step_stage;
float step_elapsed;
bool step_ends_substep;
bool step_is_stiff; // the island has all the microsteps that its contacts need
#else
#define step_stage parameters.stage
#define step_elapsed parameters.elapsed
#define step_ends_substep true
#define step_is_stiff false
#endif

float step_seconds() { return substep_seconds() * step_share; }
