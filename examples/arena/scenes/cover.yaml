# Two bots with empty guns get out of sight, each to a place of its own.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 2.5
  dt: 0.05
  animations: {reload: 5}
  entities:
    - {name: ada, agent: red, position: [-9, 0, 2.5], yaw: 90}
    - {name: ben, agent: red, position: [-10.5, 0, 3], yaw: 90}
    - {name: foe, agent: dummy, position: [4, 0, 0]}
  timeline:
    - {at: 0.8, set_key: {agent: ada, key: ammo, value: 0}}
    - {at: 0.8, set_key: {agent: ben, key: ammo, value: 0}}
  expect:
    - {event: target_updated, agent: ada, sense: sight, sensed: false, between: [0.8, 2.5]}
    - {event: target_updated, agent: ben, sense: sight, sensed: false, between: [0.8, 2.5]}
    - {event: task_started, node: play_animation, count: 2}
    - {entity: ada, ends_away_from: ben, by: 1}
