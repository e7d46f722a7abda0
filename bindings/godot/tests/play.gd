extends SceneTree
## Plays each example in a window with scripted keys, checks its counters, and saves pictures to a folder.

const GAMES = {shooter = ["hits", "grazes", "damage"], horde = ["kills", "bites"], platformer = ["coins"]}


func _initialize() -> void:
	var folder := OS.get_cmdline_user_args()[0]
	for game: String in GAMES:
		seed(1)
		change_scene_to_file("res://%s.tscn" % game)
		await scene_changed
		RenderingServer.render_loop_enabled = false
		for frame in 600:
			var key := "ui_right" if frame < 340 else "ui_left"
			Input.action_press(key)
			await process_frame
			Input.action_release(key)
		RenderingServer.render_loop_enabled = true
		for suffix: String in ["", "-debug"]:
			current_scene.debug_draw = suffix != ""
			for i in 2:
				await RenderingServer.frame_post_draw
			root.get_texture().get_image().save_png("%s/%s%s.png" % [folder, game, suffix])
		for counter: String in GAMES[game]:
			if current_scene.get(counter) == 0:
				push_error("The %s has no %s." % [game, counter])
	quit()
