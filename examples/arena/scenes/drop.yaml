# A bot on the deck drops off its edge to reach a medkit, sooner than go round by the stairs.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 6
  dt: 0.05
  entities:
    - {name: ada, agent: red, position: [0, 2.8, 9], keys: {health: 20}}
    - {agent: medkit, position: [0, 0, 0]}
    - {name: foe, agent: dummy, position: [18, 0, 0]}  # out of sight
  expect:
    - {event: link_reached, agent: ada, kind: drop}
    - {agent: ada, eventually: health == 100, between: [0, 4]}
