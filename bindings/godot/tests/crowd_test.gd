extends "kit.gd"

const ROOMS = ["#########", "#   #   #", "#   #   #", "#       #", "#########"]


func test_agents_go_around_walls_and_touch_their_target():
	map(ROOMS, {position = Vector2(5, 3)})
	var hero := actor(circle(4), 110, 30)
	var crowd = add(KasuriCrowd.new(), {target = hero, radius = 4})
	var touches := record(crowd, "touched")
	for i in 5:
		crowd.spawn(Vector2(30, 30), "slime")
	step(240)
	check([touches[0].slice(1), crowd.get_agents_in_circle(hero.position, 20).size()], [[hero, "slime"], 5])
	check(crowd.get_overlapping_agents(hero).is_empty(), false)


func test_the_mask_chooses_the_walls_and_solids():
	map(["  #"])
	solid(box(2, 99), 81, 0, {collision_layer = 2})
	for it in [[1, 26], [2, 74], [4, 128]]:
		var crowd = add(KasuriCrowd.new(), {collision_mask = it[0], steering = KasuriCrowd.STEERING_MANUAL})
		var agent: int = crowd.spawn(Vector2(8, 8))
		crowd.set_agent_desired_velocity(agent, Vector2(60, 0))
		step(128)
		check_near(crowd.get_agent_position(agent), Vector2(it[1], 8), 3)


func test_agents_beyond_the_flow_field_go_straight():
	map(["#"])
	var crowd = add(KasuriCrowd.new(), {target = actor(circle(4), 50, 50), flow_range = 64})
	var agent: int = crowd.spawn(Vector2(500, 50))
	step(32)
	check_near(crowd.get_agent_velocity(agent), Vector2(-60, 0), 0.1)


func test_agents_can_be_found_thrown_and_made_to_hold_an_actor():
	var hero := actor(circle(4), 0, 0)
	var crowd = add(KasuriCrowd.new())
	var agent: int = crowd.spawn(Vector2(30, 0), 3)
	check([crowd.find_nearest_agent(Vector2.ZERO, 99), crowd.find_nearest_agent(Vector2.ZERO, 9)], [agent, 0])
	check(crowd.limit_motion(hero, Vector2(99, 0)), Vector2(20, 0))
	var hit := space.intersect_ray(Vector2(10, 0), Vector2(99, 0))
	check([hit.collider, hit.agent, hit.position], [crowd, agent, Vector2(24, 0)])
	crowd.knock_back(agent, Vector2(0, 20))
	step(64)
	check_near(crowd.get_agent_position(agent), Vector2(30, 20), 0.1)
	check(crowd.get_agents_in_shape(box(2, 2), at(30, 20)), crowd.get_ids())
	check([crowd.get_agent_data(agent), crowd.remove(agent), crowd.has_agent(agent)], [3, true, false])


func test_an_agent_in_solid_rock_is_crushed():
	space.set_dungeon(KasuriDungeon.generate_rooms(1, Vector2i(20, 20)))
	var crowd = add(KasuriCrowd.new())
	var crushed := record(crowd, "crushed")
	var agent: int = crowd.spawn(Vector2(-900, -900))
	step()
	check(crushed, [[agent, null]])


func test_a_ray_sees_a_crowd_in_a_pause():
	add(KasuriCrowd.new()).spawn(Vector2(20, 0))
	step()
	get_tree().paused = true
	var hit := space.intersect_ray(Vector2.ZERO, Vector2(50, 0))
	get_tree().paused = false
	check(hit.has("agent"))
