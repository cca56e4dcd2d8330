1012 cleo task_finished wait success
1012 cleo action_ended work success beans
1012 dan task_finished wait success
1012 dan action_ended work success leeks
1013 cleo action_started work beans
1013 cleo task_started change_key
1013 cleo task_finished change_key success
1013 cleo action_ended work success beans
1013 dan action_started work leeks
1013 dan task_started change_key
1013 dan task_finished change_key success
1013 dan action_ended work success leeks
1014 cleo action_started work beans
1014 cleo task_started change_key
1014 cleo task_finished change_key success
1014 cleo action_ended work success beans
1014 cleo behavior_ended work completed beans
1014 dan action_started work leeks
1014 dan task_started change_key
1014 dan task_finished change_key success
1014 dan action_ended work success leeks
1014 dan behavior_ended work completed leeks
1015 cleo behavior_started work kale
1015 cleo key_changed place
1015 cleo action_started work kale
1015 cleo task_started move_to
1015 cleo move_started kale
1015 dan behavior_started work barley
1015 dan key_changed place
1015 dan action_started work barley
1015 dan task_started move_to
1015 dan move_started barley
1015 eve move_finished success
1015 eve ai_task_finished move_task success
1016 eve message_delivered move_finished
1016 eve message_delivered ai_task_finished
1016 eve task_finished move_to success
1016 eve action_ended work success peas
1016 eve action_started work peas
1016 eve task_started wait
