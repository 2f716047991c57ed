@tool
extends Logger
## Collects the errors that Godot reports, from any thread. Godot's exit code ignores them.

var _mutex: Mutex = Mutex.new()
var _errors: Array[Dictionary] = []


## Returns the errors since the last call, each with its `text`, its `place` and whether it `is_script_error`.
func take() -> Array[Dictionary]:
	_mutex.lock()
	var errors: Array[Dictionary] = _errors
	_errors = []
	_mutex.unlock()
	return errors


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_WARNING:
		return
	var is_script_error: bool = error_type == ERROR_TYPE_SCRIPT
	var place: String = "%s:%d" % [file, line]
	if not is_script_error and script_backtraces and not script_backtraces[0].is_empty():
		place = "%s:%d" % [script_backtraces[0].get_frame_file(0), script_backtraces[0].get_frame_line(0)]
	_mutex.lock()
	_errors.append({"text": rationale if rationale else code, "place": place, "is_script_error": is_script_error})
	_mutex.unlock()
