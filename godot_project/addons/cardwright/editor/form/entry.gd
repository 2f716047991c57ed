@tool
extends VBoxContainer
## One row of a form: a caption or a grip, the field that suits the value, and the buttons that add to it and remove it.

enum Role { FIELD, ELEMENT, MAP_ENTRY, ROOT }

const Common: GDScript = preload("common.gd")
const Context: GDScript = preload("context.gd")
const Field: GDScript = preload("field.gd")
const Look: GDScript = preload("../widgets/look.gd")
const NewValues: GDScript = preload("new_values.gd")
const Shape: GDScript = preload("shape.gd")

const SORT_NAMES: Dictionary[Shape.Sort, String] = {
	Shape.Sort.SCALAR: "One Value",
	Shape.Sort.FLAG: "On or Off",
	Shape.Sort.LIST: "A List",
	Shape.Sort.MAP: "Named Values",
	Shape.Sort.OBJECT: "Several Fields",
}

var path: Array
var shape: Shape
var value: Variant
var field: Field
## A label, unless a name to edit or a list element's grip is given before the first value.
var caption: Control:
	set(control):
		caption = control
		_header.add_child(control)
var add_button: Button
var remove_button: Button
var is_required: bool = false
## Takes the place of the field's own picker, if it is set.
var pick: Callable

var _context: Context
var _role: Role
var _sort: int = -1
var _header: HBoxContainer = Look.bar(self)
var _sort_button: Button


func _init(context: Context = null, allowed: Shape = null, place: Array = [], role: Role = Role.FIELD) -> void:
	_context = context
	shape = allowed
	path = place
	_role = role
	add_theme_constant_override(&"separation", int(Look.scaled(2)))
	_context.problems_changed.connect(_mark_problem)


func _draw() -> void:
	if field == null or not field.is_block() or _role == Role.ROOT:
		return
	if _role == Role.ELEMENT:
		draw_rect(Rect2(Vector2.ZERO, size).grow(1), Color(Look.color(&"font"), 0.05))
	elif size.y > _header.size.y + Look.scaled(4):
		var left: float = Look.scaled(4)
		draw_line(
			Vector2(left, _header.size.y), Vector2(left, size.y), Color(Look.color(&"accent"), 0.4), Look.scaled(1)
		)


func show_value(shown: Variant) -> void:
	value = shown
	_context.schedule(_update)


## Writes the value another way that the schema allows.
func convert(sort: Shape.Sort) -> void:
	_context.put(path, NewValues.convert(_context.files, shape, value, sort))


func _update() -> void:
	if is_queued_for_deletion():
		return
	if field == null:
		_build()
	if _sort != shape.sort_of(value):
		_sort = shape.sort_of(value)
		_replace_field()
	field.is_optional = _role == Role.FIELD and not is_required
	field.show_value(value)
	if field.get_parent() != _header:
		field.get_parent().visible = value != null or field.get_child_count() > 0
	if remove_button:
		# It keeps its room, so that the rows line up.
		remove_button.disabled = is_required or (value == null and _role == Role.FIELD)
		remove_button.focus_mode = FOCUS_NONE if remove_button.disabled else FOCUS_ALL
		remove_button.modulate.a = 0.0 if remove_button.disabled else 0.35 if _role == Role.FIELD else 0.8
	_mark_problem()


func _build() -> void:
	_header.add_theme_constant_override(&"separation", int(Look.scaled(2)))
	if caption == null:
		caption = Label.new()
		caption.text = Common.title(path[-1]) if path else "Value"
		caption.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		caption.mouse_filter = MOUSE_FILTER_PASS
	caption.size_flags_vertical = SIZE_SHRINK_BEGIN
	if _role != Role.ELEMENT:
		caption.size_flags_horizontal = SIZE_EXPAND_FILL
		caption.size_flags_stretch_ratio = 0.5
		caption.custom_minimum_size = Vector2(Look.scaled(64), Look.scaled(26))
		caption.set(&"vertical_alignment", VERTICAL_ALIGNMENT_CENTER)
	if shape.sorts.size() > 1:
		_sort_button = _add_button(&"GuiTabMenuHl", "Write it another way", _offer_sorts)
	if _role != Role.ROOT:
		var hint: String = "Clear" if _role == Role.FIELD else "Remove"
		remove_button = _add_button(&"Close", hint, func() -> void: _context.remove(path))
	_header.visible = _role != Role.ROOT or shape.sorts != [Shape.Sort.OBJECT]


func _add_button(icon_name: StringName, hint: String, on_press: Callable) -> Button:
	var button: Button = Look.small_button(_header, icon_name, hint, on_press)
	button.size_flags_vertical = SIZE_SHRINK_BEGIN
	return button


func _replace_field() -> void:
	for old: Control in [add_button, field.get_parent() if field and field.get_parent() != _header else field]:
		if old:
			old.hide()
			old.queue_free()
	add_button = null
	# A value of the wrong sort is shown as it is, so that it can be mended.
	field = _context.make_field.call(_sort, shape if _sort in shape.sorts else shape.field(""), path)
	if pick:
		field.set(&"pick", pick)
	if field.is_block() and _role != Role.ROOT:
		var hint: String = "Add a field" if _sort == Shape.Sort.OBJECT else "Add"
		add_button = _add_button(&"Add", hint, _add)
		_header.move_child(add_button, 1)
	if field.is_block() and _role != Role.ELEMENT:
		var indent: MarginContainer = MarginContainer.new()
		indent.add_theme_constant_override(&"margin_left", 0 if _role == Role.ROOT else int(Look.scaled(10)))
		indent.add_child(field)
		add_child(indent)
	else:
		_header.add_child(field)
		_header.move_child(field, 1)
	queue_redraw()


func _add() -> void:
	if field.get_parent() != _header:
		field.get_parent().show()
	field.add(add_button)


func _offer_sorts() -> void:
	var menu: PopupMenu = PopupMenu.new()
	for sort: Shape.Sort in shape.sorts:
		menu.add_radio_check_item(SORT_NAMES[sort], sort)
		menu.set_item_checked(-1, sort == _sort)
		menu.set_item_disabled(-1, sort == _sort)
	menu.id_pressed.connect(convert)
	Look.open_menu(menu, _sort_button)


func _mark_problem() -> void:
	if field == null or caption is not Label:
		return
	var place: String = ""
	for step: Variant in path if _context.problems else []:
		place += "[%d]" % step if step is int else "." + step
	var problem: Dictionary = _context.problems.get(place, {}) if place else {}
	Look.tint(caption, problem.get("severity", &"dim" if value == null else &"font"))
	caption.tooltip_text = Look.wrapped("%s\n%s" % [caption.text, problem.get("message", shape.description)])
