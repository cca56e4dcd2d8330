# party.yaml: the companion, and a stand-in for the player.
include: [fighter.yaml]

schemas:
  companion: {keys: {leader: entity, danger: entity, spot: vector}}

queries:
  # Outside the minions' ring, away from the boss, and with the leader in view.
  sidelines:
    generator: {circle: {around: {key: leader}, radius: 6.5, count: 16}}
    tests:
      - distance: {context: {key: danger}, min: 6, purpose: filter}
      - trace: {context: {key: leader}, item_height: 1, context_height: 1, expect: true, purpose: filter}
      - distance: {weight: -1, purpose: score}

trees:
  companion:
    schema: companion
    root:
      states:
        - name: keep_up
          follow: {key: leader, offset: [1.2, 0, -1.5]}
          to: [{state: keep_clear, if: "danger.health > 0 and distance(leader, danger) < 8"}]
        - name: keep_clear
          services: [{default_focus: leader}]
          sequence:
            - run_query: {query: sidelines, key: spot, keep_margin: 0.3}
            - move_to: {key: spot, acceptance_radius: 1}
            - wait: 1
          # She leaves at a greater distance than she came at, so that she does not dither on the line.
          to: [{state: keep_up, if: "not danger or danger.health <= 0 or distance(leader, danger) > 16"}]

  # In a game, a person does this.
  player:
    schema: fighter
    root:
      selector:
        - decorators: [{if: target.health > 0}]
          sequence: [{run_tree: {tree: attack, params: {animation: slash, damage: 3}}}, {wait: 0.8}]
        - wait: 1

agents:
  # Her low priority has her make way for everyone.
  companion: {team: 1, tree: companion, radius: 0.35, mover: {max_speed: 5, avoidance_priority: -1}}
  player:
    team: 1
    tree: player
    keys: {health: 150}
    mover: {max_speed: 3.5, avoidance_priority: 1}
    slots: [{name: attack, count: 2}]
