@tool
extends "../field.gd"
## On or off.

var box: CheckBox = CheckBox.new()


func _build() -> void:
	box.text = "On"
	box.toggled.connect(func(is_on: bool) -> void: context.put(path, is_on))
	add_child(box)


func _show() -> void:
	box.set_pressed_no_signal(value if value != null else shape.default is bool and shape.default)
