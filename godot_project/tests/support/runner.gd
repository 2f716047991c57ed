@tool
extends SceneTree
## Runs one test file for `cargo xtask test`, which reads the `@@test` lines, scans the rest and ends a hang.
## User arguments: the file, a scratch folder and, optionally, text that "file::method" must contain.

const Case: GDScript = preload("case.gd")
const ErrorLog: GDScript = preload("error_log.gd")

var _error_log: ErrorLog = ErrorLog.new()


func _initialize() -> void:
	OS.add_logger(_error_log)
	await process_frame
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	await _run_file(arguments[0], arguments[1], arguments[2] if arguments.size() > 2 else "")
	OS.remove_logger(_error_log)
	_report({"event": "done"})
	quit()


func _run_file(path: String, scratch_path: String, filter: String) -> void:
	var script: GDScript = load(path)
	if script == null or not script.can_instantiate():
		push_error("%s does not compile" % path)
		return
	var methods: Array[String] = _test_methods(script)
	if methods.is_empty():
		push_error("%s has no test_* method" % path)
	for method: String in methods:
		var title: String = "%s::%s" % [path.trim_prefix("res://"), method]
		if filter.is_empty() or filter in title:
			_report({"event": "start", "title": title})
			var problems: Array[String] = await _run_test(script, method, scratch_path.path_join(method))
			_report({"event": "end", "problems": problems})


func _test_methods(script: GDScript) -> Array[String]:
	var methods: Array[String] = []
	for method: Dictionary in script.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in methods:
			methods.append(method.name)
	return methods


func _run_test(script: GDScript, method: String, scratch_path: String) -> Array[String]:
	var orphans_before: int = Node.get_orphan_node_ids().size()
	var children_before: int = root.get_child_count()
	var case: Case = script.new() as Case
	if case == null:
		return ["a test file must extend res://tests/support/case.gd"]
	case._scratch_path = scratch_path
	root.add_child(case)
	await case.before_each()
	await case.call(method)
	await case.after_each()
	# Deferred calls and queued frees belong to this test too.
	await process_frame
	var problems: Array[String] = case._failures
	var expected_errors: Array[String] = case._expected_errors
	var assertion_count: int = case._assertion_count
	case.free()
	await process_frame

	problems.append_array(_error_problems(expected_errors))
	var leaked: int = Node.get_orphan_node_ids().size() - orphans_before + root.get_child_count() - children_before
	# The editor makes and keeps nodes of its own at any time.
	if leaked > 0 and not Engine.is_editor_hint():
		problems.append("leaked %d node(s)" % leaked)
	if assertion_count == 0 and problems.is_empty():
		problems.append("the test asserts nothing")
	return problems


func _error_problems(expected: Array[String]) -> Array[String]:
	var problems: Array[String] = []
	for error: Dictionary in _error_log.take():
		var found: int = expected.find_custom(func(text: String) -> bool: return text in error.text)
		if error.is_script_error:
			problems.append("%s: script error: %s" % [error.place, error.text])
		elif found < 0:
			problems.append("%s: unexpected error: %s" % [error.place, error.text])
		else:
			expected.remove_at(found)
	for text: String in expected:
		problems.append('expected an error containing "%s", but none came' % text)
	return problems


# Through the error stream, which is unbuffered, so that each error lands between its test's lines.
func _report(record: Dictionary) -> void:
	printerr("@@test ", JSON.stringify(record))
