# Of two enemies as near as each other, a bot takes the weak one first. It never sees the one behind the tower.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 8
  dt: 0.05
  entities:
    - {name: ada, agent: red, position: [0, 0, -11]}
    - {name: strong, agent: dummy, position: [-4, 0, -6]}
    - {name: weak, agent: dummy, position: [4, 0, -6], keys: {health: 20}}
    - {name: hidden, agent: dummy, position: [0, 0, -1.5], keys: {health: 10}}
  expect:
    - {event: key_changed, agent: ada, key: target, value: weak, between: [0, 1]}
    - {event: key_changed, agent: weak, key: health, value: 0}
    - {event: key_changed, agent: ada, key: target, value: strong}
    - {agent: hidden, always: health == 10}
