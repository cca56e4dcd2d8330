# Two badly hurt bots do not race for one medkit: the second climbs to the deck for the other.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 12
  dt: 0.05
  entities:
    - {name: ada, agent: red, position: [-5, 0, -4], keys: {health: 20}}
    - {name: ben, agent: red, position: [-11, 0, -2], keys: {health: 20}}
    - {name: yard_medkit, agent: medkit, position: [0, 0, -10.5]}
    - {name: deck_medkit, agent: medkit, position: [0, 2.8, 10.5]}
    - {name: foe, agent: dummy, position: [18, 0, 0]}  # out of sight
  expect:
    - {event: slot_taken, agent: ada, owner: yard_medkit}
    - {event: slot_taken, agent: ben, owner: deck_medkit}
    - {agent: ada, eventually: health == 100, between: [2, 4]}
    - {agent: ben, eventually: health == 100, between: [5, 12]}
