extends "tag_case.gd"

const UNIT = "extends Node\n@export var tags: TagSet\n"


func test_a_set_comes_back_whole_with_its_registry_however_it_is_stored():
	for registry in [game, TagRegistry.from_text(FileAccess.get_file_as_string(ACTION_GAME))]:
		var tags = registry.create_set()
		tags.add(&"state.chill", 3)
		tags.apply_effect(&"break-free", null)
		tags.grant_for(&"state.blind", 50, &"sand")
		tags.apply_effect(&"poison", null, &"asp", {"dose": 0.1}, 100, 1.5)
		tags.start_action(&"red-potion", null)
		tags.advance(45)
		for copy in _copies(tags):
			assert_eq(copy.save_text(), tags.save_text())
			assert_true(copy.is_equal(tags) and not copy.has(&"state.freeze"))
			copy.clear()
		assert_eq(tags.count(&"state.chill"), 3)


func test_a_read_only_set_comes_back_as_plain_additions():
	var tags = game.create_set()
	tags.add(&"state.chill", 3)
	tags.apply_effect(&"damage", null)
	tags.start_action(&"slash", null)
	for copy in _copies(tags.get_read_only_copy()):
		assert_true(copy.is_equal(tags))


func test_each_instance_of_a_scene_has_a_set_of_its_own():
	var unit = load(write(scratch_path("unit.gd"), UNIT)).new()
	unit.tags = game.create_set()
	unit.tags.add(&"state.flying")
	var scene = PackedScene.new()
	scene.pack(unit)
	unit.free()
	assert_eq(ResourceSaver.save(scene, scratch_path("unit.tscn")), OK)
	var loaded = load(scratch_path("unit.tscn"))
	var units = [loaded.instantiate(), loaded.instantiate()]
	units.map(add_child)
	units[0].tags.remove(&"state.flying")
	assert_eq(units.map(func(own): return own.tags.has(&"state.flying")), [false, true])


func test_a_stored_set_whose_tag_is_gone_says_so_and_loses_nothing():
	var file = write(scratch_path("tags.json"), '{ "formatVersion": 1, "tags": { "old": {} } }')
	var tags = TagRegistry.open(file).create_set()
	tags.add(&"old", 2)
	var bytes = var_to_bytes_with_objects(tags)
	write(file, '{ "formatVersion": 1, "tags": { "new": {} } }')
	expect_error("at added/old: the tag `old` is not declared")
	bytes = var_to_bytes_with_objects(bytes_to_var_with_objects(bytes))
	write(file, '{ "formatVersion": 1, "tags": { "new": { "renamedFrom": ["old"] } } }')
	assert_eq(bytes_to_var_with_objects(bytes).count(&"new"), 2)


func test_the_tag_file_follows_a_feature_override():
	var override = SETTING + "." + Engine.get_architecture_name()
	ProjectSettings.set_setting(SETTING, "res://missing.json")
	ProjectSettings.set_setting(override, ACTION_GAME)
	assert_eq(TagSet.new().get_registry().get_fingerprint(), game.get_fingerprint())
	ProjectSettings.set_setting(override, null)


func _copies(tags):
	var copies = [bytes_to_var_with_objects(var_to_bytes_with_objects(tags)), tags.duplicate()]
	for path in [scratch_path("set.tres"), scratch_path("set.res")]:
		assert_eq(ResourceSaver.save(tags, path), OK)
		copies.append(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE))
	return copies
