@tool
extends EditorDebuggerPlugin
## Adds the tab Tags to each debugging session, and carries its questions and the game's answers.

const LiveView: GDScript = preload("live_view.gd")

const CAPTURE: String = "cardwright_tags"

## By session.
var views: Dictionary[int, LiveView] = {}


func _has_capture(capture: String) -> bool:
	return capture == CAPTURE


func _setup_session(session_id: int) -> void:
	var view: LiveView = LiveView.new()
	view.name = "Tags"
	view.asked.connect(_ask.bind(session_id))
	views[session_id] = view
	get_session(session_id).add_session_tab(view)
	get_session(session_id).started.connect(view.reset)


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message != CAPTURE + ":view" or session_id not in views:
		return false
	views[session_id].show_answer(data[0])
	return true


func _ask(filter: String, chosen: int, session_id: int) -> void:
	if get_session(session_id).is_active():
		get_session(session_id).send_message(CAPTURE + ":look", [filter, chosen])
