@tool
extends ScrollContainer
## The fields of one definition, made from the schema of its kind.

const Context: GDScript = preload("context.gd")
const Entry: GDScript = preload("entry.gd")
const Field: GDScript = preload("field.gd")
const Look: GDScript = preload("../widgets/look.gd")
const NewValues: GDScript = preload("new_values.gd")
const Shape: GDScript = preload("shape.gd")

const ArtField: GDScript = preload("fields/art.gd")
const ChoiceField: GDScript = preload("fields/choice.gd")
const FlagField: GDScript = preload("fields/flag.gd")
const FormulaField: GDScript = preload("fields/formula.gd")
const LineField: GDScript = preload("fields/line.gd")
const ListField: GDScript = preload("fields/list.gd")
const MapField: GDScript = preload("fields/map.gd")
const ObjectField: GDScript = preload("fields/object.gd")
const ProseField: GDScript = preload("fields/prose.gd")
const TagsField: GDScript = preload("fields/tags.gd")

var context: Context = Context.new()
var root: Entry
var add_button: Button

var _column: VBoxContainer = VBoxContainer.new()


func _init() -> void:
	follow_focus = true
	context.make_field = _make_field
	Look.fill(self, _column)
	var add_field: Callable = func() -> void: root.field.add(add_button)
	add_button = Look.button(_column, "Add Field", &"Add", "Search the other fields of this kind", add_field)
	add_button.size_flags_horizontal = SIZE_SHRINK_CENTER


func _process(_delta: float) -> void:
	context.catch_up()


func show_definition(kind: String, id: String, shape: Shape, value: Variant) -> void:
	if [kind, id] != [context.kind, context.id]:
		context.visit += 1
		scroll_vertical = 0
	context.kind = kind
	context.id = id
	if root == null or root.shape != shape:
		if root:
			root.queue_free()
			root.hide()
		root = Entry.new(context, shape, [], Entry.Role.ROOT)
		_column.add_child(root)
		_column.move_child(root, 0)
	root.show_value(value)
	add_button.visible = shape.sort_of(value) == Shape.Sort.OBJECT


## Writes what the user is still typing.
func finish_typing() -> void:
	var focused: Control = get_viewport().gui_get_focus_owner() if is_inside_tree() else null
	if focused and is_ancestor_of(focused) and (focused is LineEdit or focused is TextEdit):
		focused.release_focus()


## The row of a path within the definition; null if it has none.
func find_entry(path: Array) -> Entry:
	var entry: Entry = root
	for step: Variant in path:
		var rows: Variant = entry.field.get(&"entries") if entry and entry.field else null
		entry = null
		for row: Entry in rows.values() if rows is Dictionary else rows if rows else []:
			entry = row if str(row.path[-1]) == str(step) else entry
	return entry


func _make_field(sort: Shape.Sort, shape: Shape, path: Array) -> Field:
	var script: GDScript = LineField
	if sort == Shape.Sort.LIST:
		script = TagsField if shape.element().holds == "tags" else ListField
	elif sort != Shape.Sort.SCALAR:
		script = {Shape.Sort.FLAG: FlagField, Shape.Sort.MAP: MapField, Shape.Sort.OBJECT: ObjectField}[sort]
	elif shape.is_formula():
		script = FormulaField
	elif NewValues.is_picked(shape):
		script = ChoiceField
	elif shape.holds == "art":
		script = ArtField
	elif shape.holds == "text" and path != ["displayName"]:
		script = ProseField
	return script.new(context, shape, path)
