@tool
extends HSplitContainer
## Lists the sets of a running game, and shows what the chosen one holds and why. It asks only while it is in view.

## The game is to answer with the sets whose names contain [param filter], and all about the one with this id.
signal asked(filter: String, chosen: int)

const Look: GDScript = preload("../widgets/look.gd")

const SECONDS_BETWEEN_LOOKS: float = 0.2

var search: LineEdit
var sets: ItemList = ItemList.new()
var details: Tree = Tree.new()

var _note: Label
var _chosen: int = 0
var _shown: Dictionary = {}


func _init() -> void:
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	var column: VBoxContainer = Look.fill(self, VBoxContainer.new())
	search = Look.search_box(column, "Filter sets", _ask)
	Look.fill(column, sets)
	sets.item_selected.connect(choose)
	_note = Look.paragraph(column, "", &"dim")
	Look.fill(self, details, 2.5)
	details.hide_root = true
	details.hide_folding = true
	details.columns = 3
	details.set_column_expand_ratio(0, 3)
	details.set_column_expand_ratio(1, 2)
	details.set_column_expand_ratio(2, 5)
	var timer: Timer = Timer.new()
	timer.wait_time = SECONDS_BETWEEN_LOOKS
	timer.autostart = true
	timer.timeout.connect(_ask)
	add_child(timer)
	reset()


func reset() -> void:
	_chosen = 0
	_shown = {}
	sets.clear()
	details.clear()
	_note.text = "The tag sets of the running game appear here."


func choose(index: int) -> void:
	_chosen = sets.get_item_metadata(index)
	_ask()


func show_answer(answer: Dictionary) -> void:
	if answer.sets != _shown.get("sets"):
		_list(answer.sets)
	if answer.chosen != _shown.get("chosen"):
		_describe(answer.chosen)
	_shown = answer
	var is_whole: bool = answer.sets.size() == answer.total
	_note.text = Look.counted(answer.total, "set") + ("" if is_whole else "; the first %d are listed" % sets.item_count)
	if _chosen == 0 and sets.item_count > 0:
		sets.select(0)
		choose(0)


func _ask() -> void:
	if is_visible_in_tree():
		asked.emit(search.text, _chosen)


func _list(rows: Array) -> void:
	sets.item_count = rows.size()
	sets.deselect_all()
	for index: int in rows.size():
		sets.set_item_text(index, "%s  (%s)" % [rows[index].name, Look.counted(rows[index].tags, "tag")])
		sets.set_item_metadata(index, rows[index].id)
		if rows[index].id == _chosen:
			sets.select(index)


func _describe(chosen: Dictionary) -> void:
	var sections: Dictionary[String, Array] = {}
	if not chosen.is_empty():
		var values: Dictionary = chosen["values"]
		var value_row: Callable = func(tag: String) -> Array: return [tag, Look.number(values[tag])]
		var cooldown_row: Callable = func(rule: String) -> Array: return [rule, _left(chosen.cooldowns[rule])]
		sections = {
			"Tags": chosen.tags.map(_tag_row),
			"Values": values.keys().map(value_row),
			"Tracks": chosen.tracks.map(_track_row),
			"Cooldowns": chosen.cooldowns.keys().map(cooldown_row),
		}
	var root: TreeItem = details.get_root() if details.get_root() else details.create_item()
	_keep_children(root, sections.size())
	for index: int in sections.size():
		var heading: TreeItem = root.get_child(index)
		var rows: Array = sections.values()[index]
		heading.visible = not rows.is_empty()
		heading.set_text(0, sections.keys()[index])
		heading.set_custom_color(0, Look.color(&"accent"))
		_keep_children(heading, rows.size())
		for row: int in rows.size():
			for column: int in rows[row].size():
				heading.get_child(row).set_text(column, rows[row][column])


# Rows are reused, so that the tree stays where it was scrolled to.
func _keep_children(parent: TreeItem, count: int) -> void:
	while parent.get_child_count() > count:
		parent.get_child(-1).free()
	while parent.get_child_count() < count:
		parent.create_child()


func _tag_row(row: Dictionary) -> Array:
	var origins: String = "; ".join(row.origins.map(_origin))
	return [row.tag, "x%d%s" % [row.count, "" if row.exact else ", implied"], origins if origins else "kept elsewhere"]


func _origin(origin: Dictionary) -> String:
	match origin.kind:
		"grant":
			return "granted" + _from(origin.source) + (", " + _left(origin.remaining) if origin.remaining >= 0 else "")
		"track":
			return "track " + origin.track + _from(origin.source)
		"threshold":
			return "threshold " + origin.rule
	return "added"


func _track_row(row: Dictionary) -> Array:
	var notes: Array = [("action" if row.is_action else "effect") + _from(row.source), row.phase]
	notes.append("suspended" if row.suspended else "")
	var time: String = "tick %d" % row.elapsed + (" of %d" % row.duration if row.duration >= 0 else "")
	return [row.track, time, ", ".join(notes.filter(func(note: String) -> bool: return note != ""))]


func _from(source: String) -> String:
	return " from " + source if source else ""


func _left(ticks: int) -> String:
	return Look.counted(ticks, "tick") + " left"
