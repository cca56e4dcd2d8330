scene:
  seconds: 6
  boxes: [{min: [0, -1, 0], max: [12, 0, 6]}, {min: [0, 3.8, 0], max: [12, 4, 6]}]
  obstacles: [{name: gate, min: [6, 0, 0], max: [6.2, 2, 6]}]
  entities:
    - {name: downstairs, position: [1, 0, 1], route: [[5, 0, 5]]}
    - {name: upstairs, position: [1, 4, 1], route: [[11, 4, 5]]}
  timeline: [{at: 4, open: gate}]
