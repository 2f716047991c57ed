@tool
extends "content_case.gd"


func test_an_edit_changes_only_its_own_value_and_is_one_step():
	var version = history().get_version()
	await enter(["effects", 0, "damage"], "9")
	assert_eq(text(), WRITTEN.replace('"damage": 4', '"damage": 9'))
	assert_eq(history().get_version(), version + 1)
	assert_eq(history().get_current_action_name(), "Set Damage of jab")
	await until(func(): return "9" in page.card_panel.views[0].card.description.text)

	await open("entities", "rat")
	await undo()
	assert_eq(text(), WRITTEN)
	assert_eq([page.browser.id, entry(["effects", 0, "damage"]).field.line.text], ["jab", "4"])
	await redo()
	assert_eq(entry(["effects", 0, "damage"]).field.line.text, "9")


func test_what_is_being_typed_goes_to_its_own_card_when_another_is_opened_or_the_game_is_run():
	await type_into(entry(["cost"]).field.line, "3")
	await open("cards", "kick")
	assert_eq(entry(["cost"]).field.line.text, "2", "a field's letter case does not matter")
	await type_into(entry(["cost"]).field.line, "5")
	assert_true(plugin._build())
	assert_eq(text(), WRITTEN.replace('"cost": 1', '"cost": 3').replace('"COST": 2', '"COST": 5'))


func test_a_number_that_does_not_fit_is_not_written():
	entry(["effects", 0]).add_button.pressed.emit()
	await pick("chance")
	for attempt in [["often", "Enter a number."], ["1.5", "The most is 1."], ["-1", "The least is 0."]]:
		await enter(["effects", 0, "chance"], attempt[0])
		assert_eq([entry(["effects", 0, "chance"]).field.complaint.text, text()], [attempt[1], WRITTEN])
	await enter(["effects", 0, "chance"], "0.25")
	assert_eq(written("cards", "jab").effects[0], {"damage": 4, "chance": 0.25})
	await enter(["effects", 0, "chance"], "")
	assert_eq(text(), WRITTEN)


func test_a_formula_is_completed_and_checked_as_it_is_typed():
	var field = entry(["effects", 0, "damage"]).field
	await type_into(field.line, "2 +")
	assert_true(field.complaint.visible)
	await type_into(field.line, "2 + owner.statuses.stren")
	press(field.line, KEY_TAB)
	assert_true(field.line.text.begins_with("2 + owner.statuses.strength"), field.line.text)
	await enter(["effects", 0, "damage"], "owner.statuses.strenght.stacks")
	assert_contains(field.line.text, "strenght")
	await until(func(): return page.faults.visible)
	assert_true(page.faults.text.begins_with("Effects 1, Damage: "), page.faults.text)
	await open("cards", "kick")
	plugin.problems.open(1)
	assert_eq(page.browser.id, "jab")


func test_effects_are_added_by_name_and_dragged_with_their_comments():
	var list = entry(["effects"]).field
	list.entries[0].caption.force_drag(list._begin_drag(Vector2.ZERO, 0), null)
	var release = InputEventMouseButton.new()
	release.button_index = MOUSE_BUTTON_LEFT
	release.position = list.get_global_rect().end - Vector2(20, 1)
	list.get_viewport().push_input(release)
	await built()
	assert_eq(written("cards", "jab").effects, [{"apply": "weak"}, {"damage": 4}])
	assert_contains(text(), '{ "apply": "weak" }, // then the daze.')
	await undo()
	assert_eq(text(), WRITTEN)

	var version = history().get_version()
	entry(["effects"]).add_button.pressed.emit()
	await pick("apply")
	await pick("burning")
	assert_eq(written("cards", "jab").effects[2], {"apply": "burning"})
	await compiled("status-effects", "burning")
	assert_eq(history().get_version(), version + 1)
	await undo()
	assert_eq([text(), written("status-effects", "burning")], [WRITTEN, null])


func test_a_named_effect_of_the_package_gets_a_form():
	var charge = {"arguments": {"orbs": 1}, "effects": [{"apply": "$charge", "stacks": "$orbs"}]}
	write_json(GAME + "/named-effects.json", {"charge": charge})
	await compiled("named-effects", "charge")
	entry(["effects"]).add_button.pressed.emit()
	await pick("charge")
	await pick("poison")
	await enter(["effects", 2, "orbs"], "3")
	assert_eq(written("cards", "jab").effects[2], {"charge": "poison", "orbs": 3})


func test_tags_choices_maps_and_long_forms_are_edited():
	entry(["tags"]).field.add_button.pressed.emit()
	await pick("ice")
	entry(["tags"]).field.add_button.pressed.emit()
	await pick("fire")
	entry(["tags"]).field.chips[1].pressed.emit()
	await built()
	entry(["rarity"]).field.button.pressed.emit()
	await pick("rare")
	page.form.add_button.pressed.emit()
	await pick("base prices")
	assert_not_null(entry(["basePrices"]))
	entry(["values"]).add_button.pressed.emit()
	await built()
	await type_into(entry(["values", "name"]).caption, "hit")
	press(page, KEY_ENTER)
	await built()
	var jab = written("cards", "jab")
	assert_eq([jab.tags, jab.rarity, jab["values"]], [["attack", "fire"], "Rare", {"hit": 1}])

	await open("runs", "trek")
	entry(["startingCards", 3]).convert(page.form.Shape.Sort.OBJECT)
	await built()
	await enter(["startingCards", 3, "count"], "2")
	assert_eq(written("runs", "trek").startingCards[3], {"cardId": "kick", "count": 2})
	await compiled("runs", "trek", func(run): return run.startingCards[3] is Dictionary)


func test_a_change_from_outside_is_shown_and_never_overwritten():
	await enter(["cost"], "2")
	var outside = text().replace('{ "damage": 4 },', '{ "block": 1 }, { "damage": 4 },')
	write(CARDS_FILE, outside)
	entry(["effects", 0]).remove_button.pressed.emit()
	await built()
	assert_eq(text(), outside, "the form was stale, and would have removed the new effect")
	assert_not_null(entry(["effects", 0, "block"]))
	await undo()
	await redo()
	assert_eq(text(), outside)

	outside = outside.replace("Frost", "Rime")
	write(CARDS_FILE, outside)
	await enter(["cost"], "3")
	assert_eq(text(), outside.replace('"cost": 2', '"cost": 3'))


func test_every_definition_of_standard_has_a_form_and_is_overridden_when_changed():
	for kind in CombatFiles.get_kinds():
		for id in page.package.files.get_ids(kind).slice(0, 2):
			await open(kind, id)
			assert_not_null(page.form.root.field, kind)
	await open("status-effects", "weak")
	assert_true(page.origin.visible)
	await enter(["displayName"], "Feeble")
	await compiled("status-effects", "weak", func(weak): return weak.displayName == "Feeble")
	await undo()
	assert_false(FileAccess.file_exists(GAME + "/status-effects.json"))


func test_an_upgrade_takes_a_plain_number_in_one_step_and_the_value_can_be_renamed():
	entry(["upgrade"]).add_button.pressed.emit()
	await built()
	entry(["upgrade", "values"]).add_button.pressed.emit()
	await pick("damage")
	assert_eq(
		[written("cards", "jab").values, written("cards", "jab").effects[0].damage], [{"damage": 4}, "values.damage"]
	)
	assert_contains(text(), "// First the blow,")
	await until(entry(["upgrade", "values", "damage"]).field.line.has_focus)
	await undo()
	assert_eq(text(), WRITTEN)
	await redo()
	await enter(["upgrade", "values", "damage"], "7")

	var name_line = entry(["values", "damage"]).caption
	await type_into(name_line, "hit")
	press(name_line, KEY_TAB)
	await until(func(): return entry(["values", "hit"]) and entry(["values", "hit"]).field.line.has_focus())
	await compiled("cards", "jab", func(card): return card.get("values", {}).has("hit"))
	assert_contains(watcher().get_content().describe_upgraded_card("jab", ["jab+"]).description.text, "Deal 7 damage")

	await until(func(): return page.card_panel.upgrade_toggle.visible)
	page.card_panel.upgrade_toggle.button_pressed = true
	page.card_panel.try_button.pressed.emit()
	await until(plugin.sandbox_page.stage.is_set)
	var stage = plugin.sandbox_page.stage
	assert_eq(stage.actors[stage.player()].zones[stage.hand][0], "jab with jab+")


func test_a_stop_is_asked_for_as_it_is_added_and_a_typed_name_becomes_an_id():
	await open("runs", "trek")
	entry(["course"]).add_button.pressed.emit()
	await pick("encounter")
	await pick("Rat King")
	assert_eq(written("runs", "trek").course, [{"encounterId": "rat_king"}])
	await compiled("encounters", "rat_king", func(encounter): return encounter.displayName == "Rat King")
