@tool
extends "editor_case.gd"

const STARTING = ["Attacks||2 of 2–3", "Jab|Deal 4 damage.|×2", "Style|fire ▾|1 of 1"]

var deck
var path
var page
var reserve
var groups


func before_each():
	await super()
	path = "res://deck_%d.tres" % Time.get_ticks_usec()
	EditorInterface.set_main_screen_editor("Cardwright")
	plugin.subject.open_run(GAME, &"trek")
	page = plugin.deck_page
	reserve = page.reserve.list
	groups = page.groups
	page.reserve.scope.select(1)
	page.create_deck(path)
	deck = plugin.subject.deck
	await settle()


func test_a_drag_is_one_step_that_is_undone_redone_saved_and_reopened():
	assert_eq(rows(groups).slice(0, 3), STARTING)
	assert_eq(titles(reserve), ["Frost", "Jab", "Kick"])
	var version = history().get_version()
	assert_true(await drag(reserve, "Kick", groups, "Attacks"))
	assert_eq(attacks(), ["jab", "jab", "kick"])
	assert_eq(rows(groups)[0], "Attacks||3 of 2–3")
	assert_eq(Array(page.details.curve.values), [1.0, 2.0, 1.0])
	assert_eq(history().get_current_action_name(), "Add Kick to Attacks")
	assert_eq(history().get_version(), version + 1)

	history().undo()
	await settle()
	assert_eq(rows(groups).slice(0, 3), STARTING)
	assert_true(page.save_button.disabled)
	history().redo()
	await settle()
	assert_eq(titles(reserve), ["Frost", "Jab"])
	assert_false("kick" in FileAccess.get_file_as_string(path))
	assert_contains(plugin._get_unsaved_status(""), path)

	page.save_button.pressed.emit()
	assert_contains(FileAccess.get_file_as_string(path), "[attacks]\njab\njab\nkick\n")
	assert_eq(plugin._get_unsaved_status(""), "")
	EditorInterface.set_plugin_enabled("cardwright", false)
	await enable_plugin()
	EditorInterface.edit_resource(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE))
	await settle()
	assert_ne(plugin.subject.deck, deck)
	assert_eq(titles(plugin.deck_page.groups).slice(0, 3), ["Attacks", "Jab", "Kick"])


func test_a_refused_move_shows_its_reason_and_leaves_no_step():
	var version = history().get_version()
	assert_false(await drag(reserve, "Frost", groups, "Attacks"))
	assert_true(page.gestures.bubble.visible)
	assert_eq(page.gestures.bubble.text, "Frost is not among the cards that Attacks takes.")
	await press(reserve, "Kick", KEY_2)
	assert_eq(page.gestures.bubble.text, "Kick is not among the cards that Style takes.")
	assert_eq(history().get_version(), version)
	assert_eq(attacks(), ["jab", "jab"])


func test_keys_add_remove_and_swap_and_a_drop_on_a_full_group_swaps():
	await press(reserve, "Jab", KEY_ENTER)
	assert_eq(attacks(), ["jab", "jab", "jab"])
	assert_true(await drag(reserve, "Kick", groups, "Jab"))
	assert_eq(attacks(), ["jab", "jab", "kick"])
	history().undo()
	await settle()
	assert_eq(attacks(), ["jab", "jab", "jab"])
	await press(groups, "Jab", KEY_DELETE)
	await press(groups, "Jab", KEY_DELETE)
	assert_eq(page.verdict.text, "Attacks needs at least 2 cards, and has 1.")
	await press(reserve, "Kick", KEY_ENTER, true)
	assert_eq(attacks(), ["kick"])


func test_choosing_a_module_is_one_step():
	groups.clicked.emit(titles(groups).find("Style"))
	var menu = groups.find_children("*", "PopupMenu", false, false)[0]
	menu.index_pressed.emit(1)
	menu.hide()
	await settle()
	assert_eq(rows(groups).slice(2), ["Style|ice ▾|1 of 1", "Frost||×1"])
	history().undo()
	assert_eq(Array(deck.get_card_ids(&"style")), ["ember"])


func test_the_reserve_is_searched_and_filtered():
	page.reserve.search.text = "7 DAM"
	page.reserve.search.text_changed.emit("")
	assert_eq(titles(reserve), ["Kick"])
	page.reserve.search.clear()
	page.reserve.filter_by_tag("attack")
	assert_eq(titles(reserve), ["Jab", "Kick"])
	page.reserve.cost.select(2)
	page.reserve.cost.item_selected.emit(2)
	assert_eq(titles(reserve), ["Jab"])


func test_a_card_of_the_catalogue_joins_the_run_and_the_deck_in_one_step():
	write_json(
		GAME + "/cards.json", CARDS.merged({"left hook": {"displayName": "Hook", "cost": 3, "tags": ["attack"]}})
	)
	var runs = FileAccess.get_file_as_string(GAME + "/runs.json")
	page.reserve.scope.select(0)
	await until(func(): return "Hook" in titles(reserve))
	assert_false(await drag(reserve, "Hook", groups, "Style"))
	assert_true(await drag(reserve, "Hook", groups, "Attacks"))
	await until(func(): return "left hook" in watcher().get_content().get_definition(&"runs", &"trek").startingCards)
	assert_eq([attacks(), page.verdict.text], [["jab", "jab", "left hook"], "The deck is ready to play."])
	history().undo()
	assert_eq([attacks(), FileAccess.get_file_as_string(GAME + "/runs.json")], [["jab", "jab"], runs])


func test_markup_shows_as_text():
	groups.select(3)
	assert_eq(page.details.text.get_parsed_text(), "[b]Ember[/b]   cost 0\n[color=red]Warm[/color] <i>%s</i>")


func test_the_deck_is_edited_under_the_last_good_content_and_follows_the_next():
	write(GAME + "/cards.json", "{ broken")
	await until(func(): return not watcher().is_valid())
	await press(reserve, "Kick", KEY_1)
	assert_eq(attacks(), ["jab", "jab", "kick"])
	write_json(GAME + "/cards.json", CARDS.merged({"kick": {"displayName": "Stomp", "cost": 2}}, true))
	await until(func(): return "Stomp" in titles(groups))
	assert_eq(rows(groups)[2], "Stomp|Stomp is not among the cards that Attacks takes.|×1")


func test_opening_another_deck_loses_no_edit():
	await press(reserve, "Kick", KEY_1)
	deck = null
	plugin.subject.open_run(GAME, &"trek")
	plugin._save_external_data()
	assert_contains(FileAccess.get_file_as_string(path), "kick")


func test_a_deck_that_was_only_looked_at_is_not_saved_over_a_changed_file():
	plugin.screen.show_page(plugin.tags_page)
	plugin.subject.open_deck(deck)
	var pulled = FileAccess.get_file_as_string(path).replace("jab\njab\n", "jab\nkick\n")
	assert_contains(pulled, "kick")
	write(path, pulled)
	plugin._save_external_data()
	assert_eq(FileAccess.get_file_as_string(path), pulled)
	DirAccess.remove_absolute(path)
	plugin._save_external_data()
	assert_false(FileAccess.file_exists(path))


func test_a_file_that_changes_under_unsaved_edits_replaces_them_only_if_the_user_says_so():
	await press(reserve, "Kick", KEY_1)
	await pull("jab\njab\njab")
	assert_eq(attacks(), ["jab", "jab", "kick"])
	plugin._save_external_data()
	assert_false("kick" in FileAccess.get_file_as_string(path), "nor is the file written over meanwhile")
	await answer("Keep My Edits")
	assert_eq([attacks(), page.save_button.disabled], [["jab", "jab", "kick"], false])

	await pull("jab")
	await answer("Load the File")
	assert_eq([attacks(), page.save_button.disabled], [["jab"], true])
	history().undo()
	await settle()
	assert_eq([attacks(), page.save_button.disabled], [["jab", "jab", "kick"], false])
	page.save_button.pressed.emit()
	await pull("jab\nkick")
	assert_eq([attacks(), question()], [["jab", "kick"], null], "without edits there is nothing to ask")


func test_undo_and_redo_show_the_deck_that_they_change():
	await press(reserve, "Kick", KEY_1)
	for step in [history().undo, history().redo]:
		plugin.subject.open_run(GAME, &"trek")
		plugin.screen.show_page(plugin.tags_page)
		EditorInterface.set_main_screen_editor("2D")
		step.call()
		await settle()
		assert_eq([plugin.subject.deck, page.is_visible_in_tree()], [deck, true])
	assert_contains(titles(groups), "Kick")


func test_a_deleted_deck_closes_and_its_unsaved_edits_can_be_saved_again():
	await press(reserve, "Kick", KEY_1)
	DirAccess.remove_absolute(path)
	await scan()
	assert_ne(plugin.subject.deck, deck)
	plugin._save_external_data()
	assert_false(FileAccess.file_exists(path))
	await answer("Save It Again")
	assert_eq(plugin.subject.deck, deck)
	assert_contains(FileAccess.get_file_as_string(path), "kick")

	await press(groups, "Kick", KEY_DELETE)
	# As the FileSystem dock deletes.
	deck.resource_path = ""
	DirAccess.remove_absolute(path)
	await scan()
	assert_eq([plugin.subject.deck == deck, question(), plugin._get_unsaved_status("")], [false, null, ""])


func test_a_card_that_is_dropped_on_a_stale_row_replaces_it():
	deck.selection = "[attacks]\njab\npunch\n[style: fire]\nember"
	await settle()
	assert_true(await drag(reserve, "Kick", groups, "punch"))
	assert_eq([attacks(), page.verdict.text], [["jab", "kick"], "The deck is ready to play."])


func test_the_inspector_offers_the_runs_once_the_content_path_is_set():
	var blank = DeckLoadout.new()
	EditorInterface.inspect_object(blank, "", true)
	await settle()
	var editors = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	var names = editors.map(name_of)
	var runs = editors[names.find(&"run_id")].find_children("*", "OptionButton", true, false)[0]
	assert_true(runs.disabled)
	editors[names.find(&"content_path")].emit_changed(&"content_path", GAME)
	await settle()
	assert_eq([runs.disabled, runs.item_count], [false, 1])


func test_disabling_the_plugin_frees_the_owners_of_its_threads():
	plugin.simulate_page.launcher.count.value = 100_000_000
	page.simulation_requested.emit()
	var owners = [watcher().get_instance_id(), plugin.simulate_page.launcher.simulation.get_instance_id()]
	EditorInterface.set_plugin_enabled("cardwright", false)
	await settle()
	assert_eq(owners.map(is_instance_id_valid), [false, false])
	await enable_plugin()


func test_the_inspector_offers_the_runs_and_shows_the_text_only_when_it_is_damaged():
	var inspector = EditorInterface.get_inspector()
	var shown = func(): return inspector.find_children("*", "EditorProperty", true, false).map(name_of)
	assert_false(&"selection" in shown.call())
	var runs = inspector.find_children("*", "EditorProperty", true, false)[shown.call().find(&"run_id")]
	assert_eq(runs.find_children("*", "OptionButton", true, false)[0].get_item_text(0), "trek")
	deck.selection = "jab"
	deck.notify_property_list_changed()
	await until(func(): return &"selection" in shown.call())
	assert_eq(page.notice_text.text, "Line 1 of `selection`, `jab`, comes before the first `[group]`.")


func test_simulating_shows_the_open_deck_beside_the_one_before_and_can_be_cancelled():
	# Two Jabs deal 8 a turn, so the rat's 20 health last three turns and it bites twice. With Kick and Jab, once.
	var simulate = plugin.simulate_page
	simulate.launcher.count.value = 20
	await finish_simulation()
	assert_eq([simulate.latest.win_rate.text, simulate.previous.win_rate.text], ["100.0% won", "–"])
	# Wilson's interval for 20 of 20 begins at 20 / (20 + 1.96 ^ 2).
	assert_eq(simulate.latest.figures.text, "95% interval: 83.9% to 100.0%\nOn average 24.0 health left, 3.0 turns")
	plugin.screen.show_page(page)
	await press(reserve, "Kick", KEY_1)
	await finish_simulation()
	var chart = simulate.histogram
	assert_eq([chart.labels[chart.values.find(1.0)], chart.labels[chart.earlier_values.find(1.0)]], ["27–28", "23–24"])

	simulate.launcher.count.value = 100_000_000
	page.simulation_requested.emit()
	await until(func(): return not simulate.latest.result.is_complete)
	assert_true(simulate.launcher.progress.visible)
	assert_true(simulate.latest.source.text.ends_with(" so far"))
	simulate.launcher.button.pressed.emit()
	await until(func(): return simulate.launcher.button.text == "Simulate")
	assert_eq(simulate.previous.result.mean_health, 27.0)
	assert_true(simulate.latest.source.text.ends_with(", then cancelled"))
	simulate.launcher.count.value = 20
	await finish_simulation()
	assert_true(simulate.previous.source.text.ends_with(", then cancelled"))
	assert_true(simulate.latest.source.text.ends_with(", 20 fights"))


## Changes the file as another program would, and has Godot reload it as it does when its window is entered.
func pull(new_attacks):
	write_deck(path, new_attacks)
	EditorInterface.get_resource_filesystem().resources_reload.emit(PackedStringArray([path]))
	await settle()


func question():
	var dialogs = get_tree().root.find_children("*", "AcceptDialog", true, false)
	return dialogs.filter(func(dialog): return dialog.title == "Cardwright" and dialog.visible).pop_back()


func answer(text):
	if assert_not_null(question()):
		(
			question()
			. find_children("*", "Button", true, false)
			. filter(func(own): return own.text == text)[0]
			. pressed
			. emit()
		)
	await settle()


func finish_simulation():
	page.simulation_requested.emit()
	await until(func(): return plugin.simulate_page.launcher.button.text == "Simulate")


func name_of(editor):
	return editor.get_edited_property()


func attacks():
	return Array(deck.get_card_ids(&"attacks"))


func history():
	var manager = plugin.get_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(deck))


## Gives whether the drop was allowed.
func drag(from, card, to, target):
	var data = page.gestures.begin_drag(from.row_rect(titles(from).find(card)).get_center(), from)
	var spot = to.row_rect(titles(to).find(target)).get_center()
	var is_allowed = page.gestures.can_drop(spot, data, to)
	if is_allowed:
		page.gestures.drop(spot, data, to)
	page.notification(NOTIFICATION_DRAG_END)
	await settle()
	return is_allowed


func press(list, card, keycode, with_shift = false):
	list.grab_focus()
	list.select(titles(list).find(card))
	var key = InputEventKey.new()
	key.keycode = keycode
	key.physical_keycode = keycode
	key.shift_pressed = with_shift
	key.pressed = true
	list.get_viewport().push_input(key)
	await settle()
