extends "dialog.gd"
## Edits the deck between fights. A change is applied as soon as the deck is whole, so one card can be swapped for
## another in a group that must stay full.

## By group.
var grids: Dictionary[StringName, Grid] = {}

var _draft: DeckLoadout
## Where the focus was before the cards were laid out again: a container and a position in it.
var _last_used: Array = []


func refresh() -> void:
	_draft = play.session.get_loadout()
	_show_draft()


func take_focus() -> void:
	if _last_used.is_empty() or _last_used[0].get_child_count() == 0:
		super()
	else:
		_last_used[0].get_child(mini(_last_used[1], _last_used[0].get_child_count() - 1)).grab_focus()


func _close() -> void:
	if not _draft.is_valid():
		play.complained.emit(Lore.word_refusal({"code": "invalid_deck"}))
	super()


func _show_draft() -> void:
	var groups: Array[DeckGroup] = _draft.get_groups()
	_clear(%Modules)
	# The groups that are filled card by card come first.
	var plain: Array = groups.filter(func(group: DeckGroup) -> bool: return group.modules.is_empty())
	for group: DeckGroup in plain + groups.filter(func(own: DeckGroup) -> bool: return own not in plain):
		if not grids.has(group.id):
			grids[group.id] = _add_section(%Groups)
		_name_section(grids[group.id], _describe(group))
		grids[group.id].fill(_instances_of(group.cards), _make_entry.bind(group.id))
		_add_modules(group)
	var is_accepted: Callable = func(card: DeckCard) -> bool:
		return groups.any(func(group: DeckGroup) -> bool: return card.id in group.accepts)
	var reserve: Array = _instances_of(_draft.get_reserve().filter(is_accepted))
	%Reserve.fill(reserve, _make_entry.bind(&""))
	%Advice.visible = reserve.is_empty()
	%Problem.visible = not _draft.is_valid()
	%Problem.text = "" if _draft.is_valid() else _draft.get_problems()[0].message


func _describe(group: DeckGroup) -> String:
	if group.minimum == group.maximum:
		return "%s: %d / %d" % [group.name, group.cards.size(), group.maximum]
	var figures: Dictionary = {"name": group.name, "count": group.cards.size(), "least": group.minimum}
	return tr("{name}: {count} cards (from {least} to {most})").format(figures.merged({"most": group.maximum}))


func _add_modules(group: DeckGroup) -> void:
	if group.modules.is_empty():
		return
	var heading: Label = Label.new()
	heading.text = group.name
	heading.theme_type_variation = &"Subheading"
	heading.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	%Modules.add_child(heading)
	for module: Dictionary in group.modules:
		var button: HintedButton = HintedButton.new()
		button.text = module.name
		button.icon = CombatArt.icon(module.art if module.art else "", [module.id], self)
		button.notes = [{"title": module.name, "text": module.description if module.description else ""}]
		button.theme_type_variation = &"ChosenButton" if module.id == group.module else &""
		%Modules.add_child(button)
		button.pressed.connect(_edit.bind(button, _draft.choose_module.bind(group.id, module.id)))


## `group` is empty for the reserve.
func _make_entry(instance: int, group: StringName) -> CombatCardView:
	var view: CombatCardView = make_card(play.session.get_card(instance))
	view.pressed.connect(_edit.bind(view, _move.bind(view.card, group)))
	return view


func _move(card: CombatCard, from: StringName) -> CombatResult:
	if not from.is_empty():
		return _draft.remove_card(from, card.id, card.instance)
	var result: CombatResult
	for group: DeckGroup in _draft.get_groups():
		if card.id in group.accepts and (result == null or not result.ok):
			result = _draft.add_card(group.id, card.id, card.instance)
	return result


func _edit(button: BaseButton, change: Callable) -> void:
	if play.events.is_playing():
		return
	_last_used = [button.get_parent(), button.get_index()]
	var result: CombatResult = change.call()
	if not result.ok:
		play.complained.emit(Lore.word_refusal(result))
	elif not _draft.is_valid():
		_show_draft()
	elif not play.submit({"type": "apply_loadout", "loadout": _draft.to_dictionary()}):
		refresh()


static func _instances_of(cards: Array) -> Array:
	return cards.map(func(card: DeckCard) -> int: return card.instance)
