extends "match_case.gd"
## `CombatSeat` over a session, deck codes, and the bot that plays a seat.

var session = CombatSession.start(content, &"match", 7)
var north = session.get_seat(&"north")
var south = session.get_seat(&"south")


func test_a_seat_sees_its_own_hand_and_only_the_size_of_the_other():
	session.start_encounter(&"match")
	assert_eq([north.get_id(), north.get_run().seed], [&"north", ""])
	assert_eq(Array(north.get_run().seats), ["north", "south"])
	assert_eq(north.get_zone(&"hand").cards.size(), 4)
	assert_eq([north.get_zone(&"hand", &"south").count, north.get_zone(&"hand", &"south").cards], [4, []])
	assert_eq(north.get_layout().rows[0].size, 7)
	assert_null(session.get_seat(&"east"))


func test_each_seat_is_told_of_a_draw_but_only_one_of_the_card():
	session.start_encounter(&"match")
	var told = {north: [], south: []}
	for seat in told:
		var events = told[seat]
		seat.event_emitted.connect(events.append)
		seat.changed.connect(events.append.bind({"type": "changed"}))
	assert_true(north.end_turn().ok)
	assert_null(of_type(told[north], "card_moved")[0].card)
	assert_not_null(south.get_card(of_type(told[south], "card_moved")[0].card.instance))
	assert_eq([told[north][-1].type, told[south][-1].type], ["changed", "changed"])


func test_a_seat_is_refused_out_of_turn_and_what_only_a_host_may_do():
	session.start_encounter(&"match")
	var before = session.state_hash()
	assert_eq([north.is_awaited(), south.is_awaited(), south.legal_commands().size()], [true, false, 0])
	assert_eq(south.end_turn().code, "not_your_turn")
	assert_false(south.preview({"type": "end_turn"}).ok)
	for command in [
		{"type": "retry"}, {"type": "roll", "minimum": 0, "maximum": 9}, {"type": "concede", "seat": "south"}
	]:
		assert_eq(north.submit(command).code, "not_your_turn", str(command))
	assert_eq(session.state_hash(), before)
	assert_true(south.concede().ok)
	assert_eq([north.get_encounter().outcome, south.get_encounter().outcome], [&"victory", &"defeat"])
	assert_eq(south.get_encounter().winner, "north")


func test_a_spectator_sees_no_hand_and_does_nothing():
	var spectator = session.get_seat()
	session.start_encounter(&"match")
	for hero in [&"north", &"south"]:
		assert_eq(spectator.get_zone(&"hand", hero).cards, [])
	assert_eq([spectator.get_id(), spectator.legal_commands().size(), spectator.concede().ok], [&"", 0, false])
	assert_eq(Array(spectator.get_awaited_seats()), ["north"])


func test_an_undo_resets_every_seat():
	session.start_encounter(&"match")
	north.end_turn()
	var events = []
	south.event_emitted.connect(events.append)
	assert_true(session.undo(true).ok)
	assert_eq(events.map(func(event): return event.type), ["state_reset"])
	assert_eq([north.is_awaited(), south.get_zone(&"hand").count], [true, 4])


func test_a_unit_attacks_as_its_preview_said():
	session.start_encounter(&"match")
	var seat = north
	var is_attack = func(command): return command.type == "use_action" and command.targets[0] in ["north", "south"]
	while not seat.legal_commands().any(is_attack):
		seat.submit(seat.legal_commands()[0])
		seat = north if north.is_awaited() else south
	var attack = seat.legal_commands().filter(is_attack)[0]
	assert_eq([seat.get_actor(attack.actor).hero, seat.get_actor(attack.actor).row], [seat.get_id(), &"front"])
	var foreseen = seat.preview(attack).actors[attack.targets[0]].resources.health
	assert_true(seat.use_action(attack.action, attack.targets, "", [], attack.actor).ok)
	assert_eq(session.get_actor(attack.targets[0]).resources.health.current, foreseen.minimum)
	assert_true(foreseen.minimum < foreseen.before)


func test_a_deck_code_carries_a_deck_and_an_illegal_one_is_refused():
	var usual = DeckLoadout.create(MATCH, &"match")
	var pasted = DeckLoadout.create(MATCH, &"match")
	assert_true(pasted.set_code(code_with("scout", "ogre")).ok)
	assert_false(pasted.is_valid())
	assert_null(CombatSession.start(content, &"match", 1, {"decks": {"south": pasted.get_code()}}))
	assert_false(pasted.set_code(usual.get_code().left(-4)).ok)
	assert_true(pasted.set_code(usual.get_code()).ok)
	assert_eq([pasted.is_valid(), pasted.get_card_ids(&"deck")], [true, usual.get_card_ids(&"deck")])
	assert_not_null(CombatSession.start(content, &"match", 1, {"decks": {"north": usual, "south": usual.get_code()}}))


func test_two_bots_play_a_match_with_a_mulligan_to_its_end():
	var lanes = CombatSession.start(CombatContent.open(LANES), &"match", 1)
	for id in lanes.get_run().seats:
		var bot = CombatBot.new()
		bot.seat = lanes.get_seat(id)
		bot.options = {"effort": 1}
		bot.pause = 0
		add_child(bot)
	lanes.start_encounter(&"match")
	assert_eq(lanes.get_awaited_seats().size(), 2)
	await until(func(): return not lanes.is_in_encounter())
