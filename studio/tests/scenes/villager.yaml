# A thirsty villager would rather eat, until the curve of his thirst is changed.
wits: 1

schemas:
  villager:
    keys:
      thirst: {type: float, initial: 0.5}
      fear: float

archetypes:
  villager:
    schema: villager
    selection: best
    behaviors:
      - name: drink
        considerations:
          - key: {name: thirst, curve: {power: {exponent: 2}}} # slow to start
        actions: [{wait: 100}]
      - name: eat
        considerations: [{constant: 0.6}]
        actions: [{wait: 100}]
      - name: flee
        considerations:
          - key: {name: fear, curve: logistic}
        actions: [{wait: 100}]

agents:
  villager: {archetype: villager}

scene:
  dt: 0.1
  entities:
    - {name: odo, agent: villager}
