extends "kit.gd"


class Runner:
	extends KasuriActor

	func _physics_process(_delta):
		velocity = Vector2(6000, 0)
		move_and_slide()


func test_signals_come_in_the_same_frame_even_for_a_dash():
	space.auto_step = true
	var coin := sensor(circle(4), 50, 0)
	var frames := []
	coin.body_entered.connect(func(_body): frames.append(Engine.get_physics_frames()))
	await get_tree().process_frame
	var hero = add_body(Runner.new(), circle(4), 0, 0, {}, null)
	await space.stepped
	check_near(hero.position, Vector2(100, 0))
	check(frames, [Engine.get_physics_frames()])
	await get_tree().process_frame


func test_only_the_mask_of_the_mover_counts():
	solid(box(2, 99), 20, 0, {collision_layer = 2 | 4, collision_mask = 0})
	actor(circle(4), 45, 0, {collision_layer = 8, collision_mask = 0})
	map(["     #"])
	for it in [[2, 15], [4, 15], [8, 37], [1, 76], [16, 99]]:
		var hero := actor(circle(4), 0, 0, {collision_layer = 0, collision_mask = it[0]})
		check(slide(hero, 99, 0), Vector2(it[1], 0))
		hero.free()


func test_layers_are_reused_and_their_limit_is_reported():
	var hero := actor(circle(4), 0, 0, {collision_mask = 0xffffffff})
	var wall := solid(box(2, 9), 20, 0)
	for bits in range(1, 100):
		wall.collision_layer = bits
		step()
	check(slide(hero, 99, 0).x, 15.0)
	for bits in 30:
		solid(box(2, 2), 0, 50, {collision_layer = 100 + bits})
	step(2)
	check_error("31 different values")


func test_a_platformer_keeps_its_speed_on_slopes_and_knows_its_contacts():
	map(["########", "       #", "   /####", "########"])
	var hero := walker(box(8, 8), 8, 40)
	for i in 40:
		hero.velocity = Vector2(64, hero.velocity.y) + hero.get_gravity() * DELTA
		hero.move_and_slide(DELTA)
	check_near(hero.position, Vector2(48, 40))
	check_near(hero.get_floor_normal(), Vector2(-1, -1).normalized())
	check_near(hero.get_real_velocity(), Vector2(64, -64), 0.01)
	check([hero.is_on_floor_only(), is_equal_approx(hero.get_floor_angle(), PI / 4)], [true, true])
	slide(hero, 99, 1)
	check([hero.position, hero.is_on_wall(), hero.get_wall_normal()], [Vector2(108, 28), true, Vector2.LEFT])
	slide(hero, 0, -99)
	check([hero.position.y, hero.is_on_ceiling_only(), hero.velocity.y], [20.0, true, 0.0])


func test_move_and_collide_stops_without_sliding():
	var wall := solid(box(2, 99), 21, 0)
	var hero := walker(circle(4), 0, 0)
	check([hero.test_move(at(0, 0), Vector2(32, 8)), hero.test_move(at(0, 99), Vector2(32, 8))], [true, false])
	check([hero.move_and_collide(Vector2(32, 8), true).get_collider(), hero.position], [wall, Vector2.ZERO])
	var collision := hero.move_and_collide(Vector2(32, 8))
	check_near(hero.position, Vector2(16, 4))
	check([hero.position.x, collision.get_remainder(), collision.get_normal()], [16.0, Vector2(16, 4), Vector2.LEFT])
	check([hero.move_and_collide(Vector2(-6, 0)), hero.position.x], [null, 10.0])


func test_shapes_follow_their_nodes_and_resources():
	solid(box(2, 200), 51, 0)
	var hero := actor(circle(4), 0, 0)
	var shape: CollisionShape2D = hero.get_child(0)
	var capsule := CapsuleShape2D.new()
	var triangle := CollisionPolygon2D.new()
	triangle.polygon = [Vector2(0, -5), Vector2(7, 0), Vector2(0, 5)]
	var changes := [
		[46, func(): pass],
		[42, func(): shape.shape.radius = 8],
		[40, func(): shape.position.x = 2],
		[44, func(): hero.scale.x = -1],
		[20, func(): hero.scale = Vector2(3, 1)],
		[42, func(): hero.transform = Transform2D(PI / 2, Vector2.ZERO)],
		[35, func(): shape.shape = capsule],
		[99, func(): shape.disabled = true],
		[45, func(): hero.add_child(triangle)],
		[43, func(): hero.rotation = 0],
		[99, func(): triangle.free()],
	]
	for change in changes:
		change[1].call()
		hero.position = Vector2.ZERO
		check_near(slide(hero, 99, 0), Vector2(change[0], 0))


func test_every_kind_of_shape_blocks_as_a_solid():
	var segment := SegmentShape2D.new()
	var concave := ConcavePolygonShape2D.new()
	var convex := ConvexPolygonShape2D.new()
	segment.a = Vector2(-9, 0)
	segment.b = Vector2(9, 0)
	concave.segments = [Vector2(-9, 9), Vector2(-9, 0), Vector2(-9, 0), Vector2(9, 0)]
	convex.points = [Vector2(-9, 0), Vector2(9, 0), Vector2(0, 9)]
	for shape in [segment, concave, convex, WorldBoundaryShape2D.new()]:
		var ground := solid(shape, 0, 50)
		var hero := walker(box(8, 8), 0, 0)
		check([slide(hero, 0, 99), hero.is_on_floor()], [Vector2(0, 46), true])
		ground.get_child(0).one_way_collision = true
		step()
		check(hero.drop_through())
		ground.free()
		hero.free()


func test_a_crouching_actor_knows_whether_it_can_stand():
	map(["#", "", "##"])
	var hero := walker(box(8, 8), 8, 28)
	check(hero.has_room_for(box(8, 24), at(0, -8)), false)
	slide(hero, 12, 0)
	check(hero.has_room_for(box(8, 24), at(0, -8)))


func test_a_sensor_reports_each_node_once_until_it_leaves():
	var zone := sensor(circle(9), 0, 0, {collision_mask = 3})
	add_shape(zone, box(9, 9))
	var entered := record(zone, "body_entered")
	var exited := record(zone, "body_exited")
	var hero := actor(circle(4), 0, 0)
	var other := sensor(circle(4), 0, 0, {collision_layer = 2, collision_mask = 0})
	actor(circle(4), 0, 9, {collision_layer = 4, collision_mask = 0})
	step(2)
	check([entered, zone.overlaps_body(hero), other.has_overlapping_bodies()], [[[hero]], true, false])
	check([zone.get_overlapping_sensors().size(), other.get_overlapping_sensors().size()], [1, 0])
	for off in [
		[zone, "monitoring", false], [hero, "process_mode", PROCESS_MODE_DISABLED], [hero, "position", Vector2(99, 0)]
	]:
		var on = off[0].get(off[1])
		for value in [off[2], on]:
			off[0].set(off[1], value)
			step()
	check([entered.size(), exited.size()], [4, 3])
	space.remove_child(hero)
	check([exited.size(), zone.has_overlapping_bodies()], [4, false])
	hero.free()


func test_a_sensor_enters_a_wall_but_not_the_floor_under_it():
	var layer := map(["", "#"])
	var shot := sensor(box(8, 8), 8, 12)
	var entered := record(shot, "body_entered")
	step()
	check(entered, [])
	shot.position.y += 1
	step()
	check(entered, [[layer]])


func test_a_hit_box_follows_its_actors_path_but_not_a_teleport():
	var hero := actor(circle(2), 0, 0)
	var sword := sensor(circle(2), 0, 20, {}, hero)
	var coin := sensor(circle(2), 50, 20)
	var sensed := record(sword, "sensor_entered")
	var bodies := record(sword, "body_entered")
	step()
	hero.position.x = 100
	step()
	check(sensed, [])
	hero.get_child(0).disabled = true
	slide(hero, -100, 0)
	step()
	check([sensed, bodies], [[[coin]], []])
	coin.sweep(Vector2(-99, 0))
	step()
	hero.pushable = true
	hero.rotation = PI / 2
	coin.position = Vector2(-20, 0)
	step()
	check([sword.get_overlapping_sensors().size(), coin.position], [1, Vector2(-20, 0)])


func test_bodies_work_under_a_scaled_and_turned_parent():
	var parent = add(Node2D.new(), {scale = Vector2(3, 3), rotation = 0.3, position = Vector2(0.1, 7)})
	var hero := actor(circle(2), 0, 0, {}, parent)
	solid(box(2, 200), 51, 0)
	for i in 9:
		slide(hero, 9, 1)
		step()
	check_near(hero.global_position, Vector2(44, 16))


func test_queries_select_by_mask_and_exclusion():
	var layer := map(["     #"])
	var hero := actor(circle(4), 20, 8, {collision_layer = 2})
	var coin := sensor(circle(4), 10, 8)
	var from := Vector2(0, 8)
	var to := Vector2(160, 8)
	check(space.intersect_ray(from, to).collider, hero)
	check(space.intersect_ray(from, to, 3, null, true).collider, coin)
	var wall := {
		collider = layer, cell = Vector2i(5, 0), position = Vector2(80, 8), normal = Vector2.LEFT, fraction = 0.5
	}
	for hit in [
		space.intersect_ray(from, to, 1), space.intersect_ray(from, to, 3, [hero]), hero.cast_ray(Vector2(120, 0))
	]:
		check(hit, wall)
	check(space.intersect_ray(from, to, 2, hero), {})
	check(space.cast_shape(circle(4), at(40, 8), Vector2(72, 0)).fraction, 0.5)
	check(space.intersect_shape(box(200, 9), at(0, 8)).map(func(it): return it.collider), [layer, hero])
	check([space.has_line_of_sight(from, Vector2(70, 8)), space.has_line_of_sight(from, to)], [true, false])
	check(space.find_nearest(Vector2(30, 8), 99), {collider = hero, distance = 6.0, position = Vector2(24, 8)})
	check(space.find_free_position(circle(4), Vector2(82, 8), 99), Vector2(76, 8))
	check(space.find_free_position(circle(4), Vector2(82, 8), 1), Vector2.INF)
	check(Geometry2D.is_point_in_polygon(Vector2(99, 8), space.get_visibility_polygon(from, 200)), false)
	check(Geometry2D.is_point_in_polygon(Vector2(70, 8), space.get_visibility_polygon(from, 200)))


func test_a_body_that_enters_disabled_is_out_of_the_game():
	var zone := sensor(circle(9), 0, 0)
	actor(circle(2), 0, 0, {process_mode = PROCESS_MODE_DISABLED})
	var room = add(Node2D.new(), {process_mode = PROCESS_MODE_DISABLED})
	solid(box(4, 4), 50, 0, {}, room)
	step()
	check([zone.has_overlapping_bodies(), space.intersect_point(Vector2(50, 0)).size()], [false, 0])


func test_a_sensor_that_leaves_balances_its_signals():
	var zone := sensor(circle(9), 0, 0)
	actor(circle(2), 0, 0)
	var entered := record(zone, "body_entered")
	var exited := record(zone, "body_exited")
	step()
	zone.reparent(add(Node2D.new()))
	step()
	check(entered.size() - exited.size(), 1)


func test_a_hit_box_that_starts_monitoring_follows_the_same_frames_dash():
	var hero := actor(circle(2), 0, 0, {collision_mask = 0})
	var sword := sensor(circle(3), 0, 0, {collision_mask = 2, monitoring = false}, hero)
	actor(circle(2), 30, 0, {collision_layer = 2})
	var entered := record(sword, "body_entered")
	step()
	sword.monitoring = true
	slide(hero, 60, 0)
	step()
	check(entered.size(), 1)


func test_a_new_hit_box_follows_the_same_frames_dash():
	var hero := actor(circle(2), 0, 0, {collision_mask = 0})
	var sword := sensor(circle(3), 0, 0, {collision_mask = 2}, hero)
	sword.get_child(0).disabled = true
	actor(circle(2), 30, 0, {collision_layer = 2})
	var entered := record(sword, "body_entered")
	step()
	sword.get_child(0).disabled = false
	slide(hero, 60, 0)
	step()
	check(entered.size(), 1)


func test_a_squashed_or_skewed_actor_stays_on_the_floor():
	solid(box(999, 2), 0, 51)
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	for shape in [CapsuleShape2D.new(), circle(15)]:
		var hero := walker(shape, 0, 0)
		for i in 200:
			hero.scale = Vector2(rng.randf_range(0.5, 2), rng.randf_range(0.8, 1.2))
			hero.skew = rng.randf_range(-0.05, 0.05)
			slide(hero, 0, 99)
			check_near(hero.position * Vector2.DOWN, Vector2(0, 50 - 15 * hero.scale.y), 0.2)
		hero.free()


func test_a_sensor_that_is_not_monitorable_still_senses():
	var hidden_one := sensor(circle(4), 0, 0, {monitorable = false})
	var other := sensor(circle(4), 0, 0)
	step()
	check([hidden_one.get_overlapping_sensors().size(), other.get_overlapping_sensors().size()], [1, 0])
