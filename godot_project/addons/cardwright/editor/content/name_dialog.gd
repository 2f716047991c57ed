@tool
extends ConfirmationDialog
## Asks for a definition's name and id. The id follows the name until it is edited. It frees itself.

signal named(id: String, display_name: String)

const Common: GDScript = preload("../form/common.gd")
const Look: GDScript = preload("../widgets/look.gd")

var name_line: LineEdit = LineEdit.new()
var id_line: LineEdit = LineEdit.new()
var starter: OptionButton
var verdict: Label

var _check_id: Callable
var _note: String
var _is_id_edited: bool = false
var _grid: GridContainer = GridContainer.new()


## [param check_id] gives why an id cannot be used, or nothing.
func _init(heading: String = "", has_name: bool = true, check_id: Callable = Callable(), note: String = "") -> void:
	title = heading
	ok_button_text = heading.get_slice(" ", 0).replace("New", "Create")
	_check_id = check_id
	_note = note
	var column: VBoxContainer = VBoxContainer.new()
	add_child(column)
	_grid.columns = 2
	column.add_child(_grid)
	Look.label(_grid, "Name").visible = has_name
	Look.fill(_grid, name_line).visible = has_name
	Look.label(_grid, "Id")
	Look.fill(_grid, id_line)
	verdict = Look.paragraph(column)
	verdict.custom_minimum_size = Vector2(Look.scaled(400), Look.scaled(44))
	name_line.text_changed.connect(_follow_name.unbind(1))
	id_line.text_changed.connect(_on_id_edited.unbind(1))
	register_text_enter(name_line)
	register_text_enter(id_line)
	confirmed.connect(func() -> void: named.emit(id_line.text.strip_edges(), name_line.text.strip_edges()))
	confirmed.connect(queue_free)
	canceled.connect(queue_free)


func offer_starters(titles: PackedStringArray) -> void:
	Look.label(_grid, "Start from")
	starter = Look.chooser(_grid, "What it is like at first", 200, func() -> void: pass)
	Look.offer(starter, titles)


func open(display_name: String = "", id: String = "") -> void:
	name_line.text = display_name
	id_line.text = id
	_judge()
	EditorInterface.popup_dialog_centered(self)
	var first: LineEdit = name_line if name_line.visible else id_line
	first.grab_focus()
	first.select_all()


func _follow_name() -> void:
	if not _is_id_edited:
		id_line.text = Common.id_for(name_line.text)
	_judge()


func _on_id_edited() -> void:
	_is_id_edited = not id_line.text.is_empty()
	_judge()


func _judge() -> void:
	var id: String = id_line.text.strip_edges()
	var fault: String = _check_id.call(id) if id else ""
	verdict.text = Look.sentence(fault) if fault else _note
	Look.tint(verdict, &"error" if fault else &"dim")
	get_ok_button().disabled = id.is_empty() or not fault.is_empty()
