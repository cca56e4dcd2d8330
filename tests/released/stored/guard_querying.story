224 guard query_finished find_view success
224 guard key_changed goal
224 guard message_delivered query_finished
224 guard task_finished run_query success
224 guard task_started move_to
224 guard move_started
259 guard target_updated sight thief
259 guard target_noticed thief
259 guard key_changed target
259 guard node_aborted search blackboard
259 guard move_finished owner_ended aborted
259 guard ai_task_finished move_task cancelled
259 guard task_finished move_to aborted
259 guard service_called trace_distance search_start
259 guard service_called trace_distance activate
259 guard task_started rotate_to_face
260 guard message_delivered move_finished
260 guard message_delivered ai_task_finished
260 guard service_called trace_distance tick
260 guard task_finished rotate_to_face success
260 guard task_started jump_n_times
261 guard log hop
