-- The one thing that a game has to supply: hurting someone.
wits.task("hurt", {
    help = "Takes health from the agent's target.",
    options = {{name = "amount", type = "float", required = true}},
    start = function(call)
        local target = wits.get_key("target")
        if not target then
            return "failure"
        end
        wits.set_key("health", wits.get_key("health", target) - call.options.amount, target)
        return "success"
    end,
})
