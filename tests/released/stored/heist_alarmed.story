521 rex message_delivered move_finished
522 ada task_finished wait success
522 ada task_started run_query
523 ada query_finished cover success
523 ada key_changed spot
523 ada message_delivered query_finished
523 ada task_finished run_query success
523 ada task_started move_to
523 ada move_started
524 otto key_changed intruder
524 otto node_aborted chase blackboard
524 otto move_finished owner_ended aborted
524 otto ai_task_finished move_task cancelled
524 otto task_finished move_to aborted
524 otto task_started move_to
524 otto move_started
525 rex key_changed scent
525 otto message_delivered move_finished
525 otto message_delivered ai_task_finished
525 rex move_finished replaced aborted
525 rex move_started
526 rex message_delivered move_finished
526 ada move_finished success
526 ada ai_task_finished move_task success
527 ada message_delivered move_finished
527 ada message_delivered ai_task_finished
527 ada task_finished move_to success
527 ada task_started wait
528 camera target_dismissed thief
530 rex key_changed scent
530 rex move_finished replaced aborted
530 rex move_started
531 rex message_delivered move_finished
536 rex key_changed scent
536 rex move_finished replaced aborted
536 rex move_started
537 rex message_delivered move_finished
542 rex key_changed scent
542 rex move_finished replaced aborted
542 rex move_started
543 rex message_delivered move_finished
547 rex key_changed scent
547 rex move_finished replaced aborted
547 rex move_started
548 rex message_delivered move_finished
552 rex key_changed scent
552 rex move_finished replaced aborted
552 rex move_started
553 rex message_delivered move_finished
554 otto key_changed suspect
557 rex key_changed scent
557 rex move_finished replaced aborted
557 rex move_started
558 rex message_delivered move_finished
559 ben task_finished wait success
559 ben task_started run_query
560 ben query_finished cover success
560 ben message_delivered query_finished
560 ben task_finished run_query success
560 ben task_started move_to
560 ben ai_task_finished move_task success
560 ben task_finished move_to success
560 ben task_started wait
camera ends in a scan
ada ends with a focus
ben ends with a focus
