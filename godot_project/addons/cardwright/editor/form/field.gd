@tool
extends VBoxContainer
## Shows the value at one path of a definition, and changes it. It keeps its controls, and so the focus, as values come.

const Common: GDScript = preload("common.gd")
const Context: GDScript = preload("context.gd")
const Look: GDScript = preload("../widgets/look.gd")
const NewValues: GDScript = preload("new_values.gd")
const Shape: GDScript = preload("shape.gd")

var context: Context
var shape: Shape
## The keys and indices that lead to it.
var path: Array
## Null while it is not set.
var value: Variant
## Whether emptying it takes it out of its object.
var is_optional: bool = false

var _visit: int = -1


func _init(form: Context = null, allowed: Shape = null, place: Array = []) -> void:
	context = form
	shape = allowed
	path = place
	size_flags_horizontal = SIZE_EXPAND_FILL
	add_theme_constant_override(&"separation", int(Look.scaled(3)))
	_build()


func show_value(shown: Variant) -> void:
	var is_other_definition: bool = _visit != context.visit
	if is_other_definition or typeof(shown) != typeof(value) or shown != value:
		_visit = context.visit
		value = shown
		if is_other_definition:
			_reset()
		_show()


## Whether it has rows of its own, under its caption.
func is_block() -> bool:
	return false


## Of a block: lets the user add a row, with any picker under [param _anchor].
func add(_anchor: Control) -> void:
	pass


func _build() -> void:
	pass


## Forgets what the user has unfolded, since another definition is shown.
func _reset() -> void:
	pass


func _show() -> void:
	pass


## Not at once, since one of the control's signals may be what caused the update.
func _discard(control: Control) -> void:
	control.hide()
	control.queue_free()
