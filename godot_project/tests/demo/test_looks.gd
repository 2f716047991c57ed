extends "demo_case.gd"

const Texts = preload("res://tests/kit/texts.gd")
const WINDOWS = [Vector2i(1280, 720), Vector2i(1280, 1024), Vector2i(3440, 1440)]


func placeholders(text):
	text = RegEx.create_from_string(":plural:[^}]*").sub(text, ":plural", true)
	var found = RegEx.create_from_string("\\{.*?\\}|\\d+").search_all(text).map(func(own): return own.get_string())
	found.sort()
	return found


func test_every_text_has_a_portuguese_one_with_the_same_placeholders_and_numbers():
	var portuguese = load("res://demo/pt.po")
	var reworded = load("res://demo/en.po")
	# The exhaust pile has no name, so it is called after its id.
	var texts = Array(content.get_translatable_texts()) + Texts.of_kit() + Texts.in_folder("res://demo") + ["Exhaust"]
	for text in texts:
		if assert_ne(portuguese.get_message(text), "", text):
			var english = reworded.get_message(text) if reworded.get_message(text) else text
			assert_eq(placeholders(portuguese.get_message(text)), placeholders(english), text)
	for text in portuguese.get_message_list() + reworded.get_message_list():
		assert_true(text in texts, "unused: " + text)


## Statuses change damage and Guard, so a written text must take them from the engine.
func test_every_written_text_has_a_placeholder_for_its_damage_and_guard():
	var session = CombatSession.start(content, &"crossing", 1)
	for kind in ["cards", "actions"]:
		for id in content.get_ids(kind):
			var written = content.get_definition(kind, id).get("description", "")
			var view = content.describe_card(id) if kind == "cards" else session.get_action(id)
			# Both Ends trades what the player picks.
			for number in [] if written.is_empty() or id == "both_ends" else view.description.numbers:
				if number.effect in ["DAMAGE", "MODIFY_RESOURCE"]:
					assert_true("{%d}" % number.index in written or "{%d.total}" % number.index in written, written)


func test_no_option_has_a_number_in_its_label_which_cannot_be_live():
	var labels = []
	for id in content.get_ids(&"cards"):
		for effect in content.get_definition(&"cards", id).effects:
			labels += effect.get("choice", {}).get("options", []).map(func(option): return option.label)
	assert_false(labels.is_empty())
	for label in labels:
		assert_eq(placeholders(label), [], label)


func test_everything_has_a_drawing():
	for kind in ["cards", "entities", "encounters", "status-effects", "relics", "resources", "deck-modules"]:
		for id in content.get_ids(kind):
			var picture = CombatArt.load_texture(content.get_definition(kind, id).get("art", ""))
			assert_true(picture != null and not picture.get_image().is_invisible(), id)


func test_every_card_is_legible_in_both_languages():
	for language in ["en", "pt"]:
		await open_game("", language)
		var view = game.screen.make_card(null)
		game.add_child(view)
		for id in content.get_ids(&"cards"):
			view.card = content.describe_card(id)
			var text = view.get_node("%Text")
			assert_eq(text.get_parsed_text(), view.card.description.text)
			assert_false("?" in view.card.description.text, id)
			assert_true(text.get_theme_font_size(&"normal_font_size") >= 12, "%s in %s" % [id, language])
			assert_true(view.get_node("%Title").get_theme_font_size(&"font_size") >= 12, "%s in %s" % [id, language])


func test_every_keepsake_fits_its_tile_in_both_languages():
	for language in ["en", "pt"]:
		var session = CombatSession.start(content, &"crossing", 1)
		var seen = {}
		var is_given = func(id): return "starting" not in content.describe_status(id, &"relic").tags
		while seen.size() < Array(content.get_ids(&"relics")).filter(is_given).size():
			session.use_action(&"chandler")
			var offered = session.get_offers()[0].items.filter(func(item): return item.kind == &"relic")
			offered = offered.map(func(item): return item.id)
			if not seen.has_all(offered):
				offered.map(func(id): seen[id] = true)
				await open_session(session, language)
				assert_nothing_is_clipped()


func test_many_statuses_stay_above_the_hand_and_their_tip_in_the_window():
	await open_session(squabble(), "pt")
	var view = actor_view("gull_1")
	var ids = content.get_ids(&"status-effects")
	for index in 9:
		view.set_status(100 + index, content.describe_status(ids[index]), 12)
	await settle()
	for badge in view.get_node("%Statuses").get_children():
		assert_true(view.get_global_rect().grow(1).encloses(badge.get_global_rect()))
	move_mouse(spot_on(view))
	await settle()
	assert_true(part("Tip").visible)
	assert_true(game.get_global_rect().encloses(part("Tip").get_global_rect()))


func test_a_lost_turn_is_named_after_the_status_that_the_engine_blames():
	var stunned = start_kit()
	stunned.submit(play_of(stunned, "daze"))
	var denial = of_type(stunned.end_turn().events, "action_denied")[0]
	await open_session(squabble())
	game.screen.table.animate(denial)
	assert_eq(part("Sparks").get_child(-1).text, "Stun")
	await settle()


func test_screens_and_dialogs_fit_any_window_in_both_languages():
	for window in WINDOWS:
		get_window().size = window
		for language in ["en", "pt"]:
			await open_game("3", language)
			for name in ["Help", "Close", "Compendium", "RelicsTab", "Close", "NewRun"]:
				assert_nothing_is_clipped()
				await click(part(name))
			assert_nothing_is_clipped()
			if showing() == "title":
				await click(part("NewRun"))
			await click(part("Modules").get_child(0))
			for name in ["Deck", "Close", "Menu", "Close"]:
				await click(part(name))
				assert_nothing_is_clipped()
			await click(part("Options").get_child(1))
			await click(pile("draw"))
			assert_nothing_is_clipped()
			for name in ["Close", "Deck", "Close"]:
				await click(part(name))
				assert_nothing_is_clipped()
			assert_eq(showing(), "fight")
