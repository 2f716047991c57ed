extends "combat_case.gd"


func test_a_package_has_one_revision_by_any_path():
	assert_true(duel.is_valid())
	assert_eq(duel.get_revision().length(), 64)
	assert_eq(CombatContent.open(repository_path("content/duel")).get_revision(), duel.get_revision())
	assert_ne(kit.get_revision(), duel.get_revision())


func test_missing_content_is_an_error_and_starts_nothing():
	for path in ["res://nowhere", "", "res://project.godot"]:
		var content = CombatContent.open(path)
		assert_false(content.is_valid(), path)
		assert_null(content.describe_card(&"strike"))
		assert_null(CombatSession.start(content, &"duel", 1))
		assert_contains(CombatSession.get_open_error(), "invalid_content")


func test_a_problem_names_its_place_in_a_nested_folder():
	write(scratch_path("package.json"), '{"packageId": "p", "version": "1.0.0", "dependencies": ["standard"]}')
	var card = '{"hex": {"effects": [\n{"type": "APPLY_STATUS", "statusId": "waek"}]}}'
	var file = write(scratch_path("cards/curses/hex.json"), card)
	var problem = CombatContent.open(scratch_path()).get_problems()[0]
	assert_eq([problem.severity, problem.file, problem.line, problem.suggestion], ["error", file, 2, "weak"])
	assert_contains(problem.text, problem.message)


func test_definitions_are_listed_and_described_without_a_session():
	assert_contains(CombatContent.get_kinds(), "cards")
	assert_eq(Array(duel.get_ids(&"cards")), ["guard", "smash", "strike"])
	assert_eq(duel.get_definition(&"cards", &"smash").effects[0].flatValue, 8)
	assert_eq(duel.describe_card(&"smash").description.text, "Deal 8 damage. Apply 2 Vulnerable.")
	assert_eq(duel.describe_card(&"smash").cost_text, "2")
	assert_eq(duel.describe_status(&"strength").description, "Attacks deal 1 more damage.")
	assert_eq(duel.describe_resource(&"block").name, "Block")
	assert_eq(kit.describe_card(&"jab").metadata.art, "fist")
	assert_true(duel.get_tag_registry().has_tag(&"state.stun"))


func test_text_arrives_whole_beyond_the_words_that_are_shared_and_may_be_changed():
	var words = {"long": "é".repeat(40)}
	for index in 5000:
		words["key %d" % index] = "word %d" % index
	write(scratch_path("package.json"), '{"packageId": "p", "version": "1.0.0", "dependencies": ["standard"]}')
	write(scratch_path("cards.json"), JSON.stringify({"tome": {"metadata": words}}))
	var content = CombatContent.open(scratch_path())
	assert_true(content.describe_card(&"tome").metadata == words)
	var name_shown = duel.describe_resource(&"block").name
	name_shown[0] = "C"
	assert_eq([name_shown, duel.describe_resource(&"block").name], ["Clock", "Block"])


func test_an_unknown_id_gives_nothing_and_a_reason():
	assert_null(duel.describe_card(&"smahs"))
	assert_contains(CombatContent.get_read_error(), "did you mean `smash`")
	assert_true(duel.get_ids(&"card").is_empty())
	assert_contains(CombatContent.get_read_error(), "no kind `card`")
	assert_eq(duel.get_definition(&"cards", &"nothing"), {})
	assert_null(duel.describe_status(&"weak", &"relic"))
	assert_null(duel.describe_status(&"weak", &"pocket"))
	assert_contains(CombatContent.get_read_error(), "pocket")
	assert_not_null(duel.describe_status(&"weak"))
	assert_eq(CombatContent.get_read_error(), "")
