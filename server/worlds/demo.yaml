# Generated hills with vehicles driving in circles among props. docs/world-files.md explains each key.
meshes:
  - {name: barrier, file: barrier.obj}

worlds:
  - name: demo
    terrain:
      generate: {size: 513, seed: 7}
      cell_size: 1
      height_scale: 36
    terrain_origin: [-256, 0, -256]

    vehicle_models:
      - name: truck
        wheeled:
          mass: 6000
          hull: {size: [2.4, 1.8, 6.5]}
          tyre: {radius: 0.55}
          suspension: {travel: 0.4, stiffness: 80000, damping: 10000}
          engine: {force: 22000, power: 300000}
          brakes: {force: 60000, handbrake_force: 60000}
          drag: 3
          wheels:
            - {position: [1.1, -0.55, 2.2], steer: 1, grip: 0.9}
            - {position: [-1.1, -0.55, 2.2], steer: 1, grip: 0.9}
            - {position: [1.1, -0.55, -0.6], handbrake: 1}
            - {position: [-1.1, -0.55, -0.6], handbrake: 1}
            - {position: [1.1, -0.55, -2], handbrake: 1}
            - {position: [-1.1, -0.55, -2], handbrake: 1}

    vehicles:
      - {model: car, position: [0, 0, 0], on_ground: true, controls: {throttle: 0.4, steer: 0.5}}
      - {model: car, position: [60, 0, 0], on_ground: true, controls: {throttle: 0.4, steer: -0.6}}
      - {model: car, position: [-60, 0, 0], on_ground: true, controls: {throttle: 0.5, steer: 0.8}}
      - {model: car, position: [0, 0, 60], on_ground: true, controls: {throttle: 0.3, steer: -0.4}}
      - {model: car, position: [0, 0, -60], on_ground: true, controls: {throttle: 0.6, steer: 1}}
      - {model: car, position: [70, 0, 70], on_ground: true, controls: {throttle: 0.3, steer: 0.7}}
      - {model: truck, position: [-70, 0, 70], on_ground: true, controls: {throttle: 0.4, steer: -0.7}}
      - {model: truck, position: [70, 0, -70], on_ground: true, controls: {throttle: 0.4, steer: 0.7}}

    props:
      # In the first car's way.
      - {shape: &crate {box: [0.9, 0.9, 0.9]}, position: [-15, 0, 10], on_ground: true, mass: 30}
      - {shape: *crate, position: [-16, 0, 10.5], on_ground: true, mass: 30}
      - {shape: *crate, position: [-16, 0, 9.4], on_ground: true, mass: 30}
      - {shape: *crate, position: [-15.6, 10.2, 10], mass: 30}
      - {shape: {sphere: {radius: 1}}, position: [-24, 14, 5], mass: 10, restitution: 0.7, angular_damping: 1}
      - {shape: {capsule: {radius: 0.3, height: 1.4}}, position: [-28, 0, -4], on_ground: true, mass: 20, angular_damping: 1}
      - {shape: {mesh: barrier}, position: [-26, 0, -14], on_ground: true, mass: 40}
      - {shape: {mesh: barrier}, position: [-18, 0, -23], on_ground: true, mass: 40, orientation: [0, 0.38, 0, 0.92]}
