extends "res://tests/support/case.gd"
## The manual names every class and every error code.

const SHIPPED_CRATES = ["tags", "core", "godot", "cli"]
## Written like codes, but left to the editor's help or to Godot's.
const OTHER_NAMES = [
	"is_action",
	"is_own",
	"name_suffix",
	"cardwright_sessions",
	"cardwright_tags",
	"no_negative_damage",
	"classdb_register_extension_class_method",
	"classdb_get_method_bind",
	"force_fs_sync",
	"get_plural_rules_override",
	"add_plural_message",
	"get_plural_message",
]

var manual = "\n".join(files_under(repository_path("docs"), "md").map(FileAccess.get_file_as_string))


func test_every_class_is_in_the_manual():
	var classes = our_classes()
	assert_contains(classes, "TagSet")
	assert_eq(classes.filter(is_missing), [])


## Codes are plain text, made in many places. So this takes every literal that looks like one.
func test_every_code_is_in_the_manual():
	var literal = RegEx.create_from_string('(?m)^\\s*#\\[.*|"([a-z]+(?:_[a-z]+)+)"')
	var names = {}
	for crate in SHIPPED_CRATES:
		for file in files_under(repository_path("rust/%s/src" % crate), "rs"):
			if "tests" not in file.get_slice("/src/", 1):
				for found in literal.search_all(
					FileAccess.get_file_as_string(file).get_slice("#[cfg(test)]\nmod tests", 0)
				):
					names[found.get_string(1)] = true
	assert_true(names.has_all(["invalid_json", "unknown_reference", "tag_cycle", "internal_error", "wrong_call"]))
	var is_public = func(own): return own and own not in OTHER_NAMES and not is_from_godot(own)
	assert_eq(names.keys().filter(is_missing).filter(is_public), [], "document these, or add them to OTHER_NAMES")


func is_missing(word):
	return RegEx.create_from_string("\\b%s\\b" % word).search(manual) == null


## The extension calls some of the engine by name.
func is_from_godot(word):
	var has_it = func(own): return ClassDB.class_has_method(own, word)
	return (
		word == "hint_string"
		or ["DirAccess", "EngineDebugger", "ProjectSettings", "Script", "TranslationServer", "TranslationDomain"].any(
			has_it
		)
	)


func files_under(folder, extension):
	var found = Array(DirAccess.get_files_at(folder)).filter(func(file): return file.get_extension() == extension)
	found = found.map(folder.path_join)
	for inner in DirAccess.get_directories_at(folder):
		found += files_under(folder.path_join(inner), extension)
	return found
