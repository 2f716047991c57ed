extends Button
## A button that takes the focus from the mouse, and may have a shortcut, which it shows in its corner.

const Controls := preload("../controls.gd")

## One of the actions in `controls.gd`.
@export var action: StringName

## Tooltip entries.
var notes: Array[Dictionary] = []


func _ready() -> void:
	Controls.focus_on_hover(self)
	set_process_input(action == &"ui_cancel")
	if not action.is_empty():
		var event: InputEventAction = InputEventAction.new()
		event.action = action
		shortcut = Shortcut.new()
		shortcut.events = [event]
		shortcut_in_tooltip = false
		add_to_group(&"cardwright_hinted")


## A right click goes back too, and a shortcut cannot hold a mouse button.
func _input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	if click != null and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT and is_visible_in_tree():
		accept_event()
		pressed.emit()


func explain() -> Array[Dictionary]:
	return notes


func _draw() -> void:
	var hint: String = "" if action.is_empty() else Controls.hint(action)
	if hint.is_empty():
		return
	var font: Font = get_theme_font(&"font")
	var width: float = font.get_string_size(hint, HORIZONTAL_ALIGNMENT_LEFT, -1, 11).x + 10
	var cap: Rect2 = Rect2(size.x - width + 4, size.y - 12, width, 17)
	draw_style_box(get_theme_stylebox(&"panel", &"KeyCap"), cap)
	draw_string(font, cap.position + Vector2(5, 13), hint, HORIZONTAL_ALIGNMENT_LEFT, -1, 11)
