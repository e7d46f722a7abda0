extends KasuriSpace
## Slopes, one-way floors, a lift, a crate and coins.

var coins := 0

@onready var hero: KasuriActor = $Hero
@onready var crate: KasuriActor = $Crate
@onready var label: Label = $Hud/Label


func _ready() -> void:
	var tween := create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	tween.tween_property($Lift, "position:y", 130, 2)
	tween.tween_property($Lift, "position:y", 300, 2)
	for coin: KasuriSensor in $Coins.get_children():
		coin.body_entered.connect(_on_coin_entered.bind(coin))


func _physics_process(delta: float) -> void:
	hero.velocity.x = Input.get_axis("ui_left", "ui_right") * 120
	if Input.is_action_just_pressed("ui_accept") and hero.is_on_floor():
		hero.velocity.y = -340
	if Input.is_action_just_pressed("ui_down"):
		hero.drop_through()
	for body: KasuriActor in [hero, crate]:
		body.velocity += body.get_gravity() * delta
		body.move_and_slide()
	label.text = "Arrows move, Space jumps, Down drops, Tab goes on\n%d coins" % coins


func _on_coin_entered(_body: Node2D, coin: KasuriSensor) -> void:
	coin.queue_free()
	coins += 1
