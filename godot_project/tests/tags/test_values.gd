extends "tag_case.gd"

const FILE = {
	"formatVersion": 1,
	"tags": {"effect.stagger": {}, "poise": {}, "health": {}, "state.wounded": {}},
	"rules":
	{
		"steady": {"immunity": {"effects": "effect.stagger", "defender": {"value": "poise", "above": "effect.impact"}}},
		"wounded": {"threshold": {"when": {"value": "health", "below": 0.3}, "grants": ["state.wounded"]}},
	},
	"tracks": {"stagger": {"tags": ["effect.stagger"], "ticks": 10, "metadata": {"clip": "[b]hit[/b]", "shake": 2}}},
}

var registry = TagRegistry.from_text(JSON.stringify(FILE))


func test_a_hit_carries_numbers_in_any_kind_of_dictionary():
	var knight = registry.create_set()
	knight.set_value(&"poise", 40.0)
	var typed: Dictionary[StringName, float] = {&"impact": 35.5}
	for values in [{"impact": 35.5}, {&"impact": 39}, typed, {}]:
		assert_eq(knight.apply_effect(&"stagger", null, &"club", values).rule, &"steady")
	assert_true(registry.get_rules().check_effect(["effect.stagger"], null, knight, {"impact": 40}).ok)
	assert_true(knight.apply_effect(&"stagger", null, &"club", {"impact": 40}, 25).ok)
	assert_eq([knight.get_playing()[0]["values"], knight.get_playing()[0].duration], [{"impact": 40.0}, 25])
	assert_eq(registry.get_track(&"stagger").get_metadata().clip, "[b]hit[/b]")


func test_values_are_signalled_before_the_tags_that_follow_and_any_query_reads_them():
	var knight = registry.create_set()
	var story = flips_of(knight)
	knight.value_changed.connect(func(tag, before, after): story.append([tag, before, after]))
	knight.add_value(&"health", 0.1)
	knight.add_value(&"health", 0.2)
	assert_eq(story, [[&"health", 0.0, 0.1], [&"health", 0.1, 0.3], "-state", "-state.wounded"])
	var query = registry.create_query({"value": "health", "atMost": "poise"})
	assert_eq(query.explain(knight).message, "the value of `health` is 0.3 and must be at most 0")
	knight.set_value(&"poise", 0.3)
	assert_true(query.matches(knight) and query.matches(knight.get_read_only_copy()))
	assert_eq(knight.get_values(), {"health": 0.3, "poise": 0.3})


func test_bad_numbers_push_an_error_and_change_nothing():
	var hero = game.create_set()
	var before = hero.save_text()
	for case in [
		["NaN", func(): return hero.set_value(&"poise", NAN)],
		["2^53", func(): return hero.add_value(&"poise", INF)],
		["did you mean `poise`?", func(): return hero.get_value(&"posie") != 0],
		["`impact` must be a number", func(): return hero.apply_effect(&"stun", null, &"", {"impact": "3"}).ok],
		["each key must be a name", func(): return hero.apply_effect(&"stun", null, &"", {1: 2}).ok],
		["at impact: a value must be", func(): return hero.apply_effect(&"stun", null, &"", {"impact": NAN}).ok],
		["`ticks` must be from 0", func(): return hero.start_action(&"slash", null, &"", {}, -1).ok],
		["a rate must be from", func(): return hero.start_action(&"slash", null, &"", {}, 0, 0.0).ok],
		["has no `cooldown`", func(): return hero.set_cooldown(&"frostbite", 1)],
		["`other` is null", func(): return hero.has_all(null)],
	]:
		expect_error(case[0])
		assert_false(case[1].call(), case[0])
	assert_eq(hero.save_text(), before)


func test_one_tag_can_be_listened_to_even_before_it_is_registered():
	var tags = TagSet.new()
	var heard = []
	tags.get_tag_signal(&"awaited").connect(func(present): heard.append(present))
	tags.get_count_signal(&"awaited").connect(func(before, after): heard.append([before, after]))
	tags.get_value_signal(&"awaited").connect(func(before, after): heard.append([before, after]))
	tags.add(&"other")
	tags.add(&"awaited.child", 2)
	tags.set_value(&"awaited", 0.5)
	tags.remove.call_deferred(&"awaited.child", 2)
	assert_false(await tags.get_tag_signal(&"awaited"))
	await get_tree().process_frame
	assert_eq(heard, [true, [0, 2], [0.0, 0.5], false, [2, 0]])


func test_no_question_registers_a_name():
	var tags = TagSet.new()
	var known = tags.get_registry().get_tags()
	var query = TagQuery.create({"all": ["asked.about"], "none": ["asked.never"]})
	var name = &"asked.about"
	var answers = [tags.has(name), tags.has_exact(name), tags.remove(name), tags.revoke(name, &""), query.matches(tags)]
	assert_eq(answers, [false, false, false, false, false])
	assert_eq([tags.count(name), tags.get_value(name), tags.get_origins(name).size()], [0, 0.0, 0])
	assert_eq(query.explain(tags).message, "`asked.about` is missing")
	assert_true(tags.get_registry().is_a(name, &"asked"))
	assert_eq(tags.get_registry().get_implied(name), PackedStringArray(["asked", "asked.about"]))
	assert_true(tags.get_registry().get_rules().check_effect([name], null, tags).ok)
	assert_eq(tags.get_registry().get_tags(), known)
	tags.add(&"asked.about.later")
	assert_true(tags.has(name) and query.matches(tags))
	tags.add(&"asked.never")
	assert_false(query.matches(tags))


func test_a_group_advances_every_set_before_any_signal():
	var group = TagGroup.new()
	var units = [game.create_set(), game.create_set()]
	var seen = []
	for unit in units:
		unit.apply_effect(&"poison", null)
		group.append(unit)
	group.append(units[0].get_read_only_copy())
	var other_id = units[1].get_instance_id()
	units[0].track_pulsed.connect(func(_handle, _track): seen.append(instance_from_id(other_id).get_value(&"health")))
	assert_true(group.advance(29) and group.advance())
	assert_eq(seen, [98.0])


func test_an_actor_of_card_content_has_the_values_that_its_rules_compare():
	var rules = {"low": {"threshold": {"when": {"value": "health", "below": 5}, "grants": ["low"]}}}
	var files = {
		"package": {"packageId": "game", "version": "1.0.0", "dependencies": ["standard"]},
		"tag-rules": rules,
		"entities": {"hero": {"resources": {"health": 30}}},
		"runs": {"trek": {"playerId": "hero"}},
	}
	for kind in files:
		write(scratch_path(kind + ".json"), JSON.stringify(files[kind]))
	var tags = CombatSession.start(CombatContent.open(scratch_path()), &"trek", 1).get_tags(&"hero")
	assert_true(tags.get_registry().create_query({"value": "health", "atLeast": 30}).matches(tags))
	assert_false(tags.get_registry().create_query({"value": "low", "above": 0}).is_valid())
	assert_eq(bytes_to_var_with_objects(var_to_bytes_with_objects(tags)).get_value(&"health"), 30.0)
