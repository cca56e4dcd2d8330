112 guard log hop
116 guard service_called trace_distance tick
122 guard task_finished jump_n_times success
122 guard task_started wait
127 guard service_called trace_distance tick
137 guard service_called trace_distance tick
142 guard task_finished wait success
142 guard task_started rotate_to_face
143 guard task_finished rotate_to_face success
143 guard task_started jump_n_times
144 guard log hop
146 guard service_called trace_distance tick
