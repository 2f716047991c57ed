@tool
extends VBoxContainer
## The definitions of one kind, with their search and the commands on them.

signal selection_changed

enum Command { DUPLICATE, RENAME, DELETE, OPEN_FILE, EXPORT_SHEET, IMPORT_SHEET }

const Commands: GDScript = preload("commands.gd")
const Faults: GDScript = preload("faults.gd")
const Kinds: GDScript = preload("kinds.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Package: GDScript = preload("package.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Source: GDScript = preload("../project/source.gd")
const Thumbnails: GDScript = preload("../project/thumbnails.gd")

const TITLES: PackedStringArray = [
	"Duplicate...", "Rename...", "Delete", "Show in File", "Export to a Sheet...", "Import from a Sheet..."
]
const KEYS: PackedInt32Array = [KEY_MASK_CTRL | KEY_D, KEY_F2, KEY_DELETE, KEY_NONE, KEY_NONE, KEY_NONE]

var kind: String = "cards"
## The selected definition, which the search may hide. Empty if the kind has none.
var id: String
## As [method Faults.of_kind] gives them.
var faulty: Dictionary = {}
var kind_chooser: OptionButton
var search: LineEdit
var list: RowList = RowList.new(_make_row)
var new_button: Button
var menu_button: Button

var _package: Package
var _commands: Commands
var _thumbnails: Thumbnails
var _shown: PackedStringArray


func _init(package: Package = null, commands: Commands = null, thumbnails: Thumbnails = null) -> void:
	_package = package
	_commands = commands
	_thumbnails = thumbnails
	_thumbnails.arrived.connect(list.queue_redraw)
	kind_chooser = Look.chooser(self, "The kind of content", 130, _choose_kind)
	for each: String in Kinds.all():
		if kind_chooser.item_count == Kinds.COMMON.size():
			kind_chooser.add_separator()
		kind_chooser.add_item(Kinds.title(each))
		kind_chooser.set_item_metadata(-1, each)
	search = Look.search_box(self, "Search", _filter)
	search.gui_input.connect(_on_search_input)
	Look.fill(self, list)
	var bar: HBoxContainer = Look.bar(self)
	new_button = Look.button(
		bar, "New...", &"Add", "Create a definition of this kind", func() -> void: _commands.create(kind)
	)
	new_button.size_flags_horizontal = SIZE_EXPAND_FILL
	var open_menu: Callable = func() -> void: Look.open_menu(make_menu(), menu_button)
	menu_button = Look.button(bar, "", &"GuiTabMenuHl", "Duplicate, rename, delete, and spreadsheets", open_menu)
	move_child(bar, 1)
	list.selection_changed.connect(_on_selection)
	list.menu_requested.connect(func(index: int) -> void: list.open_menu(make_menu(), index))
	list.gui_input.connect(_on_list_input)


## Lists the kind afresh. If the selected definition is gone, its neighbour takes its place.
func refresh() -> void:
	for item: int in kind_chooser.item_count:
		if kind_chooser.get_item_metadata(item) == kind:
			kind_chooser.select(item)
	_shown = _package.files.get_ids(kind, search.text)
	list.placeholder = "Nothing matches." if search.text else "There are none yet."
	list.show_rows(_shown.size())
	if _package.files.read(kind, id).is_empty():
		id = _shown[clampi(list.selected, 0, _shown.size() - 1)] if _shown else ""
	list.selected = _shown.find(id)


func select(selected_kind: String, selected_id: String) -> void:
	if (
		selected_kind != kind
		or (selected_id and search.text and selected_id not in _package.files.get_ids(kind, search.text))
	):
		search.text = ""
		list.selected = 0
	kind = selected_kind
	id = selected_id
	refresh()
	list.select(list.selected)
	selection_changed.emit()


func make_menu() -> PopupMenu:
	var menu: PopupMenu = PopupMenu.new()
	for command: Command in Command.values():
		if command == Command.EXPORT_SHEET:
			menu.add_separator(Kinds.title(kind))
		menu.add_item(TITLES[command], command, KEYS[command])
		menu.set_item_disabled(-1, not _is_possible(command))
	menu.id_pressed.connect(run)
	return menu


func run(command: Command) -> void:
	if not _is_possible(command):
		return
	match command:
		Command.DUPLICATE:
			_commands.copy(kind, id)
		Command.RENAME:
			_commands.rename(kind, id)
		Command.DELETE:
			_commands.delete(kind, id)
		Command.OPEN_FILE:
			Source.open(_package.files.read(kind, id).merged({column = 1}))
		Command.EXPORT_SHEET:
			_commands.export_sheet(kind)
		Command.IMPORT_SHEET:
			_commands.import_sheet(kind)


func _is_possible(command: Command) -> bool:
	if command in [Command.RENAME, Command.DELETE]:
		return _package.files.read(kind, id).get("is_own", false)
	return command >= Command.EXPORT_SHEET or not id.is_empty()


func _choose_kind() -> void:
	select(kind_chooser.get_selected_metadata(), "")


func _filter() -> void:
	refresh()
	list.scroll_by(-list.count)


func _on_selection() -> void:
	if list.selected >= 0 and _shown[list.selected] != id:
		id = _shown[list.selected]
		selection_changed.emit()


func _make_row(index: int) -> Row:
	var found: Dictionary = _package.files.read(kind, _shown[index])
	var row: Row = Row.new(found.name if found.get("name") else _shown[index])
	row.tooltip = "%s\n%s" % [_shown[index], Source.describe(found) if found else ""]
	row.title_tone = &"font" if found.get("is_own") else &"dim"
	if _shown[index] in faulty:
		row.icon = &"StatusError" if Faults.severity(faulty[_shown[index]]) == &"error" else &"StatusWarning"
	if row.title.replace(" ", "_").nocasecmp_to(_shown[index]) != 0:
		row.detail = _shown[index]
	row.has_frame = "art" in _package.shape(kind).properties
	row.picture = _thumbnails.find(found.get("art", ""))
	return row


func _on_list_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key and key.pressed and not key.echo and key.keycode != KEY_NONE:
		var command: int = KEYS.find(key.keycode | (KEY_MASK_CTRL if key.is_command_or_control_pressed() else 0))
		if command >= 0:
			list.accept_event()
			run(command)


func _on_search_input(event: InputEvent) -> void:
	if list.count > 0 and (event.is_action_pressed(&"ui_down") or event.is_action_pressed(&"ui_text_submit")):
		list.grab_focus()
		list.select(0)
		search.accept_event()
