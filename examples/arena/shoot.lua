-- The only game code: one bullet. A game registers its own weapon under this name.
wits.task("shoot", {
    options = {{name = "key", type = "entity", required = true}},
    start = function(call)
        local victim = wits.get_key(call.options.key)
        if victim and math.random() < 0.6 then
            wits.set_key("health", math.max(0, wits.get_key("health", victim) - 10), victim)
            wits.report_damage({victim = victim, instigator = call.agent, amount = 10})
        end
        return "success"
    end,
})
