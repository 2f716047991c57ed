extends "deck_case.gd"

var loadout = DeckLoadout.create(TREK, &"trek")


func test_a_new_loadout_has_the_starting_selection():
	assert_eq(ids(loadout.get_groups()), ["attacks", "style"])
	var attacks = loadout.get_group(&"attacks")
	assert_eq([attacks.name, attacks.minimum, attacks.maximum, ids(attacks.cards)], ["Attacks", 2, 3, ["jab", "kick"]])
	assert_eq([loadout.get_count(&"attacks"), loadout.get_count(&"attacks", "jab")], [2, 1])
	assert_eq(ids(loadout.get_reserve()), ["jab", "jab", "frost"])
	assert_eq(loadout.get_group(&"style").module, &"fire")
	assert_eq(ids(loadout.get_group(&"style").modules), ["fire", "ice"])
	assert_true(loadout.is_valid())


func test_cards_are_added_removed_and_swapped_and_modules_chosen():
	succeed(loadout.add_card(&"attacks", &"jab"))
	succeed(loadout.swap_card(&"attacks", &"kick", &"jab"))
	assert_eq(Array(loadout.get_card_ids(&"attacks")), ["jab", "jab", "jab"])
	succeed(loadout.choose_module(&"style", &"ice"))
	assert_eq(ids(loadout.get_reserve()), ["kick", "ember"])
	succeed(loadout.remove_card(&"attacks", &"jab"))
	succeed(loadout.remove_card(&"attacks", &"jab"))
	assert_eq(loadout.get_problems()[0].message, "Attacks needs at least 2 cards, and has 1")
	assert_null(CombatSession.start(trek, &"trek", 1, {"loadout": loadout}))
	assert_contains(CombatSession.get_open_error(), "invalid_deck")


func test_it_says_why_a_card_may_not_go_somewhere_and_never_creates_one():
	var before = loadout.selection
	assert_true(loadout.check_add(&"attacks", &"jab").ok)
	assert_eq(loadout.check_add(&"attacks", &"frost").message, "Frost is not among the cards that Attacks takes")
	var refusals = {"kick": "not_owned", "smite": "not_owned", "frost": "not_in_catalog", "nap": "unknown_card"}
	for card in refusals:
		assert_eq(loadout.check_add(&"attacks", card).code, refusals[card])
		assert_eq(loadout.add_card(&"attacks", card).code, refusals[card])
		assert_eq(loadout.swap_card(&"attacks", &"jab", card).code, refusals[card])
	assert_eq(loadout.add_card(&"tricks", &"jab").code, "unknown_group")
	assert_eq(loadout.add_card(&"attacks", &"jab", -1).code, "invalid_command")
	assert_eq(loadout.choose_module(&"style", &"mud").code, "unknown_module")
	assert_eq(loadout.selection, before)
	loadout.add_card(&"attacks", &"jab")
	assert_eq(loadout.check_add(&"attacks", &"jab").code, "too_many")


func test_check_add_follows_each_way_of_changing_the_loadout():
	var before = loadout.selection
	assert_true(loadout.check_add(&"attacks", &"jab").ok)
	loadout.selection = "[attacks]\njab\njab\nkick"
	assert_eq(loadout.check_add(&"attacks", &"jab").code, "too_many")
	loadout.selection = before
	assert_true(loadout.check_add(&"attacks", &"jab").ok)
	loadout.owned_cards = "1 frost"
	assert_eq(loadout.check_add(&"attacks", &"jab").code, "not_owned")
	loadout.format_version = 99
	assert_eq(loadout.check_add(&"attacks", &"jab").code, "newer_loadout")


func test_each_change_emits_changed_and_a_handler_may_read():
	var counts = []
	loadout.changed.connect(func(): counts.append(loadout.get_count(&"attacks")))
	loadout.add_card(&"attacks", &"frost")
	loadout.choose_module(&"style", &"fire")
	loadout.add_card(&"attacks", &"jab")
	loadout.remove_card(&"attacks", &"kick")
	assert_eq(counts, [3, 2])
	loadout.selection = "[attacks]\njab"
	await get_tree().process_frame
	assert_eq(counts, [3, 2, 1])


func test_a_handler_may_drop_the_loadout():
	loadout.changed.connect(func(): loadout = null)
	assert_true(loadout.add_card(&"attacks", &"jab").ok)
	assert_null(loadout)


func test_threads_may_edit_and_set_properties_at_once():
	var text = loadout.selection
	var work = func(_index):
		for repeat in 200:
			loadout.swap_card(&"attacks", &"kick", &"jab")
			loadout.get_groups()
			loadout.selection = text
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(work, 4, 4, true))
	assert_eq(loadout.selection, text)


func test_a_duplicate_is_independent():
	for copy in [loadout.duplicate(), loadout.duplicate(true)]:
		succeed(copy.add_card(&"attacks", &"jab"))
		assert_eq([copy.get_count(&"attacks"), loadout.get_count(&"attacks")], [3, 2])
	var kept = loadout.duplicate()
	loadout.choose_module(&"style", &"ice")
	assert_eq(kept.get_group(&"style").module, &"fire")


func test_a_loadout_without_content_or_policy_says_so():
	assert_eq(codes(DeckLoadout.new()), ["invalid_content"])
	assert_null(DeckLoadout.create("res://content/duel", &"duel"))
	assert_contains(DeckLoadout.get_read_error(), "no_deck_policy")
	assert_null(start_duel().get_loadout())
	loadout.run_id = &"hike"
	assert_eq(codes(loadout), ["unknown_id"])
	assert_eq(loadout.get_count(&"attacks"), 2)
