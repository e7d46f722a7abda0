extends "kit.gd"

const FLIP_H = TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V = TileSetAtlasSource.TRANSFORM_FLIP_V
const TRANSPOSE = TileSetAtlasSource.TRANSFORM_TRANSPOSE


class ScriptedLayer:
	extends TileMapLayer


func is_wall(x: float, y: float, mask := 0xffffffff) -> bool:
	return not space.intersect_point(Vector2(x, y), mask).is_empty()


func test_an_actor_stops_flush_and_fits_a_gap_of_its_own_width():
	var layer := map(["#####", "    #", "#####"])
	var hero := actor(box(16, 16), 8, 24)
	check(slide(hero, 5000, 0), Vector2(56, 24))
	var collision := hero.get_last_slide_collision()
	check([collision.get_collider(), collision.get_normal()], [layer, Vector2.LEFT])
	check([collision.get_cell(), hero.is_on_wall(), hero.velocity], [Vector2i(4, 1), true, Vector2.ZERO])


func test_flipped_and_placed_tiles_are_where_godot_has_them():
	var layer := map([])
	var rng := RandomNumberGenerator.new()
	for flips in 8:
		paint(layer, 2 * flips, 0, "/", flips * FLIP_H)
		layer.tile_set.get_source(0).get_tile_data(Vector2i(4, 0), 0).set_collision_polygon_one_way(0, 0, false)
		paint(layer, 2 * flips, 2, "T", flips * FLIP_H)
	rng.seed = 1
	var placements := [Transform2D.IDENTITY, at(5, -3).scaled_local(Vector2(2, 3)), Transform2D(0.4, Vector2(9, 9))]
	for placement in placements + [Transform2D.FLIP_X]:
		layer.transform = placement
		step()
		for i in 3:
			await get_tree().physics_frame
		var hits := 0
		for i in 2000:
			var query := PhysicsPointQueryParameters2D.new()
			query.position = placement * Vector2(rng.randf() * 256, rng.randf() * 48)
			var expected := not get_world_2d().direct_space_state.intersect_point(query).is_empty()
			check(is_wall(query.position.x, query.position.y), expected)
			hits += int(expected)
		check(hits > 200)


func test_isometric_tiles_are_free_standing_walls():
	var layer := map(["  #"])
	layer.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	var center := layer.map_to_local(Vector2i(2, 0))
	check(space.intersect_point(center), [{collider = layer, cell = Vector2i(2, 0)}] as Array[Dictionary])


func test_one_way_tiles_block_from_above_however_they_are_flipped():
	var layer := map(["", "-T", "", "###"])
	paint(layer, 2, 1, "-", FLIP_V)
	for it in [[8, 16], [18, 16], [40, 30]]:
		var hero := walker(box(2, 8), it[0], 44)
		check(slide(hero, 0, -40), Vector2(it[0], 4))
		check(slide(hero, 0, 99), Vector2(it[0], it[1] - 4))
		check([hero.is_on_floor(), hero.drop_through(), hero.is_on_floor()], [true, true, false])
		check(slide(hero, 0, 99), Vector2(it[0], 44))
		check(hero.drop_through(), false)
	check(is_wall(24, 28))


func test_edits_count_after_a_step_or_on_request():
	for layer in [TileMapLayer.new(), ScriptedLayer.new()]:
		map(["#.T"], {}, layer)
		for is_visible in [true, false]:
			layer.visible = is_visible
			check([is_wall(8, 8), is_wall(24, 8), is_wall(40, 8)], [true, false, true])
			layer.erase_cell(Vector2i(0, 0))
			paint(layer, 1, 0)
			paint(layer, 2, 0, ".")
			step()
			check([is_wall(8, 8), is_wall(24, 8), is_wall(40, 8)], [false, true, false])
			layer.clear()
			paint(layer, 0, 0)
			paint(layer, 2, 0, "T")
			space.update_walls()
		layer.free()
		check(is_wall(8, 8), false)


func test_a_layers_settings_and_tile_set_count_when_they_change():
	var layer := map(["#."])
	check([is_wall(8, 8), is_wall(24, 8)], [true, false])
	var data: TileData = layer.tile_set.get_source(0).get_tile_data(Vector2i(3, 0), 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, [Vector2(-4, -4), Vector2(4, -4), Vector2(0, 4)])
	layer.tile_set.set_physics_layer_collision_layer(0, 4)
	step()
	check([is_wall(24, 8, 4), is_wall(24, 8, 3)], [true, false])
	layer.collision_enabled = false
	step()
	check(is_wall(8, 8), false)
	layer.collision_enabled = true
	layer.position.x = 100.5
	step()
	check([is_wall(8, 8), is_wall(100.5, 8), is_wall(100.4, 8)], [false, true, false])


func test_two_layers_may_share_a_cell():
	var first := map(["#"])
	var second := map(["##"])
	check(space.intersect_point(Vector2(8, 8)).map(func(it): return it.collider), [first, second])
	first.erase_cell(Vector2i.ZERO)
	step()
	check(space.intersect_point(Vector2(8, 8)).map(func(it): return it.collider), [second])


func test_a_new_level_with_another_grid_leaves_everything_in_place():
	var old := map(["#"])
	var hero := actor(circle(4), 40, 40)
	var crowd = add(KasuriCrowd.new())
	var bullets = add(KasuriBullets.new())
	crowd.spawn(Vector2(0, 90))
	bullets.spawn(Vector2(0, 70), Vector2.ZERO)
	step()
	map(["", "", "     #"], {position = Vector2(3, 5)})
	old.free()
	step()
	check(slide(hero, 99, 0), Vector2(79, 40))
	check([crowd.get_positions()[0], bullets.get_positions()[0]], [Vector2(0, 90), Vector2(0, 70)])


func test_a_generated_dungeon_blocks_and_can_be_dug():
	var dungeon := KasuriDungeon.generate_rooms(42, Vector2i(40, 30))
	space.position = Vector2(7, 100)
	space.set_dungeon(dungeon)
	check(dungeon.get_wall_cells().size() + dungeon.get_floor_cells().size(), 1200)
	var start: Vector2 = dungeon.find_object("start").position
	var hero := actor(circle(4), start.x, start.y)
	var end := slide(hero, -900, 0)
	var collision := hero.get_last_slide_collision()
	check([collision.get_collider(), dungeon.is_wall(collision.get_cell())], [space, true])
	check(end.x, 7.0 + 16 * collision.get_cell().x + 20)
	space.set_dungeon_wall(collision.get_cell(), false)
	check(slide(hero, -9, 0).x, end.x - 9)
	check([dungeon.is_wall(collision.get_cell()), space.get_dungeon().is_wall(collision.get_cell())], [true, false])
	check(dungeon.get_rooms()[0].bounds.size, Vector2(dungeon.get_rooms()[0].cells.size * 16))
	check(KasuriDungeon.generate_caves(1, Vector2i(40, 30)).get_used_rect(), Rect2i(0, 0, 40, 30))


func test_maps_load_from_the_project():
	var crypt := KasuriDungeon.load_file("res://samples/crypt.xml")
	var key := FileAccess.get_file_as_string("samples/crypt.key")
	var sealed := KasuriDungeon.load_file("samples/crypt.kseal", [], "", key)
	check([crypt.get_tile_name(Vector2i(6, 13)), sealed.get_objects()], ["water", crypt.get_objects()])
	var garden := KasuriDungeon.load_file("res://samples/garden.tmx", ["layer:Collision", "tile-shapes"])
	check(garden.find_object("gate").properties.to, "street")
	check(KasuriDungeon.load_file("res://samples/gardens.world", [], "1").get_wall_cells().is_empty(), false)
	check(KasuriDungeon.load_file("res://none.tmx"), null)
	check_error("none.tmx")
	check(KasuriDungeon.generate_rooms(1, Vector2i(-1, 9)), null)
	check_error("KasuriDungeon")


func test_a_collision_names_its_layer_after_the_tile_is_broken():
	var layer := map(["##"], {position = Vector2(32, 0)})
	var hero := actor(box(4, 4), 0, 8)
	slide(hero, 50, 0)
	layer.erase_cell(Vector2i.ZERO)
	step()
	var hit := hero.get_last_slide_collision()
	check([hit.get_collider(), hit.get_cell()], [layer, Vector2i.ZERO])


func test_a_layer_that_a_handler_removes_is_not_entered():
	var layer := map(["##"])
	var other := sensor(circle(4), 8, 8)
	other.body_entered.connect(func(_body): space.remove_child(layer))
	var last := sensor(circle(4), 8, 8)
	var entered := record(last, "body_entered")
	var exited := record(last, "body_exited")
	step(3)
	check(entered.size(), exited.size())
	layer.free()
