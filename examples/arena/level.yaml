# level.yaml: a walled yard with crates, and a deck along one side. Y is up, and lengths are in metres.
scene:
  navmesh: {max_drop: 3}  # so that bots can drop off the deck
  boxes:
    - {min: [-21, -1, -13], max: [21, 0, 13]}  # the ground
    - {min: [-21, 0, -13], max: [21, 4, -12]}  # the walls
    - {min: [-21, 0, 12], max: [21, 4, 13]}
    - {min: [-21, 0, -12], max: [-20, 4, 12]}
    - {min: [20, 0, -12], max: [21, 4, 12]}
    - {min: [-15, 0, -4], max: [-14, 4, 4]}    # a screen in front of each base
    - {min: [14, 0, -4], max: [15, 4, 4]}
    - {name: tower, min: [-1.5, 0, -5], max: [1.5, 4, -2]}
    - {min: [-9, 0, -8], max: [-7, 2, -6]}     # crates
    - {min: [7, 0, -8], max: [9, 2, -6]}
    - {min: [-8, 0, -1], max: [-6, 2, 1]}
    - {min: [6, 0, -1], max: [8, 2, 1]}
    - {name: deck, min: [-8, 2.5, 5], max: [8, 2.8, 12]}
    - {min: [-4, 0, 7], max: [-2.5, 5, 8.5]}   # its pillars, which are cover on both storeys
    - {min: [2.5, 0, 7], max: [4, 5, 8.5]}
    - {min: [-14, 0, 9], max: [-8, 0.4, 12]}   # the west stairs
    - {min: [-13, 0, 9], max: [-8, 0.8, 12]}
    - {min: [-12, 0, 9], max: [-8, 1.2, 12]}
    - {min: [-11, 0, 9], max: [-8, 1.6, 12]}
    - {min: [-10, 0, 9], max: [-8, 2.0, 12]}
    - {min: [-9, 0, 9], max: [-8, 2.4, 12]}
    - {min: [8, 0, 9], max: [14, 0.4, 12]}     # the east stairs
    - {min: [8, 0, 9], max: [13, 0.8, 12]}
    - {min: [8, 0, 9], max: [12, 1.2, 12]}
    - {min: [8, 0, 9], max: [11, 1.6, 12]}
    - {min: [8, 0, 9], max: [10, 2.0, 12]}
    - {min: [8, 0, 9], max: [9, 2.4, 12]}
