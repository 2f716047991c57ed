@tool
extends "content_case.gd"

const Kinds = preload("res://addons/cardwright/editor/content/kinds.gd")
const DECK = "res://deck.tres"
const NEVER_EMPTY = ["encounters", "reward-pools", "maps", "rooms", "encounter-tables", "stories"]


func test_the_browser_lists_searches_and_shows_uses():
	assert_eq(titles(page.browser.list), ["[b]Ember[/b]", "Frost", "Jab", "Kick"])
	await type_into(page.browser.search, "heavy")
	await settle()
	assert_eq(titles(page.browser.list), ["Kick"])
	press(page, KEY_ENTER)
	await built()
	assert_eq(rows(page.uses.list), ["trek|Run|"])
	page.uses.list.clicked.emit(0)
	assert_eq([page.browser.kind, page.browser.id, page.browser.search.text], ["runs", "trek", ""])


func test_a_first_card_status_and_enemy_have_no_problem_and_neither_has_any_starter():
	var version = history().get_version()
	await confirm(page.commands.create("cards"), "Fire Ball!")
	assert_eq([page.browser.id, entry(["displayName"]).field.line.text], ["fire_ball", "Fire Ball!"])
	await confirm(page.commands.create("status-effects"), "Burn")
	await confirm(page.commands.create("entities"), "Wolf")
	assert_eq(history().get_version(), version + 3)
	await compiled("encounters", "wolf")
	await undo()
	assert_eq([written("entities", "wolf"), written("actions", "wolf_attack")], [null, null])

	for kind in Kinds.COMMON:
		for starter in Kinds.STARTERS.get(kind, {}).values() + ([] if kind in NEVER_EMPTY else [[]]):
			assert_true(page.package.create(kind, "new_%d" % history().get_version(), "New", starter))
	page.package.create("cards", "last", "Last", [])
	await compiled("cards", "last")


func test_a_taken_id_is_refused_and_duplicating_and_deleting_are_undone():
	var dialog = page.commands.copy("cards", "jab")
	dialog.name_line.text = "Kick"
	dialog.name_line.text_changed.emit("")
	assert_true(dialog.get_ok_button().disabled)
	await confirm(dialog, "Hook")
	assert_eq(written("cards", "hook"), written("cards", "jab").merged({"displayName": "Hook"}, true))
	page.browser.list.grab_focus()
	press(page, KEY_DELETE)
	await built()
	assert_null(written("cards", "hook"))
	await undo()
	assert_eq(page.browser.id, "hook")
	await undo()
	assert_eq(text(), WRITTEN)


func test_a_rename_reaches_content_tests_and_decks_and_is_one_step():
	var test = GAME + "/tests/jab.json"
	write(test, '{ "packages": [".."], "actors": { "hero": { "hand": ["jab"] }, "rat": {} }, "steps": [] }')
	write_deck(DECK)
	write_deck("res://closed.tres")
	await scan()
	var deck = load(DECK)
	plugin.subject.open_deck(deck)
	deck.add_card(&"attacks", &"kick")
	var runs = text(GAME + "/runs.json")

	await confirm(page.commands.rename("cards", "jab"), "Left Hook")
	await compiled("cards", "left_hook")
	assert_eq(text(), WRITTEN.replace('"jab"', '"left_hook"').replace("Jab", "Left Hook"))
	assert_eq(text(GAME + "/runs.json"), runs.replace("jab", "left_hook"))
	assert_contains(text(test), '["left_hook"]')
	assert_eq(watcher().get_content().get_current_id(&"cards", &"jab"), &"left_hook")
	assert_contains(deck.selection, "left_hook\nleft_hook\nkick\n", "the unsaved edit is kept")
	for file in [DECK, "res://closed.tres"]:
		assert_contains(text(file), "[attacks]\nleft_hook\nleft_hook\n\n")

	await undo()
	assert_eq([text(), text(GAME + "/runs.json"), page.browser.id], [WRITTEN, runs, "jab"])
	assert_contains(text("res://closed.tres"), "[attacks]\njab\njab\n")
	assert_contains(deck.selection, "jab\njab\nkick\n")
	assert_false(FileAccess.file_exists(GAME + "/redirects.json"))
	DirAccess.remove_absolute(test)


func test_a_new_card_is_given_art_added_to_the_deck_and_tried():
	write_deck("res://mine.tres")
	Image.create_empty(8, 8, false, Image.FORMAT_RGB8).save_png(scratch_path("hook.png"))
	await scan()
	var deck = load("res://mine.tres")
	plugin.subject.open_deck(deck)
	await confirm(page.commands.create("cards"), "Hook")
	page.use_dropped_file(scratch_path("hook.png"))
	await compiled("cards", "hook", func(card): return "art" in card)
	assert_eq(page.card_panel.views[0].card.art, "res://art/hook.png")
	assert_eq(FileAccess.get_md5("res://art/hook.png"), FileAccess.get_md5(scratch_path("hook.png")))

	var runs = text(GAME + "/runs.json")
	page.card_panel.add_button.pressed.emit()
	await compiled("runs", "trek", func(run): return "hook" in run.startingCards)
	assert_eq([Array(deck.get_card_ids(&"attacks")), deck.get_problems()], [["hook", "jab", "jab"], []])
	page.card_panel.add_button.pressed.emit()
	assert_contains(page.card_panel.note.text, "3")
	assert_eq(written("runs", "trek").startingCards.count("hook"), 1, "a refused card is not added to the run")
	await undo()
	assert_eq([Array(deck.get_card_ids(&"attacks")), text(GAME + "/runs.json")], [["jab", "jab"], runs])

	page.card_panel.try_button.pressed.emit()
	assert_true(plugin.sandbox_page.is_visible_in_tree())


func test_a_sheet_comes_back_without_a_difference_and_a_changed_cell_is_one_step():
	var sheet = scratch_path("cards.csv")
	page.commands.export_sheet("cards").file_selected.emit(sheet)
	await until(func(): return FileAccess.file_exists(sheet))
	var version = history().get_version()
	await page.package.import_sheet("cards", sheet)
	assert_eq([text(), history().get_version()], [WRITTEN, version])
	await settle()

	write(sheet, text(sheet).replace("Jab", "Poke"))
	page.commands.import_sheet("cards").file_selected.emit(sheet)
	await until(func(): return entry(["displayName"]).field.line.text == "Poke")
	assert_eq([text(), history().get_version()], [WRITTEN.replace("Jab", "Poke"), version + 1])
	await undo()
	assert_eq(text(), WRITTEN)


func test_a_relic_and_an_entity_are_shown_as_the_game_shows_them():
	write_json(GAME + "/relics.json", {"urn": {"triggers": [{"boundary": "EndEncounter", "effects": [{"heal": 4}]}]}})
	await compiled("relics", "urn")
	await open("relics", "urn")
	assert_contains(page.portrait.text.text, "heal 4")
	await open("entities", "hero")
	assert_eq(page.portrait.picture.texture, CombatArt.of_entity(watcher().get_content().describe_entity("hero"), true))
	await open("cards", "jab")
	assert_false(page.portrait.visible)
