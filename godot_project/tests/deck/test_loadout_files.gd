extends "deck_case.gd"


func test_the_file_has_one_card_per_line_whatever_the_order_of_edits():
	var loadout = DeckLoadout.create(TREK, &"trek")
	loadout.choose_module(&"style", &"ice")
	loadout.add_card(&"attacks", &"jab")
	var expected = FileAccess.get_file_as_string(fixture()).get_slice("[resource]", 1)
	assert_eq(saved_text(loadout).get_slice("[resource]", 1), expected)


func test_version_one_loads_and_play_never_alters_it():
	var path = fixture()
	var text = FileAccess.get_file_as_string(path)
	var loadout = load(path)
	var selection = loadout.selection
	var session = start_trek({"loadout": loadout})
	succeed(session.choose_module(&"style", &"fire"))
	succeed(session.apply_loadout(loadout))
	session.start_encounter(&"cellar")
	assert_eq(hand(session), ["frost", "jab", "jab", "kick"])
	session.concede()
	assert_eq(loadout.selection, selection)
	assert_eq(FileAccess.get_file_as_string(path), text)


func test_it_survives_reordering_of_the_starting_cards():
	var order = {'"jab", "jab", "jab", "kick", "ember", "frost"': '"frost", "kick", "jab", "ember", "jab", "jab"'}
	var path = patched_trek(order)
	var loadout = load(fixture({TREK: path}))
	assert_eq(loadout.get_problems(), [])
	assert_eq(ids(loadout.get_reserve()), ["ember", "jab"])
	var session = CombatSession.start(CombatContent.open(path), &"trek", 1, {"loadout": loadout})
	session.start_encounter(&"cellar")
	assert_eq(hand(session), ["frost", "jab", "jab", "kick"])


func test_entries_that_the_content_lacks_are_kept_and_reported():
	var loadout = load(fixture({TREK: patched_trek({'"kick"': '"boot"', '"style"': '"school"'})}))
	for code in ["unknown_card", "unknown_group"]:
		assert_contains(codes(loadout), code)
	assert_eq(loadout.get_group(&"attacks").cards[2].problem.message, "the content has no card `kick`")
	succeed(loadout.remove_card(&"attacks", &"jab"))
	assert_contains(saved_text(loadout), "[attacks]\njab\nkick\n")
	assert_contains(saved_text(loadout), "[style: ice]\nfrost\n")
	var pruned = loadout.duplicate()
	succeed(pruned.drop_stale_groups())
	assert_false(codes(pruned).has("unknown_group"))
	patched_trek({})
	loadout.reload_content()
	assert_eq(loadout.get_problems(), [])


func test_a_newer_version_is_reported_and_left_alone():
	var loadout = load(fixture({"format_version = 1": "format_version = 2"}))
	assert_eq(codes(loadout), ["newer_loadout"])
	assert_eq(loadout.get_groups().size(), 0)
	assert_eq(loadout.remove_card(&"attacks", &"jab").code, "newer_loadout")
	assert_eq(start_trek().apply_loadout(loadout).code, "newer_loadout")
	assert_null(start_trek({"loadout": loadout}))
	assert_contains(saved_text(loadout.duplicate()), "format_version = 2")


func test_a_line_that_cannot_be_read_is_named_and_kept():
	var loadout = load(fixture({"kick": "<<<<<<< ours"}))
	assert_eq(codes(loadout), ["damaged_loadout"])
	assert_contains(loadout.get_problems()[0].message, "line 5")
	assert_false(loadout.add_card(&"attacks", &"kick").ok)
	assert_contains(saved_text(loadout), "<<<<<<< ours")


func test_it_loads_on_a_loader_thread():
	var path = fixture()
	assert_eq(ResourceLoader.load_threaded_request(path, "", true), OK)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await get_tree().process_frame
	var loadout = ResourceLoader.load_threaded_get(path)
	assert_eq(Array(loadout.get_card_ids(&"attacks")), ["jab", "jab", "kick"])
	var worker = Thread.new()
	worker.start(loadout.is_valid)
	assert_true(worker.wait_to_finish())


func test_it_follows_the_redirects_of_its_cards_groups_modules_and_run():
	var path = patched_trek({'"kick"': '"boot"', '"style"': '"school"', '"ice"': '"rime"'})
	write(path + "/runs.json", FileAccess.get_file_as_string(path + "/runs.json").replace('{ "trek"', '{ "hike"'))
	var redirects = {
		"cards": {"kick": "stomp", "stomp": "boot"},
		"deck-groups": {"style": "school"},
		"deck-modules": {"ice": "rime"},
		"runs": {"trek": "hike"},
	}
	write(path + "/redirects.json", JSON.stringify(redirects))
	var loadout = load(fixture({TREK: path}))
	assert_eq([loadout.get_problems(), loadout.get_count(&"attacks", "boot")], [[], 1])
	var session = CombatSession.start(CombatContent.open(path), loadout.run_id, 1, {"loadout": loadout})
	succeed(session.apply_loadout(loadout))
	succeed(session.submit({"type": "apply_loadout", "loadout": loadout.to_dictionary()}))
	session.start_encounter(&"cellar")
	assert_eq(hand(session), ["boot", "frost", "jab", "jab"])
	succeed(loadout.remove_card(&"attacks", &"jab"))
	assert_contains(saved_text(loadout), "[attacks]\nboot\njab\n\n[school: rime]\n")
