@tool
extends EditorDebuggerPlugin
## Adds a tab to each debugging session, and carries its questions and the game's answers.
##
## The tab's control has the signal `asked(text, number)`, and the methods `show_answer(answer)` and `reset()`.

## By debugging session.
var views: Dictionary[int, Control] = {}

var _title: String
var _channel: String
var _view_script: GDScript


## [param channel] is the name under which the extension answers.
func _init(title: String = "", channel: String = "", view_script: GDScript = null) -> void:
	_title = title
	_channel = channel
	_view_script = view_script


func _has_capture(capture: String) -> bool:
	return capture == _channel


func _setup_session(session_id: int) -> void:
	var view: Control = _view_script.new()
	view.name = _title
	view.asked.connect(_ask.bind(session_id))
	views[session_id] = view
	get_session(session_id).add_session_tab(view)
	get_session(session_id).started.connect(view.reset)


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message != _channel + ":view" or session_id not in views:
		return false
	views[session_id].show_answer(data[0])
	return true


func _ask(text: String, number: int, session_id: int) -> void:
	if get_session(session_id).is_active():
		get_session(session_id).send_message(_channel + ":look", [text, number])
