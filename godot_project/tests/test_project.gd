extends "res://tests/support/case.gd"


func test_the_extension_is_loaded():
	assert_true(GDExtensionManager.is_extension_loaded("res://addons/cardwright/cardwright.gdextension"))


func test_an_ordinary_build_has_no_planted_panic():
	assert_false(ClassDB.class_exists(&"CombatPlantedPanic"))


func test_a_test_can_read_the_repository():
	assert_contains(FileAccess.get_file_as_string(repository_path("Cargo.toml")), "[workspace]")


func test_the_scratch_folder_is_empty_and_writable():
	assert_eq(DirAccess.get_files_at(scratch_path()).size(), 0)
	var file = FileAccess.open(scratch_path("note.txt"), FileAccess.WRITE)
	file.store_string("kept")
	file.close()
	assert_eq(FileAccess.get_file_as_string(scratch_path("note.txt")), "kept")


func test_an_expected_error_may_come_after_an_await():
	expect_error("on purpose")
	await get_tree().process_frame
	push_error("pushed on purpose")
