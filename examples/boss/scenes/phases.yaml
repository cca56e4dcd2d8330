# scenes/phases.yaml: the ogre's health decides his phase, and a blow that he has begun is finished first.
include: [../level.yaml, ../ogre.yaml]

scene:
  seconds: 22
  dt: 0.05
  entities:
    - {name: dummy, agent: dummy}
    - {name: ogre, agent: ogre, position: [0, 0, 11], yaw: 180, keys: {target: dummy}}
  timeline:
    - {at: 6.2, set_key: {agent: ogre, key: health, value: 60}}
    - {at: 15, set_key: {agent: ogre, key: health, value: 20}}
    - {at: 20, set_key: {agent: ogre, key: health, value: 0}}
  expect:
    - {event: state_entered, state: summon, between: [6.4, 8], count: 1}
    - {agent: ogre, always: "distance(self, throne) < 1.5", between: [14, 15]}
    - {event: state_entered, state: frenzy, time: 15}
    - {agent: ogre, eventually: "distance(self, target) < 2.5", between: [17, 20]}
    - {event: state_entered, state: dead, between: [20, 21]}

agents:
  dummy: {schema: fighter}
