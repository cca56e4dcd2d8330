# P40, P42, X22.
agents:
  sure: {senses: {sight: {auto_success_range: 2}}}
  eye: {senses: {sight: {half_angle: 45}}}
scene:
  seconds: 4
  dt: 0.1
  boxes:
    - {min: [-20, -1, -20], max: [120, 0, 20]}
    - {min: [0.5, 0, 8], max: [10, 3, 9]}
    - {min: [95, 0, 8], max: [105, 1.3, 9]}
  entities:
    - {name: g, agent: sure}
    - {name: p, position: [0, 0, 10]}
    - {name: h, agent: eye, position: [100, 0, 0]}
    - {name: low, position: [100, 0, 10]}
    - {name: tall, position: [101, 0, 10], sight_points: [[0, 0.2, 0], [0, 1.7, 0]]}
  timeline:
    - {at: 1, set: {entity: p, position: [1.5, 0, 10]}}
    - {at: 2, set: {entity: p, position: [3, 0, 10]}}
    - {at: 2, set: {entity: h, look_direction: [1, 0, 0]}}
    - {at: 3, set: {entity: h, look_direction: [0, 0, 1]}}
  expect:
    - {event: target_updated, agent: g, sensed: false, position: [0, 0.9, 10], time: 2, count: 1}
    - {event: target_updated, target: low, count: 0}
    - {event: target_updated, target: tall, sensed: true, position: [101, 1.7, 10], count: 2}
