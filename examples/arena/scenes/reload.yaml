# A bot never fires with an empty gun. It reloads, and comes back to the fight.
include: [../level.yaml, ../bot.yaml, dummy.yaml]

scene:
  seconds: 10
  dt: 0.05
  entities:
    - {name: ada, agent: red, position: [-5, 0, 2.5], yaw: 90}
    - {name: foe, agent: dummy, position: [4, 0, 0]}
  expect:
    - {agent: ada, eventually: ammo == 0}
    - {agent: ada, never: ammo < 0}
    - {event: key_changed, agent: ada, key: ammo, value: 12, between: [4, 10]}
    - {event: key_changed, agent: ada, key: ammo, value: 10, between: [5, 10]}
