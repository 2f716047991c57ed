extends "dialog.gd"
## Edits the deck between fights. Each change is applied at once, so the engine refuses any that breaks the policy.

const HintedButton := preload("../widgets/hinted_button.gd")
const LAMP: StringName = &"lamp"
const KIT: StringName = &"kit"

## Where the focus was before the cards were laid out again: a container and a position in it.
var _last_used: Array = []


func refresh() -> void:
	var loadout: DeckLoadout = play.session.get_loadout()
	var lamp: DeckGroup = loadout.get_group(LAMP)
	var kit: DeckGroup = loadout.get_group(KIT)
	for container: Node in [%Lamps, %LampCards, %KitCards, %Reserve]:
		_clear(container)
	for module: Dictionary in lamp.modules:
		var button: HintedButton = HintedButton.new()
		button.text = module.name
		button.icon = Lore.icon(module.metadata)
		button.notes = [{"title": module.name, "text": module.description}]
		button.theme_type_variation = &"ChosenButton" if module.id == lamp.module else &""
		%Lamps.add_child(button)
		_on_press(button, _command.bind({"type": "edit_deck", "group": LAMP, "module": module.id}))
	for card: DeckCard in lamp.cards:
		_add_card(play.session.get_card(card.instance), %LampCards)
	for card: DeckCard in kit.cards:
		_on_press(_add_card(play.session.get_card(card.instance), %KitCards), _move.bind(card, false))
	for card: DeckCard in loadout.get_reserve():
		if card.id in kit.accepts:
			_on_press(_add_card(play.session.get_card(card.instance), %Reserve), _move.bind(card, true))
	var figures: Dictionary = {"name": kit.name, "count": kit.cards.size(), "least": kit.minimum, "most": kit.maximum}
	%KitHeading.text = tr("{name}: {count} cards (from {least} to {most})").format(figures)
	%LampHeading.text = lamp.name
	%Advice.visible = %Reserve.get_child_count() == 0


func take_focus() -> void:
	if _last_used.is_empty() or _last_used[0].get_child_count() == 0:
		super()
	else:
		_last_used[0].get_child(mini(_last_used[1], _last_used[0].get_child_count() - 1)).grab_focus()


func _on_press(button: BaseButton, act: Callable) -> void:
	button.pressed.connect(func() -> void: _last_used = [button.get_parent(), button.get_index()])
	button.pressed.connect(act)


func _move(card: DeckCard, is_joining: bool) -> void:
	var loadout: DeckLoadout = play.session.get_loadout()
	var edit: Callable = loadout.add_card if is_joining else loadout.remove_card
	if edit.call(KIT, card.id, card.instance).ok:
		_command({"type": "apply_loadout", "loadout": loadout.to_dictionary()})
	else:
		play.complained.emit(Lore.word_refusal({"code": "invalid_deck"}))
