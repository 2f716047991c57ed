extends "../screens/screen.gd"
## The fight screen. It turns the player's input into commands, and leaves the events to the table.

const Aim := preload("aim.gd")
const Table := preload("table.gd")
const Token := preload("../widgets/token.gd")
## How far the mouse moves before a press on a card becomes a drag.
const DRAG_START: float = 16.0

## From the end of the player's turn until the screen shows the next.
var _is_waiting: bool = false
var _pressed_at: Vector2
var _was_dragged: bool = false

@onready var table: Table = %Table
@onready var _aim: Aim = %Aim


func _enter_tree() -> void:
	super()
	%Table.session = play.session


func _ready() -> void:
	table.hand.card_added.connect(_listen_to)
	_aim.pointed.connect(func(target: CombatActorView) -> void: _foresee(_aim.source, target))
	_aim.released.connect(_use)
	_aim.cancelled.connect(_show_live_numbers)
	%EndTurn.pressed.connect(_end_turn)
	%Answer.pressed.connect(_return_to_choice)
	%Undo.pressed.connect(play.undo)
	%Draw.pressed.connect(opened.emit.bind(&"pile", &"draw"))
	%Discard.pressed.connect(opened.emit.bind(&"pile", &"discard"))
	if not play.events.is_playing():
		table.rebuild()


func animate(event: Dictionary) -> void:
	%Answer.hide()
	%EndTurn.show()
	if event.type == "state_reset" and play.session.is_in_encounter():
		_aim.cancel()
		table.rebuild()
	elif event.type == "actor_defeated":
		_aim.cancel()
	await table.animate(event)


## The views add what no event tells: live numbers, refusals and intents.
func refresh() -> void:
	for actor: CombatActor in play.session.get_actors():
		if table.field.actors.has(actor.id):
			table.field.actors[actor.id].catch_up(actor)
	if _aim.source == null:
		table.field.arrange()
		_show_abilities()
		_show_live_numbers()
	_annotate(%Oil, tr("Oil"), tr("Pays for cards. It refills each turn."))
	_annotate(%Draw, tr("Draw pile"), tr("When it runs out, the discard pile is shuffled into it."))
	_annotate(%Discard, tr("Discard pile"), tr("Cards that you have played or discarded."))
	%Round.text = tr("Round {round}").format({"round": play.session.get_encounter().round})
	%Answer.visible = play.session.get_pending_choice() != null
	%EndTurn.visible = not %Answer.visible
	_set_waiting(false)


func take_focus() -> void:
	for view: CombatCardView in table.hand.views.values():
		if not view.is_dimmed and not view.disabled:
			view.grab_focus()
			return
	(%Answer if %Answer.visible else %EndTurn).grab_focus()


func _annotate(counter: Table.Counter, title: String, text: String) -> void:
	counter.notes = [{"title": title, "text": text}]


func _listen_to(view: CombatCardView) -> void:
	view.gui_input.connect(_watch_for_drag.bind(view))
	view.pressed.connect(_press.bind(view))
	view.focus_entered.connect(_follow_focus.bind(view))
	view.focus_exited.connect(_follow_focus.bind(view))


func _follow_focus(view: CombatCardView) -> void:
	# A card also loses the focus as the screen is taken apart.
	if _aim.source != null or not view.face.is_inside_tree():
		return
	if view.has_focus():
		_foresee(view, null)
	else:
		_show_forecasts({})


func _show_abilities() -> void:
	_clear(%Abilities)
	for ability: CombatAction in play.get_player().abilities:
		var token: Token = Token.new()
		token.theme_type_variation = &"Ability"
		token.custom_minimum_size = Vector2(54, 54)
		token.icon = Lore.icon(ability.metadata)
		var is_spent: bool = ability.cooldown > 0 or is_same(ability.charges, 0)
		token.modulate.a = 0.4 if is_spent or Lore.is_lasting(ability.refusal) else 1.0
		token.notes = [{"title": ability.name, "text": ability.description.text}]
		if ability.cooldown > 0:
			token.notes[0].text += "\n" + tr("Turns to wait: {count}").format({"count": ability.cooldown})
		token.notes.append_array(Lore.glossary(ability))
		token.set_meta(&"action", ability.id)
		token.pressed.connect(_press.bind(token))
		%Abilities.add_child(token)


## With one enemy left, cards show their numbers against it.
func _show_live_numbers() -> void:
	var enemies: Array = table.field.get_enemies()
	for instance: int in table.hand.views:
		var card: CombatCard = play.session.get_card(instance, enemies[0].id if enemies.size() == 1 else "")
		if card != null:
			table.hand.views[instance].card = card
			table.hand.views[instance].is_dimmed = Lore.is_lasting(card.refusal)
	_show_forecasts({})
	var focused: Control = get_viewport().gui_get_focus_owner()
	if focused is CombatCardView and focused.get_parent() == table.hand:
		_foresee(focused, null)


## Shows what a card would do to a target or, without one, to its only possible target.
func _foresee(source: Control, target: CombatActorView) -> void:
	if play.events.is_playing():
		return
	var targets: Array = _targets_of(source)
	if target == null and targets.size() == 1:
		target = targets[0]
	if source is CombatCardView and not targets.is_empty():
		source.card = play.session.get_card(source.card.instance, target.id if target != null else "")
	_show_forecasts(play.session.preview(_command_for(source, target)).actors)


func _show_forecasts(outlooks: Dictionary) -> void:
	for id: String in table.field.actors:
		table.field.actors[id].show_forecast(outlooks.get(id, {}))


func _watch_for_drag(event: InputEvent, view: CombatCardView) -> void:
	if event is InputEventMouseButton and event.is_pressed():
		_pressed_at = event.global_position
		_was_dragged = false
	elif event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_LEFT and not _was_dragged:
		if event.global_position.distance_to(_pressed_at) > DRAG_START:
			_was_dragged = true
			if _can_use(view):
				_aim.begin(view, _targets_of(view), true)
				_aim.follow(event.global_position)
	elif event is not InputEventMouse:
		_was_dragged = false


func _return_to_choice() -> void:
	if play.session.get_pending_choice() != null and not play.events.is_playing():
		opened.emit(&"choice", &"")


func _press(source: Control) -> void:
	_return_to_choice()
	if (source is CombatCardView and _was_dragged) or not _can_use(source):
		return
	var targets: Array = _targets_of(source)
	if targets.size() > 1:
		_aim.begin(source, targets, false)
	else:
		_use(source, targets.pop_back())


func _use(source: Control, target: CombatActorView) -> void:
	_show_forecasts({})
	play.submit(_command_for(source, target))


## Says why not, if the engine would refuse it. A card can be played while the last one is still being shown.
func _can_use(source: Control) -> bool:
	if _is_waiting or not play.session.is_in_encounter() or play.session.get_pending_choice() != null:
		return false
	var refusal: Dictionary = _view_of(source).get(&"refusal")
	if not refusal.is_empty():
		play.complained.emit(Lore.word_refusal(refusal))
	return refusal.is_empty()


func _view_of(source: Control) -> RefCounted:
	if source is CombatCardView:
		return play.session.get_card(source.card.instance)
	return play.session.get_action(source.get_meta(&"action"))


func _targets_of(source: Control) -> Array:
	var ids: PackedStringArray = _view_of(source).get(&"targets")
	return table.field.actors.values().filter(func(view: CombatActorView) -> bool: return view.id in ids)


func _command_for(source: Control, target: CombatActorView) -> Dictionary:
	var targets: Array = [] if target == null else [target.id]
	if source is CombatCardView:
		return {"type": "play_card", "card": source.card.instance, "targets": targets}
	return {"type": "use_action", "action": source.get_meta(&"action"), "targets": targets}


func _end_turn() -> void:
	if play.session.check({"type": "end_turn"}).ok and play.submit({"type": "end_turn"}):
		_set_waiting(true)
		# The next turn starts on its first card, or one more Enter would end it too.
		get_viewport().gui_release_focus()


func _set_waiting(is_waiting: bool) -> void:
	_is_waiting = is_waiting
	%EndTurn.disabled = is_waiting
	%Undo.disabled = is_waiting or not play.session.check_undo().ok
