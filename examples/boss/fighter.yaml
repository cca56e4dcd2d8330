# fighter.yaml: what everyone who fights has in common.
scripts: [damage.lua]

schemas:
  fighter: {keys: {health: {type: float, initial: 100}, speed: float, target: entity}}

trees:
  # Close in, wind up and strike. The wind-up always plays out, and misses a target that has got away.
  attack:
    schema: fighter
    params: {animation: {type: name}, damage: 5.0, reach: 2.5}
    root:
      sequence:
        - move_to: {key: target, acceptance_radius: 0.6}
        - rotate_to_face: target
        - name: strike
          interruptible: false
          sequence:
            - play_animation: $animation
            - decorators: [{if: "distance(self, target) < reach"}, force_success]
              hurt: $damage
  # With no speed, a body does not step aside for the living.
  die:
    schema: fighter
    root: {sequence: [{clear_key: speed}, {play_animation: fall}, {wait: 1000}]}
