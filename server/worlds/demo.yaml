# Generated hills with vehicles driving in circles among props, a jump, a crane, and a skyway with a loop.
# docs/build-a-game/worlds.md explains each key.
meshes:
  - {name: barrier, file: barrier.obj}
  - name: boulder
    points: [[-0.9, 0, -0.6], [0.8, 0, -0.7], [1, 0, 0.5], [-0.2, 0, 0.9], [-1, 0.5, 0.3],
             [-0.4, 1, -0.4], [0.5, 1.1, -0.2], [0.8, 0.6, 0.6], [-0.1, 0.9, 0.6]]
  - name: table
    children:
      - {shape: {box: [2, 0.1, 1.2]}, position: [0, 0.85, 0]}
      - {shape: &leg {cylinder: {radius: 0.05, height: 0.8}}, position: [-0.9, 0.4, -0.5]}
      - {shape: *leg, position: [0.9, 0.4, -0.5]}
      - {shape: *leg, position: [-0.9, 0.4, 0.5]}
      - {shape: *leg, position: [0.9, 0.4, 0.5]}

worlds:
  - name: demo
    terrain:
      generate: {size: 513, seed: 7}
      cell_size: 1
      height_scale: 36
    terrain_origin: [-256, 0, -256]

    fields:
      # Wheels drive on it too, since it is solid. The banks undo the roll that the loop leaves.
      - solid: true
        ribbon:
          width: 13
          points: [
            [-100, 10.4, -14], [-100, 11.2, 12], [-99, 14, 38], [-91, 17.5, 63], [-72, 19, 83],
            [-46, 19, 92], [-22, 19, 92], [0, 19, 92], [13.4, 24.6, 92.7], [19, 38, 94.5],
            [13.4, 51.4, 97.1], [0, 57, 100], [-13.4, 51.4, 102.9], [-19, 38, 105.5], [-13.4, 24.6, 107.3],
            [0, 19, 108], [22, 19, 108], [48, 19, 108], [74, 18, 116], [94, 15, 135],
            [103, 11.8, 160], [104, 9.4, 186],
          ]
          banks: [0, 0, 0.02, -0.18, -0.21, -0.03, 0.09, 0.09, 0.13, 0.22, 0.36,
                  0.51, 0.66, 0.79, 0.89, 0.93, 0.93, 0.93, 1.19, 1.24, 1.04, 1.07]

    vehicle_models:
      # Its drag keeps it slow enough to stay in its circle with nobody at the wheel.
      - name: tourer
        wheeled: {drag: 16}
      - name: truck
        wheeled:
          mass: 6000
          hull: {size: [2.4, 1.8, 6.5]}
          tyre: {radius: 0.55}
          suspension: {travel: 0.4, stiffness: 80000, damping: 10000}
          engine: {force: 22000, power: 300000}
          brakes: {force: 60000, handbrake_force: 60000}
          drag: 60
          wheels:
            - {position: [1.1, -0.55, 2.2], steer: 1, grip: 0.9}
            - {position: [-1.1, -0.55, 2.2], steer: 1, grip: 0.9}
            - {position: [1.1, -0.55, -0.6], handbrake: 1}
            - {position: [-1.1, -0.55, -0.6], handbrake: 1}
            - {position: [1.1, -0.55, -2], handbrake: 1}
            - {position: [-1.1, -0.55, -2], handbrake: 1}

    vehicles:
      - {model: tourer, position: [0, 0, 0], on_ground: true, controls: {throttle: 0.4, steer: 0.5}}
      - {model: tourer, position: [60, 0, 0], on_ground: true, controls: {throttle: 0.4, steer: -0.8}}
      - {model: tourer, position: [-60, 0, 0], on_ground: true, controls: {throttle: 0.5, steer: 0.8}}
      - {model: tourer, position: [0, 0, 60], on_ground: true, controls: {throttle: 0.3, steer: -0.7}}
      - {model: tourer, position: [0, 0, -60], on_ground: true, controls: {throttle: 0.6, steer: 1}}
      - {model: tourer, position: [70, 0, 70], on_ground: true, controls: {throttle: 0.3, steer: 0.7}}
      - {model: truck, position: [-70, 0, 70], on_ground: true, controls: {throttle: 0.4, steer: -0.7}}
      - {model: truck, position: [70, 0, -70], on_ground: true, controls: {throttle: 0.4, steer: 0.7}}

    props:
      # A crane with a wrecking ball. `joints` names these as bodies 9 to 14, after the vehicles.
      - {shape: {box: [1, 12.4, 1]}, position: [48, 11.4, 28], static: true}
      - {shape: {box: [11, 0.5, 0.5]}, position: [50, 17.9, 28], mass: 2000}
      - {shape: &link {capsule: {radius: 0.08, height: 3.1}}, position: [55, 16.1, 28], mass: 80}
      - {shape: *link, position: [55, 13.1, 28], mass: 80}
      - {shape: *link, position: [55, 10.1, 28], mass: 80}
      - {shape: {sphere: {radius: 0.9}}, position: [55, 7.7, 28], mass: 600, linear_damping: 0.2}
      # It knocks this block out from under the ragdolls.
      - {shape: {box: [3, 2.6, 1.2]}, position: [40, 0, 28], on_ground: true, mass: 60, friction: 1}

      # In the first car's way.
      - {shape: &crate {box: [0.9, 0.9, 0.9]}, position: [-15, 0, 10], on_ground: true, mass: 30}
      - {shape: *crate, position: [-16, 0, 10.5], on_ground: true, mass: 30}
      - {shape: *crate, position: [-16, 0, 9.4], on_ground: true, mass: 30}
      - {shape: *crate, position: [-15.6, 10.2, 10], mass: 30}
      - {shape: {sphere: {radius: 1}}, position: [-24, 14, 5], mass: 10, restitution: 0.7, angular_damping: 1}
      - {shape: {capsule: {radius: 0.3, height: 1.4}}, position: [-28, 0, -4], on_ground: true, mass: 20, angular_damping: 1}
      - {shape: {mesh: barrier}, position: [-26, 0, -14], on_ground: true, mass: 40}
      - {shape: {mesh: barrier}, position: [-18, 0, -23], on_ground: true, mass: 40, orientation: [0, 0.38, 0, 0.92]}

      # A jump, and a wall on a plinth to fly through.
      - {shape: {box: [6, 0.4, 10]}, position: [30, 9.55, -22], orientation: [-0.08, 0, 0, 0.997], static: true, friction: 1}
      - {shape: {box: [6, 1.6, 1.6]}, position: [30, 6.6, 4], static: true}
      - {shape: *crate, position: [28, 7.85, 4], mass: 15}
      - {shape: *crate, position: [29, 7.85, 4], mass: 15}
      - {shape: *crate, position: [30, 7.85, 4], mass: 15}
      - {shape: *crate, position: [31, 7.85, 4], mass: 15}
      - {shape: *crate, position: [32, 7.85, 4], mass: 15}
      - {shape: *crate, position: [28.5, 8.75, 4], mass: 15}
      - {shape: *crate, position: [29.5, 8.75, 4], mass: 15}
      - {shape: *crate, position: [30.5, 8.75, 4], mass: 15}
      - {shape: *crate, position: [31.5, 8.75, 4], mass: 15}
      - {shape: *crate, position: [29, 9.65, 4], mass: 15}
      - {shape: *crate, position: [30, 9.65, 4], mass: 15}
      - {shape: *crate, position: [31, 9.65, 4], mass: 15}
      - {shape: *crate, position: [29.5, 10.55, 4], mass: 15}
      - {shape: *crate, position: [30.5, 10.55, 4], mass: 15}
      - {shape: *crate, position: [30, 11.45, 4], mass: 15}

      # Barrels, a boulder and a table, near the ball's path.
      - {shape: &barrel {cylinder: {radius: 0.4, height: 1.2}}, position: [48, 0, 21], on_ground: true, mass: 40, rolling_resistance: 0.05}
      - {shape: *barrel, position: [47, 0, 20.6], on_ground: true, mass: 40, rolling_resistance: 0.05}
      - {shape: *barrel, position: [47.2, 0, 21.7], on_ground: true, mass: 40, rolling_resistance: 0.05}
      - {shape: *barrel, position: [49, 0, 20.8], on_ground: true, mass: 40, rolling_resistance: 0.05}
      - {shape: {mesh: boulder}, position: [48, 0, 35], on_ground: true, mass: 300}
      - {shape: {mesh: table}, position: [44, 0, 34], on_ground: true, mass: 25}

    ragdolls:
      - {position: [39.2, 8.3, 28], orientation: [0, 0, -0.7, 0.7]}
      - {position: [40.8, 8.8, 27.3], orientation: [0.7, 0, 0, 0.7]}

    joints:
      - {body: 10, other: 9, anchor: [48, 17.9, 28], hinge: {motor: {speed: 0.4, max_torque: 40000}}}
      - {body: 11, other: 10, anchor: [55, 17.6, 28], ball: {friction: 20}}
      - {body: 12, other: 11, anchor: [55, 14.6, 28], ball: {}}
      - {body: 13, other: 12, anchor: [55, 11.6, 28], ball: {}}
      - {body: 14, other: 13, anchor: [55, 8.6, 28], ball: {}}
