extends "kit.gd"


func test_a_node_without_a_space_says_so():
	for type in [KasuriActor, KasuriSolid, KasuriSensor, KasuriBullets, KasuriCrowd, KasuriLaser]:
		add(type.new(), {}, self)
		check_error("needs a KasuriSpace")
	var hero := KasuriActor.new()
	check(hero.move_and_slide(), false)
	check_error("needs a KasuriSpace")
	hero.free()


func test_an_unsupported_shape_or_scale_is_reported_once():
	var crossed := ConvexPolygonShape2D.new()
	var notched := ConvexPolygonShape2D.new()
	crossed.points = [Vector2(0, 0), Vector2(9, 9), Vector2(9, 0), Vector2(0, 9)]
	notched.points = [Vector2(0, 0), Vector2(8, 4), Vector2(0, 8), Vector2(3, 4)]
	# Godot itself warns of these two.
	errors.clear()
	var cases := [
		[SeparationRayShape2D.new(), {}, "SeparationRayShape2D is not supported"],
		[crossed, {}, "cross"],
		[notched, {}, "convex"],
		[circle(4), {position = Vector2(NAN, 0)}, "NaN"],
		[circle(4), {up_direction = Vector2.ZERO, motion_mode = 0}, "up direction"],
	]
	for it in cases:
		var hero := actor(it[0], 0, 0, it[1])
		step(3)
		check_error(it[2])
		hero.free()
	add_shape(actor(circle(4), 0, 0), circle(4))
	step(3)
	check_error("one shape at a time")
	add(KasuriLaser.new(), {points = [Vector2.ZERO, Vector2(9, 9)], scale = Vector2(2, 1)})
	step(3)
	check_error("same scale")


func test_a_body_recovers_from_a_bad_position():
	solid(box(2, 99), 21, 0)
	var hero := actor(circle(4), 0, 0)
	var coin := sensor(circle(4), 0, 0, {position = Vector2.INF})
	step()
	check_error("not a finite")
	hero.position.x = NAN
	step(2)
	check_error("NaN")
	hero.position.x = 1
	coin.position = Vector2(16, 0)
	check(slide(hero, 99, 0).x, 16.0)
	step()
	check(coin.overlaps_body(hero))


func test_bad_arguments_are_errors_that_change_nothing():
	var hero := actor(circle(4), 0, 0)
	var bullets = add(KasuriBullets.new())
	var crowd = add(KasuriCrowd.new())
	var stranger = add(KasuriSpace.new(), {}, self)
	var cases := {
		"must be finite": func(): slide(hero, NAN, 0),
		"no collision 0": func(): hero.get_slide_collision(0),
		"exceptions": func(): hero.add_collision_exception_with(hero),
		"no bullet 9": func(): bullets.set_bullet_velocity(9, Vector2.ZERO),
		"negative": func(): bullets.spawn_ring(Vector2.ZERO, Vector2.ZERO, -1),
		"length": func(): bullets.spawn_all([Vector2.ZERO], []),
		"inf": func(): bullets.spawn_all([Vector2.ZERO, Vector2.INF], [Vector2.ZERO, Vector2.ZERO]),
		"shape is null": func(): bullets.cancel(null, at(0, 0)),
		"no agent -1": func(): crowd.knock_back(-1, Vector2.ZERO),
		"of this space": func(): crowd.get_overlapping_agents(self),
		"must hold nodes": func(): space.intersect_ray(Vector2.ZERO, Vector2.ONE, 1, [hero.get_rid()]),
		"0 to 60 seconds": func(): space.step(-1),
		"this space has saved": func(): space.restore_state(stranger.save_state()),
		"no dungeon": func(): space.set_dungeon_wall(Vector2i.ZERO, true),
	}
	for words in cases:
		cases[words].call()
		check_error(words)
	check([hero.position, bullets.get_count()], [Vector2.ZERO, 0])


func test_a_step_or_a_rollback_within_a_step_is_refused():
	var saved := space.save_state()
	for call in [step, space.save_state, space.restore_state.bind(saved)]:
		var coin := sensor(circle(4), 0, 0)
		var hero := actor(circle(4), 0, 0)
		coin.body_entered.connect(call.unbind(1))
		step()
		check_error("during a step")
		coin.free()
		hero.free()


func test_a_handler_may_free_any_node():
	for victim in 7:
		var level = add(KasuriSpace.new(), {auto_step = false}, self)
		var hero := actor(circle(4), 0, 0, {}, level)
		var coin := sensor(circle(4), 0, 0, {}, level)
		var crowd = add(KasuriCrowd.new(), {target = hero}, level)
		var bullets = add(KasuriBullets.new(), {piercing = true, homing_target = hero}, level)
		var laser = add(KasuriLaser.new(), {length = 9}, level)
		var nodes := [hero, coin, crowd, bullets, laser, hero.get_child(0), level]
		var calls := []
		var handler := func(emitter):
			calls.append(1)
			if is_instance_valid(nodes[victim]) and nodes[victim].get_parent():
				if nodes[victim] == emitter or victim == 6:
					nodes[victim].get_parent().remove_child(nodes[victim])
					nodes[victim].queue_free()
				else:
					nodes[victim].free()
		crowd.spawn(Vector2(3, 0))
		bullets.spawn_ring(Vector2.ZERO, Vector2.ONE, 3)
		var signals := [coin.body_entered, crowd.touched, bullets.hit, bullets.agent_hit, laser.hit]
		for it in signals.slice(victim % 5) if victim != 2 else [bullets.agent_hit]:
			it.connect(func(..._arguments): handler.call(it.get_object()))
		level.step(DELTA)
		level.step(DELTA)
		check(calls.is_empty(), false)


func test_a_scene_loads_on_another_thread():
	var scene := PackedScene.new()
	for node in [actor(circle(4), 0, 0), add(KasuriBullets.new()), add(KasuriCrowd.new())]:
		node.owner = space
	scene.pack(space)
	var thread := Thread.new()
	thread.start(scene.instantiate)
	var copy = add(thread.wait_to_finish(), {}, self)
	copy.step(DELTA)
	check(copy.get_child_count(), 3)


func test_a_freed_node_may_be_excluded():
	solid(box(4, 4), 10, 0)
	var shooter := actor(circle(2), 0, 0)
	var exclude := [shooter]
	shooter.free()
	check(space.intersect_ray(Vector2.ZERO, Vector2(20, 0), 1, exclude).has("collider"))
