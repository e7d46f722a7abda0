## Bullets fly out from the middle of the screen, and are tested against a moving player. One that hits or
## leaves the screen is replaced by a new one. All are made ready to draw, turned along their flight.

const SCREEN := Rect2(0, 0, 1280, 720)
const CENTER := Vector2(640, 360)
const SPEED := 100.0
const RADIUS := 4.0


class Game:
	extends Node2D

	var count: int
	var hits := 0
	var frame := 0
	var player: Node2D
	var positions: PackedVector2Array
	var velocities: PackedVector2Array
	var texture := ImageTexture.create_from_image(Image.create(8, 8, false, Image.FORMAT_RGBA8))
	var circle := CircleShape2D.new()

	func _enter_tree() -> void:
		circle.radius = RADIUS
		while positions.size() < count:
			var direction := Vector2.from_angle(randf() * TAU)
			var place := CENTER + direction * randf() * SCREEN.size.length() / 2
			if SCREEN.has_point(place):
				positions.append(place)
				velocities.append(direction * SPEED)

	func with_shape(body: Node2D) -> Node2D:
		var shape := CollisionShape2D.new()
		shape.shape = circle
		body.add_child(shape)
		return body

	func move_player() -> void:
		frame += 1
		player.position = CENTER + Vector2.from_angle(frame * 0.01) * 200

	func result() -> int:
		return hits


## Pooled nodes that one script moves. Only the player monitors, which is the fastest way.
class Areas:
	extends Game

	var areas: Array[Area2D]

	func _ready() -> void:
		player = with_shape(Area2D.new())
		player.set("collision_mask", 2)
		player.connect("area_entered", _on_hit)
		add_child(player)
		for index in count:
			var area: Area2D = with_shape(Area2D.new())
			var sprite := Sprite2D.new()
			sprite.texture = texture
			area.add_child(sprite)
			area.monitoring = false
			area.collision_layer = 2
			area.collision_mask = 0
			area.transform = Transform2D(velocities[index].angle(), positions[index])
			add_child(area)
			areas.append(area)

	func _physics_process(delta: float) -> void:
		move_player()
		for index in count:
			var place := areas[index].position + velocities[index] * delta
			areas[index].position = place if SCREEN.has_point(place) else CENTER

	func _on_hit(area: Area2D) -> void:
		hits += 1
		area.position = CENTER


## A typed loop over packed arrays. It does not sweep, and writes only the positions of the MultiMesh's buffer.
class Loop:
	extends Game

	var multimesh := MultiMesh.new()
	var buffer: PackedFloat32Array

	func _ready() -> void:
		player = Node2D.new()
		add_child(player)
		multimesh.mesh = QuadMesh.new()
		multimesh.instance_count = count
		for velocity in velocities:
			var x := velocity.normalized()
			buffer.append_array([x.x, -x.y, 0, 0, x.y, x.x, 0, 0])

	func _draw() -> void:
		draw_multimesh(multimesh, texture)

	func _physics_process(delta: float) -> void:
		move_player()
		var target := player.position
		for index in count:
			var place := positions[index] + velocities[index] * delta
			if place.distance_squared_to(target) <= 4 * RADIUS * RADIUS:
				hits += 1
				place = CENTER
			elif not SCREEN.has_point(place):
				place = CENTER
			positions[index] = place
			buffer[8 * index + 3] = place.x
			buffer[8 * index + 7] = place.y
		multimesh.buffer = buffer


class Native:
	extends Game

	var bullets := KasuriBullets.new()

	func _ready() -> void:
		var space := KasuriSpace.new()
		player = with_shape(KasuriSensor.new())
		bullets.texture = texture
		bullets.radius = RADIUS
		bullets.bounds = SCREEN
		bullets.hit.connect(_on_hit)
		bullets.spawn_all(positions, velocities)
		space.add_child(player)
		space.add_child(bullets)
		add_child(space)

	func _physics_process(_delta: float) -> void:
		move_player()
		var velocity := Vector2.from_angle(randf() * TAU) * SPEED
		bullets.spawn_ring(CENTER, velocity, count - bullets.get_count())

	func _on_hit(_id: int, _target: Node2D, _position: Vector2, _data: Variant) -> void:
		hits += 1

	func result() -> int:
		return hits if bullets.get_multimesh().visible_instance_count > 0.9 * count else 0
