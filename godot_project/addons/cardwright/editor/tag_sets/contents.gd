@tool
extends EditorProperty
## Edits the added tags and the base values of a [TagSet]. Each edit is made on a copy, whose stored text then goes
## through the Inspector's undo.

const Look: GDScript = preload("../widgets/look.gd")
const NamePicker: GDScript = preload("name_picker.gd")
const Picker: GDScript = preload("../tags/picker.gd")

const MAX_COUNT: int = 2_147_483_647

## By tag.
var count_boxes: Dictionary[String, SpinBox] = {}
var value_boxes: Dictionary[String, SpinBox] = {}

var _rows: GridContainer = GridContainer.new()
var _implied: Label = Label.new()
var _buttons: Array[Button] = []


func _init() -> void:
	var column: VBoxContainer = VBoxContainer.new()
	column.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	add_child(column)
	set_bottom_editor(column)
	_rows.columns = 3
	column.add_child(_rows)
	_implied.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_implied.modulate.a = 0.6
	column.add_child(_implied)
	var bar: HBoxContainer = Look.bar(column)
	_buttons.append(Look.button(bar, "Add Tag", &"Add", "", _pick.bind(add_tag)))
	_buttons.append(Look.button(bar, "Add Value", &"Add", "", _pick.bind(add_value)))
	for button: Button in _buttons:
		button.size_flags_horizontal = SIZE_EXPAND_FILL
		add_focusable(button)


func _update_property() -> void:
	var tags: TagSet = _copy()
	var stored: Dictionary = JSON.parse_string(tags.save_text())
	var valued: Array = stored.get("values", {}).keys()
	# A value at its default is not stored, but its row stays while the user is typing or dragging through it.
	valued.append_array(value_boxes.keys().filter(func(tag: String) -> bool: return tag not in valued))
	valued.sort()
	if stored.added.keys() != count_boxes.keys() or valued != value_boxes.keys():
		_make_rows(stored.added.keys(), valued)
	for tag: String in count_boxes:
		count_boxes[tag].set_value_no_signal(stored.added[tag])
	for tag: String in value_boxes:
		value_boxes[tag].set_value_no_signal(tags.get_base_value(tag))
	var implied: Array = Array(tags.get_tags()).filter(func(tag: String) -> bool: return tag not in stored.added)
	_implied.text = "Also has " + ", ".join(implied)
	_implied.visible = not implied.is_empty()
	for button: Button in _buttons:
		button.disabled = read_only


func add_tag(tag: String) -> void:
	_edit(func(tags: TagSet) -> void: tags.add(tag))


func add_value(tag: String) -> void:
	_edit(func(tags: TagSet) -> void: tags.add_value(tag, 0.0))
	if get_edited_object().get_registry().has_tag(tag) and tag not in value_boxes:
		_make_rows(count_boxes.keys(), value_boxes.keys() + [tag])
		update_property()


func set_count(count: float, tag: String) -> void:
	var more: int = int(count) - int(JSON.parse_string(_copy().save_text()).added.get(tag, 0))
	_edit(func(tags: TagSet) -> bool: return tags.add(tag, more) if more > 0 else tags.remove(tag, -more))


func set_value(value: float, tag: String) -> void:
	_edit(func(tags: TagSet) -> void: tags.set_value(tag, value))


func remove_value(tag: String) -> void:
	var default: float = _copy().get_registry().create_set().get_base_value(tag)
	value_boxes.erase(tag)
	set_value(default, tag)
	_make_rows(count_boxes.keys(), value_boxes.keys())
	update_property()


func _copy() -> TagSet:
	var copy: TagSet = TagSet.new()
	for property: StringName in [&"tag_file", &"tag_text", &"saved"]:
		copy.set(property, get_edited_object().get(property))
	return copy


func _edit(change: Callable) -> void:
	var copy: TagSet = _copy()
	change.call(copy)
	if copy.saved != get_edited_object().get(&"saved"):
		emit_changed(get_edited_property(), copy.saved)


func _make_rows(added: Array, valued: Array) -> void:
	for part: Node in _rows.get_children():
		part.hide()
		part.queue_free()
	count_boxes = {}
	value_boxes = {}
	for tag: String in added:
		var box: SpinBox = _add_row(tag, "x", set_count.bind(0.0, tag))
		box.min_value = 1
		box.max_value = MAX_COUNT
		box.value_changed.connect(set_count.bind(tag))
		count_boxes[tag] = box
	for tag: String in valued:
		var box: SpinBox = _add_row(tag, "=", remove_value.bind(tag))
		box.step = 0.0
		box.custom_arrow_step = 1.0
		box.allow_greater = true
		box.allow_lesser = true
		box.value_changed.connect(set_value.bind(tag))
		value_boxes[tag] = box


func _add_row(tag: String, prefix: String, remove: Callable) -> SpinBox:
	var title: Label = Label.new()
	title.text = tag
	_rows.add_child(title)
	title.size_flags_horizontal = SIZE_EXPAND_FILL
	title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	title.tooltip_text = tag
	title.mouse_filter = MOUSE_FILTER_PASS
	var box: SpinBox = SpinBox.new()
	box.prefix = prefix
	box.editable = not read_only
	box.select_all_on_focus = true
	_rows.add_child(box)
	Look.button(_rows, "", &"Close", "Remove", remove).disabled = read_only
	return box


func _pick(on_pick: Callable) -> void:
	var registry: TagRegistry = _copy().get_registry()
	var kind: GDScript = Picker if registry.get_fingerprint() else NamePicker
	var picker: Picker = kind.new(registry.get_tags(), on_pick)
	picker.describe = func(tag: String) -> String: return registry.get_description(tag) if registry.has_tag(tag) else ""
	picker.open_under(self)
