@tool
extends "../field.gd"
## A text of several lines, such as a description. Enter writes it, and Shift+Enter begins a new line.

var text: TextEdit = TextEdit.new()


func _build() -> void:
	text.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	text.scroll_fit_content_height = true
	text.focus_exited.connect(write)
	text.gui_input.connect(_on_input)
	add_child(text)


## Writes what has been typed, if anything.
func write() -> void:
	if text.get_version() == text.get_saved_version():
		return
	if text.text.is_empty() and is_optional and value != null:
		context.remove(path)
	elif text.text != _written():
		context.put(path, text.text)


func _show() -> void:
	text.text = _written()
	text.clear_undo_history()
	text.tag_saved_version()
	var is_generated: bool = path == ["description"] and context.kind in ["cards", "actions"]
	text.placeholder_text = "From the effects" if is_generated else ""


func _written() -> String:
	return "" if value == null else str(value)


func _on_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key == null or not key.pressed:
		return
	if key.keycode in [KEY_ENTER, KEY_KP_ENTER] and key.shift_pressed:
		text.insert_text_at_caret("\n")
	elif key.keycode == KEY_TAB:
		(text.find_prev_valid_focus() if key.shift_pressed else text.find_next_valid_focus()).grab_focus()
	elif key.keycode in [KEY_ENTER, KEY_KP_ENTER, KEY_ESCAPE]:
		if key.keycode == KEY_ESCAPE:
			_show()
		text.release_focus()
	else:
		return
	text.accept_event()
