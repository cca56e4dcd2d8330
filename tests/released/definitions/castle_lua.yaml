wits: 1
include: [castle.yaml]
scripts: [nodes.lua]
