extends "dialog.gd"
## Asks the session's pending choice. In a fight the player can put it aside, to look at the field.

const HintedButton := preload("../widgets/hinted_button.gd")
## How many cards fit across. The outcome takes the place of one.
const ROW_LENGTH: int = 6

var _choice: CombatChoice


func _ready() -> void:
	super()
	%Confirm.pressed.connect(_answer)
	%Look.pressed.connect(closed.emit)


func refresh() -> void:
	_choice = play.session.get_pending_choice()
	%Heading.text = _choice.prompt
	# In a fight the field shows through, since the answer depends on it.
	%Veil.color.a = 0.78 if play.session.is_in_encounter() else 1.0
	%Look.visible = play.session.is_in_encounter()
	%Detail.text = _describe_options() if _choice.kind == &"options" else ""
	%Detail.visible = not %Detail.text.is_empty()
	%Close.visible = _choice.can_cancel
	%Confirm.visible = not _is_single()
	%Outcome.visible = _choice.kind == &"cards" and not play.session.is_in_encounter()
	# A single row stays beside its question, in the middle.
	var is_short: bool = _choice.candidates.size() + int(%Outcome.visible) <= ROW_LENGTH
	%Scroll.vertical_scroll_mode = (
		ScrollContainer.SCROLL_MODE_DISABLED if is_short else ScrollContainer.SCROLL_MODE_AUTO
	)
	%Row.size_flags_vertical = SIZE_FILL if is_short else SIZE_EXPAND_FILL
	_clear(%Cards)
	for index: int in _choice.candidates.size():
		var button: BaseButton = _add_candidate(_choice.candidates[index], _choice.labels[index])
		button.set(&"is_ticked", _choice.candidates[index] in play.picks)
		button.pressed.connect(_pick.bind(_choice.candidates[index], button))
	_count_picks()


func _close() -> void:
	_command({"type": "cancel"})


## Labels are fixed, so the live numbers come from the card that asks.
func _describe_options() -> String:
	var command: Dictionary = play.session.get_journal().back().command
	return play.session.get_card(command.card).description.text if command.type == "play_card" else ""


func _add_candidate(candidate: int, label: String) -> BaseButton:
	if _choice.kind == &"new_cards":
		return _add_card(Lore.content.describe_card(label), %Cards)
	if _choice.kind == &"cards":
		var card: CombatCard = play.session.get_card(candidate)
		var view: CombatCardView = _add_card(card if card != null else Lore.content.describe_card(label), %Cards)
		if %Outcome.visible:
			view.focus_entered.connect(_show_outcome.bind(candidate))
			if %Becomes.card == null:
				_show_outcome(candidate)
		return view
	var button: HintedButton = HintedButton.new()
	button.text = label
	button.custom_minimum_size = Vector2(100 if _choice.kind == &"number" else 260, 84)
	%Cards.add_child(button)
	return button


## Tries the pick on a copy of the run, to show what it would make of the card.
func _show_outcome(instance: int) -> void:
	var trial: CombatSession = play.session.branch()
	trial.choose([instance])
	%Becomes.card = trial.get_card(instance)


func _is_single() -> bool:
	return _choice.minimum == 1 and _choice.maximum == 1


func _pick(candidate: int, button: BaseButton) -> void:
	if _is_single():
		_command({"type": "choose", "picks": [candidate]})
		return
	if candidate in play.picks:
		play.picks.erase(candidate)
	elif play.picks.size() < _choice.maximum:
		play.picks.append(candidate)
	button.set(&"is_ticked", candidate in play.picks)
	_count_picks()


func _count_picks() -> void:
	%Confirm.disabled = play.picks.size() < _choice.minimum
	%Confirm.text = tr("Confirm ({count})").format({"count": play.picks.size()})


func _answer() -> void:
	_command({"type": "choose", "picks": play.picks})
