@tool
extends VBoxContainer
## Where a definition is used: by other content, by tests and by decks. A click goes there.

signal definition_requested(kind: String, id: String)

const Kinds: GDScript = preload("kinds.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Source: GDScript = preload("../project/source.gd")

var list: RowList = RowList.new(_make_row)

var _places: Array = []
var _title: Label


func _init() -> void:
	_title = Look.label(self, "", &"dim")
	Look.fill(self, list)
	list.custom_minimum_size.y = Look.scaled(84)
	list.placeholder = "Nothing names it."
	list.clicked.connect(_open)
	list.activated.connect(_open)


## A place has a `file`, a `line` and a `column`; and a `kind` and an `id` if it is in a definition.
func show_places(places: Array) -> void:
	_places = places
	_title.text = "Used in %s" % Look.counted(places.size(), "place") if places else "Used in"
	list.selected = -1
	list.show_rows(places.size())


func _make_row(index: int) -> Row:
	var place: Dictionary = _places[index]
	var row: Row = Row.new(place.file.get_file(), "Test, line %d" % place.line if place.line > 0 else "Deck")
	if place.get("kind"):
		row = Row.new(place.id, Kinds.noun(place.kind))
	row.tooltip = Source.describe(place)
	return row


func _open(index: int) -> void:
	if _places[index].get("kind"):
		definition_requested.emit(_places[index].kind, _places[index].id)
	else:
		Source.open(_places[index])
