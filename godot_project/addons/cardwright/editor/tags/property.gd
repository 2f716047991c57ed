@tool
extends EditorProperty
## Edits a property that holds a tag, or a list of tags.

const Look: GDScript = preload("../widgets/look.gd")
const Picker: GDScript = preload("picker.gd")
const Sources: GDScript = preload("sources.gd")

var _sources: Sources
var _is_list: bool
var _add: Button
var _rows: VBoxContainer = VBoxContainer.new()


func _init(sources: Sources = null, is_list: bool = false) -> void:
	_sources = sources
	_is_list = is_list
	_rows.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	add_child(_rows)
	if is_list:
		set_bottom_editor(_rows)
		_add = Look.button(self, "Add Tag", &"Add", "", func() -> void: _pick(_tags().size()))
		add_focusable(_add)


func _update_property() -> void:
	for row: Node in _rows.get_children():
		_rows.remove_child(row)
		row.queue_free()
	var tags: Array = _tags()
	for position_in_list: int in tags.size():
		_add_row(tags[position_in_list], position_in_list)
	if _is_list:
		_add.disabled = read_only


func _set_read_only(_is_read_only: bool) -> void:
	if get_edited_object():
		update_property.call_deferred()


## Sets the tag at a position, or just after the last. The empty name takes it out.
func put(tag: String, position_in_list: int) -> void:
	var value: Variant = get_edited_object().get(get_edited_property())
	var typed: Variant = StringName(tag) if value is StringName or value is Array else tag
	if not _is_list:
		value = typed
	else:
		value = value.duplicate() if value != null else []
		if position_in_list < value.size():
			value.remove_at(position_in_list)
		if tag and tag not in value:
			value.insert(position_in_list, typed)
	emit_changed(get_edited_property(), value)


func _tags() -> Array:
	var value: Variant = get_edited_object().get(get_edited_property())
	if _is_list:
		return Array(value) if value != null else []
	return [value if value else ""]


func _add_row(tag: String, position_in_list: int) -> void:
	var row: HBoxContainer = Look.bar(_rows)
	var is_unknown: bool = tag and not _sources.has_tag(tag) and _sources.are_complete()
	var hint: String = "%s is in neither the tag file nor any package." % tag if is_unknown else tag
	var icon_name: StringName = &"StatusWarning" if is_unknown else &""
	var button: Button = Look.button(row, tag if tag else "No tag", icon_name, hint, _pick.bind(position_in_list))
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	button.disabled = read_only
	if tag:
		Look.button(row, "", &"Close", "Remove the tag", put.bind("", position_in_list)).disabled = read_only


func _pick(position_in_list: int) -> void:
	var descriptions: Dictionary[String, String] = _sources.descriptions()
	var picker: Picker = Picker.new(PackedStringArray(descriptions.keys()), put.bind(position_in_list))
	picker.describe = func(tag: String) -> String: return descriptions[tag]
	picker.open_under(self)
