# dummy.yaml: an enemy for these scenes, who stands still and takes a long time to knock out.
include: [../bot.yaml]

agents:
  dummy: {schema: bot, team: 1, keys: {health: 1000}, slots: [{name: attack, count: 2}]}
