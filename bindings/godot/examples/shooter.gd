extends KasuriSpace
## A boss with patterns and a laser. The nodes' signals are connected in the scene.

var frame := 0
var hits := 0
var grazes := 0
var damage := 0

@onready var hero: KasuriActor = $Hero
@onready var boss: KasuriSensor = $Boss
@onready var rice: KasuriBullets = $Rice
@onready var balls: KasuriBullets = $Balls
@onready var shots: KasuriBullets = $Shots
@onready var laser: KasuriLaser = $Boss/Laser
@onready var label: Label = $Hud/Label


func _physics_process(_delta: float) -> void:
	frame += 1
	hero.velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * 140
	hero.move_and_slide()
	boss.position.x = 320 + 120 * sin(frame * 0.01)
	laser.rotation = PI / 2 + sin(frame * 0.013)
	if frame % 6 == 0:
		rice.turn_rate = 0.5 if frame % 12 == 0 else -0.5
		rice.spawn_ring(boss.position, Vector2.from_angle(frame * 0.02) * 70, 32)
		shots.spawn_fan(hero.position, Vector2(0, -600), 3, 0.2, 10)
	if frame % 50 == 0:
		balls.spawn_fan(boss.position, boss.position.direction_to(hero.position) * 60, 7, 1.0)
	if Input.is_action_just_pressed("ui_accept"):
		rice.cancel_circle(hero.position, 150)
	var counts := [rice.get_count() + balls.get_count(), hits, grazes, damage]
	label.text = "Arrows move, Space bombs, Tab goes on\n%d bullets, %d hits, %d grazes, %d damage" % counts


func _on_bullet_hit(_id: int, _target: Node2D, _position: Vector2, _data: Variant) -> void:
	hits += 1


func _on_bullet_grazed(_id: int, _target: Node2D, _position: Vector2, _data: Variant) -> void:
	grazes += 1


func _on_shot_hit(_id: int, _target: Node2D, _position: Vector2, power: int) -> void:
	damage += power


func _on_laser_hit(_target: Node2D) -> void:
	hits += 1
