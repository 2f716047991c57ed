extends "combat_case.gd"


func after_each():
	Engine.time_scale = 1.0


func open_demo():
	Engine.time_scale = 50.0
	var demo = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	demo.first_seed = "7"
	add_child(demo)
	await demo.events.finished
	return demo


func assert_screen_matches_session(demo):
	var hand = demo.session.get_zone(&"hand").cards.map(func(card): return card.instance)
	assert_eq(Array(demo.table.hand.views.keys()), hand)
	for pile in demo.table.piles:
		assert_eq(int(demo.table.piles[pile].count), demo.session.get_zone(pile).count, pile)
	for actor in demo.session.get_actors():
		for resource in actor.resources:
			assert_eq(demo.table.actors[actor.id].get_resource(resource), actor.resources[resource], resource)


func test_events_alone_keep_the_screen_true_through_a_fight_and_a_restart():
	var demo = await open_demo()
	while demo.session.is_in_encounter():
		assert_screen_matches_session(demo)
		var playable = demo.table.hand.views.values().filter(func(view): return view.card.is_playable)
		(demo.get_node("EndTurn") if playable.is_empty() else playable[0]).pressed.emit()
		await demo.events.finished
	assert_true(demo.get_node("Ending").visible)
	demo.get_node("Ending/Again").pressed.emit()
	await demo.events.finished
	assert_false(demo.get_node("Ending").visible)
	assert_screen_matches_session(demo)


func test_a_hero_who_only_waits_is_defeated():
	var demo = await open_demo()
	while demo.session.is_in_encounter():
		demo.get_node("EndTurn").pressed.emit()
		await demo.events.finished
	# 0 + 6 + 9 + 12 + 15 + 18 + 21 is the first sum to reach 80.
	assert_eq([demo.get_node("Ending/Outcome").text, demo.session.get_encounter().round], ["Defeat", 7])


func test_the_bot_prints_a_whole_fight():
	var run = run_godot(["--", "--bot", "--seed=7"])
	assert_eq(run.status, 0)
	assert_contains(run.output, "The duel ends in")
	assert_false("ERROR" in run.output or "WARNING" in run.output, run.output)
