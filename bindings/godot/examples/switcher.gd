extends Node
## Tab goes to the next example, and F1 shows the collision shapes.

const SCENES: Array[String] = ["res://shooter.tscn", "res://horde.tscn", "res://platformer.tscn"]


func _unhandled_key_input(event: InputEvent) -> void:
	var space := get_tree().current_scene as KasuriSpace
	if event.is_action_pressed("ui_focus_next"):
		var next := (SCENES.find(space.scene_file_path) + 1) % SCENES.size()
		get_tree().change_scene_to_file(SCENES[next])
	elif event.is_pressed() and (event as InputEventKey).keycode == KEY_F1:
		space.debug_draw = not space.debug_draw
