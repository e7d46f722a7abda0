extends Node
## Prints the median time of a whole frame for each scene: scripts, physics and the engine's own work.
## With the argument `quick`, it only checks that each scene does its work.

const Bullets := preload("bullets.gd")
const Enemies := preload("enemies.gd")


func _ready() -> void:
	var is_quick := "quick" in OS.get_cmdline_user_args()
	var scenes: Array[Array] = [
		["nothing", 0, Node],
		["bullets: Area2D", 10000, Bullets.Areas],
		["bullets: GDScript", 10000, Bullets.Loop],
		["bullets: GDScript", 100000, Bullets.Loop],
		["bullets: KasuriBullets", 10000, Bullets.Native],
		["bullets: KasuriBullets", 100000, Bullets.Native],
		["crowd: CharacterBody2D", 1000, Enemies.Characters],
		["crowd: KasuriActor", 1000, Enemies.Actors],
		["crowd: KasuriCrowd", 1000, Enemies.Crowd],
	]
	var medians: Dictionary[int, Array] = {}
	var results: Dictionary[int, int] = {}
	for _round in 1 if is_quick else 5:
		for index in scenes.size():
			var scene: Node = scenes[index][2].new()
			seed(1)
			scene.set("count", scenes[index][1] / 10 if is_quick else scenes[index][1])
			add_child(scene)
			medians.get_or_add(index, []).append(await median_frame())
			results[index] = scene.call("result") if index > 0 else 0
			scene.free()
	print("| Scene | Count | µs a frame | Hits, or enemies that have arrived |\n|---|--:|--:|--:|")
	for index in scenes.size():
		var row := [scenes[index][0], scenes[index][1], median(medians[index]), results[index]]
		print("| %s | %d | %d | %d |" % row)
	get_tree().quit(int(results.values().count(0) > 1))


## The first frames are left out, in which the enemies gather.
func median_frame() -> int:
	var times: Array[int] = []
	for frame in 240:
		var start := Time.get_ticks_usec()
		await get_tree().process_frame
		times.append(Time.get_ticks_usec() - start)
	return median(times.slice(120))


func median(values: Array) -> int:
	values.sort()
	return values[values.size() >> 1]
