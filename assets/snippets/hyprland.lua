hl.on("hyprland.start", function() hl.exec_cmd("agentik") end)
hl.bind("SUPER + A", hl.dsp.exec_cmd("agentik panel-toggle"))
hl.bind("SUPER + N", hl.dsp.exec_cmd("agentik focus --next"))
hl.layer_rule({ match = { namespace = "^agentik" }, no_anim = true })
