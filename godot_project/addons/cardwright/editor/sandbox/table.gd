@tool
extends VBoxContainer
## The actors, and what can be done now: cards, abilities, and the answers to a choice.

signal commanded(command: Dictionary)
signal actor_inspected(actor: CombatActor)
signal numbers_inspected(title: String, description: Dictionary)

const Bubble: GDScript = preload("../widgets/bubble.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Selection: GDScript = preload("selection.gd")
const Wording: GDScript = preload("wording.gd")

const DRAG_KEY: String = "cardwright_option"

var actors: RowList = RowList.new(_make_actor_row, true)
var options: RowList = RowList.new(_make_option_row, true)
## Takes the place of the options while cards are being picked for one of them.
var selection: Selection = Selection.new()
var bubble: Bubble = Bubble.new()
var heading: Label
var end_turn: Button

var _session: CombatSession
var _actors: Array[CombatActor] = []
## The legal commands, without the cards that they select.
var _legal: Array[Dictionary] = []
## Each is a command, which for a card or an ability lacks its targets and its way to pay.
var _options: Array[Dictionary] = []


func _init() -> void:
	Look.fill(self, actors, 2)
	var offered: Control = Look.fill(self, VBoxContainer.new(), 4.5)
	var bar: HBoxContainer = Look.bar(offered)
	heading = Look.paragraph(bar)
	end_turn = Look.button(bar, "End Turn", &"", "", commanded.emit.bind({type = "end_turn"}))
	Look.fill(offered, options)
	Look.fill(self, selection, 4.5).hide()
	selection.visibility_changed.connect(func() -> void: offered.visible = not selection.visible)
	selection.confirmed.connect(commanded.emit)
	add_child(bubble)
	actors.selection_changed.connect(_on_actor_selected)
	actors.set_drag_forwarding(Callable(), _can_drop, _drop)
	options.selection_changed.connect(_on_option_selected)
	options.activated.connect(play)
	options.set_drag_forwarding(_begin_drag, Callable(), Callable())


func show_session(session: CombatSession) -> void:
	_session = session
	_actors = session.get_actors()
	var distinct: Dictionary[Dictionary, bool] = {}
	for command: Dictionary in session.legal_commands():
		if command.type in ["play_card", "use_action"]:
			command.erase("cards")
		distinct[command] = true
	_legal = distinct.keys()
	selection.hide()
	_options = _list_options()
	bubble.hide()
	actors.show_rows(_actors.size())
	options.show_rows(_options.size())
	end_turn.disabled = not session.check({type = "end_turn"}).ok
	var encounter: CombatEncounter = session.get_encounter()
	var choice: CombatChoice = session.get_pending_choice()
	heading.text = "Round %d" % encounter.round if encounter else ""
	options.placeholder = "There is nothing to play."
	if choice:
		heading.text = choice.prompt if choice.prompt else "Choose"
	elif encounter and encounter.outcome:
		heading.text = "%s in round %d" % [Wording.words(encounter.outcome), encounter.round]
		options.placeholder = "The fight is over. Step back, or restart."


## Where there are several ways, it takes the selected actor as the target, or else asks.
func play(index: int) -> void:
	var ways: Array[Dictionary] = _ways(index, _target())
	if ways.is_empty():
		ways = _ways(index, "")
	if ways.size() > 1:
		var menu: PopupMenu = PopupMenu.new()
		for way: Dictionary in ways:
			menu.add_item(Wording.command(_session, way))
		menu.index_pressed.connect(func(chosen: int) -> void: _give(index, ways[chosen]))
		options.open_menu(menu, index)
	else:
		_give(index, ways[0] if ways else _options[index])


func show_refusal(message: String) -> void:
	selection.hide()
	bubble.show_at(options, options.selected, Look.sentence(message))


## Gives one way of an option, after asking for its cards if it takes any.
func _give(index: int, command: Dictionary) -> void:
	var view: Variant = _view(index)
	if view and view.selection and view.refusal:
		show_refusal(view.refusal.message)
	elif view and view.selection:
		selection.ask(_session, command, view.selection)
	else:
		commanded.emit(command)


func _list_options() -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var choice: CombatChoice = _session.get_pending_choice()
	if _session.is_in_encounter() and choice == null:
		var active: StringName = _session.get_encounter().active
		for zone: CombatZone in _session.get_zones():
			if zone.allows_card_play and zone.owner in [active, &""]:
				for card: Dictionary in zone.cards:
					found.append({type = "play_card", card = card.instance})
		for ability: CombatAction in _session.get_actor(active).abilities:
			found.append({type = "use_action", action = String(ability.id)})
	for command: Dictionary in _legal:
		if command.type != "end_turn" and not found.any(_is_way_of.bind(command)):
			found.append(command)
	if choice and choice.can_cancel and not found.any(_is_way_of.bind({type = "cancel"})):
		found.append({type = "cancel"})
	return found


func _is_way_of(option: Dictionary, command: Dictionary) -> bool:
	return option.keys().all(func(key: StringName) -> bool: return option[key] == command.get(key))


## The legal commands for an option; with a target, those aimed at it.
func _ways(index: int, target: String) -> Array[Dictionary]:
	return _legal.filter(
		func(command: Dictionary) -> bool:
			return _is_way_of(_options[index], command) and (target.is_empty() or target in command.get("targets", []))
	)


func _target() -> String:
	return String(_actors[actors.selected].id) if actors.selected >= 0 else ""


## The selected one, or else the first that is alive.
func _likely_enemy() -> String:
	var player: CombatActor = _actors[_actors.find_custom(func(actor: CombatActor) -> bool: return actor.is_player)]
	for actor: CombatActor in ([_actors[actors.selected]] if actors.selected >= 0 else []) + Array(_actors):
		if actor.is_alive and actor.side != player.side:
			return actor.id
	return ""


## The CombatCard or CombatAction of an option, with its numbers against its likely target; otherwise null.
func _view(index: int) -> RefCounted:
	var option: Dictionary = _options[index]
	var ways: Array[Dictionary] = _ways(index, _target()) + _ways(index, "")
	var target: String = ways[0].targets[0] if ways and ways[0].get("targets") else _likely_enemy()
	match option.type:
		"play_card":
			return _session.get_card(option.card, target)
		"use_action":
			return _session.get_action(option.action, target)
	return null


func _make_option_row(index: int) -> Row:
	var view: Variant = _view(index)
	if view == null:
		return Row.new(Wording.command(_session, _options[index]))
	var row: Row = Row.new(view.name, view.description.text, "" if view is CombatCard else "ability")
	row.badge = view.cost_text if view is CombatCard else ""
	row.tooltip = "%s\nDouble-click to play it, or drag it onto its target." % row.detail
	if view.refusal:
		row.title_tone = &"dim"
		row.trailing = Wording.words(view.refusal.code).to_lower()
		row.trailing_tone = &"warning"
		row.tooltip = "%s\n%s" % [row.detail, Look.sentence(view.refusal.message)]
	return row


func _make_actor_row(index: int) -> Row:
	var actor: CombatActor = _actors[index]
	var notes: PackedStringArray = [Wording.pools(actor), Wording.statuses(actor)]
	var row: Row = Row.new(actor.id, " · ".join(notes).trim_prefix(" · ").trim_suffix(" · "))
	row.detail_tone = &"font"
	row.title_tone = &"dim" if not actor.is_alive else &"accent" if actor.side == _actors[0].side else &"error"
	row.trailing = "defeated" if not actor.is_alive else actor.intent.description.text if actor.intent else ""
	row.tooltip = "\n".join([actor.name, row.detail, row.trailing]).strip_edges()
	return row


func _on_actor_selected() -> void:
	options.queue_redraw()
	actor_inspected.emit(_actors[actors.selected])


func _on_option_selected() -> void:
	bubble.hide()
	var view: Variant = _view(options.selected)
	if view:
		numbers_inspected.emit(view.name, view.description)


func _begin_drag(at: Vector2) -> Variant:
	if options.index_at(at) < 0:
		return null
	var preview: Control = Control.new()
	Look.label(preview, options.row(options.index_at(at)).title, &"accent").position.x = Look.scaled(16)
	options.set_drag_preview(preview)
	return {DRAG_KEY: options.index_at(at)}


func _can_drop(at: Vector2, data: Variant) -> bool:
	if data is not Dictionary or DRAG_KEY not in data or actors.index_at(at) < 0:
		return false
	var ways: Array[Dictionary] = _ways(data[DRAG_KEY], "")
	var takes_target: bool = ways.any(func(way: Dictionary) -> bool: return not way.get("targets", []).is_empty())
	return not takes_target or not _ways(data[DRAG_KEY], _actors[actors.index_at(at)].id).is_empty()


func _drop(at: Vector2, data: Variant) -> void:
	actors.selected = actors.index_at(at)
	play(data[DRAG_KEY])
