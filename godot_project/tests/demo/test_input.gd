extends "demo_case.gd"


func health_of(id):
	var pool = game.play.session.get_actor(id).resources.health
	return pool.current - pool.maximum


func focus_card(id, move_right):
	for _step in 6:
		if get_viewport().gui_get_focus_owner() != card_view(id):
			await move_right.call()
	assert_true(card_view(id).has_focus())


## From the title to a strike at the second gull, its undoing and the next round.
func play_with(press, accept, cancel, right, undo, proceed, menu):
	await open_game("3")
	# The first press only shows the focus.
	await press.call(cancel)
	for expected in ["modules", "map"]:
		await press.call(accept)
		assert_eq(showing(), expected)
	await press.call(right)
	await press.call(accept)
	await focus_card(&"boathook", press.bind(right))
	for button in [accept, cancel]:
		await press.call(button)
	assert_eq([showing(), part("Aim").source], ["fight", null])
	for button in [accept, right, accept]:
		await press.call(button)
	assert_eq([health_of(&"gull_1"), health_of(&"gull_2")], [0.0, -6.0])
	await press.call(undo)
	assert_eq(health_of(&"gull_2"), 0)
	assert_fight_matches_session()
	for button in [menu, proceed]:
		await press.call(button)
	assert_eq([showing(), game.play.session.get_encounter().round], ["menu", 1])
	for button in [cancel, proceed]:
		await press.call(button)
	assert_eq([showing(), game.play.session.get_encounter().round], ["fight", 2])


func test_the_keyboard_alone_plays():
	await play_with(press_key, KEY_ENTER, KEY_ESCAPE, KEY_RIGHT, KEY_Z, KEY_E, KEY_ESCAPE)


func test_a_controller_alone_plays():
	await play_with(
		press_pad, JOY_BUTTON_A, JOY_BUTTON_B, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_X, JOY_BUTTON_Y, JOY_BUTTON_START
	)


func test_a_turn_ended_from_its_button_leaves_the_next_on_a_card():
	await open_session(squabble())
	await press_key(KEY_RIGHT)
	part("EndTurn").grab_focus()
	await press_key(KEY_ENTER)
	assert_eq(game.play.session.get_encounter().round, 2)
	assert_true(get_viewport().gui_get_focus_owner() is CombatCardView)


func test_a_right_click_stops_aiming_and_goes_back():
	await open_session(squabble())
	for opener in [card_view(&"boathook"), pile("draw"), part("Menu")]:
		await click(opener)
		assert_true(part("Aim").source != null or game.dialog != null)
		push_button(Vector2(640, 120), true, MOUSE_BUTTON_RIGHT)
		push_button(Vector2(640, 120), false, MOUSE_BUTTON_RIGHT)
		await settle()
		assert_eq([showing(), part("Aim").source], ["fight", null])


func test_a_long_list_follows_the_keys_and_holds_still_under_the_mouse():
	await open_session(CombatSession.start(content, &"crossing", 3))
	get_window().size = Vector2i(1280, 780)
	await click(part("EditDeck"))
	var card = game.dialog.grids.lamp.get_child(0)
	var place = card.global_position
	move_mouse(place + Vector2(40, 4))
	await settle()
	assert_eq([card.has_focus(), card.global_position], [true, place])
	await press_key(KEY_RIGHT)
	assert_true(card.get_global_rect().end.y < part("Close").global_position.y)


func test_a_reward_counts_its_picks_and_belongs_to_the_stop_that_gave_it():
	var session = squabble()
	finish(session)
	await open_session(session)
	await click(part("Items").get_child(0).get_child(0))
	assert_eq([part("Detail").text, part("Place").text], ["You may take 1 more.", "Stop 1 of 12"])
	await click(part("Leave"))
	assert_eq(part("Place").text, "Stop 2 of 12")


func test_a_card_dropped_on_nothing_is_not_played():
	await open_session(squabble())
	var before = game.play.session.state_hash()
	await drag(card_view(&"boathook"), Vector2(640, 120))
	await drag(card_view(&"oilskin"), Vector2(200, 680))
	assert_eq(game.play.session.state_hash(), before)


func test_aiming_foretells_the_wound_and_a_second_click_deals_it():
	await open_session(squabble())
	await click(card_view(&"boathook"))
	move_mouse(spot_on(actor_view("gull_2")))
	var health = game.play.session.get_actor(&"gull_2").resources.health.current
	assert_eq(actor_view("gull_2").get_node("%Amount").text, "%d  ›  %d" % [health, health - 6])
	await click(actor_view("gull_2"))
	assert_eq(health_of(&"gull_2"), -6)


func test_pointing_at_an_enemy_explains_its_intent():
	await open_session(squabble())
	await click(card_view(&"oilskin"))
	move_mouse(spot_on(actor_view("gull_1")))
	await settle()
	assert_true(part("Tip").visible)
	assert_contains(part("Tip").get_node("Text").get_parsed_text(), "5 base, -5 Guard = 0")


func test_a_player_who_never_waits_for_an_animation_breaks_nothing():
	await open_session(squabble())
	var random = RandomNumberGenerator.new()
	random.seed = 2
	for _step in 400:
		var top = game.dialog if game.dialog != null else part("Below")
		var buttons = top.find_children("*", "BaseButton", true, false).filter(
			func(own): return own.is_visible_in_tree() and own.name not in [&"Quit", &"Window", &"Pace", &"NewRun"]
		)
		var spot = spot_on(buttons[random.randi() % buttons.size()])
		move_mouse(spot)
		push_button(spot, true)
		push_button(spot, false)
		await get_tree().process_frame
		if not game.play.events.is_playing() and showing() == "fight":
			assert_fight_matches_session()
	await settle()


func test_a_new_hand_cannot_be_undone():
	await open_session(squabble())
	await click(part("EndTurn"))
	assert_true(part("Undo").disabled)


func test_the_deck_is_edited_within_its_policy():
	var session = squabble()
	finish(session)
	session.advance()
	var gained = session.get_offers()[0].items[0].id
	session.claim(&"spoils", 0)
	session.dismiss(&"spoils")
	await open_session(session)
	await click(part("EditDeck"))
	await click(part("Modules").get_child(2))
	await click(game.dialog.grids.kit.get_child(0))
	assert_false(part("Problem").visible)
	await click(game.dialog.grids.kit.get_child(0))
	assert_true(part("Problem").visible)
	await click(part("Close"))
	assert_eq(part("Toast").text, "That would leave your deck too small or too large.")
	await click(part("EditDeck"))
	assert_eq([game.dialog.grids.kit.get_child_count(), part("Reserve").get_child_count()], [8, 1])
	var deck = game.play.session.get_loadout()
	assert_eq([deck.get_count(&"kit", &"boathook"), deck.get_count(&"kit", gained)], [3, 1])
	assert_eq(deck.get_group(&"lamp").module, &"storm_jar")
	await click(part("Reserve").get_child(0))
	assert_eq(game.play.session.get_loadout().get_count(&"kit", &"boathook"), 4)


func test_a_damaged_save_falls_back_on_the_one_before():
	await open_session(squabble())
	var before = game.play.session.state_hash()
	await click(card_view(&"oilskin"))
	game.play.finish_saving()
	write(scratch_path("run.save"), "{")
	await open_game()
	await click(part("Continue"))
	assert_eq([showing(), game.play.session.state_hash()], ["fight", before])
	assert_contains(part("Toast").text, "damaged")


func test_a_save_that_cannot_be_opened_leaves_the_title_up():
	write(scratch_path("run.save"), "{")
	await open_game()
	await click(part("Continue"))
	assert_eq([showing(), part("Toast").text], ["title", "The save cannot be opened."])
