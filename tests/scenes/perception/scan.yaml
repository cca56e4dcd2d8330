# X22.
trees: {t: {root: {sequence: [{scan: {half_angle: 90, rate: 90, pause: 0.5}}]}}}
agents: {camera: {tree: t, senses: {sight: {half_angle: 15}}}}
scene:
  seconds: 5
  dt: 0.1
  entities: [{name: c, agent: camera}, {name: l, position: [10, 0, 0]}, {name: r, position: [-10, 0, 0]}]
  expect: [{event: target_updated, target: l, sensed: true}, {event: target_updated, target: r, sensed: true}]
