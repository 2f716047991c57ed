@tool
extends "line.gd"
## A formula, which is checked and completed as it is typed.
##
## A faulty one is written all the same: it may name something that the user is about to add.

const VISIBLE_WORDS: int = 7
const MOST_WORDS: int = 100

## The words that could stand at the caret. Null until there have been some.
var suggestions: ItemList

var _word_start: int


func _build() -> void:
	super()
	line.tooltip_text = "A number or a formula. Ctrl+Space lists the names that it can read."
	line.focus_exited.connect(_close)


func accept(index: int) -> void:
	var word: String = suggestions.get_item_text(index)
	line.text = line.text.left(_word_start) + word + line.text.substr(line.caret_column)
	line.caret_column = _word_start + word.length()
	_on_typing()


func _on_typing() -> void:
	super()
	var typed: Variant = _parse()
	if typed is String and not line.text.is_valid_float():
		_complain(Look.sentence(context.files.check_formula(context.kind, context.id, path, typed)))
		_suggest()
	else:
		_close()


func _on_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key == null or not key.pressed:
		return
	if key.keycode == KEY_SPACE and key.ctrl_pressed:
		_suggest(true)
	elif suggestions == null or not suggestions.visible:
		super(event)
		return
	elif key.keycode in [KEY_UP, KEY_DOWN]:
		var step: int = 1 if key.keycode == KEY_DOWN else -1
		suggestions.select(posmod(suggestions.get_selected_items()[0] + step, suggestions.item_count))
		suggestions.ensure_current_is_visible()
	elif key.keycode in [KEY_TAB, KEY_ENTER, KEY_KP_ENTER]:
		accept(suggestions.get_selected_items()[0])
	elif key.keycode in [KEY_ESCAPE, KEY_LEFT, KEY_RIGHT, KEY_HOME, KEY_END]:
		_close()
		if key.keycode != KEY_ESCAPE:
			return
	else:
		return
	line.accept_event()


## Unless [param is_asked], only within a name, and not once that is complete: Enter must then write the formula.
func _suggest(is_asked: bool = false) -> void:
	var found: Dictionary = context.files.complete_formula(context.kind, context.id, path, line.text, line.caret_column)
	var words: PackedStringArray = found.get("words", PackedStringArray())
	_word_start = found.get("start", 0)
	var begun: String = line.text.substr(_word_start, line.caret_column - _word_start)
	var is_in_name: bool = not begun.is_empty() or line.text.left(line.caret_column).ends_with(".")
	_close()
	if words.is_empty() or not (is_asked or (is_in_name and begun not in words)):
		return
	if suggestions == null:
		_add_suggestions()
	suggestions.clear()
	for word: String in words.slice(0, MOST_WORDS):
		suggestions.add_item(word)
	suggestions.select(0)
	suggestions.show()
	suggestions.force_update_list_size()
	var row_height: float = suggestions.get_item_rect(0).size.y
	var height: float = mini(words.size(), VISIBLE_WORDS) * row_height + Look.scaled(16)
	suggestions.size = Vector2(maxf(line.size.x, Look.scaled(240)), height)
	var is_room_below: bool = line.get_global_rect().end.y + height < get_viewport_rect().size.y
	suggestions.global_position = line.global_position + Vector2(0, line.size.y if is_room_below else -height)
	# An unfinished name is no mistake yet.
	_complain("")


func _add_suggestions() -> void:
	suggestions = ItemList.new()
	suggestions.top_level = true
	suggestions.focus_mode = FOCUS_NONE
	suggestions.add_theme_stylebox_override(&"panel", Look.box(&"accent", 0.06))
	suggestions.item_selected.connect(accept)
	line.add_child(suggestions)


func _close() -> void:
	if suggestions:
		suggestions.hide()
