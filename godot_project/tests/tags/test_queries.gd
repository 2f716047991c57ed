extends "tag_case.gd"


func test_a_query_takes_names_arrays_and_dictionaries():
	var tags = TagSet.new()
	tags.add(&"a.b", 2)
	for definition in [&"a", PackedStringArray(["a", "a.b"]), {any = ["z", {tag = &"a", atLeast = 2.0}]}, []]:
		assert_true(TagQuery.create(definition).matches(tags), str(definition))
	var why = TagQuery.create({"none": ["a"]}).explain(tags)
	assert_eq([why.ok, why.code, why.tag, why.message], [false, &"forbidden", &"a", "`a` is present"])


func test_a_query_follows_sets_of_every_kind_and_size():
	var file = {"formatVersion": 1, "tags": {}}
	for i in 4096:
		file.tags["t%04d" % i] = {}
	var registry = TagRegistry.from_text(JSON.stringify(file))
	var query = registry.create_query({"all": ["t0001"], "none": ["t4095"]})
	var tags = registry.create_set()
	var replica = registry.create_replica()
	for step in [
		[&"add", &"t0001", true], [&"add", &"t4095", false], [&"remove", &"t4095", true], [&"remove", &"t0001", false]
	]:
		tags.call(step[0], step[1])
		replica.receive(tags.take_delta_packet())
		assert_eq([tags, replica, tags.get_read_only_copy()].map(query.matches), [step[2], step[2], step[2]], str(step))


func test_a_faulty_query_lists_its_problems_and_matches_nothing():
	for definition in [null, 3, {"nnoe": []}, {"tag": "potion", "atLeast": 1.5}, {"any": ["unknown"]}, self]:
		var query = game.create_query(definition)
		assert_false(query.is_valid(), str(definition))
		expect_error(query.get_problems()[0].message)
		assert_false(query.matches(game.create_set()))


func test_a_value_that_json_cannot_hold_is_no_query():
	var loop = []
	loop.append(loop)
	for case in [[loop, "over 32 levels"], [["a", Vector2.ONE], "type Vector2"], [{"tag": "a", "atMost": NAN}, "nan"]]:
		var problem = TagQuery.create(case[0]).get_problems()[0]
		assert_eq(problem.code, "invalid_definition")
		assert_contains(problem.message, case[1])
	loop.clear()


func test_a_query_needs_a_set_with_the_same_tags():
	var query = game.create_query({"none": ["potion"]})
	assert_true(query.matches(TagRegistry.open(ACTION_GAME).create_set()))
	expect_error("registry_mismatch")
	assert_false(query.matches(TagSet.new()))
	expect_error("`tags` is null")
	assert_false(query.matches(null))


func test_a_group_follows_its_sets():
	var group = TagGroup.new()
	var sets = range(4).map(func(_i): return game.create_set())
	for tags in sets:
		group.append(tags)
	var query = game.create_query("no.move")
	sets[1].add(&"state.root")
	sets[3].apply_effect(&"stun", null)
	assert_eq(group.find_all(query), PackedInt32Array([1, 3]))
	assert_true(group.erase(sets[1]) and not group.erase(sets[1]) and not group.erase(null))
	assert_eq([group.size(), group.filter(query)], [3, [sets[3]]])
	expect_error("`query` is null")
	assert_eq(group.find_all(null), PackedInt32Array())
	expect_error("`tags` is null")
	assert_false(group.append(null))
	group.clear()
	assert_eq(group.size(), 0)
