# A seed for `world_files`, with the keys that the shipped worlds and the manual's examples lack.
meshes:
  - {name: rail, file: barrier.obj, scale: 2, resolution: 8, particles: 32}
  - {name: wall, file: barrier.obj, level: true}
worlds:
  - name: painted
    terrain:
      file: grey16.png
      height_scale: 5
      material_map: palette4.png
      materials: [{value: 1, friction: 0.2}]
    bounds: {min: [-50, -50, -50], max: [50, 50, 50]}
    gravity: {y: -3}
    start_tick: 7
    quota: {bodies: 9}
    record: true
  - name: raw
    terrain: {file: map.r16, columns: 4, friction: 0.5, cell_size: 3}
    vehicle_models: [{name: skiff, hover: {mass: 500, boost: {thrust: 9}}}]
    vehicles: [{model: skiff, position: [4, 0, 4], on_ground: true, tag: 3, lifetime: 0.02}]
    detail_distance: 40
    viewers: [[0, 0, 0]]
  - name: furnished
    contact_threshold: 10
    vehicle_models: [{name: sled, wheeled: {hull: {mesh: rail}}}]
    props:
      - {shape: {mesh: wall}, position: [0, 0, 0], static: true}
      - {shape: {mesh: rail}, position: [0, 3, 0], velocity: [1, 0, 0], rolling_resistance: 0.1}
    triggers: [{shape: {sphere: {radius: 2}}, position: [0, 3, 0], tag: 1}]
  - name: jointed
    props:
      - {shape: &ball {sphere: {radius: 0.5}}, position: [0, 0, 0], locks: {linear: z, angular: xy}}
      - {shape: *ball, position: [2, 0, 0]}
    ragdolls:
      - position: [0, 5, 0]
        skeleton:
          parts:
            - {name: hub, prop: {shape: *ball}}
            - {name: arm, parent: hub, prop: {shape: {mesh: rail}}, joint: {ball: {swing: 1}, anchor: [0, 1, 0]}}
    joints:
      - {body: 1, hinge: {axis: [0, 0, 1], servo: {target: 7, max_effort: 50, speed: 2}}}
      - {body: 2, slider: {limits: {min: -1, max: 1}, spring: {stiffness: 100, damping: 5}, friction: 2}}
      - {body: 1, other: 2, gear: {ratio: -2, axis: [0, 0, 1]}}
      - {body: 2, other: 3, pulley: {wheel: [2, 9, 0], other_wheel: [0, 9, 0], ratio: 2}}
      - {body: 4, general: {x: {}, twist: {motor: {speed: 1, max_torque: 5}}, swing: 0.5}}
  - name: fields
    paused: true
    fields:
      - {tube: {radius: 3, points: [[0, 0, 0], [0, 0, 20], [9, 2, 30]]}, velocity: [0, 1, 0]}
      - {box: [1, 2, 3], repeat: {spacing: [9, 0, 0], count: [3, 1, 1]}, solid: true}
