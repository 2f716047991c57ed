extends "deck_case.gd"
## A session's loadout, with upgraded, gained and destroyed cards, in memory and through a file.

const SHARPENED = {
	'"Jab", "cost": 0,': '"Jab", "cost": 0, "upgrade": { "patches": [{ "type": "effect_numeric", "value": 3 }] },'
}

var package


func before_each():
	package = patched_trek(SHARPENED)
	trek = CombatContent.open(package)


## It has gained a Smite, which is instance 7.
func start_with_upgraded(instance):
	var session = start_trek()
	succeed(session.upgrade_card(instance, &"jab+"))
	succeed(session.use_action(&"loot"))
	succeed(session.claim(&"reward", 0))
	return session


func reloaded(loadout):
	saved_text(loadout)
	return ResourceLoader.load(scratch_path("saved.tres"), "", ResourceLoader.CACHE_MODE_IGNORE)


func stored(file, replacements = {}):
	var text = FileAccess.get_file_as_string(repository_path("tests/fixtures/loadout/" + file))
	return load(write(scratch_path(file), replaced(text, replacements.merged({TREK: package}))))


func attacks(loadout, field):
	return loadout.get_group(&"attacks").cards.map(func(card): return card.get(field))


func test_a_copy_is_named_as_its_card_view_names_it_in_any_language():
	var french = Translation.new()
	french.locale = TranslationServer.get_locale()
	french.add_message("Jab", "Direct")
	TranslationServer.add_translation(french)
	var session = start_with_upgraded(2)
	assert_eq(session.get_card(2).name, "Direct+")
	for loadout in [session.get_loadout(), reloaded(session.get_loadout())]:
		assert_eq(loadout.get_reserve().map(func(card): return card.name), ["Direct+", "Direct", "Frost", "Smite"])
		assert_eq(Array(loadout.get_reserve()[0].upgrades), ["jab+"])
	TranslationServer.remove_translation(french)


func test_the_file_lists_every_owned_copy():
	var session = start_with_upgraded(3)
	succeed(session.swap_card(&"attacks", 1, 3))
	succeed(session.swap_card(&"attacks", 4, 7))
	var expected = stored("v1-owned-cards.tres")
	assert_eq(saved_text(session.get_loadout()).count(expected.owned_cards), 1)
	assert_eq([expected.get_problems(), attacks(expected, "name")], [[], ["Jab+", "Smite"]])


func test_a_saved_loadout_takes_the_upgraded_copy_in_its_own_run_and_in_another():
	var loadout = stored("v1-owned-cards.tres")
	for upgraded in [3, 2]:
		var session = start_with_upgraded(upgraded)
		var twin = session.branch()
		succeed(session.apply_loadout(loadout))
		succeed(twin.submit({"type": "apply_loadout", "loadout": loadout.to_dictionary()}))
		assert_eq(
			[attacks(session.get_loadout(), "instance"), twin.state_hash()], [[upgraded, 7], session.state_hash()]
		)


func test_a_saved_loadout_keeps_its_plain_copy_and_one_that_was_upgraded_since():
	var session = start_with_upgraded(1)
	succeed(session.swap_card(&"attacks", 1, 3))
	var loadout = reloaded(session.get_loadout())
	succeed(session.apply_loadout(loadout))
	assert_eq(attacks(session.get_loadout(), "instance"), [3, 4])
	succeed(session.upgrade_card(3, &"jab+"))
	succeed(session.apply_loadout(loadout))
	assert_eq(attacks(session.get_loadout(), "instance"), [3, 4])
	assert_not_null(start_trek({"loadout": loadout}), "a run that has no such copy takes any")


func test_a_loaded_loadout_is_edited_over_the_cards_that_it_knew():
	var loadout = stored("v1-owned-cards.tres")
	succeed(loadout.swap_card(&"attacks", &"smite", &"jab", 7, 2))
	for copy in [loadout, loadout.duplicate(), reloaded(loadout)]:
		assert_eq(ids(copy.get_reserve()), ["jab", "kick", "frost", "smite"])
		assert_eq(attacks(copy, "instance"), [2, 3])


func test_an_upgraded_copy_follows_its_card_to_a_new_id():
	patched_trek(SHARPENED.merged({'"jab"': '"poke"'}))
	write(package + "/redirects.json", '{"cards": {"jab": "poke"}}')
	var loadout = stored("v1-owned-cards.tres")
	assert_eq([loadout.get_problems(), attacks(loadout, "upgrades")[0]], [[], PackedStringArray(["poke+"])])


func test_an_edit_keeps_the_copies_that_the_content_lacks_for_now():
	patched_trek(SHARPENED.merged({'"jab"': '"poke"'}))
	var loadout = stored("v1-owned-cards.tres")
	var jabs = Array(loadout.owned_cards.split("\n")).filter(func(line): return "jab" in line)
	succeed(loadout.remove_card(&"attacks", &"smite"))
	assert_eq(jabs.size(), 3)
	for line in jabs:
		assert_contains(loadout.owned_cards, line)
	write(package + "/redirects.json", '{"cards": {"jab": "poke"}}')
	loadout.reload_content()
	assert_eq(attacks(loadout, "upgrades"), [PackedStringArray(["poke+"])])


func test_a_loadout_with_a_gained_card_applies_only_if_it_reports_no_problem():
	var session = start_with_upgraded(3)
	succeed(session.swap_card(&"attacks", 4, 7))
	var restored = CombatSession.restore(session.save_text())
	for loadout in [reloaded(session.get_loadout()), reloaded(restored.get_loadout()), stored("v1-session.tres")]:
		assert_eq(loadout.get_problems(), [])
		succeed(session.apply_loadout(loadout))
	var preset = reloaded(session.get_loadout())
	preset.owned_cards = ""
	assert_eq([codes(preset), session.apply_loadout(preset).code], [["not_owned"], &"invalid_deck"])


func test_a_damaged_list_of_copies_is_named_and_kept():
	var loadout = stored("v1-owned-cards.tres", {"2 jab": "1 jab"})
	assert_eq(loadout.get_problems()[0].message, "line 3 of `owned_cards`, `1 jab`, repeats a number")
	assert_eq(start_with_upgraded(3).apply_loadout(loadout).code, "damaged_loadout")
	assert_contains(saved_text(loadout), "1 jab\n1 jab\n")


func test_a_module_stays_selectable_after_its_starting_card_is_destroyed():
	var session = start_without(6)
	var loadout = session.get_loadout()
	succeed(loadout.choose_module(&"style", &"ice"))
	assert_eq([loadout.get_group(&"style").module, codes(loadout)], [&"ice", ["too_few"]])
	assert_contains(session.choose_module(&"style", &"ice").message, "Style needs at least 1 card, and has 0")


func test_a_saved_loadout_is_let_off_the_same_quota_as_its_session():
	var session = start_without(5)
	var loadout = reloaded(session.get_loadout())
	assert_eq([loadout.get_count(&"style"), loadout.get_problems()], [0, []])
	succeed(session.apply_loadout(loadout))


func start_without(destroyed):
	var step = {"stepId": "burn", "operation": "Destroy", "selection": {"strategy": "Explicit"}}
	var burn = {"flowId": "burn", "allowedInvocations": ["Tool"], "steps": [step]}
	trek = CombatContent.open(patched_trek({'"flows": [': '"flows": [%s,' % JSON.stringify(burn)}))
	var session = start_trek()
	succeed(session.run_flow(&"burn", {"cards": [destroyed], "as_tool": true}))
	return session
