@tool
extends VBoxContainer
## Edits a stage: each actor with its resources, statuses, relics and cards.

const Look: GDScript = preload("../widgets/look.gd")
const Picker: GDScript = preload("../tags/picker.gd")
const Stage: GDScript = preload("stage.gd")
const Subject: GDScript = preload("../subject.gd")

const MOST: float = 1e9

var tree: Tree = Tree.new()
## By the kind of content that each adds.
var buttons: Dictionary[StringName, Button] = {}

var _subject: Subject
var _stage: Stage
## The fight as it was last staged. It has the figures that the stage leaves to the entities.
var _opening: CombatSession
## The actor and the zone of the row that was selected last, which get what is added.
var _actor: String
var _zone: String
## Whether the user has opened a branch, by its actor and zone.
var _is_open: Dictionary[Array, bool] = {}


func _init(subject: Subject = null, stage: Stage = null) -> void:
	_subject = subject
	_stage = stage
	var bar: HFlowContainer = HFlowContainer.new()
	add_child(bar)
	for entry: Array in [
		[&"cards", "Card", "Add a card to the hand, or to the selected zone"],
		[&"status-effects", "Status", "Give a status to the player, or to the selected actor"],
		[&"relics", "Relic", "Give a relic to the player, or to the selected actor"],
		[&"entities", "Enemy", "Add an enemy"],
	]:
		buttons[entry[0]] = Look.button(bar, entry[1], &"Add", entry[2], _ask_for.bind(entry[0]))
		buttons[entry[0]].theme_type_variation = &"FlatButton"
	Look.fill(self, tree)
	Look.sink(tree)
	tree.columns = 2
	tree.hide_root = true
	tree.scroll_horizontal_enabled = false
	tree.set_column_expand(1, false)
	tree.set_column_clip_content(0, true)
	tree.set_column_custom_minimum_width(1, int(Look.scaled(110)))
	tree.cell_selected.connect(_on_selected)
	tree.item_edited.connect(func() -> void: tree.get_edited().get_metadata(1).call(tree.get_edited().get_range(1)))
	tree.button_clicked.connect(func(item: TreeItem, _column: int, _id: int, _button: int) -> void: remove(item))
	tree.item_collapsed.connect(_on_folded)


## [param opening] is null if the stage was refused.
func show_opening(opening: CombatSession) -> void:
	_opening = opening if opening else _opening
	_rebuild()


## Adds a definition of one of the kinds of [member buttons] where the selection says.
func add(id: String, kind: StringName) -> void:
	var actor: String = _actor if _actor in _stage.actors else _stage.player()
	match kind:
		&"cards":
			var place: Array = [actor, _zone] if _zone in _stage.actors[actor].zones else [_stage.player(), _stage.hand]
			_is_open[place] = true
			_stage.add_card(place[0], place[1], id)
		&"status-effects":
			_stage.set_amount(actor, "statuses", id, _amounts(actor, "statuses").get(id, 0) + 1)
		&"relics":
			_stage.set_relic(actor, id, true)
		&"entities":
			_stage.add_enemy(id, _subject.content.get_ids(kind))


## Takes away what a row shows.
func remove(item: TreeItem) -> void:
	item.get_meta(&"remove").call()
	# Until the stage has been arranged again, the other rows would remove the wrong cards.
	_rebuild.call_deferred()


func _ask_for(kind: StringName) -> void:
	var picker: Picker = Picker.new(_subject.content.get_ids(kind), add.bind(kind))
	picker.search.placeholder_text = "Search"
	picker.list.placeholder = "Nothing matches."
	picker.describe = _name_of.bind(kind)
	picker.open_under(buttons[kind])


func _name_of(id: String, kind: StringName) -> String:
	return _subject.content.get_definition(kind, id).get("displayName", id)


func _rebuild() -> void:
	tree.clear()
	var root: TreeItem = tree.create_item()
	for actor: String in _stage.actors if _subject.content else {}:
		var is_player: bool = actor == _stage.player()
		var item: TreeItem = _add(
			root, actor, [actor, ""], Callable() if is_player else _stage.remove_actor.bind(actor)
		)
		item.set_custom_color(0, Look.color(&"error" if _stage.actors[actor].side != "player" else &"accent"))
		if actor == _actor and _zone.is_empty():
			item.select(0)
		_add_amounts(item, actor)
		for relic: String in _stage.actors[actor].get("relics", []):
			_add(item, _name_of(relic, &"relics"), [actor, ""], _stage.set_relic.bind(actor, relic, false))
		var zones: Array = _stage.actors[actor].zones.keys()
		if _stage.hand in zones:
			zones.erase(_stage.hand)
			zones.push_front(_stage.hand)
		for zone: String in zones:
			_add_zone(item, actor, zone)
		item.collapsed = not _is_open.get([actor, ""], true)


func _add_amounts(parent: TreeItem, actor: String) -> void:
	for field: String in ["resources", "statuses", "modifiers"]:
		var amounts: Dictionary = _amounts(actor, field)
		for id: String in amounts:
			var set_amount: Callable = func(amount: float) -> void: _stage.set_amount(actor, field, id, amount)
			var is_resource: bool = field == "resources"
			if is_resource or amounts[id] != 0:
				var on_remove: Callable = Callable() if is_resource else set_amount.bind(0)
				var item: TreeItem = _add(parent, _name_of(id, Stage.KINDS[field]), [actor, ""], on_remove)
				item.set_cell_mode(1, TreeItem.CELL_MODE_RANGE)
				item.set_range_config(1, -MOST, MOST, 1 if amounts[id] == floorf(amounts[id]) else 0.001)
				item.set_range(1, amounts[id])
				item.set_editable(1, true)
				item.set_metadata(1, set_amount)


## By id: what the stage says, and otherwise what the actor has by itself.
func _amounts(actor: String, field: String) -> Dictionary:
	var amounts: Dictionary = {}
	var view: CombatActor = _opening.get_actor(actor) if _opening else null
	if view and field == "resources":
		for id: String in view.resources:
			amounts[id] = view.resources[id].current
	elif view and field == "statuses":
		for status: CombatStatus in view.statuses:
			if status.store == &"status":
				amounts[String(status.id)] = status.stacks
	var staged: Dictionary = _stage.actors[actor].get(field, {})
	for id: String in staged:
		amounts[id] = staged[id].stacks if staged[id] is Dictionary else staged[id]
	return amounts


## A closed zone gets no rows for its cards, which may be hundreds.
func _add_zone(parent: TreeItem, actor: String, zone: String) -> void:
	var cards: Array = _stage.actors[actor].zones[zone]
	var place: Array = [actor, zone]
	var on_remove: Callable = _stage.remove_cards.bind(actor, zone, 0, cards.size()) if cards else Callable()
	var item: TreeItem = _add(parent, "%s (%d)" % [zone, cards.size()], place, on_remove)
	item.set_custom_color(0, Look.color(&"dim"))
	if place == [_actor, _zone]:
		item.select(0)
	if _is_open.get(place, zone == _stage.hand):
		for index: int in cards.size():
			var on_discard: Callable = _stage.remove_cards.bind(actor, zone, index, index + 1)
			_add(item, _name_of(cards[index], &"cards"), place, on_discard)
	elif cards:
		item.create_child()
		tree.set_block_signals(true)
		item.collapsed = true
		tree.set_block_signals(false)


func _add(parent: TreeItem, text: String, place: Array, on_remove: Callable) -> TreeItem:
	var item: TreeItem = parent.create_child()
	item.set_text(0, text)
	item.set_metadata(0, place)
	if on_remove.is_valid():
		item.add_button(1, Look.icon(&"Remove"), 0, false, "Remove")
		item.set_meta(&"remove", on_remove)
	return item


func _on_selected() -> void:
	_actor = tree.get_selected().get_metadata(0)[0]
	_zone = tree.get_selected().get_metadata(0)[1]


func _on_folded(item: TreeItem) -> void:
	var place: Array = item.get_metadata(0)
	_is_open[place] = not item.collapsed
	if place[1] and not item.collapsed:
		# A tree cannot be changed while it handles a click.
		_rebuild.call_deferred()
