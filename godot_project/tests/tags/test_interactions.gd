extends "tag_case.gd"


func test_every_interaction_follows_from_the_tag_file():
	var cases = JSON.parse_string(FileAccess.get_file_as_string("res://tests/tags/interactions.json"))
	assert_true(cases.size() >= 16)
	for title in cases:
		var tags = game.create_set()
		for step in cases[title]:
			_play(tags, step, "%s: %s" % [title, step])


func test_a_refusal_names_its_rule_and_tag_and_the_set_names_the_source():
	var hero = game.create_set()
	var root = hero.apply_effect(&"root", null, &"druid")
	var move = hero.check_action(&"move", null)
	assert_eq([move.ok, move.code, move.rule, move.tag], [false, &"actor_tags", &"cannot-move", &"no.move"])
	assert_eq(move.message, "rule `cannot-move`: on the actor, `no.move` is present")
	assert_eq(
		hero.get_origins(move.tag), [{"kind": "track", "track": "root", "handle": root.handle, "source": "druid"}]
	)
	assert_true(hero.stop(root.handle))
	assert_true(hero.check_action(&"move", null).ok)


func test_the_attacker_is_checked_too_even_as_itself_or_as_a_copy():
	var archer = game.create_set()
	archer.apply_effect(&"blind", archer)
	var at_release = archer.get_read_only_copy()
	assert_eq(archer.apply_effect(&"damage", archer).rule, &"blindness")
	archer.clear()
	assert_true(game.create_set().check_effect(&"damage", archer).ok)
	assert_eq(game.create_set().check_effect(&"damage", at_release).code, &"actor_tags")


func test_a_target_is_checked_with_and_without_a_track():
	var file = {
		"formatVersion": 1,
		"tags": {"stab": {}, "asleep": {}},
		"rules": {"sneak": {"description": "Shh.", "require": {"actions": "stab", "target": "asleep"}}},
		"tracks": {"stab": {"tags": ["stab"]}},
	}
	var registry = TagRegistry.from_text(JSON.stringify(file))
	var rules = registry.get_rules()
	var thief = registry.create_set()
	var guard = registry.create_set()
	assert_eq(thief.start_action(&"stab", guard).code, &"target_tags")
	assert_eq(rules.check_action(["stab"], thief, guard).tag, &"asleep")
	guard.add(&"asleep")
	assert_true(thief.start_action(&"stab", guard).ok and rules.check_action(["stab"], thief, guard).ok)
	assert_eq([rules.get_names(), rules.get_description(&"sneak")], [PackedStringArray(["sneak"]), "Shh."])


func test_cooldowns_combos_and_tracks_can_be_read():
	var hero = game.create_set()
	hero.start_action(&"red-potion", null)
	hero.start_action(&"slash", null)
	hero.advance(35)
	var slash = hero.get_playing()[0]
	assert_eq([slash.phase, slash.elapsed, slash.duration, slash.is_action], ["strike", 35, 60, true])
	assert_eq(hero.get_combo_step(&"one-two"), 1)
	hero.advance(25)
	assert_eq([hero.get_cooldown(&"potions"), hero.get_combo_step(&"one-two")], [240, 1])
	assert_eq(game.get_rules().check_action(["potion"], hero, null).code, &"cooldown")
	var track = game.get_track(&"slash")
	assert_eq([track.get_name(), track.get_duration(), track.get_phase_at(40)], [&"slash", 60, &"recovery"])
	assert_eq(track.get_grants_at(34), PackedStringArray(["phase.busy", "state.super-armour"]))
	assert_contains(track.get_tags(), "action.skill.regular")
	assert_eq(game.get_track(&"shield").get_duration(), -1)


func _play(tags, step, place):
	tags.advance(int(step.get("advance", 0)))
	if "start" in step or "apply" in step:
		var result = tags.start_action(step.start, null) if "start" in step else tags.apply_effect(step.apply, null)
		assert_eq([result.ok, String(result.rule)], ["refusedBy" not in step, step.get("refusedBy", "")], place)
	for tag in step.get("has", []):
		assert_true(tags.has(tag), place)
	for tag in step.get("lacks", []):
		assert_false(tags.has(tag), place)
	if "playing" in step:
		assert_eq(tags.get_playing().map(func(each): return each.track), step.playing, place)
