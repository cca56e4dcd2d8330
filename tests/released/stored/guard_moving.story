91 guard target_updated sight thief
91 guard target_noticed thief
91 guard key_changed target
91 guard node_aborted patrol blackboard
91 guard move_finished owner_ended aborted
91 guard ai_task_finished move_task cancelled
91 guard task_finished move_to aborted
91 guard service_called trace_distance search_start
91 guard service_called trace_distance activate
91 guard task_started rotate_to_face
91 guard task_finished rotate_to_face success
91 guard task_started jump_n_times
92 guard message_delivered move_finished
92 guard message_delivered ai_task_finished
92 guard service_called trace_distance tick
92 guard log hop
102 guard log hop
104 guard service_called trace_distance tick
112 guard log hop
116 guard service_called trace_distance tick
122 guard task_finished jump_n_times success
122 guard task_started wait
