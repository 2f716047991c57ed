extends "../deck/deck_case.gd"
## How Godot's values cross into the extension and back.


func test_typed_containers_work_wherever_plain_ones_do():
	var cards: Array[StringName] = [&"smite"]
	var stacks: Dictionary[StringName, int] = {&"hard": 2}
	var options: Dictionary[String, Variant] = {"excluded_cards": cards, "modifiers": stacks}
	var session = CombatSession.start(trek, &"trek", 1, options)
	assert_eq(session.state_hash(), start_trek({"excluded_cards": ["smite"], "modifiers": {"hard": 2}}).state_hash())
	var decks: Dictionary[String, DeckLoadout] = {"loadout": DeckLoadout.create(TREK, &"trek")}
	assert_not_null(start_trek(decks))
	var count: Dictionary[String, int] = {"count": 1}
	assert_eq(session.run_flow(&"stash", count).message, session.run_flow(&"stash", {"count": 1}).message)

	var command: Dictionary[StringName, String] = {&"type": "start_encounter", &"encounter": "cellar"}
	succeed(session.submit(command))
	var bot: Dictionary[String, String] = {"bot": "greedy"}
	assert_eq(session.suggest_command(bot), session.suggest_command({"bot": "greedy"}))
	var targets: Array[StringName] = [&"rat"]
	succeed(session.play_card(held(session, "jab"), targets))
	assert_not_null(CombatSimulation.start(trek, &"trek", {"encounter": "cellar", "count": 1, "versus": bot}))
	var recording: Dictionary[String, Variant] = {
		"name": "", "package": ".", "run": "trek", "seed": "1", "commands": [command]
	}
	assert_contains(CombatIndex.write_scenario(trek, recording), "cellar")


func test_any_int_is_a_seed():
	var same_bits = {-1: "18446744073709551615", -9223372036854775807 - 1: "9223372036854775808"}
	for number in same_bits:
		var session = start_duel(number)
		assert_eq(session.get_run().seed, same_bits[number])
		for twin in [
			start_duel(same_bits[number]), start_duel(str(number)), CombatSession.restore(session.save_text())
		]:
			assert_eq(twin.state_hash(), session.state_hash())
		assert_false(session.suggest_command({"bot": "random", "seed": number}).is_empty())
		assert_not_null(CombatSimulation.start(duel, &"duel", {"encounter": "duel", "count": 1, "seed": number}))
	assert_null(CombatSimulation.start(duel, &"duel", {"encounter": "duel", "count": -1}))


func test_keys_from_the_game_and_from_content_are_strings():
	var session = start_trek()
	session.set_data("pear", {"plum": [{"fig": 1}], "apple": 2})
	var data = session.get_data()
	var resources = session.get_actor(&"hero").resources
	for fields in [data, data.pear, data.pear.plum[0], resources, trek.get_definition(&"cards", &"jab")]:
		assert_true(fields.keys().all(func(key): return typeof(key) == TYPE_STRING), str(fields))
	var sorted = data.pear.keys()
	sorted.sort()
	assert_eq(sorted, ["apple", "plum"])
