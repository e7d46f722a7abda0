extends "kit.gd"
## Solids and crates that push, carry and crush actors.


func test_a_solid_carries_pushes_and_crushes():
	map(["", "", "", "", "          #"])
	var lift := solid(box(40, 4), 0, 22)
	add_shape(lift, box(4, 20), {position = Vector2(6, -12)})
	var hero := walker(box(8, 8), 0, 10)
	var crushes := record(hero, "crushed")
	slide(hero, 0, 9)
	lift.position += Vector2(50, 56)
	step()
	slide(hero, 0, 1)
	check([hero.position, hero.get_platform_velocity()], [Vector2(50, 72), Vector2(50, 56) / DELTA])
	lift.teleport(Vector2(20, 86))
	check([lift.move_and_push(Vector2(200, 0)), hero.position], [false, Vector2(156, 72)])
	step()
	check_near(lift.position, Vector2(144, 86))
	check(crushes, [[lift]])


func test_a_rider_is_not_drawn_behind_an_animated_platform():
	space.auto_step = true
	var lift := solid(box(40, 4), 0, 6)
	var hero := walker(box(8, 8), 0, 0)
	slide(hero, 0, 1)
	create_tween().tween_property(lift, "position:y", -99, 0.1)
	for i in 5:
		await get_tree().process_frame
		check_near(hero.position, lift.position - Vector2(0, 6))
	check(hero.position.y < -9)


func test_an_actor_pushes_a_crate():
	var hero := actor(box(8, 8), 0, 0)
	var crate := actor(box(8, 8), 20, 0, {pushable = true})
	check([slide(hero, 30, 0).x, crate.position.x], [30.0, 38.0])
	hero.pushes = false
	check([slide(hero, 30, 0).x, crate.position.x], [30.0, 38.0])


func test_moving_the_whole_level_pushes_nobody():
	solid(box(2, 100), 0, 0)
	var hero := actor(box(4, 4), -10, 0)
	step()
	space.position.x += 200
	step()
	check(hero.position, Vector2(-10, 0))


func test_a_rider_stays_on_after_move_and_collide():
	var lift := solid(box(100, 2), 0, 0)
	var hero := walker(box(4, 4), 0, -3)
	slide(hero, 0, 1)
	hero.move_and_collide(Vector2(1, 0))
	lift.position.x += 5
	step()
	check(hero.position, Vector2(6, -3))


func test_a_rider_keeps_its_place_through_a_reparent():
	var lift := solid(box(100, 2), 0, 0)
	var hero := walker(box(4, 4), 0, -3)
	slide(hero, 0, 1)
	step()
	for parent in [lift, space, add(Node2D.new()), lift, space]:
		lift.position += Vector2(5, 2)
		hero.reparent(parent)
		step()
		check(hero.global_position, lift.position + Vector2(0, -3))
		slide(hero, 0, 1)
		step()


func test_a_cabin_of_several_solids_keeps_its_rider():
	for speed in [Vector2(0, -7), Vector2(0, 7), Vector2(7, 0), Vector2(-7, 0)]:
		var cabin = add(Node2D.new())
		for wall in [Rect2(0, 3, 8, 2), Rect2(0, -3, 8, 2), Rect2(-3, 0, 2, 4), Rect2(3, 0, 2, 4)]:
			solid(box(wall.size.x, wall.size.y), wall.position.x, wall.position.y, {}, cabin)
		var hero := walker(box(3, 3), 0, 0)
		var crushes := record(hero, "crushed")
		slide(hero, 0, 1)
		step()
		for frame in 5:
			cabin.position += speed
			step()
			slide(hero, 0, 1)
			check_near(hero.position, cabin.position + Vector2(0, 0.5), 0.51)
		check([crushes, cabin.get_child(0).position], [[], Vector2(0, 3)])
		cabin.free()
		hero.free()


func test_a_new_platform_is_placed_and_not_swept():
	var hero := actor(box(4, 4), 50, 0)
	step()
	var wall := solid(box(4, 4), 0, 0)
	space.intersect_point(Vector2.ZERO)
	wall.position.x = 100
	step()
	check(hero.position, Vector2(50, 0))


func test_a_passenger_of_a_ship_is_not_pushed_by_its_wall():
	var ship := solid(box(2, 40), 0, 0)
	var hero := actor(box(4, 4), -3, 0, {}, ship)
	step()
	ship.position.x += 8
	step()
	check(hero.position, Vector2(-3, 0))


func test_a_passenger_walks_on_a_ship_that_has_moved_in_the_same_frame():
	var ship := solid(box(2, 40), 0, 0)
	var hero := actor(box(4, 4), -9, 0, {}, ship)
	step()
	ship.position.x += 20
	slide(hero, 9, 0)
	step()
	check(hero.position, Vector2(-3, 0))


func test_a_chain_of_crates_is_in_place_after_the_step():
	var crates := [actor(box(8, 8), 10, 0, {pushable = true}), actor(box(8, 8), 20, 0, {pushable = true})]
	slide(actor(box(8, 8), 0, 0), 30, 0)
	step()
	check(crates.map(func(it): return it.position.x), [38.0, 46.0])


func test_a_door_that_was_stopped_closes_once_the_way_is_clear():
	for is_automatic in [false, true]:
		space.auto_step = is_automatic
		var ground := solid(box(200, 2), 0, 61)
		var rail = add(Node2D.new())
		var door := solid(box(8, 20), 0, 0, {}, rail)
		var hero := walker(box(8, 8), 0, 56)
		var crushes := record(hero, "crushed")
		step()
		rail.position.y = 50
		for i in 2:
			await get_tree().process_frame
			step()
		check_near(door.global_position, Vector2(0, 42))
		check(crushes.size() >= 2)
		slide(hero, 30, 0)
		step()
		check([door.position, door.global_position], [Vector2.ZERO, Vector2(0, 50)])
		for node in [ground, rail, hero]:
			node.free()
