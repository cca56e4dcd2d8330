wits: 1

declare:
  jump_n_times: {is: task, options: {count: int}, stand_in: {time: 1.5, result: success}}
  trace_distance: {is: service, options: {key: key}}

agents:
  guard:
    senses: {sight: {}}
    trackers:
      - {sense: sight, attitude: hostile, key: target, last_key: last_target, lost_key: must_search}
    tree: guard

schemas:
  guard:
    keys:
      target: entity
      last_target: entity
      must_search: bool
      home: vector
      goal: vector

trees:
  guard:
    schema: guard
    root:
      selector:
        - name: engage
          decorators:
            - blackboard: {key: target, aborts: both}
            - loop: {infinite: true}
          services:
            - trace_distance: target
          sequence:
            - rotate_to_face: target
            - jump_n_times: 3
            - wait: 1

        - name: search
          decorators:
            - blackboard: must_search
          sequence:
            - clear_key: must_search
            - run_query: {query: find_view, key: goal}
            - move_to: goal

        - name: alert
          decorators:
            - within_distance: {key: last_target, radius: 3, aborts: lower_priority}
          sequence:
            - jump_n_times: 3

        - name: patrol
          sequence:
            - run_query: {query: patrol_point, key: goal}
            - move_to: goal
            - wait: 1

queries:
  patrol_point:
    generator:
      donut: {around: {key: home}}
    tests:
      - path: {purpose: filter}
      - random: {purpose: score}

  find_view:
    generator:
      grid: {half_size: 10}
    tests:
      - trace: {context: {last_known: last_target}, item_height: 1.7, purpose: filter}
      - path: {purpose: filter}
      - distance: {context: {last_known: last_target}, purpose: score, weight: -1}
