# level.yaml: a passage that leads into a hall with four pillars.
scene:
  boxes:
    - {min: [-15, -1, -27], max: [15, 0, 15]}  # the floor
    - {min: [-15, 0, 14], max: [15, 4, 15]}    # the hall's walls
    - {min: [-15, 0, -14], max: [-14, 4, 14]}
    - {min: [14, 0, -14], max: [15, 4, 14]}
    - {min: [-15, 0, -27], max: [-1, 4, -14]}  # the rock on each side of the passage
    - {min: [1, 0, -27], max: [15, 4, -14]}
    - {name: pillar, min: [-8, 0, -8], max: [-6.5, 4, -6.5]}
    - {name: pillar, min: [6.5, 0, -8], max: [8, 4, -6.5]}
    - {name: pillar, min: [-8, 0, 6.5], max: [-6.5, 4, 8]}
    - {name: pillar, min: [6.5, 0, 6.5], max: [8, 4, 8]}
  animations: {roar: 2, swipe: 0.8, slam: 1.6, hurl: 1.2, rise: 1.5, stab: 0.6, slash: 0.7, fall: 1}
