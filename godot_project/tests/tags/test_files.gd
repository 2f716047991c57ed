extends "tag_case.gd"


func test_the_project_setting_declares_the_tags_of_new_sets():
	ProjectSettings.set_setting(SETTING, ACTION_GAME)
	var tags = TagSet.new()
	tags.add(&"state.stun")
	assert_true(TagQuery.create("no.move").matches(tags))
	assert_eq(tags.get_registry().get_fingerprint(), game.get_fingerprint())
	expect_error("unknown_tag")
	assert_false(tags.add(&"undeclared"))


func test_a_missing_project_file_is_reported_once():
	ProjectSettings.set_setting(SETTING, "res://missing.json")
	expect_error("res://missing.json")
	TagSet.new()
	assert_false(TagSet.new().get_registry().is_valid())


func test_a_file_is_read_as_people_save_it():
	var file = FileAccess.open(scratch_path("tags.json"), FileAccess.WRITE)
	file.store_buffer([0xEF, 0xBB, 0xBF])
	file.store_string(
		'{ "$schema": "x", "formatVersion": 1.0, // note\r\n "tags": { "a.b": { "description": "B" }, } }'
	)
	file.close()
	var registry = TagRegistry.open(scratch_path("tags.json"))
	assert_eq(registry.get_problems(), [])
	assert_eq([registry.get_tags(), registry.get_description(&"a.b")], [PackedStringArray(["a", "a.b"]), "B"])
	assert_eq(registry.get_implied(&"a.b"), registry.get_tags())
	assert_true(registry.has_tag(&"a") and not registry.has_tag(&"c"))


func test_a_fault_has_its_line_and_column():
	var head = '{ "formatVersion": 1, "tags": { "stun": {} },\n'
	var rule = '"rules": { "7": { "block": { "actor": ["stun",\n  "stnu"] } } } }'
	var problem = TagRegistry.from_text(head + rule).get_problems()[0]
	assert_eq([problem.code, problem.line, problem.column], ["unknown_tag", 3, 3])
	assert_contains(problem.message, "did you mean `stun`?")
	problem = TagRegistry.from_text(head + '"rules": { "r": { "blok": {} } } }').get_problems()[0]
	assert_eq([problem.line, problem.severity, problem.suggestion], [2, "error", "block"])
	assert_contains(problem.text, "did you mean `block`?")


func test_a_file_needs_a_format_version_that_is_known():
	for text in ["{}", '{ "formatVersion": 2 }']:
		assert_contains(TagRegistry.from_text(text).get_problems()[0].text, "formatVersion")
	for text in ["", "[", "null"]:
		assert_false(TagRegistry.from_text(text).is_valid())
