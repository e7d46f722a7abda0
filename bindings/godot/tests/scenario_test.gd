extends "kit.gd"
## The game of bindings/scenario. Layer 1 has what blocks, 2 the actors, 3 the sensors and 4 the crowd.

var rng := 1
var digest := 2166136261
var began := []
var shot_hits := 0


func below(limit: int) -> int:
	rng = (rng * 1664525 + 1013904223) & 0xffffffff
	return (rng >> 16) % limit


func point() -> Vector2:
	var x := 24 + below(590)
	return Vector2(x, 24 + below(330))


func hash_word(word: int):
	digest = ((digest ^ (word & 0xffffffff)) * 16777619) & 0xffffffff


func hash_floats(floats: PackedFloat32Array):
	for word in floats.to_byte_array().to_int32_array():
		hash_word(word)


func hash_point(it: Vector2):
	hash_floats([it.x, it.y])


## Hashes each new pair once, as Rust orders them: by their numbers, and with a solid after a crate.
func hash_began():
	began.sort()
	for index in began.size():
		if index == 0 or began[index] != began[index - 1]:
			hash_word(64 * 3 + 2 if began[index] == 64 * 2 + 3 else began[index])
	began.clear()


func test_the_scenario_has_the_hash_of_rust():
	var layer := map([])
	for y in 24:
		for x in 40:
			if x % 39 == 0 or y % 23 == 0 or (y < 18 and below(16) == 0):
				paint(layer, x, y)
	var moves := {collision_layer = 2, collision_mask = 3, blocked_by_actors = false}
	var hero := actor(circle(6), 320, 320, moves)
	var walks := walker(box(12, 12), 100, 300, moves.merged({step_height = 4}))
	var lift := solid(box(60, 8), 100, 330)
	lift.get_child(0).position.y = 4
	var boulder := actor(box(12, 12), 340, 320, {pushable = true, collision_mask = 3})
	var bodies := [hero, walks, lift, boulder]
	for i in 40:
		var place := point()
		bodies.append(sensor(circle(12), place.x, place.y, {collision_layer = 4, collision_mask = 7}))
	for own in bodies.size():
		var note := func(body):
			if body in bodies:
				began.append(64 * mini(own, bodies.find(body)) + maxi(own, bodies.find(body)))
		for signal_name in ["body_entered", "sensor_entered"].filter(bodies[own].has_signal):
			bodies[own].connect(signal_name, note)

	var crowd = add(
		KasuriCrowd.new(),
		{radius = 5, speed = 48, path_radius = 0, target = hero, collision_layer = 8, collision_mask = 3}
	)
	for i in 80:
		crowd.spawn(point())
	var bullets = add(
		KasuriBullets.new(),
		{
			auto_step = false,
			radius = 3,
			turn_rate = 0.5,
			lifetime = 0,
			collision_mask = 9,
			bounds = Rect2(0, 0, 640, 384)
		}
	)
	bullets.agent_hit.connect(
		func(_id, _crowd, agent, _position, _data):
			shot_hits += 1
			crowd.knock_back(agent, Vector2(0, -8))
	)

	var saved: KasuriState
	var heading := Vector2(3, 0)
	for frame in 300:
		if frame == 100:
			saved = space.save_state()
		elif frame == 150:
			space.restore_state(saved)
		elif frame % 20 == 19:
			heading.x = below(9) - 4
			heading.y = below(9) - 4
		lift.move_and_push(Vector2(1 if frame % 120 < 60 else -1, 0))
		var position_after := slide(hero, heading.x, heading.y)
		var walked := slide(walks, 0.5, 3)
		step()
		for it in [position_after, hero.velocity * DELTA, walked, boulder.position]:
			hash_point(it)
		hash_word(int(walks.is_on_floor()))
		hash_began()
		var ray := hero.cast_ray(Vector2(300, -200))
		if ray:
			hash_point(ray.position)

		bullets.advance(DELTA)
		if frame % 10 == 0:
			bullets.spawn_ring(point(), Vector2(160, 0), 24)
		var stopped: int = bullets.stop_at_walls()
		var scanned: Dictionary = bullets.scan(circle(6), hero.transform, 20)
		hash_floats(scanned.fractions)
		shot_hits = 0
		bullets.collide()
		for count in [stopped, scanned.grazes.size(), shot_hits, bullets.get_count()]:
			hash_word(count)
	for it in crowd.get_positions():
		hash_point(it)
	check("%08x" % digest, FileAccess.get_file_as_string("hash.txt").strip_edges())
