extends Node2D
## The base of all tests: a space that is stepped by hand, and ways to fill it.

const DELTA = 1.0 / 64.0
## The atlas x of the tile for each letter of a map: full, a slope, one-way, floor, and a post with a one-way top.
const TILES = "#/-.T"

var errors: Array
var space := KasuriSpace.new()


func _init():
	space.auto_step = false
	add_child(space)


func check(found, expected = true):
	if typeof(found) != typeof(expected) or found != expected:
		push_error("expected %s, but found %s" % [expected, found])


func check_near(found: Vector2, expected: Vector2, tolerance := 0.001):
	check(expected if found.distance_to(expected) <= tolerance else found, expected)


## Checks that there has been exactly one error since the last check, and that it has these words.
func check_error(words: String):
	if errors.size() == 1 and words in errors[0]:
		errors.clear()
	else:
		push_error("expected one error with '%s', but found %d" % [words, errors.size()])


func step(count := 1):
	for i in count:
		space.step(DELTA)


## Records the arguments of each emission.
func record(node: Object, signal_name: String) -> Array:
	var calls := []
	node.connect(signal_name, func(...arguments): calls.append(arguments))
	return calls


func circle(radius: float) -> Shape2D:
	var shape := CircleShape2D.new()
	shape.radius = radius
	return shape


func box(width: float, height: float) -> Shape2D:
	var shape := RectangleShape2D.new()
	shape.size = Vector2(width, height)
	return shape


func at(x: float, y: float) -> Transform2D:
	return Transform2D(0, Vector2(x, y))


func add(node: Node, properties := {}, parent: Node = space):
	for property in properties:
		assert(property in node, property)
		node.set(property, properties[property])
	parent.add_child(node)
	return node


func add_shape(body: Node, shape: Shape2D, properties := {}) -> CollisionShape2D:
	return add(CollisionShape2D.new(), properties.merged({shape = shape}), body)


func add_body(body: Node, shape: Shape2D, x: float, y: float, properties: Dictionary, parent: Node):
	add_shape(body, shape)
	return add(body, properties.merged({position = Vector2(x, y)}), parent if parent else space)


## A top-down actor, unless the properties say otherwise.
func actor(shape, x, y, properties := {}, parent = null) -> KasuriActor:
	return add_body(KasuriActor.new(), shape, x, y, properties.merged({motion_mode = 1}), parent)


func walker(shape, x, y, properties := {}) -> KasuriActor:
	return actor(shape, x, y, properties.merged({motion_mode = 0}))


func solid(shape, x, y, properties := {}, parent = null) -> KasuriSolid:
	return add_body(KasuriSolid.new(), shape, x, y, properties, parent)


func sensor(shape, x, y, properties := {}, parent = null) -> KasuriSensor:
	return add_body(KasuriSensor.new(), shape, x, y, properties, parent)


## Moves by a motion, and returns the new position.
func slide(body: KasuriActor, x: float, y: float) -> Vector2:
	body.velocity = Vector2(x, y) / DELTA
	body.move_and_slide(DELTA)
	return body.global_position


func tile_set() -> TileSet:
	var tiles := TileSet.new()
	var atlas := TileSetAtlasSource.new()
	tiles.add_physics_layer()
	tiles.add_source(atlas)
	atlas.texture = ImageTexture.create_from_image(Image.create(80, 16, false, Image.FORMAT_L8))
	var full := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	var top := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, -6), Vector2(-8, -6)]
	var post := [Vector2(-2, -6), Vector2(2, -6), Vector2(2, 8), Vector2(-2, 8)]
	var polygons := [[full], [full.slice(1)], [top], [], [top, post]]
	for x in polygons.size():
		atlas.create_tile(Vector2i(x, 0))
		var data := atlas.get_tile_data(Vector2i(x, 0), 0)
		for index in polygons[x].size():
			data.add_collision_polygon(0)
			data.set_collision_polygon_points(0, index, polygons[x][index])
			data.set_collision_polygon_one_way(0, index, polygons[x][index] == top)
	return tiles


func paint(layer: TileMapLayer, x: int, y: int, letter := "#", flips := 0):
	layer.set_cell(Vector2i(x, y), 0, Vector2i(TILES.find(letter), 0), flips)


func map(rows: Array, properties := {}, layer := TileMapLayer.new()) -> TileMapLayer:
	layer.tile_set = tile_set()
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in TILES:
				paint(layer, x, y, rows[y][x])
	return add(layer, properties)
