@tool
extends Node
## The base of every test file. Each `test_*` method runs on a fresh instance inside the scene tree, and may await.
## Assertions return whether they held, so that a test can stop early.

var _assertion_count: int = 0
var _failures: Array[String] = []
var _expected_errors: Array[String] = []
var _scratch_path: String = ""


## Runs before each test, and may await.
func before_each() -> void:
	pass


## Runs after each test, and may await.
func after_each() -> void:
	pass


func assert_true(value: Variant, note: String = "") -> bool:
	return assert_eq(value, true, note)


func assert_false(value: Variant, note: String = "") -> bool:
	return assert_eq(value, false, note)


func assert_eq(actual: Variant, expected: Variant, note: String = "") -> bool:
	return _check(_are_equal(actual, expected), "expected %s, got %s", [expected, actual], note)


func assert_ne(actual: Variant, unwanted: Variant, note: String = "") -> bool:
	return _check(not _are_equal(actual, unwanted), "expected anything but %s", [unwanted], note)


func assert_null(value: Variant, note: String = "") -> bool:
	return assert_eq(value, null, note)


func assert_not_null(value: Variant, note: String = "") -> bool:
	return assert_ne(value, null, note)


func assert_near(actual: float, expected: float, tolerance: float = 0.0001, note: String = "") -> bool:
	var holds: bool = absf(actual - expected) <= tolerance
	return _check(holds, "expected %s within %s, got %s", [expected, tolerance, actual], note)


## Holds for a string's substring, an array's element or a dictionary's key.
func assert_contains(container: Variant, item: Variant, note: String = "") -> bool:
	return _check(item in container, "expected %s in %s", [item, container], note)


func fail(message: String) -> void:
	_check(false, "failed", [], message)


## Declares that this test pushes one error containing `text`. The test fails if none comes.
## Script errors and panics cannot be expected.
func expect_error(text: String) -> void:
	_assertion_count += 1
	_expected_errors.append(text)


## The absolute path of a file in the repository, such as "tests/fixtures/save.json".
func repository_path(relative: String = "") -> String:
	return ProjectSettings.globalize_path("res://").path_join("..").path_join(relative).simplify_path()


## An absolute path in a folder that starts empty for each test and is deleted after the run.
func scratch_path(relative: String = "") -> String:
	DirAccess.make_dir_recursive_absolute(_scratch_path)
	return _scratch_path.path_join(relative).simplify_path()


## Writes a file, with any missing folders, and returns its path.
func write(path: String, text: String) -> String:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


## Runs another headless Godot on this project, and returns its exit `status` and `output`.
func run_godot(arguments: Array) -> Dictionary:
	var output: Array = []
	var project: Array = ["--headless", "--path", ProjectSettings.globalize_path("res://")]
	var status: int = OS.execute(OS.get_executable_path(), project + arguments, output, true)
	return {"status": status, "output": output[0]}


## The names of the extension's classes.
func our_classes() -> Array:
	var apis: Array = [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]
	return Array(ClassDB.get_class_list()).filter(
		func(own: String) -> bool: return ClassDB.class_get_api_type(own) in apis
	)


## The code blocks in one language of a page of the manual, such as "docs/tags.md".
func examples(page: String, language: String) -> Array:
	var pattern: RegEx = RegEx.create_from_string("(?s)```%s\\n(.*?)```" % language)
	var blocks: Array = pattern.search_all(FileAccess.get_file_as_string(repository_path(page)))
	return blocks.map(func(block: RegExMatch) -> String: return block.get_string(1))


func _check(holds: bool, template: String, values: Array, note: String) -> bool:
	_assertion_count += 1
	if not holds:
		var message: String = template % values.map(_describe)
		_failures.append("%s: %s%s" % [_caller(), message, " (%s)" % note if note else ""])
	return holds


func _caller() -> String:
	var trace: ScriptBacktrace = Engine.capture_script_backtraces()[0]
	for frame: int in trace.get_frame_count():
		if trace.get_frame_file(frame) != trace.get_frame_file(0):
			return "%s:%d" % [trace.get_frame_file(frame), trace.get_frame_line(frame)]
	return get_script().resource_path


static func _describe(value: Variant) -> String:
	return str(value) if typeof(value) == TYPE_OBJECT else var_to_str(value)


# `==` on unrelated types is a script error, which would hide the values from the report.
static func _are_equal(left: Variant, right: Variant) -> bool:
	for family: Array in [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]]:
		if typeof(left) in family and typeof(right) in family:
			return left == right
	return typeof(left) == typeof(right) and left == right
