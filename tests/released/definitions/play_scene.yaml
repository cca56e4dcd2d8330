# The playable example has no scene of its own, so this one stands in for its game.
include: [play.yaml]
scene:
  dt: 0.05
  boxes: [{min: [0, -1, 0], max: [32, 0, 18]}, {min: [19, 0, 5], max: [20, 3, 18]}]
  entities:
    - {name: yard, agent: guard, position: [10, 0, 3]}
    - {name: vault, agent: guard, position: [23, 0, 15], keys: {beat: vault}}
    - {name: thief, agent: thief, position: [11, 0, 14]}
  timeline: [{at: 1, report_noise: {position: [27, 0, 9]}}]
