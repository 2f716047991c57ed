extends "tag_case.gd"


func test_a_tag_from_two_sources_stays_until_both_go_with_one_signal():
	var tags = TagSet.new()
	var flips = flips_of(tags)
	tags.grant(&"burning", &"torch")
	tags.grant(&"burning", &"lava")
	assert_true(tags.revoke(&"burning", &"torch") and tags.has(&"burning"))
	assert_eq(tags.remove_source(&"lava"), 1)
	assert_false(tags.revoke(&"burning", &"lava") or tags.remove(&"burning"))
	assert_eq(flips, ["+burning", "-burning"])


func test_counts_never_wrap():
	var tags = TagSet.new()
	for i in 65536:
		tags.add(&"stack")
	assert_eq(tags.count(&"stack"), 65536)
	expect_error("count_overflow")
	assert_false(tags.add(&"stack", 2147483647))
	assert_false(tags.remove(&"stack", 65537))
	assert_true(tags.remove(&"stack", 65536) and not tags.has(&"stack"))


func test_nested_tags_removed_in_either_order_leave_nothing():
	for order in [[&"state.stun", &"state.stun.heavy"], [&"state.stun.heavy", &"state.stun"]]:
		var tags = TagSet.new()
		tags.add(&"state.stun")
		tags.add(&"state.stun.heavy")
		assert_eq(tags.get_tags(true), PackedStringArray(["state.stun", "state.stun.heavy"]))
		assert_true(tags.remove(order[0]) and tags.has(&"state.stun") and tags.remove(order[1]))
		assert_eq(tags.get_tags(), PackedStringArray())
		tags.add(&"state.stunned")
		assert_false(tags.has(&"state.stun"))


func test_names_made_at_run_time_are_told_apart():
	var tags = TagSet.new()
	for i in 300:
		if i % 3 == 0:
			tags.add("状态.n%d" % i)
	for i in 300:
		assert_eq(tags.has("状态.n%d" % i), i % 3 == 0)


func test_a_script_may_extend_a_set():
	var tags = compiled("extends TagSet\nfunc is_calm():\n\treturn not has(&'angry')").new()
	tags.add(&"angry")
	assert_false(tags.is_calm())


func test_a_read_only_set_refuses_every_change():
	var tags = game.create_set()
	tags.add(&"state.chill", 2)
	var view = tags.get_read_only_copy()
	var changes = [
		func(): return view.add(&"state.chill"),
		func(): return view.remove(&"state.chill"),
		func(): return view.grant(&"state.chill", &"a"),
		func(): return view.clear(),
		func(): return view.advance(),
		func(): return view.apply_effect(&"chill", null).ok,
	]
	for change in changes:
		expect_error("read_only")
		assert_false(change.call())
	assert_eq(view.restore(tags.save_text()).code, &"read_only")
	assert_eq([view.is_read_only(), view.count(&"state.chill")], [true, 2])


func test_bad_arguments_push_an_error_and_change_nothing():
	var tags = game.create_set()
	tags.add(&"potion")
	var before = tags.save_text()
	var flips = flips_of(tags)
	for case in [
		["did you mean `state.stun`?", func(): return tags.has(&"state.stnu")],
		["cannot be empty", func(): return tags.add(&"")],
		["cannot contain ' '", func(): return TagSet.new().has(&"a b")],
		["`amount` must be from 0", func(): return tags.add(&"potion", -1)],
		["`amount` must be from 0", func(): return tags.remove(&"potion", (1 << 32) + 1)],
		["`ticks` must be from 1", func(): return tags.grant_for(&"potion", 0)],
		["`ticks` must be from 0", func(): return tags.advance(-1)],
		["did you mean `slash`?", func(): return tags.start_action(&"slsh", null).ok],
		["registry_mismatch", func(): return tags.apply_effect(&"stun", TagSet.new()).ok],
		["unknown_rule", func(): return tags.get_cooldown(&"none") != 0],
		["did you mean `frostbite`?", func(): return game.get_rules().get_description(&"frostbit") != ""],
		["unknown_track", func(): return game.get_track(&"none") != null],
		["`actor` is null", func(): return game.get_rules().check_action([], null, null).ok],
		["`defender` is null", func(): return game.get_rules().check_effect([], null, null).ok],
	]:
		expect_error(case[0])
		assert_false(case[1].call(), case[0])
	assert_false(tags.stop(-1))
	assert_eq([tags.save_text(), flips], [before, []])


func test_a_save_of_format_one_is_restored_with_signals():
	var tags = TagRegistry.open(repository_path("tests/fixtures/tags/file-v1.json")).create_set()
	tags.add(&"kick")
	var flips = flips_of(tags)
	assert_true(tags.restore(FileAccess.get_file_as_string(repository_path("tests/fixtures/tags/save-v1.json"))).ok)
	assert_true("-kick" in flips and "+state.freeze" in flips)
	for text in ["", "[]", '{"formatVersion": 2}']:
		assert_eq(tags.restore(text).code, &"invalid_save")
	assert_eq(game.create_set().restore(tags.save_text()).code, &"unknown_tag")
	assert_eq(tags.count(&"burn"), 3)


func test_restoring_registers_undeclared_names():
	var tags = TagSet.new()
	tags.add(&"seen")
	assert_true(tags.restore(tags.save_text().replace("seen", "never.met")).ok)
	assert_eq(tags.get_tags(), PackedStringArray(["never", "never.met"]))
