extends "deck_case.gd"


func win(session):
	succeed(session.start_encounter(&"cellar"))
	for card in ["jab", "kick"]:
		succeed(session.submit(play_of(session, card)))
	assert_eq(session.get_encounter().outcome, &"victory")


func test_a_whole_run():
	var session = start_trek()
	win(session)
	succeed(session.use_action(&"loot"))
	var offer = session.get_offers()[0]
	assert_eq([offer.id, offer.picks_left, offer.items[0].kind, offer.items[0].name], [&"reward", 1, &"card", "Smite"])
	succeed(session.claim(offer.id, 0))
	var loadout = session.get_loadout()
	succeed(loadout.swap_card(&"attacks", &"jab", &"smite"))
	assert_eq(session.get_loadout().get_count(&"attacks", "smite"), 0)
	succeed(session.apply_loadout(loadout))

	succeed(session.start_encounter(&"cellar"))
	assert_eq(hand(session), ["ember", "kick", "smite"])
	assert_eq(session.get_encounter().deck_composition.groups, {"attacks": [4, 7], "style": [5]})
	succeed(session.play_card(held(session, "ember")))
	var restored = CombatSession.restore(JSON.stringify(JSON.parse_string(session.save_text())))
	assert_eq(restored.state_hash(), session.state_hash())
	var choice = restored.get_pending_choice()
	assert_eq(Array(choice.labels), ["Warm", "Blaze"])
	assert_eq(succeed(restored.pick(choice.candidates[1])).events, session.pick(choice.candidates[1]).events)
	assert_eq(ids(restored.get_actor(&"hero").statuses), ["strength"])

	succeed(restored.end_turn())
	assert_eq(restored.get_actor(&"hero").resources.health.current, 27)
	succeed(restored.concede())
	assert_true(restored.get_run().is_over)
	succeed(restored.retry())
	assert_eq(restored.get_actor(&"hero").resources.health.current, 30)
	succeed(restored.choose_module(&"style", &"ice"))
	succeed(restored.start_encounter(&"cellar"))
	assert_eq(hand(restored), ["frost", "kick", "smite"])

	var before = restored.state_hash()
	succeed(restored.submit(play_of(restored, "smite")))
	assert_false(restored.is_in_encounter())
	var heard = []
	restored.event_emitted.connect(func(event): heard.append(event.type))
	succeed(restored.undo())
	assert_eq(heard, ["state_reset"])
	assert_eq(restored.state_hash(), before)
	assert_eq(restored.get_journal().back().hash, before)


func test_a_sessions_loadout_and_its_duplicates_know_the_owned_copies():
	var session = start_trek()
	session.use_action(&"loot")
	session.claim(&"reward", 0)
	var loadout = session.get_loadout()
	for copy in [loadout.duplicate(), loadout.duplicate(true)]:
		succeed(copy.add_card(&"attacks", &"smite"))
		succeed(copy.swap_card(&"attacks", &"jab", &"jab", 1, 3))
		var forecast = session.preview({"type": "apply_loadout", "loadout": copy.to_dictionary()})
		assert_eq(forecast.deck.after.groups.attacks.cards.size(), 3)
		succeed(session.apply_loadout(copy))
		var cards = session.get_loadout().get_group(&"attacks").cards
		assert_eq(cards.map(func(card): return card.instance), [3, 4, 7])
	assert_eq(ids(loadout.get_reserve()), ["jab", "jab", "frost", "smite"])


func test_the_deck_changes_only_in_its_window():
	var content = CombatContent.open(patched_trek({"OutsideCombat": "Preparation"}))
	var session = CombatSession.start(content, &"trek", 1)
	assert_eq(session.check_deck_window().code, "edit_window_closed")
	succeed(session.set_preparation(true))
	assert_true(session.check_deck_window().ok and session.get_run().is_preparing)
	assert_eq(session.apply_loadout(null).code, "invalid_command")
	session.start_encounter(&"cellar")
	assert_eq(session.check_deck_window().code, "in_encounter")
	assert_eq(session.apply_loadout(session.get_loadout()).code, "in_encounter")


func test_start_options_add_modifiers_and_exclude_rewards():
	var session = start_trek(JSON.parse_string('{"modifiers": {"hard": 2}, "excluded_cards": ["smite"]}'))
	assert_eq(session.get_actor(&"hero").statuses.map(func(own): return [own.id, own.stacks]), [[&"hard", 2]])
	session.use_action(&"loot")
	assert_eq(ids(session.get_offers()[0].items), ["jab"])
	succeed(session.dismiss(&"reward"))
	assert_eq(session.claim(&"reward", 0).code, "offer_unavailable")
	assert_null(start_trek({"excluded_relics": ["crown"]}))
	assert_contains(CombatSession.get_open_error(), "crown")


func test_the_games_data_and_rolls_are_in_the_save():
	var session = start_trek()
	succeed(session.set_data("map", {"floor": 3, "path": [0.5, "left"]}))
	assert_eq(session.set_data("spot", Vector2.ONE).code, "invalid_command")
	var restored = CombatSession.restore(session.save_text())
	assert_eq(restored.get_data(), {"map": {"floor": 3, "path": [0.5, "left"]}})
	assert_eq(succeed(restored.roll(1, 1000000)).events, session.roll(1, 1000000).events)
	assert_eq(session.roll(-7, -7).events[0].value, -7)
	assert_eq(session.roll_weighted([0, 0, 2.5]).events[0].value, 2)
	assert_eq(session.roll(0, 1 << 32).code, "invalid_command")
	session.set_data("map", null)
	assert_eq(session.get_data(), {})


func test_undo_keeps_to_what_revealed_nothing_unless_told():
	var session = start_trek()
	assert_eq(session.check_undo().code, "nothing_to_undo")
	session.roll(1, 6)
	assert_eq(session.undo().code, "already_revealed")
	assert_true(session.check_undo(true).ok and session.undo(true).ok)
	assert_eq(session.get_journal(), [])


func test_a_tool_runs_flows_and_sees_hidden_zones():
	var session = start_trek()
	assert_false(session.run_flow(&"stash", {"card_id": "smite"}).ok)
	var overruled = session.run_flow(&"stash", {"flow": "other", "card_id": "smite", "as_tool": true})
	assert_contains(overruled.message, "there is no option `flow`")
	succeed(session.run_flow(&"stash", {"card_id": "smite", "as_tool": true}))
	assert_eq(session.get_zone(&"vault").cards, [])
	assert_eq(ids(session.inspect_zones().filter(func(zone): return zone.id == &"vault")[0].cards), ["smite"])
	succeed(session.raise_boundary(&"node.ended"))
	assert_eq(session.get_zone(&"vault").count, 0)


func test_actors_show_their_abilities_and_channels():
	var session = start_trek()
	session.start_encounter(&"cellar")
	var aim = session.get_actor(&"hero").abilities[0]
	assert_eq([aim.name, aim.charges, aim.is_usable, Array(aim.targets)], ["Aim", 1, true, ["rat"]])
	succeed(session.use_action(&"aim", ["rat"]))
	assert_eq(session.get_actor(&"hero").channels[0].turns_left, 2)
	assert_false(session.get_action(&"aim").is_usable)


func test_a_blocked_card_names_its_blocker_and_tags_follow_undo():
	var session = start_trek()
	session.choose_module(&"style", &"ice")
	session.start_encounter(&"cellar")
	var tags = session.get_tags(&"hero")
	succeed(session.play_card(held(session, "frost")))
	assert_eq(session.get_card(held(session, "jab")).refusal.blocker.source_name, "Stun")
	assert_eq(session.submit(play_of(session, "jab")).blocker.source, "stun")
	expect_error("read_only")
	tags.clear()
	assert_true(tags.has(&"state.stun"))
	succeed(session.undo())
	assert_false(tags.has(&"state.stun"))


func test_the_contents_tag_rules_come_with_its_tags():
	for registry in [trek.get_tag_registry(), start_trek().get_tags(&"hero").get_registry()]:
		assert_eq(Array(registry.get_rules().get_names()), ["dazed"])


func test_a_save_file_keeps_the_previous_one_and_refuses_damage():
	var session = start_trek()
	var path = "user://test-%d.save" % OS.get_process_id()
	var first = session.state_hash()
	succeed(session.save_file(path))
	win(session)
	succeed(session.save_file(path))
	assert_eq(CombatSession.load_file(path).state_hash(), session.state_hash())
	var cut = FileAccess.get_file_as_string(path).left(200)
	assert_null(CombatSession.load_file(write(path, cut)))
	assert_contains(CombatSession.get_open_error(), "damaged_save")
	assert_eq(FileAccess.get_file_as_string(path), cut)
	assert_eq(CombatSession.load_file(path + ".bak").state_hash(), first)
	for file in [path, path + ".bak"]:
		DirAccess.remove_absolute(file)
	for wrong in ["res://run.save", "run.save", scratch_path("no/such/folder/run.save")]:
		assert_eq(session.save_file(wrong).code, "file_error")


func test_a_save_from_a_later_release_is_neither_opened_nor_overwritten():
	var session = start_trek()
	var path = "user://newer-%d.save" % OS.get_process_id()
	var envelope = JSON.parse_string(session.save_text())
	envelope.version += 1
	var newer = JSON.stringify(envelope)
	assert_null(CombatSession.load_file(write(path, newer)))
	assert_contains(CombatSession.get_open_error(), "format version 3")
	assert_eq(session.save_file(path).code, "newer_save")
	assert_eq(FileAccess.get_file_as_string(path), newer)
	DirAccess.remove_absolute(path)


func test_migration_has_a_dry_run_and_drops_nothing_unasked():
	var session = start_trek({"modifiers": {"hard": 1}})
	var path = patched_trek({'"kick"': '"boot"', '"hard"': '"harsh"'})
	write(path + "/redirects.json", '{"cards": {"kick": "boot"}}')
	var patch = CombatContent.open(path)
	var before = session.state_hash()
	var plan = session.plan_migration(patch)
	assert_eq([plan.ok, plan.losses.size(), plan.renames.size()], [true, 1, 1], plan.message)
	assert_eq(session.migrate(patch).code, "cannot_migrate")
	assert_eq(session.state_hash(), before)
	var heard = []
	session.event_emitted.connect(func(event): heard.append(event.type))
	succeed(session.migrate(patch, true))
	assert_eq(heard, ["state_reset"])
	assert_eq(session.get_content().get_revision(), patch.get_revision())
	assert_eq(Array(session.get_loadout().get_card_ids(&"attacks")), ["boot", "jab"])
	session.start_encounter(&"cellar")
	assert_false(session.plan_migration(trek).ok or session.migrate(null).ok)
