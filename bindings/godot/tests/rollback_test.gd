extends "kit.gd"

var events := []


## A game in which everything meets: shots break tiles and kill agents, and a lift turns and carries.
func make_game() -> Callable:
	var layer := map(["#".repeat(12), "#    .T    #", "#  #    #  #", "#    --  /##", "#".repeat(12)])
	var hero := walker(box(6, 6), 30, 50, {collision_layer = 2})
	var sword := sensor(circle(5), 6, 0, {collision_mask = 7}, hero)
	var lift := solid(box(20, 2), 60, 60)
	var crate := walker(box(6, 6), 44, 50, {pushable = true, collision_mask = 3})
	var coin := sensor(circle(9), 70, 50, {collision_mask = 2})
	var crowd = add(
		KasuriCrowd.new(), {target = hero, radius = 2, collision_layer = 4, collision_mask = 3, avoid_congestion = true}
	)
	var shots = add(
		KasuriBullets.new(), {radius = 1, collision_mask = 7, graze_margin = 9, piercing = true, bounces = 1}
	)
	var laser = add(
		KasuriLaser.new(), {position = Vector2(20, 40), length = 200, width = 2, collision_mask = 7, interval = 7}
	)
	for node in [hero, sword, coin, crowd, shots, laser]:
		for it in ClassDB.class_get_signal_list(node.get_class(), true):
			node.connect(it.name, func(...arguments): events.append([node, it.name, arguments]))
	shots.agent_hit.connect(func(_id, _crowd, agent, _position, _data): crowd.remove(agent))
	shots.wall_hit.connect(
		func(id, wall, _data):
			if wall.has("cell") and Rect2i(1, 1, 10, 3).has_point(wall.cell):
				paint(layer, wall.cell.x, wall.cell.y, TILES[id % 5])
	)
	return func(frame: int):
		var rng := RandomNumberGenerator.new()
		rng.seed = frame
		lift.position.x += 1 if frame % 60 < 30 else -1
		lift.rotation += 0.001
		if frame % 17 == 0:
			hero.scale.x *= -1
			sword.get_child(0).disabled = not sword.get_child(0).disabled
			coin.collision_mask ^= 2
		hero.velocity += Vector2(rng.randf_range(-60, 70), -200 if frame % 30 == 0 else 15)
		hero.move_and_slide(DELTA)
		slide(crate, 0, 1)
		crowd.spawn(Vector2(150, 24), frame)
		shots.spawn(Vector2(100, 40), Vector2.from_angle(rng.randf() * TAU) * 200, frame)
		step()
		events.append(
			[
				hero.transform,
				hero.is_on_floor(),
				crate.position,
				lift.transform,
				crowd.get_positions(),
				shots.get_positions()
			]
		)


func test_a_rollback_in_every_frame_changes_nothing():
	var play := make_game()
	var start := space.save_state()
	var expected := []
	for frame in 240:
		events = []
		play.call(frame)
		expected.append(events)
	check(expected.filter(func(it): return it.size() > 1).size() > 100)
	space.restore_state(start)
	for frame in 236:
		var saved := space.save_state()
		for ahead in 4:
			play.call(frame + 1000 * ahead + 1)
		if frame % 7 == 0:
			await get_tree().process_frame
		events = []
		space.restore_state(saved)
		play.call(frame)
		if events != expected[frame]:
			check([frame, events], [frame, expected[frame]])
			return


func test_a_restore_puts_tiles_back_in_both_directions():
	var layer := map(["#"])
	var before := space.save_state()
	paint(layer, 0, 0, ".")
	paint(layer, 40, 0, "T", TileSetAtlasSource.TRANSFORM_FLIP_V)
	var after := space.save_state()
	var data := layer.tile_map_data
	space.restore_state(before)
	check([layer.get_used_cells().size(), space.intersect_point(Vector2(8, 8)).size()], [1, 1])
	space.restore_state(after)
	check([layer.tile_map_data, space.intersect_point(Vector2(8, 8)).size()], [data, 0])


func test_a_restore_puts_a_dug_dungeon_back():
	space.set_dungeon(KasuriDungeon.generate_rooms(1, Vector2i(20, 20)))
	var saved := space.save_state()
	space.set_dungeon_wall(Vector2i.ZERO, false)
	space.restore_state(saved)
	check([space.get_dungeon().is_wall(Vector2i.ZERO), space.intersect_point(Vector2(8, 8)).size()], [true, 1])


func test_nodes_may_come_and_go_between_a_save_and_a_restore():
	var zone := sensor(circle(99), 0, 0)
	var parked := actor(circle(2), 0, 0)
	var freed := actor(circle(2), 20, 0)
	step()
	var saved := space.save_state()
	slide(parked, 0, 9)
	space.remove_child(parked)
	freed.free()
	var later := actor(circle(2), 40, 0)
	var bullets = add(KasuriBullets.new())
	bullets.spawn(Vector2(0, 500), Vector2.ZERO)
	step()
	space.restore_state(saved)
	space.add_child(parked)
	var entered := record(zone, "body_entered")
	step()
	check([parked.position, entered, bullets.get_count()], [Vector2.ZERO, [[later]], 0])
	check(Array(zone.get_overlapping_bodies()), [parked, later])


func test_a_restore_puts_back_the_cells_of_a_parked_layer():
	var layer := map(["##"])
	var saved := space.save_state()
	layer.erase_cell(Vector2i.ZERO)
	step()
	space.remove_child(layer)
	space.restore_state(saved)
	space.add_child(layer)
	check(space.intersect_point(Vector2(8, 8)).size(), 1)


func test_a_restore_puts_back_the_cells_of_a_switched_off_layer():
	var layer := map(["##"])
	var saved := space.save_state()
	layer.erase_cell(Vector2i.ZERO)
	layer.collision_enabled = false
	step()
	space.restore_state(saved)
	layer.collision_enabled = true
	check(space.intersect_point(Vector2(8, 8)).size(), 1)


func test_a_restore_keeps_the_order_of_bullet_nodes():
	actor(circle(4), 10, 0)
	var order := []
	var guns := [add(KasuriBullets.new()), add(KasuriBullets.new())]
	for i in 2:
		guns[i].hit.connect(func(..._arguments): order.append(i))
		guns[i].spawn(Vector2.ZERO, Vector2(640, 0))
	var saved := space.save_state()
	step()
	space.remove_child(guns[0])
	space.restore_state(saved)
	space.add_child(guns[0])
	step()
	check(order, [0, 1, 0, 1])


func test_a_save_changes_nothing():
	var results := []
	for saves in [false, true]:
		var lift := solid(box(4, 40), 0, 0)
		var hero := actor(box(4, 4), 10, 0)
		step()
		lift.position.x += 10
		if saves:
			space.save_state()
		slide(hero, 5, 0)
		step()
		results.append(hero.position)
		lift.free()
		hero.free()
	check(results[0], results[1])
