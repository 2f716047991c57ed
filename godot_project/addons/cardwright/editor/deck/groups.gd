@tool
extends "../widgets/row_list.gd"
## The deck: each group's heading, with its module and quota, and then its cards.

## As in [method DeckLoadout.get_outline].
var groups: Array[Dictionary] = []

var _index: CombatIndex
var _picture_of: Callable
## For each row, its group's position and its card's id. A heading has no card.
var _row_groups: PackedInt32Array = []
var _row_cards: PackedStringArray = []


## [param picture_of] gives the thumbnail of a card, or null.
func _init(picture_of: Callable = Callable()) -> void:
	super(_make_group_row)
	_picture_of = picture_of


func show_groups(index: CombatIndex, shown: Array[Dictionary]) -> void:
	var selection: Array[String] = [group_at(selected).get("id", ""), card_at(selected)]
	_index = index
	groups = shown
	_row_groups = []
	_row_cards = []
	var in_order: PackedStringArray = index.find_cards("", "", "")
	var ranks: Dictionary[String, int] = {}
	for id: String in in_order:
		ranks[id] = ranks.size()
	for position_of_group: int in groups.size():
		var known: PackedInt32Array = []
		_row_cards.append("")
		for id: String in groups[position_of_group].cards:
			if id in ranks:
				known.append(ranks[id])
			else:
				_row_cards.append(id)
		known.sort()
		for rank: int in known:
			_row_cards.append(in_order[rank])
		while _row_groups.size() < _row_cards.size():
			_row_groups.append(position_of_group)
	show_rows(_row_cards.size())
	if find_row(selection[0], selection[1]) >= 0:
		selected = find_row(selection[0], selection[1])


## Empty if there is no such row.
func group_at(index: int) -> Dictionary:
	return groups[_row_groups[index]] if index >= 0 and index < count else {}


## Empty for a heading.
func card_at(index: int) -> String:
	return _row_cards[index] if index >= 0 and index < count else ""


## A card's row or, without a card, the heading's; -1 if there is none.
func find_row(group_id: String, card: String = "") -> int:
	var index: int = _row_cards.find(card)
	while index >= 0 and group_at(index).id != group_id:
		index = _row_cards.find(card, index + 1)
	return index


func last_row_of(group_id: String) -> int:
	return find_row(group_id) + group_at(find_row(group_id)).cards.size()


func mark_group(group_id: String, tone: StringName) -> void:
	mark(find_row(group_id), last_row_of(group_id) + 1, tone)


func _make_group_row(index: int) -> Row:
	var group: Dictionary = group_at(index)
	var id: String = card_at(index)
	if id.is_empty():
		return _make_heading(group)
	var card: Dictionary = _index.get_card(id)
	var made: Row = Row.new(card.get("name", id), card.get("text", ""), "×%d" % group.cards[id])
	made.has_frame = true
	made.picture = _picture_of.call(id)
	made.badge = card.get("cost", "?")
	if id in group.problems:
		made.icon = &"StatusError"
		made.detail = Look.sentence(group.problems[id])
		made.detail_tone = &"error"
	elif id in group.locked:
		made.icon = &"Lock"
	return made


func _make_heading(group: Dictionary) -> Row:
	var quota: String = str(group.maximum)
	if group.minimum != group.maximum:
		quota = "%d–%d" % [group.minimum, group.maximum]
	var made: Row = Row.new(group.name, "", "%d of %s" % [group.count, quota])
	made.is_heading = true
	made.trailing_tone = &"success" if group.count >= group.minimum and group.count <= group.maximum else &"error"
	made.tooltip = (
		"%s takes %s cards, %s." % [group.name, quota, "copies too" if group.allows_duplicates else "one of each"]
	)
	if group.modules:
		made.detail = "Choose a module ▾"
		made.detail_tone = &"accent"
		made.tooltip += "\nClick to choose its module."
	for module: Dictionary in group.modules:
		if module.id == group.module:
			made.detail = module.name + " ▾"
	return made
