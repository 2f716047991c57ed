extends "tag_case.gd"
## Typed calls of `has` and `matches` reach Rust by a way of their own, from an object's second call on.


func test_typed_and_untyped_calls_agree():
	var tags: TagSet = game.create_set()
	var query: TagQuery = game.create_query({"all": ["no.move"], "none": ["state.flying"]})
	for step in [["state.blind", false, false], ["state.root", true, true], ["state.flying", true, false]]:
		tags.add(step[0])
		for _again in 2:
			assert_eq([tags.has(&"no.move"), query.matches(tags)], step.slice(1))
			assert_eq([tags.call("has", "no.move"), query.call("matches", tags)], step.slice(1))


func test_a_typed_call_reports_a_fault_once():
	var tags: TagSet = game.create_set()
	var query: TagQuery = game.create_query({"none": ["potion"]})
	var nobody: TagSet = null
	var stranger: TagSet = TagSet.new()
	assert_true(query.matches(tags) and not stranger.has(&"potion"))
	expect_error("unknown_tag")
	assert_false(tags.has(&"state.stunned"))
	expect_error("`tags` is null")
	assert_false(query.matches(nobody))
	expect_error("registry_mismatch")
	assert_false(query.matches(stranger))


func test_a_new_object_never_answers_for_a_freed_one():
	for index in 200:
		var tags: TagSet = game.create_set()
		var query: TagQuery = game.create_query("potion" if index % 3 == 0 else {"none": ["potion"]})
		if index % 2 == 0:
			tags.add(&"potion")
		for _again in 2:
			assert_eq(tags.has(&"potion"), index % 2 == 0)
			assert_eq(query.matches(tags), (index % 2 == 0) == (index % 3 == 0))
