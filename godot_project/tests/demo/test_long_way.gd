extends "demo_case.gd"
## The generated acts, and what lies around a run: unlocks, difficulties, share codes and mods.

const BOT = {"bot": "greedy"}
const SMUGGLERS = "content/mods/smugglers"


## The first run of the greedy bot, from seed 1 on, as it is when `is_wanted` first holds.
func find(is_wanted):
	for run_seed in range(1, 40):
		var session = CombatSession.start(content, &"causeway", run_seed)
		while not session.get_run().is_over and not session.get_course().is_complete:
			if is_wanted.call(session):
				return session
			session.submit(session.suggest_command(BOT))
	fail("no run comes to that")


func is_shopping(session):
	return session.get_offers().any(func(offer): return offer.id == &"chandler")


func has_grog(session):
	return session.get_actor(&"keeper").statuses.any(func(own): return own.id == &"grog" and own.stacks == 1)


func pearls():
	return game.play.get_player().resources.pearls.current


func type_code(code):
	await click(part("Code"))
	part("Code").clear()
	for letter in code:
		var event = InputEventKey.new()
		event.unicode = letter.unicode_at(0)
		await _tap(event)


func install(source, target):
	DirAccess.make_dir_recursive_absolute(target)
	for file in DirAccess.get_files_at(source):
		DirAccess.copy_absolute(source.path_join(file), target.path_join(file))
	for folder in DirAccess.get_directories_at(source):
		install(source.path_join(folder), target.path_join(folder))


func test_a_run_is_played_with_the_mouse_and_unlocks_the_second_character():
	var run_seed = find(func(session): return session.get_course().stop == 12).get_run().seed
	await open_game("", "en", &"netmender")
	assert_true(part("NewRun").disabled)
	await open_game(run_seed, "en", &"causeway")
	game.career.profile.unlock(content, &"ledger")
	await click(part("NewRun"))
	game.follow_session()
	await settle()
	var seen = await play_run(BOT)
	assert_true(seen.has_all(["map", "fight", "offer", "story"]), str(seen))
	assert_contains(part("Earned").text, "The Netmender")
	var code = game.play.session.get_share_code()

	await open_game("", "pt", &"netmender")
	assert_false(part("NewRun").disabled)
	assert_nothing_is_clipped()
	await click(part("Profile"))
	assert_contains(part("History").get_child(1).text, code)
	assert_nothing_is_clipped()


func test_a_stone_on_the_map_is_entered_by_pressing_it():
	await open_session(CombatSession.start(content, &"causeway", 1))
	var course = game.play.session.get_course()
	var stones = part("Route").get_children()
	assert_eq(stones.size(), course.stops.slice(0, 9).reduce(func(sum, stop): return sum + stop.options.size(), 0))
	await click(stones[-1])
	assert_eq(showing(), "map", "the boss cannot be entered yet")
	await click(stones[1])
	assert_eq([showing(), game.play.session.get_course().stops[0].taken], ["fight", 1])


func test_the_chandler_buys_a_card():
	await open_session(find(is_shopping))
	var before = pearls()
	var sale = game.play.session.get_offers()[0].sales[0]
	await click(part("Sell"))
	assert_nothing_is_clipped()
	await click(part("Items").get_child(0).get_child(0))
	assert_eq([pearls(), game.play.session.get_card(sale.card)], [before + sale.price.pearls, null])


func test_a_potion_is_drunk_or_thrown_away_from_the_top_bar():
	var is_ready = func(own): return has_grog(own) and own.check({"type": "use_action", "action": "grog.use"}).ok
	var session = find(func(own): return own.is_in_encounter() and is_ready.call(own))
	var health = session.get_actor(&"keeper").resources.health
	for answer in 2:
		await open_session(session)
		await click(game.hud._relics.grog)
		await click(part("Cards").get_child(answer))
		var expected = minf(health.current + (12 if answer == 0 else 0), health.maximum)
		assert_eq([has_grog(game.play.session), game.play.get_player().resources.health.current], [false, expected])


func test_a_friends_code_starts_the_same_run_at_a_difficulty_that_is_not_open():
	var theirs = CombatSession.start(content, &"causeway", 99, {"difficulty": 2})
	await open_game()
	await type_code("nonsense")
	assert_true(part("NewRun").disabled)
	await type_code(theirs.get_share_code().to_lower())
	assert_contains(part("Difficulty").text, "Neap Tide")
	await click(part("NewRun"))
	assert_eq(game.play.session.state_hash(), theirs.state_hash())


func test_mods_are_loaded_with_their_pictures_and_words_and_can_be_switched_off():
	install(repository_path(SMUGGLERS), scratch_path("mods/a"))
	write(scratch_path("mods/b/package.json"), '{"packageId": "b", "version": "1"}')
	write(scratch_path("mods/b/cards.json"), '{"x": {"art": "user://script.tres"}}')
	await open_game("", "pt")
	var cutlass = game.content.describe_card(&"cutlass")
	assert_eq([cutlass.name, CombatArt.load_texture(cutlass.art).get_size()], ["Alfanje", Vector2(320, 192)])
	var session = CombatSession.start(game.content, &"causeway", 1)
	session.advance()
	session.save_file(game.save_path)
	session = null
	await click(part("Mods"))
	assert_nothing_is_clipped()
	assert_eq(game.content.get_mods().map(func(mod): return mod.is_loaded), [true, false])
	assert_contains(part("List").get_child(3).text, "user://script.tres")
	await click(part("List").get_child(0))
	assert_eq([game.content.describe_card(&"cutlass"), CombatArt.load_texture(cutlass.art)], [null, null])

	await click(part("Close"))
	await click(part("Continue"))
	assert_eq([showing(), game.play.session.get_mods()[0].id], ["fight", "smugglers"])
	assert_contains(part("Toast").text, "smugglers")


func test_a_damaged_profile_gives_way_to_the_one_before():
	var profile = CombatProfile.new()
	profile.unlock(content, &"netmender")
	for _copy in 2:
		profile.save_file(scratch_path("profile.save"))
	write(scratch_path("profile.save"), "{")
	await open_game("", "en", &"netmender")
	assert_false(part("NewRun").disabled)
	assert_contains(part("Toast").text, "damaged")
