@tool
extends HSplitContainer
## Lists the sessions of a running game, and shows the state of the chosen one. It asks only while it is in view.

## The game is to answer with its sessions, and all about the one with this id unless it still has this state hash.
signal asked(known_hash: String, chosen: int)

const Look: GDScript = preload("../widgets/look.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Wording: GDScript = preload("../sandbox/wording.gd")

const SECONDS_BETWEEN_LOOKS: float = 0.2

var sessions: RowList = RowList.new(_make_session_row, true)
var details: Tree = Tree.new()
## The newest first.
var commands: RowList = RowList.new(_make_command_row)

var _heading: Label
var _listed: Array = []
var _chosen: int = 0
var _hash: String
var _state: Dictionary
## The names of the cards that have been seen, by instance.
var _card_names: Dictionary[int, String] = {}
## Whether the user has opened a branch, by its key. It outlasts each new answer.
var _is_open: Dictionary[String, bool] = {}


func _init() -> void:
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	Look.fill(self, sessions)
	sessions.placeholder = "The sessions of the running game appear here."
	sessions.selection_changed.connect(_choose)
	var rest: Control = Look.fill(self, HSplitContainer.new(), 4.5)
	var middle: Control = Look.fill(rest, VBoxContainer.new(), 2.5)
	_heading = Look.label(middle)
	_heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	Look.fill(middle, details)
	Look.sink(details)
	details.hide_root = true
	details.columns = 2
	details.scroll_horizontal_enabled = false
	details.set_column_expand_ratio(1, 3)
	details.item_collapsed.connect(func(item: TreeItem) -> void: _is_open[item.get_metadata(0)] = not item.collapsed)
	var right: Control = Look.fill(rest, VBoxContainer.new())
	Look.label(right, "Latest commands", &"dim")
	Look.fill(right, commands)
	var timer: Timer = Timer.new()
	timer.wait_time = SECONDS_BETWEEN_LOOKS
	timer.autostart = true
	timer.timeout.connect(_ask_if_seen)
	add_child(timer)


func reset() -> void:
	_listed = []
	sessions.show_rows(0)
	_choose()


func ask() -> void:
	asked.emit(_hash, _chosen)


func show_answer(answer: Dictionary) -> void:
	if answer.is_empty():
		return
	_listed = answer.sessions
	sessions.show_rows(_listed.size())
	sessions.selected = _listed.find_custom(func(listed: Dictionary) -> bool: return listed.id == _chosen)
	if sessions.selected < 0 and _listed:
		sessions.select(0)
	elif answer.id == _chosen and "chosen" in answer:
		_hash = answer.hash
		_show_state(answer.chosen)


func _ask_if_seen() -> void:
	if is_visible_in_tree():
		ask()


func _choose() -> void:
	_chosen = _listed[sessions.selected].id if sessions.selected >= 0 else 0
	_hash = ""
	_card_names.clear()
	_heading.text = ""
	details.clear()
	commands.show_rows(0)
	_ask_if_seen()


func _show_state(state: Dictionary) -> void:
	_state = state
	_heading.text = "%s, seed %s · %s" % [state.run.name, state.run.seed, _situation(state.run, state.encounter)]
	details.clear()
	var root: TreeItem = details.create_item()
	if state.choice:
		_add(root, "Waits for a choice", ", ".join(state.choice.labels), &"warning")
	for offer: Dictionary in state.offers:
		_add(root, "Offers", _names(offer.items), &"warning")
	for actor: Dictionary in state.actors:
		_add_actor(root, actor)
	for zone: Dictionary in state.zones:
		for card: Dictionary in zone.cards:
			_card_names[card.instance] = card.name
		if zone.count > 0:
			var owner_note: String = " of " + zone.owner if zone.owner and zone.owner != state.run.player else ""
			var cards: String = _names(zone.cards) + (", ..." if zone.cards and zone.cards.size() < zone.count else "")
			_add(root, "%s%s (%d)" % [zone.id, owner_note, zone.count], cards if cards else "hidden")
	commands.show_rows(state.commands.size())


func _situation(run: Dictionary, encounter: Variant) -> String:
	if encounter == null:
		return "the run is over" if run.is_over else "between encounters"
	if encounter.outcome:
		return "%s: %s in round %d" % [encounter.name, encounter.outcome, encounter.round]
	return "%s, round %d, the turn of %s" % [encounter.name, encounter.round, encounter.active]


func _add_actor(root: TreeItem, actor: Dictionary) -> void:
	var tone: StringName = &"dim" if not actor.is_alive else &"accent" if actor.is_player else &"error"
	var summary: PackedStringArray = [Wording.pools(actor), Wording.statuses(actor)]
	var item: TreeItem = _add(root, actor.id, " · ".join(summary).trim_suffix(" · "), tone)
	for intent: Dictionary in actor.channels + ([actor.intent] if actor.intent else []):
		_add(item, "Intends " + intent.name, intent.description.text)
	for status: Dictionary in actor.statuses:
		var duration: String = ", duration %d" % status.duration if status.duration >= 0 else ""
		_add(item, "%s %d%s" % [status.name, status.stacks, duration], status.description)
	for stat: String in actor.stats:
		_add(item, stat, Look.number(actor.stats[stat]))
	if actor.tags:
		_add(item, "Tags", ", ".join(actor.tags))
	item.set_metadata(0, String(actor.id))
	item.collapsed = not _is_open.get(actor.id, false)


func _add(parent: TreeItem, title: String, text: String, tone: StringName = &"font") -> TreeItem:
	var item: TreeItem = parent.create_child()
	item.set_text(0, title)
	item.set_text(1, text)
	item.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
	item.set_custom_color(0, Look.color(tone))
	return item


func _names(things: Array) -> String:
	return ", ".join(things.map(func(thing: Dictionary) -> String: return thing.name))


func _make_session_row(index: int) -> Row:
	var listed: Dictionary = _listed[index]
	return Row.new(listed.name, Look.counted(listed.commands, "command"), "#%d" % listed.id)


func _make_command_row(index: int) -> Row:
	var command: Dictionary = _state.commands[index]
	var parts: PackedStringArray = []
	for key: String in command:
		var values: Array = command[key] if command[key] is Array else [command[key]]
		if key in ["card", "cards"]:
			values = values.map(
				func(card: Variant) -> Variant: return _card_names.get(card, card) if card is int else card
			)
		if key != "type" and values and values != [null]:
			parts.append(("on " if key == "targets" else "") + ", ".join(values.map(str)))
	return Row.new(Wording.words(command.type), " ".join(parts))
