extends TileMapLayer

signal cells_changed(coords: Array[Vector2i])


func _update_cells(coords: Array[Vector2i], _forced_cleanup: bool) -> void:
	cells_changed.emit(coords)
