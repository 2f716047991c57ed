extends "combat_case.gd"


func test_a_play_reports_what_it_did():
	var session = start_kit()
	var result = session.play_card(held(session, "jab"), ["rat"])
	assert_eq([result.ok, result.code, result.message], [true, &"", ""])
	assert_eq(result.events[0].type, "card_played")
	assert_eq(result.events[0]["card"]["id"], "jab")
	var changes = of_type(result.events, "resource_changed").map(func(e): return [e.resource, e.before, e.after])
	assert_eq(changes, [["energy", 3.0, 2.0], ["health", 10.0, 6.0]])
	assert_eq(session.get_actor(&"rat").resources.health.current, 6.0)
	assert_true(session.end_turn().ok)
	assert_eq(session.get_actor(&"hero").resources.health.current, 27.0)


func test_check_and_the_card_give_the_reason_that_playing_would():
	var session = start_kit()
	var comet = play_of(session, "comet")
	assert_eq(session.check(comet).code, &"cannot_afford")
	assert_eq(session.check(comet).message, session.submit(comet).message)
	assert_eq(session.get_card(comet.card).refusal.code, "cannot_afford")
	assert_eq(session.preview(comet).error.code, "cannot_afford")
	assert_true(session.check(play_of(session, "jab")).ok)
	assert_eq(session.get_run().commands, 1)


func test_a_choice_is_answered_by_picks_or_all_at_once_or_taken_back():
	var session = start_kit()
	var before = session.state_hash()
	var picks = [held(session, "jab"), held(session, "comet")]
	assert_eq(session.play_card(held(session, "sift")).events[-1].type, "choice_requested")
	var choice = session.get_pending_choice()
	assert_eq([choice.prompt, choice.minimum, choice.candidates.size()], ["Discard", 2, 4])
	var at_once = CombatSession.restore(session.save_text())
	var taken_back = session.branch()
	assert_true(session.pick(picks[0]).ok and session.pick(picks[1]).ok and session.confirm().ok)
	assert_true(at_once.choose(picks).ok)
	assert_eq(at_once.state_hash(), session.state_hash())
	assert_eq(session.get_zone(&"discard").count, 3)
	assert_null(session.get_pending_choice())
	assert_eq(taken_back.cancel().events[0].type, "state_reset")
	assert_eq(taken_back.state_hash(), before)


func test_views_are_typed_and_follow_the_rules():
	var session = start_kit()
	var rat: CombatActor = session.get_actors()[1]
	assert_eq([rat.id, rat.name, rat.is_player, rat.is_alive], [&"rat", "Rat", false, true])
	assert_eq(rat.intent.description.numbers[0].value, 3.0)
	assert_null(session.get_actor(&"hero").intent)
	var jab: CombatCard = session.get_card(held(session, "jab"))
	assert_eq([jab.zone, Array(jab.targets), jab.is_playable, jab.refusal], [&"hand", ["rat"], true, {}])
	assert_eq(jab.costs[0].resources.energy, 1.0)
	assert_eq([session.get_encounter().round, session.get_encounter().outcome], [1, &""])
	assert_eq(session.get_zones().map(func(zone): return zone.count).max(), 5)
	assert_eq(session.get_content().get_revision(), kit.get_revision())


func test_every_declared_property_is_a_field_of_the_core_with_that_value():
	var session = start_kit()
	var preview = session.preview(play_of(session, "jab"))
	session.submit(play_of(session, "daze"))
	session.play_card(held(session, "sift"))
	var rat = session.get_actor(&"rat")
	var views = [rat, rat.intent, rat.statuses[0], preview, session.get_pending_choice(), session.get_zone(&"hand")]
	views += [session.get_run(), session.get_encounter(), kit.describe_card(&"jab"), kit.describe_resource(&"block")]
	for view in views:
		var fields = view.to_dictionary()
		for property in ClassDB.class_get_property_list(view.get_class(), true):
			var label = "%s.%s" % [view.get_class(), property.name]
			assert_true(fields.has(property.name), label)
			if fields[property.name] != null and label not in ["CombatActor.intent", "CombatActor.statuses"]:
				assert_eq(JSON.stringify(view.get(property.name)), JSON.stringify(fields[property.name]), label)
		for field in fields:
			assert_true(fields[field] == null or view.get(field) != null, field)


func test_a_preview_is_the_play_when_certain_and_a_spread_otherwise():
	var session = start_kit()
	var gamble = session.preview(play_of(session, "gamble"))
	assert_eq([gamble.ok, gamble.certain, gamble.exact, gamble.events], [true, false, true, []])
	assert_near(gamble.victory_chance, 0.1, 1e-6)
	assert_near(gamble.actors.rat.resources.health.mean, 9.0, 1e-6)
	var jab = play_of(session, "jab")
	assert_eq(session.preview(jab).events, session.submit(jab).events)


func test_the_trace_is_kept_only_while_tracing():
	var session = start_kit()
	assert_eq([session.is_tracing(), session.get_trace(), session.get_trace_json()], [false, {}, ""])
	session.set_tracing(true)
	session.submit(play_of(session, "gamble"))
	var trace = session.get_trace()
	assert_true(trace.steps[0].chance.probability == 0.1, "not 0.10000000149")
	assert_eq(trace.stateHashAfter, session.state_hash())
	assert_eq(JSON.parse_string(session.get_trace_json()).fingerprint, trace.fingerprint)
	session.set_tracing(false)
	session.end_turn()
	assert_eq(session.get_trace(), {})


func test_an_actors_tags_are_live_and_read_only():
	var session = start_kit()
	var tags = session.get_tags(&"rat")
	var flips = []
	tags.tag_gained.connect(func(tag): flips.append("+" + tag))
	tags.tag_lost.connect(func(tag): flips.append("-" + tag))
	assert_false(tags.has(&"state.stun") or tags.has(&"never.used"))
	session.submit(play_of(session, "daze"))
	assert_true(tags.has(&"state") and tags.has_exact(&"state.stun"))
	assert_true(kit.get_tag_registry().create_query({"all": ["state.stun"]}).matches(tags))
	session.end_turn()
	assert_eq(flips.filter(func(flip): return flip.ends_with("state.stun")), ["+state.stun", "-state.stun"])
	assert_true(session.get_tags(&"rat") == tags)
	expect_error("read_only")
	tags.add(&"state.stun")
	assert_false(tags.has(&"state.stun"))
