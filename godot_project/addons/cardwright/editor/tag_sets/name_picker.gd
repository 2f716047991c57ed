@tool
extends "../tags/picker.gd"
## A tag picker that also offers the typed name, for a project whose tags need no declaration.


func _filter() -> void:
	super()
	var typed: String = search.text.strip_edges()
	if typed and typed not in _shown:
		_shown.append(typed)
		list.show_rows(_shown.size())
		list.select(0)
