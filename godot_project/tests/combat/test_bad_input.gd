extends "combat_case.gd"

const HUGE = 9223372036854775807


func test_what_is_not_a_command_is_refused_and_changes_nothing():
	var session = start_kit()
	var before = session.state_hash()
	var loop = []
	loop.append(loop)
	var commands = [null, 3, "end_turn", ["end_turn"], {}, {"type": "fly"}, {"type": 1}, {1: 2}, self, Vector2.ONE]
	for card in [null, "1", -1, 1.5, NAN, INF, 1e300, HUGE, loop, self]:
		commands.append({"type": "play_card", "card": card})
	commands.append({"type": "play_card", "card": 1, "target": "rat"})
	for command in commands:
		assert_eq(session.submit(command).code, &"invalid_command")
		assert_eq(session.check(command).code, &"invalid_command")
		assert_eq([session.preview(command).ok, session.preview(command).error.code], [false, "invalid_command"])
	loop.clear()
	assert_eq(session.state_hash(), before)


func test_a_command_may_use_any_of_godots_strings_and_arrays():
	var session = start_kit()
	var typed: Array[StringName] = [&"rat"]
	for targets in [typed, PackedStringArray(["rat"]), [&"rat"]]:
		assert_true(session.check({type = &"play_card", card = float(held(session, "jab")), targets = targets}).ok)
	assert_true(session.play_card(held(session, "jab"), typed).ok)


func test_stale_ids_and_extreme_numbers_give_error_values():
	var session = start_kit()
	var jab = held(session, "jab")
	for number in [-1, HUGE, -HUGE, (1 << 32) + jab]:
		for result in [session.play_card(number, ["rat"]), session.pick(number), session.choose([number])]:
			assert_eq([result.code, result.events], [&"invalid_command", []])
		assert_null(session.get_card(number))
	assert_false(session.play_card(999).ok)
	assert_eq(session.play_card(jab, ["bat"]).code, &"unknown_id")
	assert_eq(session.play_card(jab, ["rat"], &"blood").code, &"unknown_id")
	assert_eq(session.start_encounter(&"").code, &"unknown_id")
	assert_eq(session.confirm().code, &"no_choice_pending")
	for view in [session.get_card(jab, &"bat"), session.get_zone(&"hand", &"bat"), session.get_tags(&"bat")]:
		assert_null(view)
	assert_null(session.get_actor(&"ratt"))
	assert_eq(CombatSession.get_read_error(), "unknown_id: there is no actor `ratt`; did you mean `rat`?")


func test_a_wrong_type_is_logged_with_its_parameter_and_leaves_the_session_usable():
	var session = start_kit()
	var before = session.state_hash()
	var typed: Dictionary[String, int] = {"card": 1}
	for call in [
		["play_card", ["jab"], "cannot convert from STRING to INT"],
		["play_card", [null], "cannot convert from NIL to INT"],
		["play_card", [typed], "cannot convert from DICTIONARY to INT"],
		["apply_loadout", [TagSet.new()], "cannot convert to class DeckLoadout"],
	]:
		expect_error(call[2])
		expect_error("Error calling method from 'callv'")
		assert_null(session.callv(call[0], call[1]))
	assert_eq(session.state_hash(), before)
	assert_true(session.submit(play_of(session, "jab")).ok)


func test_a_command_without_fields_refuses_any_other_key():
	var session = start_kit()
	var before = session.state_hash()
	for type in ["end_turn", "concede", "retry", "confirm", "cancel", "advance"]:
		for answer in [session.submit({"type": type, "bogus": null}), session.check({"type": type, "bogus": 1})]:
			assert_eq(answer.code, "invalid_command", type)
			assert_contains(answer.message, "`bogus`")
	assert_eq(session.state_hash(), before)


func test_a_session_that_cannot_start_is_null_with_a_reason():
	for bad_seed in [
		null, "-9223372036854775809", 0.5, NAN, 9007199254740994.0, "", "0x10", "18446744073709551616", [], true
	]:
		assert_null(CombatSession.start(duel, &"duel", bad_seed))
		assert_contains(CombatSession.get_open_error(), "the seed must be")
	assert_null(CombatSession.start(null, &"duel", 1))
	assert_contains(CombatSession.get_open_error(), "`content` is null")
	assert_null(CombatSession.start(duel, &"dual", 1))
	assert_contains(CombatSession.get_open_error(), "did you mean `duel`")
	assert_null(CombatSession.start(duel, &"duel", 1, {"speed": 2}))
	assert_contains(CombatSession.get_open_error(), "`speed`")
	for text in ["", "{}", start_duel().save_text().left(-9)]:
		assert_null(CombatSession.restore(text))
		assert_contains(CombatSession.get_open_error(), "damaged_save")
	assert_eq(CombatSession.start(duel, &"duel", "18446744073709551615", {}).get_run().seed, "18446744073709551615")
	assert_eq(CombatSession.get_open_error(), "")
