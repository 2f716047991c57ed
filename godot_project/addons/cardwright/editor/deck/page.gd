@tool
extends "../widgets/page.gd"
## The deck editor.

signal simulation_requested

const Details: GDScript = preload("details.gd")
const Edits: GDScript = preload("edits.gd")
const Gestures: GDScript = preload("gestures.gd")
const Groups: GDScript = preload("groups.gd")
const OpenDecks: GDScript = preload("open_decks.gd")
const Reserve: GDScript = preload("reserve.gd")
const Source: GDScript = preload("../project/source.gd")
const Thumbnails: GDScript = preload("../project/thumbnails.gd")

var reserve: Reserve
var groups: Groups
var details: Details
var gestures: Gestures
var verdict: Label
var save_button: Button

var _edits: Edits
var _decks: OpenDecks
var _title: Label
var _create_button: Button
var _drop_button: Button


func _init(shown: Subject = null, edits: Edits = null, decks: OpenDecks = null, thumbnails: Thumbnails = null) -> void:
	super(shown)
	reserve = Reserve.new(_picture_of.bind(thumbnails))
	groups = Groups.new(_picture_of.bind(thumbnails))
	for list: Control in [reserve.list, groups]:
		thumbnails.arrived.connect(list.queue_redraw)
	_edits = edits
	_decks = decks
	_decks.compared.connect(_show_title)
	gestures = Gestures.new(reserve, groups, edits, _name_of)
	var split: Control = Look.fill(body, HSplitContainer.new())
	Look.fill(split, reserve)
	var side: Control = Look.fill(split, VBoxContainer.new(), 1.2)
	var heading: HBoxContainer = Look.bar(side)
	_title = Look.label(heading)
	_title.size_flags_horizontal = SIZE_EXPAND_FILL
	Look.button(heading, "", &"Reload", "Go back to the run's starting selection", _reset)
	save_button = Look.button(heading, "", &"Save", "Save the deck", func() -> void: _decks.save(subject.deck))
	Look.button(heading, "Simulate", &"Play", "Have a bot fight with this deck", simulation_requested.emit)
	Look.fill(side, groups)
	var footer: HBoxContainer = Look.bar(side)
	verdict = Look.paragraph(footer)
	verdict.mouse_filter = MOUSE_FILTER_PASS
	_drop_button = Look.button(footer, "Drop", &"Remove", "Drop what the policy no longer has a place for", _drop_stale)
	details = Details.new(subject)
	body.add_child(details)
	body.add_child(gestures.bubble)
	_create_button = Look.button(
		notice, "New Deck...", &"Add", "Save the run's starting deck, to edit it", ask_for_deck
	)
	_create_button.size_flags_horizontal = SIZE_SHRINK_CENTER
	reserve.list.selection_changed.connect(func() -> void: details.show_card(reserve.card_at(reserve.list.selected)))
	groups.selection_changed.connect(func() -> void: details.show_card(groups.card_at(groups.selected)))


func _notification(what: int) -> void:
	if what == NOTIFICATION_DRAG_END:
		gestures.end_drag()


func _shortcut_input(event: InputEvent) -> void:
	if Look.is_search_key(event) and reserve.is_visible_in_tree():
		reserve.search.grab_focus()
		accept_event()


func ask_for_deck() -> void:
	var suggestion: String = Source.unused_path("res://" + subject.run_id.validate_filename() + "_deck", "tres")
	Source.ask_for_path("New Deck", suggestion, create_deck)


## Saves the open run's starting deck, and opens it.
func create_deck(path: String) -> void:
	var deck: DeckLoadout = _blank_deck()
	var result: CombatResult = deck.reset_selection()
	if not result.ok:
		Source.tell(Look.sentence(result.message), true)
		return
	deck.take_over_path(path)
	_decks.save(deck)
	EditorInterface.edit_resource(deck)


func _refresh() -> String:
	_create_button.hide()
	gestures.bubble.hide()
	if subject.obstacle():
		return subject.obstacle()
	if subject.deck == null:
		var made: CombatResult = _blank_deck().reset_selection()
		_create_button.visible = made.ok
		if made.code == &"no_deck_policy":
			return 'This run plays all of its cards, so it has no deck to edit.\nGive it "modeId": "standard.composed" for one.'
		return "This is the run's starting selection. Save it as a deck to edit it." if made.ok else made.message
	var outline: Dictionary = subject.deck.get_outline()
	if outline.is_empty():
		return Look.reason(DeckLoadout.get_read_error())
	reserve.show_cards(subject.index(), outline.reserve, subject.deck.owned_cards.is_empty())
	groups.show_groups(subject.index(), outline.groups)
	details.show_curve(outline.groups)
	details.show_card(groups.card_at(groups.selected) if groups.has_focus() else reserve.card_at(reserve.list.selected))
	_show_title()
	_show_problems(subject.deck.get_problems())
	return ""


func _show_title() -> void:
	save_button.disabled = not _decks.is_unsaved(subject.deck)
	var total: int = groups.groups.reduce(func(sum: int, group: Dictionary) -> int: return sum + group.count, 0)
	_title.text = "Deck (%d)%s" % [total, "" if save_button.disabled else ", unsaved"]


func _show_problems(problems: Array[Dictionary]) -> void:
	var messages: Array = problems.slice(0, 20).map(func(own: Dictionary) -> String: return Look.sentence(own.message))
	verdict.text = messages[0] if problems else "The deck is ready to play."
	if problems.size() > 1:
		verdict.text += " (%d more)" % (problems.size() - 1)
	verdict.tooltip_text = "\n".join(messages)
	Look.tint(verdict, &"error" if problems else &"success")
	_drop_button.visible = problems.any(
		func(own: Dictionary) -> bool:
			return own.code in ["unknown_group", "unknown_module"] and _is_outdated(own.group)
	)


## Whether the policy lacks the group, or its modules.
func _is_outdated(group_id: String) -> bool:
	return groups.group_at(groups.find_row(group_id)).get("modules", []).is_empty()


func _blank_deck() -> DeckLoadout:
	var deck: DeckLoadout = DeckLoadout.new()
	deck.content_path = subject.folder
	deck.run_id = subject.run_id
	deck.use_content(subject.content)
	return deck


func _name_of(card: String) -> String:
	return subject.index().get_card(card).get("name", card)


func _picture_of(card: String, thumbnails: Thumbnails) -> Texture2D:
	var described: CombatCard = subject.content.describe_card(card) if subject.content else null
	return thumbnails.find(described.art) if described else null


func _reset() -> void:
	var change: Callable = func(deck: DeckLoadout) -> CombatResult: return deck.reset_selection()
	gestures.report(_edits.commit("Reset Deck", change), groups, 0)


func _drop_stale() -> void:
	_edits.commit("Drop Stale Groups", func(deck: DeckLoadout) -> CombatResult: return deck.drop_stale_groups())
