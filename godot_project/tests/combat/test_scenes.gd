extends "combat_case.gd"
## The addon's scenes, with nothing of the demo's.

signal answered(first, second)

const SCENES = "res://addons/cardwright/scenes/"


func add(scene):
	var view = load(SCENES + scene).instantiate()
	add_child(view)
	return view


func player_of(session, played):
	var player = CombatEventPlayer.new()
	add_child(player)
	player.session = session
	player.handler = func(event):
		played.append(event)
		await get_tree().process_frame
	return player


func test_they_refer_to_nothing_outside_the_addon():
	for file in DirAccess.get_files_at(SCENES):
		var text = FileAccess.get_file_as_string(SCENES + file)
		assert_eq(text.count("res://"), text.count("res://addons/cardwright/"), file)
		assert_false("demo" in text.to_lower() or '"../../' in text, file)


func test_events_are_played_in_order_and_each_waits_for_the_last():
	var session = start_kit()
	var played = []
	var player = player_of(session, played)
	var events = session.end_turn().events + session.end_turn().events
	await get_tree().process_frame
	assert_true(player.is_playing() and played.size() < 3)
	await player.finished
	assert_eq(played, Array(events))


func test_a_reset_drops_the_events_before_it():
	var session = start_duel()
	var played = []
	var player = player_of(session, played)
	session.submit(session.legal_commands()[0])
	session.undo()
	await player.finished
	assert_eq(played.map(func(event): return event.type), ["state_reset"])


func test_another_session_abandons_the_events_of_the_last():
	var played = []
	var player = player_of(start_kit(), played)
	player.session.end_turn()
	player.session = start_duel()
	assert_false(player.is_playing())
	var events = player.session.end_turn().events
	await player.finished
	assert_eq(played, Array(events))


func test_the_player_goes_on_when_its_handler_can_never_finish():
	for wait in [wait_for_tweener, wait_for_signal, wait_deep_down]:
		var sprite = Node.new()
		add_child(sprite)
		var played = []
		var player = player_of(start_kit(), played)
		player.handler = wait_once.bind(played, wait.bind(sprite))
		var events = player.session.end_turn().events
		await frames(10)
		assert_eq(played.size(), 1, "it waits for as long as the handler can still finish")
		sprite.free()
		await frames(10)
		assert_eq([played, player.is_playing()], [Array(events), false])


func wait_once(event, played, wait):
	played.append(event)
	if played.size() == 1:
		await wait.call()


func wait_for_tweener(node):
	await node.create_tween().tween_interval(60).finished


func wait_for_signal(node):
	await node.renamed


func wait_deep_down(node, depth = 2):
	await frames(1)
	if depth > 0:
		await wait_deep_down(node, depth - 1)
		return
	var tween = node.create_tween()
	tween.tween_interval(60)
	await tween.finished


func test_the_player_waits_through_other_tweens_that_die_and_passes_on_what_is_awaited():
	var answers = []
	var player = player_of(start_kit(), [])
	player.handler = func(_event):
		if answers.is_empty():
			var other = create_tween()
			other.tween_interval(60)
			other.kill()
			answers.append(await answered)
			answers.append(await child_entered_tree)
			await create_tween().tween_interval(0.05).finished
			answers.append("done")
	player.session.end_turn()
	await frames(10)
	assert_true(player.is_playing())
	answered.emit(null, 2)
	var child = Node.new()
	add_child(child)
	await player.finished
	assert_eq(answers, [[null, 2], child, "done"])


func frames(count):
	for frame in count:
		await get_tree().process_frame


func test_braces_and_markup_in_a_name_stay_text():
	var shiv = {"displayName": "{amount} [b]{name}"}
	var flow = {"type": "CARD_ZONE_FLOW", "cardZoneFlowId": "add-to-hand", "cardDefinitionId": "shiv", "cardCount": 2}
	write(scratch_path("package.json"), '{"packageId": "a", "version": "1.0.0", "dependencies": ["standard"]}')
	write(scratch_path("cards.json"), JSON.stringify({"shiv": shiv, "forge": {"effects": [flow]}}))
	var view = add("card_view.tscn")
	view.card = CombatContent.open(scratch_path()).describe_card(&"forge")
	assert_contains(view.card.description.text, shiv.displayName)
	assert_eq(view.get_node("%Text").get_parsed_text(), view.card.description.text)


func test_a_card_view_colours_and_explains_a_changed_number():
	var session = start_duel(7)
	while not session.get_zone(&"hand").cards.any(func(card): return card.id == "smash"):
		session.end_turn()
	session.submit(play_of(session, "smash", ["golem"]))
	var view = add("card_view.tscn")
	view.card = session.get_card(held(session, "strike"), &"golem")
	assert_eq(view.get_node("%Text").get_parsed_text(), "Deal 9 damage.")
	assert_contains(view.get_node("%Text").text, "]9[/color]")
	assert_eq(view.get_tooltip(), "Strike\n6 base, x1.5 Vulnerable = 9")


func test_an_actor_view_shows_a_view_and_then_events():
	var session = start_duel()
	session.end_turn()
	session.end_turn()
	var view = add("actor_view.tscn")
	view.show_actor(session.get_actor(&"golem"))
	assert_eq([view.get_node("%Amount").text, view.get_node("%IntentText").text], ["50 / 50", "9"])
	assert_eq(view.get_node("%Statuses").get_child(0).get_node("Stacks").text, "Strength 3")
	view.set_resource("health", "current", 44)
	view.set_status(view.stacks.keys()[0], null, 0)
	assert_eq([view.get_node("%Amount").text, view.get_node("%Statuses").get_child_count()], ["44 / 50", 0])


func test_an_actor_view_shows_a_stun_instead_of_the_attack_that_it_forbids():
	var kinds = {
		"package": {"packageId": "dazed", "version": "1.0.0", "dependencies": ["standard"]},
		"actions": {"claw": {"tags": ["attack"], "effects": [{"type": "DAMAGE", "flatValue": 5}]}},
		"entities": {"hero": {}, "rat": {"statuses": {"stun": 1}, "ai": {"moves": ["claw"]}}},
		"encounters": {"den": {"enemies": ["rat"]}},
		"runs": {"trip": {"playerId": "hero"}},
	}
	for kind in kinds:
		write(scratch_path("dazed/%s.json" % kind), JSON.stringify(kinds[kind]))
	var session = CombatSession.start(CombatContent.open(scratch_path("dazed")), &"trip", 1)
	session.start_encounter(&"den")
	var view = add("actor_view.tscn")
	for shown in ["Stun", "5"]:
		view.show_actor(session.get_actor(&"rat"))
		assert_eq(view.get_node("%IntentText").text, shown)
		session.end_turn()


func test_actor_views_take_their_room_in_a_container():
	var row = HBoxContainer.new()
	add_child(row)
	for actor in start_duel().get_actors():
		var view = load(SCENES + "actor_view.tscn").instantiate()
		row.add_child(view)
		view.show_actor(actor)
	await get_tree().process_frame
	await get_tree().process_frame
	for view in row.get_children():
		assert_true(view.get_node("%Bar").size.x > 100)
		for part in ["%Bar", "%Name", "%Statuses"]:
			assert_true(view.get_global_rect().encloses(view.get_node(part).get_global_rect()), part)


func test_a_large_hand_stays_within_its_width():
	var hand = CombatHandView.new()
	hand.size = Vector2(800, 240)
	add_child(hand)
	for instance in 12:
		hand.add_card(instance, duel.describe_card(&"strike"), Vector2.ZERO)
	hand.remove_card(0, Vector2.ZERO)
	await create_tween().tween_interval(0.4).finished
	assert_eq(hand.get_child_count(), 11)
	assert_near(hand.views[1].position.x, 0, 0.01)
	assert_near(hand.views[11].position.x + hand.views[11].size.x, 800, 0.01)
