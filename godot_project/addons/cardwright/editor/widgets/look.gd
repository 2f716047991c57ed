@tool
extends RefCounted
## The editor's colours, icons and scale, and controls made with them.

const SMALL_BUTTON: StringName = &"CardwrightSmallButton"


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


## A background with a border, tinted by [param strength] towards one of the colours of [method color].
static func box(tone: StringName, strength: float) -> StyleBoxFlat:
	var made: StyleBoxFlat = StyleBoxFlat.new()
	made.bg_color = color(&"base").lerp(color(tone), strength)
	made.border_color = color(tone)
	made.set_border_width_all(int(scaled(1)))
	made.set_corner_radius_all(int(scaled(4)))
	made.set_content_margin_all(scaled(6))
	return made


## A tree with the background of a list, in the themes that would give it none.
static func sink(tree: Tree) -> void:
	tree.theme_type_variation = &"TreeSecondary"


## Has a control's text follow one of the colours of [method color], through changes of theme too.
static func tint(control: Control, tone: StringName) -> void:
	if not control.has_meta(&"tone"):
		control.theme_changed.connect(_retint.bind(control.get_instance_id()), CONNECT_DEFERRED)
	control.set_meta(&"tone", tone)
	_retint(control.get_instance_id())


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


## A button that is no larger than its icon needs. [param parent] may be null.
static func small_button(parent: Node, icon_name: StringName, hint: String, on_press: Callable) -> Button:
	var made: Button = Button.new()
	made.icon = icon(icon_name)
	made.flat = true
	made.tooltip_text = hint
	made.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	made.custom_minimum_size = Vector2(scaled(20), scaled(26))
	made.theme_type_variation = SMALL_BUTTON
	made.pressed.connect(on_press)
	if parent:
		parent.add_child(made)
	return made


## For the controls that hold a [method small_button].
static func compact_theme() -> Theme:
	var theme: Theme = Theme.new()
	theme.set_type_variation(SMALL_BUTTON, &"Button")
	for state: StringName in [&"normal", &"hover", &"pressed", &"hover_pressed", &"disabled"]:
		theme.set_stylebox(state, SMALL_BUTTON, StyleBoxEmpty.new())
	return theme


## Opens a menu under a control. It frees itself.
static func open_menu(menu: PopupMenu, control: Control) -> void:
	control.add_child(menu)
	menu.popup_hide.connect(menu.queue_free)
	menu.popup(Rect2i(control.get_screen_position() + Vector2(0, control.size.y), Vector2i.ZERO))


static func search_box(parent: Node, placeholder: String, on_change: Callable) -> LineEdit:
	var made: LineEdit = LineEdit.new()
	made.placeholder_text = placeholder
	made.clear_button_enabled = true
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.theme_changed.connect(func() -> void: made.right_icon = icon(&"Search"))
	made.text_changed.connect(on_change.unbind(1))
	parent.add_child(made)
	return made


static func is_search_key(event: InputEvent) -> bool:
	var key: InputEventKey = event as InputEventKey
	return key and key.pressed and key.get_keycode_with_modifiers() in [KEY_MASK_CTRL | KEY_F, KEY_MASK_META | KEY_F]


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


## Broken into lines, for a tooltip, which would otherwise be as wide as its text.
static func wrapped(text: String) -> String:
	var lines: PackedStringArray = []
	for paragraph_text: String in text.strip_edges().split("\n"):
		lines.append("")
		for word: String in paragraph_text.split(" "):
			if lines[-1].length() + word.length() > 72:
				lines.append("")
			lines[-1] += (" " if lines[-1] else "") + word
	return "\n".join(lines)


## 6 rather than 6.0.
static func number(value: float) -> String:
	return String.num(value, 4).trim_suffix(".0")


static func counted(count: int, noun: String) -> String:
	return "%d %s%s" % [count, noun, "" if count == 1 else "s"]


## By its id, since the control may be freed before a deferred call.
static func _retint(id: int) -> void:
	var control: Control = instance_from_id(id)
	if control == null:
		return
	var wanted: Color = color(control.get_meta(&"tone"))
	if control.get_theme_color(&"font_color") != wanted or not control.has_theme_color_override(&"font_color"):
		control.add_theme_color_override(&"font_color", wanted)
