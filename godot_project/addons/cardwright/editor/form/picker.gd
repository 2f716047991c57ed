@tool
extends "../tags/picker.gd"
## Lets the user search for one of some names, or type a new one.

## Gives what is shown for a name, if it is set.
var title_of: Callable
## If set, a name that is not listed can be picked too, and this says what that does.
var new_label: String


func _init(names: PackedStringArray = [], on_pick: Callable = Callable()) -> void:
	super(names, on_pick)
	search.placeholder_text = "Search"
	list.placeholder = "Nothing matches."


func _filter() -> void:
	var typed: String = search.text.strip_edges()
	_shown = _tags
	if typed:
		var ranks: Array[PackedStringArray] = [[], [], []]
		var joined: String = typed.replace(" ", "")
		for each: String in _tags:
			if each.containsn(typed) or each.replace("_", "").containsn(joined):
				ranks[0 if each.nocasecmp_to(typed) == 0 else 1 if each.findn(typed) == 0 else 2].append(each)
		_shown = ranks[0] + ranks[1] + ranks[2]
	if new_label:
		search.placeholder_text = "Search, or type a new name"
		list.placeholder = "There are none yet. Type a name for the first."
		if typed and typed not in _tags:
			_shown.append(typed)
	list.show_rows(_shown.size())
	list.select(0 if _shown else -1)


func _make_row(index: int) -> Row:
	if _shown[index] not in _tags:
		var offer: Row = Row.new(_shown[index], new_label)
		offer.icon = &"Add"
		return offer
	var row: Row = super(index)
	row.title = title_of.call(row.title) if title_of else row.title
	return row
