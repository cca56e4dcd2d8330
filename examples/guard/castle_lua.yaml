# The castle again, with the guard's two nodes from a Lua script in place of the C plugin. The events are the same.
#
#   build/wits run examples/guard/castle_lua.yaml
wits: 1
include: [castle.yaml]
scripts: [nodes.lua]
