# A seed with a level and all that stands on it.
wits: 1
schemas: {s: {keys: {target: entity, goal: vector, need: {type: float, initial: 0.4}}}}
queries: {spot: {generator: {grid: 2}, tests: [{trace: {purpose: filter, item_height: 1}}, {path: {purpose: filter}}, random]}}
trees:
  guard:
    schema: s
    root:
      selector:
        - {name: engage, decorators: [{blackboard: {key: target, aborts: both}}], move_to: target}
        - {name: patrol, sequence: [{run_query: {query: spot, key: goal}}, play_animation: wave, move_to: goal]}
archetypes: {cook: {schema: s, behaviors: [{name: eat, considerations: [key: need], actions: [wait: 1]}]}}
agents:
  guard: {tree: guard, senses: {sight: {}}, trackers: [{attitude: hostile, key: target}], mover: {avoidance: true}}
  cook: {archetype: cook}
scene:
  dt: 0.1
  boxes: [{min: [1, -1, 1], max: [9, 0, 9], name: floor}, {min: [6, 0, 6], max: [9, 2, 9]}]
  obstacles: [{name: crate, min: [4, 0, 2], max: [5, 1, 3], channels: [0], blocks_walking: true}]
  areas: [{area: water, min: [2, -1, 4], max: [3, 1, 5]}]
  links: [{name: ladder, from: [5, 0, 7], to: [7, 2, 7], time: 0.3, one_way: false}]
  navmesh: {cell_size: 0.3, sizes: [{radius: 0.4, height: 1.8}], filters: {default: {water: 5}, cat: {water: excluded}}}
  entities:
    - {name: guard, agent: guard, team: 1, position: [2, 0, 2], yaw: 180}
    - {name: thief, team: 2, position: [4, 0, 7], route: {speed: 4, points: [[8, 2, 8]]}}
    - {name: cook, agent: cook, position: anywhere}
  timeline: [{at: 0.2, move_obstacle: {name: crate, by: [1, 0, 0]}}, {at: 0.6, close: ladder}]
