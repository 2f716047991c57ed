extends "screen.gd"
## The screen of a match. It turns the player's input into the seat's legal commands, and leaves events to the table.

const Aim := preload("../fight/aim.gd")
const Controls := preload("../controls.gd")
const Moves := preload("moves.gd")
const Piece := preload("piece.gd")
const Table := preload("table.gd")
## How far the mouse moves before a press becomes a drag.
const DRAG_START: float = 16.0

var _moves: Moves = Moves.new()
var _pressed_at: Vector2
var _was_dragged: bool = false
## The card that a finger last touched. A finger cannot hover, so the first touch only shows a card.
var _touched: Control

@onready var table: Table = %Table
@onready var _aim: Aim = %Aim


func _enter_tree() -> void:
	super()
	%Table.game = game
	%Notice.game = game


func _ready() -> void:
	table.hand.card_added.connect(_listen_to)
	table.field.piece_added.connect(_listen_to)
	_aim.pointed.connect(func(target: Piece) -> void: _foresee(_aim.source, target))
	_aim.released.connect(_use)
	_aim.cancelled.connect(table.field.show_forecasts.bind({}))
	%EndTurn.pressed.connect(_end_turn)
	%Answer.pressed.connect(_return_to_choice)
	%Menu.pressed.connect(game.open_dialog.bind(&"menu"))
	_offer(Moves.new())


func animate(event: Dictionary) -> void:
	_aim.cancel()
	_offer(Moves.new())
	await table.animate(event)


func locate(event: Dictionary) -> Vector2:
	return table.locate(event)


func refresh() -> void:
	_aim.cancel()
	table.catch_up()
	_offer(Moves.new(play.seat))
	for view: CombatCardView in table.hand.views.values():
		view.is_dimmed = _moves.can_end_turn and not _moves.has(view.card.instance)
	%Answer.visible = play.seat.get_pending_choice() != null
	%EndTurn.visible = not %Answer.visible and not play.seat.get_id().is_empty()
	%Notice.refresh()


func take_focus() -> void:
	for source: BaseButton in table.hand.views.values() + table.field.pieces.values():
		if _moves.has(_key_of(source)):
			source.grab_focus()
			return
	for button: BaseButton in [%Answer, %EndTurn, %Menu]:
		if button.visible and not button.disabled:
			button.grab_focus()
			return


func _offer(moves: Moves) -> void:
	_moves = moves
	%EndTurn.disabled = not moves.can_end_turn
	for piece: Piece in table.field.pieces.values():
		piece.is_ready = moves.has(piece.id)


func _listen_to(source: BaseButton) -> void:
	source.gui_input.connect(_watch_for_drag.bind(source))
	source.pressed.connect(_press.bind(source))


static func _key_of(source: Control) -> Variant:
	return source.card.instance if source is CombatCardView else source.id


func _targets_of(source: Control) -> Array:
	var ids: Array = _moves.get_targets(_key_of(source))
	return table.field.get_places().filter(func(piece: Piece) -> bool: return piece.id in ids)


func _watch_for_drag(event: InputEvent, source: Control) -> void:
	if event is InputEventMouseButton and event.is_pressed():
		_pressed_at = event.global_position
		_was_dragged = false
	elif event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_LEFT and not _was_dragged:
		if event.global_position.distance_to(_pressed_at) > DRAG_START:
			_was_dragged = true
			if _can_use(source) and (source is CombatCardView or not _targets_of(source).is_empty()):
				_aim.begin(source, _targets_of(source), true)
				_aim.follow(event.global_position)
	elif event is not InputEventMouse and event is not InputEventScreenDrag and event is not InputEventScreenTouch:
		_was_dragged = false


func _press(source: Control) -> void:
	if Controls.device == Controls.Device.TOUCH and source is CombatCardView and _touched != source:
		_touched = source
	elif play.seat.get_pending_choice() != null:
		_return_to_choice()
	elif _was_dragged or not _can_use(source):
		return
	elif not _targets_of(source).is_empty():
		_aim.begin(source, _targets_of(source), false)
	elif source is CombatCardView:
		_use(source, null)
	else:
		_ask_for_action(source)


## Says why not, if it is the player's own.
func _can_use(source: Control) -> bool:
	if _moves.has(_key_of(source)):
		return true
	var views: Array = []
	if source is CombatCardView:
		views = [play.seat.get_card(source.card.instance)]
	elif source.actor != null and source.actor.seat == play.seat.get_id():
		views = source.actor.abilities
	if not views.is_empty() and views[0] != null and not views[0].refusal.is_empty() and not play.events.is_playing():
		play.complained.emit(Lore.word_refusal(views[0].refusal))
	return false


func _ask_for_action(piece: Piece) -> void:
	var question: Question = Question.new()
	question.prompt = piece.actor.name
	question.command = _moves.get_command(piece.id)
	for ability: CombatAction in piece.actor.abilities:
		if String(ability.id) in _moves.get_actions(piece.id):
			question.add_option("%s\n%s" % [ability.name, ability.description.text], {"action": ability.id})
	game.open_dialog(&"choice", question)


func _foresee(source: Control, target: Piece) -> void:
	var command: Dictionary = {} if target == null else _moves.get_command(_key_of(source), target.id)
	table.field.show_forecasts({} if command.is_empty() else play.seat.preview(command).actors)


func _use(source: Control, target: Piece) -> void:
	table.field.show_forecasts({})
	_touched = null
	give(_moves.get_command(_key_of(source), "" if target == null else target.id))


func _return_to_choice() -> void:
	if play.seat.get_pending_choice() != null and not play.events.is_playing():
		game.open_dialog(&"choice")


func _end_turn() -> void:
	if play.submit({"type": "end_turn"}):
		_offer(Moves.new())
		# The next turn starts on its first card, or one more Enter would end it too.
		get_viewport().gui_release_focus()
