# ogre.yaml: the boss. He duels, then falls back and calls his minions, and at the last goes berserk.
include: [fighter.yaml]

schemas:
  ogre: {parent: fighter, keys: {throne: vector}}

trees:
  ogre:
    schema: ogre
    root:
      to: [{state: dead, if: health <= 0}]  # from any state
      states:
        - name: asleep
          wait: 1000
          to: [{state: duel, if: "distance(self, target) < 22 or health < 100"}]

        - name: duel
          enter: [{rotate_to_face: target}, {play_animation: roar}]
          services: [{default_focus: target}]
          sequence:
            - random_selector:
                - {weight: 3, run_tree: {tree: attack, params: {animation: swipe, damage: 2}}}
                - run_tree: {tree: attack, params: {animation: slam, damage: 5, reach: 4}}
            - wait: {time: 1.5, random_deviation: 0.5}  # the player's opening
          to: [{state: summon, if: health < 70}]

        - name: summon
          enter: [{broadcast: {type: rise}}, {play_animation: roar}, {move_to: throne}]
          services: [{default_focus: target}]
          sequence: [{wait: 3}, {play_animation: hurl}, {hurt: 1}]
          to: [{state: frenzy, if: health < 30}]

        - name: frenzy
          enter: [{set_key: {key: speed, value: 5}}, {play_animation: roar}]
          services: [{default_focus: target}]
          run_tree: {tree: attack, params: {animation: swipe, damage: 2}}

        - name: dead
          enter: [{broadcast: {type: master_fell}}]
          run_tree: die

agents:
  ogre:
    team: 2
    tree: ogre
    radius: 0.9
    height: 3
    keys: {throne: here, speed: 2.5}
    mover: {max_speed: $speed, turn_rate: 180, max_acceleration: 8, avoidance_priority: 2}
