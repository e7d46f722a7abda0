extends SceneTree
## Plays each script of the manual for five seconds, in the scene that the manual builds.


class Output:
	extends Logger
	var text := ""

	func _log_message(message: String, _is_error: bool) -> void:
		text += message


func _initialize() -> void:
	var output := Output.new()
	OS.add_logger(output)
	for file in DirAccess.get_files_at("res://"):
		if file.begins_with("example_"):
			var script: GDScript = load(file)
			var level: Node = load("level.tscn").instantiate()
			var is_hero := script.get_instance_base_type() == "KasuriActor"
			level.get_node("Hero" if is_hero else ".").set_script(script)
			root.add_child(level)
			await create_timer(5).timeout
			level.free()
	for words: String in ["HIT!! Hero", "A slime has died", "Same again: true"]:
		if not words in output.text:
			push_error("The manual's scripts have not printed '%s'." % words)
	quit()
