extends "demo_case.gd"
## What the player sees past a raised card, and behind a choice.


func drawn_rect(control):
	return control.get_global_transform() * Rect2(Vector2.ZERO, control.size)


func open_fight(encounter, language = "en"):
	var session = CombatSession.start(content, &"crossing", 1)
	session.start_encounter(encounter)
	await open_session(session, language)


## Plays a card that asks something, with 2 Footing.
func open_question(id, language):
	var session = staged(id, {"dexterity": 2})
	session.advance(1)
	await open_session(session, language)
	await click(card_view(id))
	assert_eq(showing(), "choice")


func assert_raising_hides_no_actor(view):
	view.release_focus()
	view.grab_focus()
	await settle()
	var card = drawn_rect(view.face).merge(drawn_rect(view.get_node("%Cost")))
	var tip = part("Tip")
	assert_true(card.size.y > view.size.y * 1.1 and game.get_global_rect().encloses(card), view.card.id)
	assert_false(tip.visible and tip.get_global_rect().intersects(drawn_rect(view.face)), view.card.id)
	for cover in [card, tip.get_global_rect()] if tip.visible else [card]:
		for actor in part("Field").actors.values():
			assert_true(cover.position.y >= actor.get_global_rect().end.y, "%s: %s" % [view.card.id, cover])


func test_every_creature_and_its_intent_stand_between_the_bar_and_a_raised_card():
	for encounter in content.get_ids(&"encounters"):
		await open_fight(encounter)
		for actor in part("Field").actors.values():
			assert_true(part("Field").get_global_rect().encloses(actor.get_global_rect()), actor.id)
			for name in ["%Intent", "%Bar", "%Statuses"]:
				assert_true(actor.get_global_rect().grow(1).encloses(drawn_rect(actor.get_node(name))), actor.id + name)
		for view in part("Hand").views.values():
			await assert_raising_hides_no_actor(view)


## Each card is at its wordiest: refused, with an affinity if it takes one, and with numbers to account for.
func test_no_raised_card_or_its_tip_hides_an_actor_in_either_language():
	var ids = Array(content.get_ids(&"cards"))
	for language in ["en", "pt"]:
		await open_fight(&"last_steps", language)
		var view = part("Hand").views.values()[2]
		# The fight would put the real card back.
		for connection in view.focus_entered.get_connections():
			if connection.callable.get_object() == game.screen:
				view.focus_entered.disconnect(connection.callable)
		for id in ids:
			var session = staged(id, {"strength": 2, "weak": 1, "dexterity": 2, "tangled": 1})
			for _copy in 8 if "hook" in content.describe_card(id).tags else 0:
				session.use_action(&"tar")
				session.choose([session.get_pending_choice().candidates[0]])
			session.start_encounter(&"squabble")
			view.card = session.get_card(held(session, id))
			view.is_dimmed = true
			await assert_raising_hides_no_actor(view)


func test_options_are_shown_with_the_live_numbers_of_their_card():
	await open_question(&"slack_water", "en")
	assert_eq(part("Detail").text, "Choose: gain 13 Guard, or draw 3.")
	await click(part("Cards").get_child(0))
	assert_eq(game.play.get_player().resources.block.current, 13)
	assert_fight_matches_session()


func test_a_choice_is_put_aside_and_taken_up_with_its_ticks_by_any_device():
	for language in ["en", "pt"]:
		await open_question(&"tide_tables", language)
		await click(part("Cards").get_child(1))
		var before = game.play.session.state_hash()
		for toggle in [
			func(): await click(part("Look" if showing() == "choice" else "Answer")),
			press_key.bind(KEY_F),
			press_pad.bind(JOY_BUTTON_RIGHT_STICK)
		]:
			for expected in ["fight", "choice"]:
				await toggle.call()
				assert_eq(showing(), expected)
				assert_nothing_is_clipped()
		assert_eq(part("Cards").get_children().map(func(view): return view.is_ticked), [false, true, false])
		assert_eq(game.play.session.state_hash(), before)
		await click(part("Confirm"))
		assert_eq([showing(), part("EndTurn").visible, game.play.picks.size()], ["fight", true, 0])
		assert_fight_matches_session()


func test_a_player_who_looks_can_read_everything_and_play_nothing():
	await open_question(&"slack_water", "en")
	var before = game.play.session.state_hash()
	await click(part("Look"))
	assert_eq(part("Abilities").get_child(0).modulate.a, 1.0)
	move_mouse(spot_on(actor_view("gull_1")))
	await settle()
	assert_true(part("Tip").visible)
	await press_key(KEY_E)
	await click(pile("draw"))
	await click(part("Close"))
	await click(part("Hand").views.values().filter(func(view): return not view.disabled)[0])
	assert_eq([showing(), game.play.session.state_hash()], ["choice", before])


func test_a_choice_on_the_map_greys_out_no_way():
	var session = CombatSession.start(content, &"crossing", 1)
	session.use_action(&"wire")
	await open_session(session)
	assert_eq([showing(), part("Look").visible], ["choice", false])
	assert_eq(part("Options").get_children().map(func(tile): return tile.is_dimmed), [false, false])


func test_the_map_holds_still_while_a_card_is_wired():
	var session = squabble()
	while session.get_course().stop < 2 or not session.get_offers().is_empty():
		session.submit(session.suggest_command({"bot": "greedy"}))
	await open_session(session)
	var ways = part("Options").get_children()
	await click(ways[2])
	assert_eq([showing(), part("Options").get_children()], ["choice", ways])
	var overlaps = []
	var note = func(): overlaps.append(part("Options").visible or part("Heading").visible)
	game.screen.child_entered_tree.connect(func(_card): note.call_deferred())
	await click(part("Cards").get_child(0))
	assert_eq([overlaps, part("Options").visible, part("Heading").text], [[false], true, "Choose your way"])


func test_a_choice_that_is_put_aside_can_be_saved_and_undone():
	await open_question(&"slack_water", "en")
	for name in ["Look", "Menu", "Leave", "Continue"]:
		await click(part(name))
	assert_eq([showing(), part("Detail").text], ["choice", "Choose: gain 13 Guard, or draw 3."])
	for name in ["Look", "Undo"]:
		await click(part(name))
	assert_eq([game.play.session.get_pending_choice(), part("EndTurn").visible], [null, true])
	assert_fight_matches_session()
