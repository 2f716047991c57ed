extends "match_case.gd"
## The kit's match, worked with the mouse and the keyboard.

const Templates = preload("res://addons/cardwright/editor/project/starter/templates.gd")
const Venue = preload("res://addons/cardwright/kit/match/venue.gd")

var _seen = {}


func test_the_template_is_played_to_its_end_against_the_bot():
	var files = Templates.match_game()
	for path in files:
		write(scratch_path(path), files[path].replace("res://game", scratch_path()))
	await open(_prepare(ResourceLoader.load(scratch_path("game.tscn")).instantiate()), "1")
	assert_nothing_is_clipped()
	await click(part("Copy"))
	await click(part("Bot"))
	await _play_out()
	assert_true(_seen.has_all(["play_card", "use_action", "end_turn"]), str(_seen))
	assert_eq(part("Heading").text, "Victory" if game.play.seat.get_encounter().winner == "north" else "Defeat")
	await click(part("Close"))
	assert_false(part("Continue").visible)
	assert_eq(game.content.get_revision(), content.get_revision())


func test_two_at_one_screen_play_slots_and_a_mulligan_behind_a_curtain():
	await open(_match_of(LANES), "2")
	await click(part("OneScreen"))
	assert_eq([showing(), game.play.seat], ["curtain", null])
	assert_eq(part("Heading").text, "Hand over to West")
	await click(part("Ready"))
	assert_eq(game.screen.table.field.slots.size(), 8)
	await pick(game.dialog.question.candidates.slice(0, 2))
	assert_eq(showing(), "curtain")
	await _play_out()
	assert_true(_seen.has_all(["curtain", "choice", "slot", "use_action"]), str(_seen))


func test_a_match_is_left_continued_with_the_keyboard_and_given_up():
	await open(_match_of(MATCH), "1")
	await click(part("Bot"))
	await press_key(KEY_E)
	await _wait_for_turn()
	var hand = game.play.seat.get_zone(&"hand").cards.map(func(card): return card.id)
	await press_key(KEY_ESCAPE)
	await click(part("Leave"))
	await open(_match_of(MATCH))
	await click(part("Continue"))
	assert_eq(game.play.seat.get_zone(&"hand").cards.map(func(card): return card.id), hand)
	_assert_board_matches_seat()
	await press_key(KEY_ESCAPE)
	await click(part("Concede"))
	assert_eq([showing(), part("Heading").text, part("Detail").text], ["ending", "Defeat", "South wins the match."])


func test_the_lobby_says_what_is_wrong_with_a_deck_an_address_or_the_content():
	await open(_match_of(MATCH))
	var complaints = []
	game.play.complained.connect(complaints.append)
	for code in ["nonsense", code_with("scout", "ogre")]:
		part("Deck").text = code
		await click(part("Bot"))
	await click(part("Join"))
	assert_eq([showing(), complaints.size()], ["lobby", 3])
	assert_contains(complaints[0], "deck code")
	assert_contains(complaints[1], "Ogre")
	assert_contains(complaints[2], "address")
	await open(_match_of(scratch_path("none")))
	assert_true(part("Problems").visible and not part("Choices").visible)


func test_a_guest_joins_by_address_and_waits_for_a_host_that_leaves_and_comes_back():
	await open(_match_of(MATCH), "1")
	await click(part("Host"))
	assert_eq(showing(), "waiting")
	var guest = _join_as_guest(game)
	await until(func(): return guest.play.seat != null and showing() == "board")
	await settle()
	_assert_board_matches_seat()
	assert_eq([part("Turn").text, part("Clock").text.is_empty()], ["Your turn", false])
	game.show_title()
	await until(guest.venue.is_cut_off)
	assert_true(game.continue_match())
	await until(func(): return game.play.seat != null and game.venue.get_seats("present").size() == 2)
	await settle()
	await click(part("EndTurn"))
	await until(guest.play.seat.is_awaited)
	guest.free()
	await until(func(): return part("Away").text == "South is away")


func test_a_game_that_only_hosts_opens_another_match_when_its_players_have_left():
	await open(_match_of(MATCH))
	assert_true(game.start_match(Venue.Mode.SERVE))
	var first = game.venue.line.network.get_match(Venue.MATCH)
	var guests = [_join_as_guest(game), _join_as_guest(game)]
	await until(func(): return guests.all(func(guest): return guest.play.seat != null))
	guests[0].play.submit({"type": "concede"})
	await until(func(): return guests.all(func(guest): return not guest.play.seat.is_in_encounter()))
	guests.map(func(guest): guest.show_title())
	await until(func(): return game.venue.line.network.get_match(Venue.MATCH) != first)


func _match_of(path):
	var made = CombatMatchGame.new()
	made.content_path = path
	made.set_anchors_preset(Control.PRESET_FULL_RECT)
	return _prepare(made)


func _prepare(made):
	made.ticket_path = scratch_path("ticket")
	made.bind_address = LOOPBACK
	made.port = 0
	made.bot_options = {"bot": "random"}
	return made


func _join_as_guest(host):
	host.port = host.venue.line.multiplayer.multiplayer_peer.host.get_local_port()
	var guest = _match_of(MATCH)
	for property in ["save_path", "profile_path", "mods_path", "settings_path", "ticket_path"]:
		guest.set(property, "")
	guest.hide()
	add_child(guest)
	assert_true(guest.start_match(Venue.Mode.JOIN, [], "%s:%d" % [LOOPBACK, host.port]))
	return guest


func _wait_for_turn():
	await until(
		func(): return showing() != "board" or (game.play.seat.is_awaited() and not game.play.seat.is_waiting())
	)
	await settle()


## A bot chooses each of the player's commands, which is then given by dragging or by clicking, in turn.
func _play_out():
	var count = 0
	await _wait_for_turn()
	while showing() != "ending" and _failures.is_empty():
		_seen[showing()] = true
		count += 1
		if showing() == "curtain":
			await click(part("Ready"))
		elif showing() == "choice":
			await pick(game.dialog.question.candidates.slice(0, game.dialog.question.minimum))
		else:
			_assert_board_matches_seat()
			var before = game.venue.line.network.get_match(Venue.MATCH).get_session().state_hash()
			var command = game.play.seat.suggest_command({"bot": "greedy"})
			await _give(command, count % 2 == 0)
			assert_ne(game.venue.line.network.get_match(Venue.MATCH).get_session().state_hash(), before, str(command))
		await _wait_for_turn()


func _give(command, is_dragged):
	_seen[command.type] = true
	if command.type == "end_turn":
		await click(part("EndTurn"))
		return
	var field = game.screen.table.field
	var source = part("Hand").views[command.card] if command.has("card") else field.pieces[command.actor]
	var target = null if command.targets.is_empty() else field.pieces.get(command.targets[0])
	if target == null and not command.targets.is_empty():
		target = field.slots[command.targets[0]]
		_seen.slot = true
	var is_aimed = not game.screen._targets_of(source).is_empty()
	if is_dragged and (is_aimed or command.has("card")):
		await drag(source, spot_on(target) if is_aimed else Vector2(640, 200))
	else:
		await click(source)
		if is_aimed:
			await click(target)
	while showing() == "choice" and game.dialog.subject != null and _failures.is_empty():
		var question = game.dialog.question
		await pick([{"action": StringName(command.action)}] if question.key.is_empty() else command[question.key])


func _assert_board_matches_seat():
	var seat = game.play.seat
	var table = game.screen.table
	assert_eq(Array(table.hand.views.keys()), seat.get_zone(&"hand").cards.map(func(card): return card.instance))
	assert_eq([table.near.backs, table.far.backs], [0, seat.get_zone(&"hand", table.far.holder).count])
	assert_eq(table.near.orbs.keys(), ["mana"] as Array[String])
	assert_eq(table.near.orbs.mana.count, seat.get_actor(seat.get_run().player).resources.mana.current)
	assert_eq(table.field.pieces.size(), seat.get_actors().size())
	var taken = []
	for actor in seat.get_actors():
		var piece = table.field.pieces[actor.id]
		var rect = piece.get_global_rect()
		assert_eq(float(piece.get_node("%Health").text), actor.resources.health.current)
		assert_eq(rect.get_center().y > table.field.get_global_rect().get_center().y, actor.seat == seat.get_id())
		assert_false(taken.any(rect.intersects), "%s overlaps" % actor.id)
		taken.append(rect)
	for view in table.hand.views.values():
		assert_eq(view.get_node("%Title").text, view.card.name)
