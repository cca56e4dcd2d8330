# minion.yaml: minions stand in a ring round the player, and step in to stab when their turn comes.
include: [fighter.yaml]

schemas:
  minion: {parent: fighter, keys: {grave: vector, spot: vector}}

queries:
  ring:
    generator: {circle: {around: {key: target}, radius: 4, count: 18}}
    tests:
      - trace: {context: {key: target}, item_height: 1, context_height: 1, expect: true, purpose: filter}
      - distance: {weight: -1, purpose: score}

trees:
  minion:
    schema: minion
    root:
      to: [{state: dead, if: health <= 0}]
      states:
        - name: buried
          enter: [{clear_key: speed}]
          wait: 1000
          to: [{state: fight, message: rise}]

        - name: fight
          enter:
            - wait: {time: 1, random_deviation: 1}
            - play_animation: rise
            - set_key: {key: speed, value: 3.5}
          services: [{default_focus: target}]
          selector:
            # The player has two `attack` slots, and whoever has waited longest gets the next.
            - name: take_turn
              decorators:
                - if: {condition: "distance(self, target) < 6", aborts: both}
                - cooldown: 3
                - hold_slot: {slot: attack, key: target, aborts: lower_priority}
              sequence:
                - run_tree: {tree: attack, params: {animation: stab, damage: 1}}
                - wait: 0.7
            # Each claims its spot, which spreads them round the ring.
            - name: circle
              decorators: [hold_claim, {loop: {infinite: true}}]
              sequence:
                - run_query: {query: ring, key: spot, claim_radius: 1.5, keep_margin: 0.3}
                - move_to: {key: spot, allow_strafe: true}
                - wait: 0.5
          to: [{state: flee, message: master_fell}]

        - name: flee
          move_to: grave
          to: [{state: buried, result: any}]

        - {name: dead, run_tree: die}

agents:
  minion: {team: 2, tree: minion, radius: 0.35, keys: {grave: here}, mover: {max_speed: $speed}}
