@tool
extends "../field.gd"
## One of some fixed words, an id or a tag, from a picker.

var button: Button
## Opens the definition that the id names.
var open_button: Button
## Opens the picker under a control.
var pick: Callable = _pick


func _build() -> void:
	var bar: HBoxContainer = Look.bar(self)
	bar.add_theme_constant_override(&"separation", 0)
	button = Look.button(bar, "None", &"GuiOptionArrow", "", func() -> void: pick.call(button))
	button.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	if NewValues.is_id(shape):
		var open: Callable = func() -> void: context.definition_requested.emit(shape.holds, value)
		open_button = Look.small_button(bar, &"ArrowRight", "Go to its definition", open)


func _show() -> void:
	var shown: Variant = value if value != null else shape.default
	button.text = "None" if shown == null else Common.title(shown) if str(shown) in shape.choices else str(shown)
	button.tooltip_text = Look.wrapped("%s\n%s" % [button.text, shape.choices.get(str(shown), "")])
	Look.tint(button, &"dim" if value == null else &"font")
	if open_button:
		open_button.visible = value is String and not context.files.read(shape.holds, value).is_empty()


func _pick(anchor: Control) -> void:
	NewValues.ask_for_name(context, shape, anchor, func(picked: String) -> void: context.put(path, picked))
