@tool
extends "../field.gd"
## A picture of the project: picked from a list, or dropped from the FileSystem dock.

const Pictures: GDScript = preload("../../project/pictures.gd")

var button: Button


func _build() -> void:
	button = Look.button(self, "None", &"", "", _pick)
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	button.add_theme_constant_override(&"icon_max_width", int(Look.scaled(32)))
	for state: String in ["normal", "hover", "pressed", "focus"]:
		button.add_theme_color_override("icon_%s_color" % state, Color.WHITE)
	Pictures.take_drops(button, _use)
	context.thumbnails.arrived.connect(_show)


func _show() -> void:
	button.text = str(value).get_file() if value else "Pick or drop a picture"
	button.tooltip_text = str(value) if value else "Click to pick one, or drag one here from the FileSystem dock"
	Look.tint(button, &"font" if value else &"dim")
	button.icon = context.thumbnails.find(str(value)) if value else null


func _pick() -> void:
	EditorInterface.popup_quick_open(_use, [&"Texture2D"])


func _use(file: String) -> void:
	if file:
		context.put(path, file)
