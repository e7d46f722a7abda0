extends KasuriSpace
## Three thousand slimes chase the hero through generated caves. Each one's data is its health.

const SLIMES := 3000

var kills := 0
var bites := 0
var floor_cells: Array[Vector2i]

@onready var hero: KasuriActor = $Hero
@onready var slimes: KasuriCrowd = $Slimes
@onready var shots: KasuriBullets = $Shots
@onready var tiles: TileMapLayer = $Tiles
@onready var label: Label = $Hud/Label


func _ready() -> void:
	var caves := KasuriDungeon.generate_caves(7, Vector2i(80, 60), 16, 3, 0.7)
	set_dungeon(caves)
	floor_cells = caves.get_floor_cells()
	for cell in floor_cells:
		tiles.set_cell(cell, 0, Vector2i(3, 0))
	for cell in caves.get_wall_cells():
		tiles.set_cell(cell, 0, Vector2i(0, 0))
	var hero_shape: Shape2D = $Hero/Shape.shape
	hero.position = find_free_position(hero_shape, Vector2(640, 480), 500)


func _physics_process(_delta: float) -> void:
	hero.velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * 110
	hero.move_and_slide()
	for i in SLIMES - slimes.get_count():
		var place := tiles.map_to_local(floor_cells.pick_random())
		if place.distance_to(hero.position) > 250:
			slimes.spawn(place, 5)
	var nearest := slimes.find_nearest_agent(hero.position, 150)
	if nearest and Engine.get_physics_frames() % 10 == 0:
		var aim := hero.position.direction_to(slimes.get_agent_position(nearest))
		shots.spawn_fan(hero.position, aim * 400, 5, 0.5)
	label.text = "Arrows move, Tab goes on\n%d slimes, %d kills, %d bites" % [slimes.get_count(), kills, bites]


func _on_slime_hit(_id: int, _crowd: KasuriCrowd, slime: int, place: Vector2, _data: Variant) -> void:
	var health: int = slimes.get_agent_data(slime) - 1
	slimes.set_agent_data(slime, health)
	slimes.knock_back(slime, hero.position.direction_to(place) * 8)
	if health == 0:
		slimes.remove(slime)
		kills += 1


func _on_slime_touched(_slime: int, _body: Node2D, _data: Variant) -> void:
	bites += 1
