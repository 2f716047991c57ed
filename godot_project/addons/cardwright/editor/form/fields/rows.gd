@tool
extends "../field.gd"
## The base of lists and maps. A long one shows its rows a page at a time.

const Entry: GDScript = preload("../entry.gd")

const PAGE: int = 20

var entries: Array[Entry] = []
var more_button: Button

var _limit: int = PAGE


func is_block() -> bool:
	return true


func _reset() -> void:
	_limit = PAGE


## Takes an index in a list, or a key in a map.
func _make_entry(_step: Variant) -> Entry:
	return null


## Scrolls to the row of an index or a key once it is built, and gives its caption or else its field the focus.
func _go_to(step: Variant, is_caption: bool = false) -> void:
	# The form follows a change in the next frame, and lays out its rows in the one after.
	for frame: int in 3:
		await get_tree().process_frame
	for entry: Entry in entries:
		if entry.path[-1] == step and entry.field and entry.is_visible_in_tree():
			var target: Control = entry.caption if is_caption else entry.field.find_next_valid_focus()
			(target if entry.is_ancestor_of(target) else entry.caption).grab_focus()
			if target is LineEdit:
				target.select_all()


func _show() -> void:
	var count: int = value.size() if value else 0
	var steps: Array = value.keys().slice(0, _limit).map(str) if value is Dictionary else range(mini(count, _limit))
	while entries.size() > steps.size():
		_discard(entries.pop_back())
	entries.resize(steps.size())
	for index: int in steps.size():
		if entries[index] and entries[index].path[-1] != steps[index]:
			_discard(entries[index])
			entries[index] = null
		if entries[index] == null:
			entries[index] = _make_entry(steps[index])
			add_child(entries[index])
		move_child(entries[index], index)
		entries[index].show_value(value[steps[index]])
	if count > _limit and more_button == null:
		more_button = Look.button(self, "More", &"GuiTreeArrowDown", "Show more rows", _show_more)
	if more_button:
		more_button.visible = count > _limit
		more_button.text = "%d more" % (count - _limit)


func _show_more() -> void:
	_limit *= 2
	_show()
