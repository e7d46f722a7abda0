extends "kit.gd"

const FAST = Vector2(100, 0) / DELTA


func test_a_bullet_grazes_once_and_then_hits_with_its_data():
	var hero := actor(circle(2), 50, 0)
	var bullets = add(KasuriBullets.new(), {radius = 2, graze_margin = 20})
	var hits := record(bullets, "hit")
	var grazes := record(bullets, "grazed")
	var id: int = bullets.spawn(Vector2.ZERO, Vector2(4, 0) / DELTA, {damage = 3})
	step(30)
	check(grazes, [[id, hero, Vector2(28, 0), {damage = 3}]])
	check([hits, bullets.has_bullet(id)], [[[id, hero, Vector2(46, 0), {damage = 3}]], false])


func test_a_dash_through_a_bullet_is_a_hit_and_a_teleport_is_none():
	var hero := actor(circle(2), 0, 0, {collision_layer = 0})
	var hurt_box := sensor(circle(2), 0, 0, {}, hero)
	var bullets = add(KasuriBullets.new())
	var hits := record(bullets, "hit")
	bullets.spawn(Vector2(50, 0), Vector2.ZERO)
	step()
	hero.position.x = 100
	step()
	check(hits, [])
	slide(hero, -100, 0)
	step()
	check(hits[0][1], hurt_box)


func test_shots_hit_the_first_target_before_a_wall_unless_they_pierce():
	map(["     #"])
	var far := actor(circle(4), 60, 8)
	var near := sensor(circle(4), 20, 8)
	actor(circle(4), 104, 8)
	var crowd = add(KasuriCrowd.new())
	crowd.spawn(Vector2(40, 8))
	var shots = add(KasuriBullets.new())
	var hits := []
	for name in ["hit", "agent_hit", "wall_hit", "expired"]:
		shots.connect(name, func(...it): hits.append(it[1] if it[1] is Node else name))
	shots.spawn(Vector2(0, 8), FAST * 2)
	step(2)
	shots.piercing = true
	shots.spawn(Vector2(0, 8), FAST * 2)
	step(2)
	check(hits, [near, near, crowd, far, "wall_hit", "expired"])


func test_shots_that_come_too_late_fly_on():
	var crowd = add(KasuriCrowd.new())
	var agents := [crowd.spawn(Vector2(20, 0)), crowd.spawn(Vector2(40, 0))]
	var enemy := actor(circle(4), 60, 0)
	var shots = add(KasuriBullets.new())
	var kills := []
	shots.agent_hit.connect(
		func(_id, _crowd, agent, _position, _data): kills.append(agent if crowd.remove(agent) else 0)
	)
	shots.hit.connect(func(_id, target, _position, _data): target.queue_free())
	shots.spawn_fan(Vector2.ZERO, FAST, 5, 0)
	step()
	check([kills, enemy.is_queued_for_deletion(), shots.get_count()], [agents, true, 2])


func test_bullets_bounce_pass_and_expire():
	var wall := solid(box(2, 99), 51, 0)
	var bullets = add(KasuriBullets.new(), {radius = 0, bounces = 1, lifetime = 3 * DELTA})
	var walls := record(bullets, "wall_hit")
	var expired := record(bullets, "expired")
	var id: int = bullets.spawn(Vector2.ZERO, FAST)
	step(2)
	check([walls[0][1].collider, walls[0][1].normal, bullets.get_bullet_velocity(id)], [wall, Vector2.LEFT, -FAST])
	step()
	check(expired, [[id, Vector2(-150, 0), null]])
	bullets.passes_walls = true
	bullets.bounds = Rect2(0, -9, 150, 18)
	bullets.spawn(Vector2.ZERO, FAST)
	step(2)
	check([walls.size(), expired[1][1]], [1, Vector2(200, 0)])


func test_a_shape_turns_with_the_velocity_and_can_start_harmless():
	sensor(circle(1), 0, 14)
	var bullets = add(
		KasuriBullets.new(), {shape = CapsuleShape2D.new(), shape_rotation_degrees = 90, harmless_steps = 2}
	)
	var hits := record(bullets, "hit")
	var first: int = bullets.spawn_ring(Vector2.ZERO, Vector2(1, 0), 4)
	step(2)
	check(hits, [])
	step()
	check(hits.map(func(it): return it[0] - first), [1, 3])


func test_bullets_home_on_a_node_or_the_nearest_agent():
	var crowd = add(KasuriCrowd.new())
	crowd.spawn(Vector2(0, -50))
	crowd.spawn(Vector2(0, 90))
	var hero := actor(circle(4), 0, 50)
	var bullets = add(KasuriBullets.new(), {homing_rate = 999})
	for it in [[hero, Vector2.DOWN], [crowd, Vector2.UP]]:
		bullets.homing_target = it[0]
		var id: int = bullets.spawn(Vector2.ZERO, Vector2.RIGHT)
		step()
		check_near(bullets.get_bullet_velocity(id), it[1])
	crowd.free()
	step()
	check(bullets.homing_target, null)


func test_a_bomb_spares_resistant_bullets():
	var bullets = add(KasuriBullets.new())
	var first: int = bullets.spawn_all(
		[Vector2(1, 0), Vector2(50, 0), Vector2(99, 0)], [Vector2.ZERO, Vector2.ZERO, Vector2.ZERO], 7
	)
	bullets.resistant = true
	bullets.spawn(Vector2.ZERO, Vector2.ZERO)
	check(bullets.cancel_circle(Vector2.ZERO, 9), PackedVector2Array([Vector2(1, 0)]))
	check(bullets.cancel(box(2, 2), at(46, 0)), PackedVector2Array([Vector2(50, 0)]))
	bullets.set_bullet_data(first + 3, "stays")
	check(Array(bullets.get_ids()).map(bullets.get_bullet_data), [7, "stays"])


func test_the_multimesh_has_each_bullets_transform():
	var bullets = add(KasuriBullets.new(), {radius = 2})
	bullets.spawn(Vector2(5, 6), Vector2(0, 64))
	step()
	for i in 2:
		await get_tree().process_frame
	var multimesh: MultiMesh = bullets.get_multimesh()
	check(
		[multimesh.visible_instance_count, multimesh.buffer.slice(0, 8)],
		[1, PackedFloat32Array([0, -2, 0, 5, 2, 0, 0, 7])]
	)


func test_a_laser_stops_at_a_wall_and_repeats_by_its_interval():
	solid(box(2, 99), 51, 0)
	var hero := actor(circle(2), 30, 0)
	var near := actor(circle(2), 10, 9)
	actor(circle(2), 56, 0)
	var crowd = add(KasuriCrowd.new(), {radius = 1})
	var agent: int = crowd.spawn(Vector2(20, 0))
	var laser = add(KasuriLaser.new(), {length = 100, width = 8, graze_margin = 3, interval = 3})
	var hits := record(laser, "hit")
	var grazes := record(laser, "grazed")
	var agents := record(laser, "agent_hit")
	step(4)
	check([hits, grazes, agents], [[[hero], [hero]], [[near], [near]], [[crowd, agent], [crowd, agent]]])
	check(laser.points, PackedVector2Array([Vector2.ZERO, Vector2(50, 0)]))
	laser.active = false
	step(4)
	check(hits.size(), 2)


func test_a_crate_stops_lasers_and_bullets_as_a_wall_does():
	var crate := actor(box(8, 8), 34, 0, {pushable = true})
	var laser = add(KasuriLaser.new(), {length = 100})
	var shots = add(KasuriBullets.new())
	var ends := record(laser, "wall_hit")
	var stops := record(shots, "wall_hit")
	shots.spawn(Vector2.ZERO, Vector2(50, 0) / DELTA)
	step()
	laser.active = false
	step()
	check([ends.size(), ends[0][0].collider, stops[0][1].collider], [1, crate, crate])
	check_near(ends[0][0].position, Vector2(30, 0))


func test_a_fast_lift_meets_bullets_and_agents():
	var lift := solid(box(100, 2), 0, 20)
	var shots = add(KasuriBullets.new())
	var crowd = add(KasuriCrowd.new(), {radius = 2})
	var stops := record(shots, "wall_hit")
	step()
	shots.spawn(Vector2(30, 5), Vector2(0, 1) / DELTA)
	var agent: int = crowd.spawn(Vector2(-30, 5))
	lift.position.y = -20
	step()
	check(stops.map(func(it): return it[1].collider), [lift])
	check(crowd.get_agent_position(agent).y <= -23)


func test_crossing_a_bent_laser_is_a_hit():
	var hero := actor(circle(2), 30, 30)
	var laser = add(KasuriLaser.new(), {width = 1, points = [Vector2.ZERO, Vector2(50, 0), Vector2(50, 50)]})
	var hits := record(laser, "hit")
	step()
	check(hits, [])
	slide(hero, 99, 0)
	step()
	check(hits, [[hero]])


func test_a_step_by_hand_in_a_pause_moves_bullets():
	var shots = add(KasuriBullets.new())
	var id = shots.spawn(Vector2.ZERO, Vector2(64, 0))
	get_tree().paused = true
	step()
	get_tree().paused = false
	check(shots.get_bullet_position(id), Vector2(1, 0))


func test_a_target_disabled_by_a_hit_is_not_hit_again():
	var enemy := actor(circle(4), 10, 0)
	var shots = add(KasuriBullets.new())
	shots.hit.connect(func(..._arguments): enemy.process_mode = PROCESS_MODE_DISABLED)
	var hits := record(shots, "hit")
	for i in 3:
		shots.spawn(Vector2.ZERO, Vector2(640, 0))
	step()
	check(hits.size(), 1)


func test_a_child_of_a_queued_node_is_not_hit_again():
	var enemy := actor(circle(4), 10, 0, {collision_layer = 2})
	sensor(circle(4), 0, 0, {}, enemy)
	var shots = add(KasuriBullets.new())
	shots.hit.connect(func(..._arguments): enemy.queue_free())
	var hits := record(shots, "hit")
	for i in 3:
		shots.spawn(Vector2.ZERO, Vector2(640, 0))
	step()
	check(hits.size(), 1)


func test_bullets_and_agents_are_drawn_between_steps_if_the_project_interpolates():
	var bullets = add(KasuriBullets.new())
	var crowd = add(KasuriCrowd.new(), {steering = KasuriCrowd.STEERING_MANUAL})
	bullets.spawn(Vector2(0, 99), Vector2(64, 0))
	crowd.set_agent_desired_velocity(crowd.spawn(Vector2.ZERO), Vector2(64, 0))
	step(30)
	get_tree().physics_interpolation = true
	for i in 2:
		await get_tree().process_frame
	get_tree().physics_interpolation = false
	for node in [bullets, crowd]:
		var lag: float = node.get_positions()[0].x - node.get_multimesh().buffer[3]
		check(absf(lag - (1 - Engine.get_physics_interpolation_fraction())) < 0.01)
