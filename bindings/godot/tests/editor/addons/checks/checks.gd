@tool
extends EditorPlugin
## Reads the warnings from the editor's scene dock, and the help from its pages.

const WARNINGS = {
	Lost = "under a KasuriSpace",
	Space = "",
	Hero = "",
	HeroShape = "",
	Stretched = "same scale",
	Ray = "not supported",
	Crowd = "",
	Laser = "",
}
const HELP = {
	KasuriSpace = "The first wall, body or agent",
	KasuriActor = "slides along what blocks it",
	KasuriBullets = "A bomb",
	KasuriCrowd = "Agents on one spot spread out",
}


func _ready():
	await settle()
	EditorInterface.open_scene_from_path("res://level.tscn")
	await settle()
	for node_name in WARNINGS:
		check_warning(node_name, WARNINGS[node_name])
	EditorInterface.get_edited_scene_root().get_node("Space/Hero/HeroShape").shape = SeparationRayShape2D.new()
	await settle()
	check_warning("Hero", "not supported")
	for type in HELP:
		EditorInterface.get_script_editor().goto_help("class_name:" + type)
		await settle()
		var pages := EditorInterface.get_script_editor().find_children("", "RichTextLabel", true, false)
		if not pages.any(func(page): return HELP[type] in page.get_parsed_text()):
			push_error("The help has no page for %s." % type)
	FileAccess.open("res://passed", FileAccess.WRITE).close()
	get_tree().quit()


func settle():
	await get_tree().create_timer(1.5).timeout


func check_warning(node_name: String, words: String):
	var dock := EditorInterface.get_base_control().find_children("", "SceneTreeDock", true, false)[0]
	var item: TreeItem = dock.find_children("", "Tree", true, false)[0].get_root()
	while item.get_text(0) != node_name:
		item = item.get_next_in_tree()
	var tips := range(item.get_button_count(0)).map(func(index): return item.get_button_tooltip_text(0, index))
	var warning := "".join(tips.filter(func(tip): return "warning" in tip)).replace("\n    ", " ")
	if not (words in warning if words else warning.is_empty()):
		push_error("%s should warn of '%s', but has '%s'." % [node_name, words, warning])
