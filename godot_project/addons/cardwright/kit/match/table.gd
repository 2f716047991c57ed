extends Control
## Animates a match, event by event, and then makes the screen agree with the seat.

const Field := preload("field.gd")
const Holdings := preload("holdings.gd")
const Lore := preload("../lore.gd")
const Piece := preload("piece.gd")
## How long another's card is held up, in seconds.
const SHOWING: float = 0.9

var game: CombatGame

@onready var field: Field = %Field
@onready var hand: CombatHandView = %Hand
@onready var near: Holdings = %Near
@onready var far: Holdings = %Far
## Each shows one type of event, and returns how many seconds the next must wait.
@onready var _handlers: Dictionary[String, Callable] = {
	"encounter_started": _start,
	"encounter_ended": func(_event: Dictionary) -> float: return 0.6,
	"turn_started": _start_turn,
	"card_played": _play_card,
	"action_taken": _take_action,
	"resource_changed": _change_resource,
	"status_applied": _apply_status,
	"card_created": _move_card,
	"card_moved": _move_card,
	"card_destroyed": _move_card,
	"actor_joined": _join,
	"actor_changed": _join,
	"actor_left": _leave,
	"actor_defeated": _leave,
}


func _ready() -> void:
	hand.card_scene = game.get_scene(&"card")
	for part: Control in [field, near, far]:
		part.game = game
	_find_holders()
	field.lay_out()


func animate(event: Dictionary) -> void:
	var pause: float = _handlers[event.type].call(event) if _handlers.has(event.type) else 0.0
	if pause > 0:
		await create_tween().tween_interval(pause).finished


func catch_up() -> void:
	_find_holders()
	field.catch_up()
	near.catch_up()
	far.catch_up()
	var instances: Array = []
	for zone: String in game.play.roles.zones("hand"):
		instances += CombatScreen._instances(game.play.seat.get_zone(zone, near.holder))
	var is_asking: bool = game.play.seat.get_pending_choice() != null
	for instance: int in hand.views.keys():
		# A card that was played can end up where it came from.
		if instance not in instances or (hand.views[instance].disabled and not is_asking):
			hand.remove_card(instance, _centre())
	for instance: int in instances:
		if hand.views.has(instance):
			hand.views[instance].card = game.play.seat.get_card(instance)
		else:
			hand.add_card(instance, game.play.seat.get_card(instance), hand.get_global_rect().get_center())
	hand.sort(instances)


## Where an event happens, as a global position.
func locate(event: Dictionary) -> Vector2:
	for key: String in ["target", "actor"]:
		if event.get(key) is String:
			return field.get_heart(event[key])
	return _centre()


func _centre() -> Vector2:
	return field.get_global_rect().get_center()


## The near side is the seat's own. Of the heroes across the board, the one who is acting is shown.
func _find_holders() -> void:
	var seat: CombatSeat = game.play.seat
	if near.holder.is_empty() or not seat.get_id().is_empty():
		near.holder = seat.get_run().player if not seat.get_id().is_empty() else StringName(seat.get_run().heroes[0])
	field.near_side = seat.get_actor(near.holder).side
	for actor: CombatActor in seat.get_actors():
		if actor.is_hero and actor.side != field.near_side and (far.holder.is_empty() or actor.is_active):
			far.holder = actor.id


func _start(event: Dictionary) -> float:
	for actor: Dictionary in event.actors:
		field.place(actor)
	return 0.3


func _start_turn(event: Dictionary) -> float:
	if event.actor != near.holder or game.play.seat.get_id().is_empty():
		return 0.0
	game.sparks.banner(tr("Your turn"))
	return 0.3


func _play_card(event: Dictionary) -> float:
	var spot: Vector2 = field.global_position + Vector2(field.size.x - 130, field.size.y / 2)
	if event.card == null:
		return 0.0
	if hand.views.has(event.card.instance):
		hand.present_card(event.card.instance, spot)
		return 0.18
	var view: CombatCardView = game.get_scene(&"card").instantiate()
	view.card = _describe(event.card)
	view.mouse_filter = MOUSE_FILTER_IGNORE
	view.focus_mode = FOCUS_NONE
	view.z_index = 2
	add_child(view)
	view.global_position = spot - view.size / 2
	var fading: Tween = view.create_tween()
	fading.tween_property(view, "modulate:a", 0.0, 0.2).set_delay(SHOWING)
	fading.tween_callback(view.queue_free)
	for target: String in event.targets:
		game.sparks.arc(spot, field.get_heart(target))
	return SHOWING


func _take_action(event: Dictionary) -> float:
	if event.targets.is_empty():
		var action: CombatAction = game.play.seat.get_action(event.action)
		game.sparks.say("" if action == null else action.name, locate(event), &"paper")
	elif field.pieces.has(event.actor):
		field.pieces[event.actor].lunge(field.get_heart(event.targets[0]))
	return 0.2


func _change_resource(event: Dictionary) -> float:
	for holdings: Holdings in [near, far]:
		holdings.change_resource(event)
	var piece: Piece = field.pieces.get(event.actor)
	if piece == null or event.resource != game.play.roles.health:
		return 0.0
	piece.set_health(event.field, event.after)
	var change: float = event.after - event.before
	if change == 0 or event.field != "current":
		return 0.0
	if change < 0:
		game.sparks.flash("slash", piece.get_heart(), 100.0)
	var words: String = ("+" if change > 0 else "") + Lore.number(change)
	game.sparks.say(words, piece.get_heart(), &"harm" if change < 0 else &"heal", 36)
	return 0.18


## Only a card's own doing is spelt out. Auras and the rules of each turn would fill the board with words.
func _apply_status(event: Dictionary) -> float:
	var piece: Piece = field.pieces.get(str(event.actor))
	if piece == null or piece.actor == null or event.cause.kind != "card" or event.after <= event.before:
		return 0.0
	var status: CombatStatus = game.play.content.describe_status(event.status, event.store)
	game.sparks.say("+%d %s" % [event.after - event.before, status.name], piece.get_heart(), &"paper", 20)
	return 0.15


func _move_card(event: Dictionary) -> float:
	if event.card == null:
		return 0.0
	hand.remove_card(event.card.instance, _centre())
	if event.to in game.play.roles.zones("hand") and event.to_owner in [null, near.holder]:
		hand.add_card(event.card.instance, _describe(event.card), near.get_global_rect().end)
		return 0.08
	return 0.0


## By the time that an event is shown, its card may be out of sight.
func _describe(card: Dictionary) -> CombatCard:
	var view: CombatCard = game.play.seat.get_card(card.instance)
	return view if view != null else game.play.content.describe_card(card.id)


func _join(event: Dictionary) -> float:
	field.place(event.actor)
	return 0.25


func _leave(event: Dictionary) -> float:
	field.remove(event.actor)
	return 0.2
