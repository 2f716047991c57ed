extends "dialog.gd"
## Asks the question that is its subject or, without one, the session's pending choice. In a fight the player can put
## that aside, to look at the field.

## How many cards fit across. The outcome takes the place of one.
const ROW_LENGTH: int = 6

var question: Question

## The candidates that are ticked, in order.
var _picks: Array = []
var _outcome: CombatCardView


func _ready() -> void:
	super()
	%Confirm.pressed.connect(func() -> void: _answer(_picks))
	%Look.pressed.connect(game.close_dialog)
	_outcome = make_card(null)
	_outcome.focus_mode = FOCUS_NONE
	_outcome.size_flags_horizontal = SIZE_SHRINK_CENTER
	%Becomes.add_child(_outcome)


func refresh() -> void:
	var is_pending: bool = subject == null
	var is_fighting: bool = play.sight.is_in_encounter()
	question = Question.pending(play.sight.get_pending_choice()) if is_pending else subject
	_picks = play.picks if is_pending else _picks
	%Heading.text = question.prompt
	# In a fight the field shows through, since the answer depends on it.
	%Veil.color.a = 0.78 if is_fighting else 1.0
	%Look.visible = is_fighting and is_pending
	%Detail.text = _describe_options() if is_pending and question.kind == &"options" else question.detail
	%Detail.visible = not %Detail.text.is_empty()
	%Close.visible = not is_pending or play.sight.get_pending_choice().can_cancel
	%Confirm.visible = not question.is_single()
	%Outcome.visible = is_pending and not is_fighting and play.session != null and _changes_its_card()
	# A single row stays beside its question, in the middle.
	var is_short: bool = question.candidates.size() + int(%Outcome.visible) <= ROW_LENGTH
	%Scroll.vertical_scroll_mode = (
		ScrollContainer.SCROLL_MODE_DISABLED if is_short else ScrollContainer.SCROLL_MODE_AUTO
	)
	%Row.size_flags_vertical = SIZE_FILL if is_short else SIZE_EXPAND_FILL
	%Cards.fill(range(question.candidates.size()), _make_candidate, true)
	_count_picks()


func _close() -> void:
	if subject == null:
		give({"type": "cancel"})
	else:
		super()


## Labels are fixed, so the live numbers come from the card that asks.
func _describe_options() -> String:
	var journal: Array = [] if play.session == null else play.session.get_journal()
	var is_played: bool = not journal.is_empty() and journal.back().command.type == "play_card"
	var card: CombatCard = play.sight.get_card(journal.back().command.card) if is_played else null
	return "" if card == null else card.description.text


func _make_candidate(index: int) -> BaseButton:
	var candidate: Variant = question.candidates[index]
	var button: BaseButton
	if question.kind in [&"cards", &"new_cards"]:
		var card: CombatCard = play.sight.get_card(candidate) if question.kind == &"cards" else null
		button = make_card(card if card != null else play.content.describe_card(question.labels[index]))
		if %Outcome.visible:
			button.focus_entered.connect(_show_outcome.bind(candidate))
	elif question.kind == &"targets":
		var actor: CombatActor = play.sight.get_actor(question.labels[index])
		var pool: Dictionary = actor.resources.get(play.roles.health, {})
		var words: String = (
			"" if pool.is_empty() else "%s / %s" % [Lore.number(pool.current), Lore.number(pool.maximum)]
		)
		button = make_tile(actor.name, words, [CombatArt.of_entity(actor, actor.is_hero)], 170)
	else:
		button = HintedButton.new()
		button.text = question.labels[index]
		button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		button.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		button.custom_minimum_size = Vector2(100 if question.kind == &"number" else 260, 84)
	_tick(button, candidate in _picks)
	button.pressed.connect(_pick.bind(candidate, button))
	return button


func _tick(button: BaseButton, is_ticked: bool) -> void:
	if button is CombatCardView:
		button.set(&"is_ticked", is_ticked)
	else:
		button.theme_type_variation = &"TickedButton" if is_ticked else &""


## Whether the one card that is picked will still be there, and be different.
func _changes_its_card() -> bool:
	if question.kind != &"cards" or not question.is_single() or question.candidates.is_empty():
		return false
	var before: CombatCard = play.sight.get_card(question.candidates[0])
	_show_outcome(question.candidates[0])
	return before != null and _outcome.card != null and _outcome.card.upgrades != before.upgrades


## Tries the pick on a copy of the run, to show what it would make of the card.
func _show_outcome(instance: int) -> void:
	var trial: CombatSession = play.session.branch()
	trial.choose([instance])
	_outcome.card = trial.get_card(instance)


func _pick(candidate: Variant, button: BaseButton) -> void:
	if question.is_single():
		_answer([candidate])
		return
	if candidate in _picks:
		_picks.erase(candidate)
	elif _picks.size() < question.maximum:
		_picks.append(candidate)
	_tick(button, candidate in _picks)
	_count_picks()


func _count_picks() -> void:
	%Confirm.disabled = _picks.size() < question.minimum
	%Confirm.text = tr("Confirm ({count})").format({"count": _picks.size()})


## A refused answer leaves the question up. One that goes through closes it with its first event.
func _answer(picks: Array) -> void:
	give(question.fill(picks))
