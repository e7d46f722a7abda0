## Round enemies start apart, crowd around one point, and keep out of each other. All are made ready to draw.

const RADIUS := 6.0
const SPEED := 100.0


class Game:
	extends Node2D

	var count: int
	var texture := ImageTexture.create_from_image(Image.create(8, 8, false, Image.FORMAT_RGBA8))

	## A sunflower spiral, in which no two enemies touch.
	func start_of(index: int) -> Vector2:
		return Vector2.from_angle(index * PI * (3 - sqrt(5))) * 2 * RADIUS * sqrt(index + 1)

	## The number of enemies within the disc that all of them would fill.
	func count_arrived(positions: Array) -> int:
		var reach := 1.1 * RADIUS * sqrt(count)
		return positions.filter(func(it: Vector2) -> bool: return it.length() <= reach).size()

	func add_body(body: Node2D, index: int, parent: Node) -> Node2D:
		var shape := CollisionShape2D.new()
		var sprite := Sprite2D.new()
		shape.shape = CircleShape2D.new()
		shape.shape.set("radius", RADIUS)
		sprite.texture = texture
		body.add_child(shape)
		body.add_child(sprite)
		body.set("motion_mode", CharacterBody2D.MOTION_MODE_FLOATING)
		body.position = start_of(index)
		parent.add_child(body)
		return body


class Characters:
	extends Game

	var bodies: Array[CharacterBody2D]

	func _ready() -> void:
		for index in count:
			bodies.append(add_body(CharacterBody2D.new(), index, self))

	func _physics_process(_delta: float) -> void:
		for body in bodies:
			body.velocity = -body.position.normalized() * SPEED
			body.move_and_slide()

	func result() -> int:
		return count_arrived(bodies.map(func(it: Node2D) -> Vector2: return it.position))


class Actors:
	extends Game

	var bodies: Array[KasuriActor]

	func _ready() -> void:
		var space := KasuriSpace.new()
		add_child(space)
		for index in count:
			bodies.append(add_body(KasuriActor.new(), index, space))

	func _physics_process(_delta: float) -> void:
		for body in bodies:
			body.velocity = -body.position.normalized() * SPEED
			body.move_and_slide()

	func result() -> int:
		return count_arrived(bodies.map(func(it: Node2D) -> Vector2: return it.position))


class Crowd:
	extends Game

	var crowd := KasuriCrowd.new()

	func _ready() -> void:
		var space := KasuriSpace.new()
		crowd.texture = texture
		crowd.radius = RADIUS
		crowd.speed = SPEED
		crowd.target = self
		for index in count:
			crowd.spawn(start_of(index))
		space.add_child(crowd)
		add_child(space)

	func result() -> int:
		return count_arrived(crowd.get_positions())
