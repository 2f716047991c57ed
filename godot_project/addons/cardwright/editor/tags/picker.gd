@tool
extends PopupPanel
## Lets the user search for one tag. It frees itself when it closes.

const Look: GDScript = preload("../widgets/look.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")

var search: LineEdit
var list: RowList = RowList.new(_make_row)
## Gives the description of a tag, if it is set.
var describe: Callable

var _tags: PackedStringArray
var _shown: PackedStringArray
var _on_pick: Callable
var _blank_label: String


## With a [param blank_label], the user may also pick no tag, which is the empty name.
func _init(tags: PackedStringArray = [], on_pick: Callable = Callable(), blank_label: String = "") -> void:
	_tags = tags
	_on_pick = on_pick
	_blank_label = blank_label
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	var column: VBoxContainer = VBoxContainer.new()
	add_child(column)
	search = Look.search_box(column, "Search tags", _filter)
	search.gui_input.connect(_on_search_input)
	Look.fill(column, list)
	list.placeholder = "No tag matches. Tags come from the tag file and from packages."
	list.clicked.connect(pick)
	list.activated.connect(pick)
	popup_hide.connect(queue_free)


func open_under(control: Control) -> void:
	control.add_child(self)
	_filter()
	var extent: Vector2 = Vector2(maxf(control.size.x, Look.scaled(340)), Look.scaled(280))
	popup(Rect2i(control.get_screen_position() + Vector2(0, control.size.y), extent))
	search.grab_focus()


func pick(index: int) -> void:
	hide()
	_on_pick.call(_shown[index])


func _filter() -> void:
	_shown = [""] if _blank_label and search.text.is_empty() else []
	for tag: String in _tags:
		if search.text.is_empty() or tag.containsn(search.text):
			_shown.append(tag)
	list.show_rows(_shown.size())
	list.select(0 if _shown else -1)


func _make_row(index: int) -> Row:
	var tag: String = _shown[index]
	var row: Row = Row.new(tag if tag else _blank_label, describe.call(tag) if describe and tag else "")
	row.title_tone = &"font" if tag else &"dim"
	return row


func _on_search_input(event: InputEvent) -> void:
	var step: int = int(event.is_action_pressed(&"ui_down", true)) - int(event.is_action_pressed(&"ui_up", true))
	if step != 0 and _shown:
		list.select(clampi(list.selected + step, 0, list.count - 1))
		search.accept_event()
	elif event.is_action_pressed(&"ui_text_submit") and _shown:
		search.accept_event()
		pick(list.selected)
