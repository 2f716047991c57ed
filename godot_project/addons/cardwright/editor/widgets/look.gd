@tool
extends RefCounted
## The editor's colours, icons and scale, and controls made with them.


## A length in pixels at the editor's scale.
static func scaled(length: float) -> float:
	return roundf(length * EditorInterface.get_editor_scale())


## One of `font`, `base`, `accent`, `success`, `warning` and `error`; or `dim` for text that matters less.
static func color(tone: StringName) -> Color:
	if tone == &"dim":
		return Color(color(&"font"), 0.6)
	return EditorInterface.get_editor_theme().get_color(tone + "_color", &"Editor")


static func icon(icon_name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon_name, &"EditorIcons")


## The background of a list.
static func well() -> StyleBox:
	return EditorInterface.get_editor_theme().get_stylebox(&"normal", &"RichTextLabel")


## A tree with the background of a list, in the themes that would give it none.
static func sink(tree: Tree) -> void:
	tree.theme_type_variation = &"TreeSecondary"


## Has a control's text follow one of the colours of [method color], through changes of theme too.
static func tint(control: Control, tone: StringName) -> void:
	if not control.has_meta(&"tone"):
		control.theme_changed.connect(_retint.bind(control), CONNECT_DEFERRED)
	control.set_meta(&"tone", tone)
	_retint(control)


static func label(parent: Node, text: String = "", tone: StringName = &"font") -> Label:
	var made: Label = Label.new()
	made.text = text
	tint(made, tone)
	parent.add_child(made)
	return made


## A label that wraps, and so never widens its parent.
static func paragraph(parent: Node, text: String = "", tone: StringName = &"font") -> Label:
	var made: Label = label(parent, text, tone)
	made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.custom_minimum_size.x = scaled(120)
	return made


static func button(parent: Node, text: String, icon_name: StringName, hint: String, on_press: Callable) -> Button:
	var made: Button = Button.new()
	made.text = text
	made.tooltip_text = hint
	if text.is_empty():
		made.theme_type_variation = &"FlatButton"
	if icon_name:
		made.theme_changed.connect(func() -> void: made.icon = icon(icon_name))
	made.pressed.connect(on_press)
	parent.add_child(made)
	return made


static func search_box(parent: Node, placeholder: String, on_change: Callable) -> LineEdit:
	var made: LineEdit = LineEdit.new()
	made.placeholder_text = placeholder
	made.clear_button_enabled = true
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.theme_changed.connect(func() -> void: made.right_icon = icon(&"Search"))
	made.text_changed.connect(on_change.unbind(1))
	parent.add_child(made)
	return made


## A drop-down whose long entries are cut short instead of widening its parent.
static func chooser(parent: Node, hint: String, width: float, on_choice: Callable) -> OptionButton:
	var made: OptionButton = OptionButton.new()
	made.tooltip_text = hint
	made.fit_to_longest_item = false
	made.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	made.custom_minimum_size.x = scaled(width)
	made.item_selected.connect(on_choice.unbind(1))
	parent.add_child(made)
	return made


## Replaces a drop-down's entries, and keeps its choice if that is still among them.
static func offer(options: OptionButton, entries: PackedStringArray) -> void:
	var chosen: int = entries.find(options.text)
	options.clear()
	for entry: String in entries:
		options.add_item(entry)
	options.select(maxi(chosen, 0) if entries else -1)


## Adds a control that takes the room that is left.
static func fill(parent: Node, control: Control, ratio: float = 1.0) -> Control:
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	control.size_flags_vertical = Control.SIZE_EXPAND_FILL
	control.size_flags_stretch_ratio = ratio
	parent.add_child(control)
	return control


static func bar(parent: Node) -> HBoxContainer:
	var made: HBoxContainer = HBoxContainer.new()
	parent.add_child(made)
	return made


## The engine's messages begin in lower case, to fit into others.
static func sentence(message: String) -> String:
	return message.left(1).to_upper() + message.substr(1) + ("" if message.right(1) in [".", "?", ""] else ".")


## The same, for an error in the form `code: message`.
static func reason(error: String) -> String:
	return sentence(error.substr(error.find(": ") + 2))


## 6 rather than 6.0.
static func number(value: float) -> String:
	return String.num(value, 4).trim_suffix(".0")


static func counted(count: int, noun: String) -> String:
	return "%d %s%s" % [count, noun, "" if count == 1 else "s"]


static func _retint(control: Control) -> void:
	var wanted: Color = color(control.get_meta(&"tone"))
	if control.get_theme_color(&"font_color") != wanted or not control.has_theme_color_override(&"font_color"):
		control.add_theme_color_override(&"font_color", wanted)
