@tool
extends "rows.gd"
## Values under names, such as a card's `values` or an entity's resources.

const UpgradedValues: GDScript = preload("../upgraded_values.gd")
const Source: GDScript = preload("../../project/source.gd")


func add(anchor: Control) -> void:
	var taken: Array = value.keys() if value else []
	if path == UpgradedValues.PATH and context.kind == "cards":
		UpgradedValues.ask(context, anchor, _go_to)
		return
	if NewValues.is_picked(shape.map_key()):
		NewValues.ask_for_name(context, shape.map_key(), anchor, _add_entry, taken)
		return
	var key: String = "name"
	while key in taken:
		key = "name_%d" % (maxi(key.to_int(), 1) + 1)
	_add_entry(key)


func _add_entry(key: String) -> void:
	var member: Shape = shape.map_value()
	context.put(path + [key], NewValues.blank(context.files, member, member.sort_of(null)))
	_go_to(key, not NewValues.is_picked(shape.map_key()))


func _make_entry(key: Variant) -> Entry:
	var entry: Entry = Entry.new(context, shape.map_value(), path + [key], Entry.Role.MAP_ENTRY)
	if not NewValues.is_picked(shape.map_key()):
		var line: LineEdit = LineEdit.new()
		line.text = key
		line.add_theme_constant_override(&"minimum_character_width", 2)
		line.editing_toggled.connect(_on_editing.bind(line, key))
		entry.caption = line
	return entry


func _on_editing(is_editing: bool, line: LineEdit, key: String) -> void:
	if is_editing:
		return
	var typed: String = line.text.strip_edges()
	line.text = key
	if typed != key and value and typed in value:
		Source.tell("The name `%s` is taken." % typed, true)
	elif typed != key and typed:
		context.rename(path + [key], typed)
		# The row is built anew, and the focus goes with the old one unless the user has put it elsewhere.
		await get_tree().process_frame
		var focused: Control = get_viewport().gui_get_focus_owner()
		if (
			focused == null
			or entries.any(func(row: Entry) -> bool: return row.path[-1] == key and row.is_ancestor_of(focused))
		):
			_go_to(typed)
