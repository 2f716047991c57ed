extends CombatScreen
## The fight screen. It turns the player's input into commands, and leaves the events to the table.
##
## Where cards are not played by themselves, pressing one ticks it, and an ability takes those that are ticked.

const Aim := preload("aim.gd")
const Controls := preload("../controls.gd")
const HintedButton := preload("../widgets/hinted_button.gd")
const Table := preload("table.gd")
const Token := preload("../widgets/token.gd")
## How far the mouse moves before a press on a card becomes a drag.
const DRAG_START: float = 16.0
## The shortcuts of the abilities that stand in place of End turn.
const MOVE_SHORTCUTS: Array[StringName] = [&"cardwright_proceed", &"cardwright_look"]

## The instances that are ticked, in order.
var ticked: Array = []
## The button of each ability and flow, by its id.
var abilities: Dictionary[String, BaseButton] = {}

## From the end of the player's turn until the screen shows the next.
var _is_waiting: bool = false
var _pressed_at: Vector2
var _was_dragged: bool = false
## The card that a finger last touched. A finger cannot hover, so the first touch only shows a card.
var _touched: CombatCardView

@onready var table: Table = %Table
@onready var _aim: Aim = %Aim


func _enter_tree() -> void:
	super()
	%Table.game = game


func _ready() -> void:
	table.zones.card_added.connect(_listen_to)
	_aim.pointed.connect(func(target: CombatActorView) -> void: _foresee(_aim.source, target))
	_aim.released.connect(_use)
	_aim.cancelled.connect(_show_live_numbers)
	%EndTurn.pressed.connect(_end_turn)
	%EndTurn.visible = play.session.get_encounter().can_end_turn
	%Answer.pressed.connect(_return_to_choice)
	%Undo.pressed.connect(play.undo)
	if not play.events.is_playing():
		table.rebuild()


func animate(event: Dictionary) -> void:
	if %Answer.visible:
		_show_answer(false)
	if event.type == "state_reset" and play.session.is_in_encounter():
		_aim.cancel()
		table.rebuild()
	elif event.type == "actor_defeated":
		_aim.cancel()
	await table.animate(event)


func locate(event: Dictionary) -> Vector2:
	return table.locate(event)


## The views add what no event tells: live numbers, refusals and intents.
func refresh() -> void:
	table.catch_up()
	ticked = ticked.filter(func(instance: int) -> bool: return _is_ticked(table.zones.find_view(instance)))
	if _aim.source == null:
		table.field.arrange()
		_show_abilities()
		_show_live_numbers()
	var encounter: CombatEncounter = play.session.get_encounter()
	%Round.text = tr("Round {round}").format({"round": encounter.round}) if encounter.can_end_turn else ""
	if PackedStringArray([table.zones.holder]) != PackedStringArray(play.session.get_run().heroes):
		%Round.text += " · " + play.session.get_actor(table.zones.holder).name
	_show_answer(play.session.get_pending_choice() != null)
	_set_waiting(false)


func take_focus() -> void:
	for view: CombatCardView in table.zones.hand.views.values():
		if not view.is_dimmed and not view.disabled:
			view.grab_focus()
			return
	for button: BaseButton in [%Answer, %EndTurn] + abilities.values():
		if button.is_visible_in_tree():
			button.grab_focus()
			return


func _show_answer(is_asking: bool) -> void:
	%Answer.visible = is_asking
	%Moves.visible = not is_asking
	%EndTurn.visible = not is_asking and play.session.get_encounter().can_end_turn


func _listen_to(view: CombatCardView) -> void:
	view.gui_input.connect(_watch_for_drag.bind(view))
	view.pressed.connect(_press_card.bind(view))
	view.focus_entered.connect(_follow_focus.bind(view))
	view.focus_exited.connect(_follow_focus.bind(view))


func _follow_focus(view: CombatCardView) -> void:
	# A card also loses the focus as the screen is taken apart.
	if _aim.source != null or not view.face.is_inside_tree() or not is_visible_in_tree() or not _is_played(view):
		return
	if view.has_focus():
		_foresee(view, null)
	else:
		_show_forecasts({})


func _show_abilities() -> void:
	_clear(%Abilities)
	_clear(%Moves)
	abilities.clear()
	var actor: CombatActor = play.session.get_actor(table.zones.holder)
	# Potions are used from the top bar.
	var in_slots: PackedStringArray = []
	for status: CombatStatus in actor.statuses:
		in_slots.append_array([] if status.slot.is_empty() else status.abilities)
	for ability: CombatAction in actor.abilities.filter(func(own: CombatAction) -> bool: return own.id not in in_slots):
		var button: HintedButton = _add_ability(ability.id, ability.name, CombatArt.of_action(ability, self))
		var is_spent: bool = ability.cooldown > 0 or is_same(ability.charges, 0)
		button.modulate.a = 0.4 if is_spent or Lore.is_lasting(ability.refusal) else 1.0
		button.notes = Lore.notes(ability)
		if ability.cooldown > 0:
			button.notes[0].text += "\n" + tr("Turns to wait: {count}").format({"count": ability.cooldown})
		button.set_meta(&"action", ability.id)
		button.pressed.connect(_press.bind(button))
	for flow: Dictionary in play.roles.get_flows(""):
		var button: HintedButton = _add_ability(flow.id, _word_flow(flow), CombatArt.icon("", [flow.id, "cards"], self))
		button.notes = [{"title": _word_flow(flow), "text": ""}]
		button.pressed.connect(_run_flow.bind(flow))
	for offer: CombatOffer in play.session.get_offers():
		var button: HintedButton = _add_ability(offer.id, tr("For sale"), CombatArt.icon("", [offer.id, "shop"], self))
		button.notes = [{"title": tr("For sale"), "text": ""}]
		button.pressed.connect(game.open_dialog.bind(&"offer", offer.id))


## A token beside the hand or, where turns are not ended, a button in place of End turn.
func _add_ability(id: String, label: String, icon: Texture2D) -> HintedButton:
	var button: HintedButton
	if play.session.get_encounter().can_end_turn:
		button = Token.new()
		button.theme_type_variation = &"Ability"
		button.custom_minimum_size = Vector2(54, 54)
		button.size_flags_horizontal = SIZE_SHRINK_CENTER
		button.icon = icon
		%Abilities.add_child(button)
	else:
		var place: int = %Moves.get_child_count()
		button = HintedButton.new()
		button.text = label
		button.custom_minimum_size.y = 52
		button.theme_type_variation = &"ChosenButton" if place == 0 else &""
		button.action = MOVE_SHORTCUTS[place] if place < MOVE_SHORTCUTS.size() else &""
		%Moves.add_child(button)
	abilities[id] = button
	return button


## With one enemy left, cards show their numbers against it.
func _show_live_numbers() -> void:
	var enemies: Array = table.field.get_enemies()
	for view: CombatCardView in table.zones.get_views():
		var card: CombatCard = play.session.get_card(view.card.instance, enemies[0].id if enemies.size() == 1 else "")
		if card != null:
			view.card = card
			view.is_dimmed = Lore.is_lasting(card.refusal) and _is_played(view)
	_foresee_ticked()
	var focused: Control = get_viewport().gui_get_focus_owner()
	if focused in table.zones.get_views() and _is_played(focused):
		_foresee(focused, null)


## Shows what a card would do to a target or, without one, to its only possible target.
func _foresee(source: Control, target: CombatActorView) -> void:
	if play.events.is_playing() or _view_of(source) == null:
		return
	var targets: Array = _targets_of(source)
	if target == null and targets.size() == 1:
		target = targets[0]
	if source is CombatCardView and not targets.is_empty():
		source.card = play.session.get_card(source.card.instance, target.id if target != null else "")
	_show_forecasts(play.session.preview(_command_for(source, target)).actors)


## Shows what the first ability would do with the ticked cards.
func _foresee_ticked() -> void:
	var first: BaseButton = null if ticked.is_empty() or abilities.is_empty() else abilities.values()[0]
	var is_action: bool = first != null and first.has_meta(&"action")
	_show_forecasts(play.session.preview(_command_for(first, null)).actors if is_action else {})


func _show_forecasts(outlooks: Dictionary) -> void:
	for id: String in table.field.actors:
		table.field.actors[id].show_forecast(outlooks.get(id, {}))
	table.gauges.show_forecast(outlooks.get(table.gauges.holder, {}))


func _watch_for_drag(event: InputEvent, view: CombatCardView) -> void:
	if event is InputEventMouseButton and event.is_pressed():
		_pressed_at = event.global_position
		_was_dragged = false
	elif event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_LEFT and not _was_dragged:
		var is_loose: bool = view.get_parent() == table.zones.hand and _is_played(view)
		if is_loose and event.global_position.distance_to(_pressed_at) > DRAG_START:
			_was_dragged = true
			if _can_use(view):
				_aim.begin(view, _targets_of(view), true)
				_aim.follow(event.global_position)
	elif event is not InputEventMouse and event is not InputEventScreenDrag and event is not InputEventScreenTouch:
		_was_dragged = false


func _return_to_choice() -> void:
	if play.session.get_pending_choice() != null and not play.events.is_playing():
		game.open_dialog(&"choice")


func _press_card(view: CombatCardView) -> void:
	if play.session.get_pending_choice() != null:
		_return_to_choice()
	elif not _is_played(view):
		if view.get_parent() == table.zones.hand:
			_tick(view)
		else:
			ask_about_card(view.card.instance)
	elif Controls.device == Controls.Device.TOUCH and _touched != view:
		_touched = view
	elif not _was_dragged:
		_press(view)


func _press(source: Control) -> void:
	_return_to_choice()
	if not _can_use(source):
		return
	var targets: Array = _targets_of(source)
	if targets.size() > 1:
		_aim.begin(source, targets, false)
	else:
		_use(source, targets.pop_back())


func _tick(view: CombatCardView) -> void:
	var most: int = 0
	var actor: CombatActor = play.session.get_actor(table.zones.holder)
	# Potions are used from the top bar.
	var in_slots: PackedStringArray = []
	for status: CombatStatus in actor.statuses:
		in_slots.append_array([] if status.slot.is_empty() else status.abilities)
	for ability: CombatAction in actor.abilities.filter(func(own: CombatAction) -> bool: return own.id not in in_slots):
		most = maxi(most, ability.selection.get("maximum", 0))
	if view.card.instance in ticked:
		ticked.erase(view.card.instance)
	elif ticked.size() < most:
		ticked.append(view.card.instance)
	view.set(&"is_ticked", view.card.instance in ticked)
	_foresee_ticked()


func _is_ticked(view: CombatCardView) -> bool:
	return view != null and is_same(view.get(&"is_ticked"), true)


func _use(source: Control, target: CombatActorView) -> void:
	_show_forecasts({})
	_touched = null
	game.give(_command_for(source, target))


func _run_flow(flow: Dictionary) -> void:
	var command: Dictionary = {"type": "run_flow", "flow": flow.id}
	if not flow.takes_cards:
		give(command)
	elif not play.events.is_playing():
		var zone: String = play.roles.zones("hand").front() if flow.zone == null else flow.zone
		var cards: Array = _instances(table.zones.get_zone(zone))
		var question: Question = Question.new()
		question.prompt = _word_flow(flow)
		question.command = command
		question.offer(&"cards", "cards", cards, cards.size() if flow.reorders else 1, cards.size())
		game.open_dialog(&"choice", question)


## Whether it lies where cards are played from.
func _is_played(view: CombatCardView) -> bool:
	var zone: Variant = table.zones.rows.find_key(view.get_parent())
	return zone != null and table.zones.get_zone(zone).allows_card_play


## Says why not, if the engine would refuse it. A card can be played while the last one is still being shown.
func _can_use(source: Control) -> bool:
	if _is_waiting or not play.session.is_in_encounter() or play.session.get_pending_choice() != null:
		return false
	var view: RefCounted = _view_of(source)
	if view == null or (play.events.is_playing() and not view.selection.is_empty()):
		return false
	if not view.refusal.is_empty():
		play.complained.emit(Lore.word_refusal(view.refusal))
	return view.refusal.is_empty()


func _view_of(source: Control) -> RefCounted:
	if source is CombatCardView:
		return play.session.get_card(source.card.instance)
	return play.session.get_action(source.get_meta(&"action"))


## Those that it can be aimed at. A dialog asks instead, if it takes several targets or may take none.
func _targets_of(source: Control) -> Array:
	var view: RefCounted = _view_of(source)
	if view.minimum_targets != 1 or view.maximum_targets != 1:
		return []
	return table.field.actors.values().filter(func(actor: CombatActorView) -> bool: return actor.id in view.targets)


func _command_for(source: Control, target: CombatActorView) -> Dictionary:
	var command: Dictionary = {} if target == null else {"targets": [target.id]}
	if not ticked.is_empty() and not _view_of(source).selection.is_empty():
		command.cards = ticked.duplicate()
	if source is CombatCardView:
		return command.merged({"type": "play_card", "card": source.card.instance})
	return command.merged({"type": "use_action", "action": source.get_meta(&"action")})


func _end_turn() -> void:
	if play.session.check({"type": "end_turn"}).ok and play.submit({"type": "end_turn"}):
		_set_waiting(true)
		# The next turn starts on its first card, or one more Enter would end it too.
		get_viewport().gui_release_focus()


func _set_waiting(is_waiting: bool) -> void:
	_is_waiting = is_waiting
	%EndTurn.disabled = is_waiting
	%Undo.disabled = is_waiting or not play.session.check_undo().ok
