extends Control
## Animates a fight, event by event. What it shows comes from the events, since the session is already further on.

const Actor := preload("actor.gd")
const Field := preload("field.gd")
const Gauges := preload("gauges.gd")
const Lore := preload("../lore.gd")
const Zones := preload("zones.gd")

var game: CombatGame

@onready var field: Field = %Field
@onready var zones: Zones = %Zones
@onready var gauges: Gauges = %Gauges
@onready var _player: String = game.play.session.get_run().player
## Each shows one type of event, and returns how many seconds the next must wait.
@onready var _handlers: Dictionary[String, Callable] = {
	"encounter_started": _start,
	"encounter_ended": _end,
	"turn_started": _start_turn,
	"card_played": _play_card,
	"choice_requested": _make_way,
	"action_taken": _take_action,
	"action_denied": _deny_action,
	"channel_started": _start_channel,
	"channel_ended": _end_channel,
	"impact": _strike,
	"impact_missed": _miss,
	"stacks_condensed": _condense,
	"overflowed": _overflow,
	"resource_changed": _change_resource,
	"status_applied": _change_status,
	"status_changed": _change_status,
	"status_removed": _change_status,
	"card_created": zones.move_card,
	"card_moved": zones.move_card,
	"card_destroyed": zones.move_card,
	"card_changed": _change_card,
	"stat_changed": _change_stat,
	"event_raised": _point_out_card,
	"trigger_fired": _point_out_cause,
	"actor_moved": _move_actor,
	"actor_joined": _join,
	"actor_left": _leave,
	"actor_defeated": _leave,
}


func _ready() -> void:
	field.game = game
	zones.game = game
	gauges.game = game
	zones.holder = _player
	field.visible = game.play.roles.layout.has_enemies
	zones.lay_out(not field.visible)


func animate(event: Dictionary) -> void:
	var pause: float = _handlers[event.type].call(event) if _handlers.has(event.type) else 0.0
	if pause > 0:
		await create_tween().tween_interval(pause).finished


## Shows the session as it is, for when there are no events to go by: after a load or an undo.
func rebuild() -> void:
	field.clear()
	for actor: CombatActor in game.play.session.get_actors():
		if actor.is_alive:
			field.add_actor(actor.to_dictionary()).show_actor(actor)
	field.arrange()
	zones.clear()
	gauges.holder = ""


## Takes from the views what no event tells. The cards and orbs are those of whoever the player now acts for.
func catch_up() -> void:
	var session: CombatSession = game.play.session
	if session.get_pending_choice() == null:
		zones.holder = session.get_encounter().active
	for actor: CombatActor in session.get_actors():
		if field.actors.has(actor.id):
			field.actors[actor.id].catch_up(actor)
		if actor.id == zones.holder and gauges.holder != zones.holder:
			gauges.show_actor(actor.id, actor.resources, actor.stats)
	gauges.write_names()
	zones.catch_up()


## Where an event happens, as a global position: at its target, its actor or its card.
func locate(event: Dictionary) -> Vector2:
	for key: String in ["target", "actor"]:
		if field.visible and event.get(key) is String:
			return field.get_heart(event[key])
	var view: CombatCardView = zones.find_view(event.card.instance) if event.get("card") is Dictionary else null
	return (self if view == null else view).get_global_rect().get_center()


func _start(event: Dictionary) -> float:
	for actor: Dictionary in event.actors:
		if not _has_fallen(actor):
			field.add_actor(actor)
		if actor.id == _player:
			gauges.show_actor(_player, actor.resources, game.play.get_player().stats)
	field.arrange()
	for zone: String in game.play.roles.zones("table"):
		zones.catch_up_row(zone)
	if field.visible:
		game.sparks.banner(game.play.content.describe_encounter(event.encounter).name)
	return 0.3


## A party's hero who fell in an earlier fight is still listed.
func _has_fallen(actor: Dictionary) -> bool:
	var pool: Dictionary = actor.resources.get(game.play.roles.health, {})
	return not game.play.session.get_actor(actor.id).is_alive and pool.get("current", 1) <= pool.get("minimum", 0)


func _end(event: Dictionary) -> float:
	if event.outcome == "victory":
		game.sparks.banner(tr("The way is clear") if field.visible else tr("Goal reached"))
	elif event.outcome == "escape":
		game.sparks.banner(tr("You get away"))
	return 0.9


func _start_turn(event: Dictionary) -> float:
	return 0.0 if event.actor == _player else 0.15


func _play_card(event: Dictionary) -> float:
	zones.hand.present_card(event.card.instance, global_position + size / 2 - Vector2(40, 70))
	return 0.18


## The question is asked where the played card is held.
func _make_way(_event: Dictionary) -> float:
	for instance: int in zones.hand.views:
		if zones.hand.views[instance].disabled:
			zones.hand.present_card(instance, field.global_position + Vector2(100, 150))
	return 0.0


func _take_action(event: Dictionary) -> float:
	if not field.actors.has(event.actor):
		return 0.0
	field.actors[event.actor].set_intent(null)
	return _say_of_actor(event, tr(game.play.content.get_definition(&"actions", event.action).get("displayName", "")))


func _deny_action(event: Dictionary) -> float:
	var blocker: Variant = event.error.get("blocker")
	var cause: Variant = blocker.get("source_name") if blocker is Dictionary else null
	return _say_of_actor(event, cause) if cause != null else 0.0


func _start_channel(event: Dictionary) -> float:
	return _say_of_actor(event, tr("Wind-up"))


func _end_channel(event: Dictionary) -> float:
	if field.actors.has(event.actor):
		field.actors[event.actor].set_intent(null)
	return _say_of_actor(event, tr("Interrupted!")) if event.rule != null else 0.0


func _say_of_actor(event: Dictionary, words: String) -> float:
	if not field.visible or words.is_empty():
		return 0.0
	game.sparks.say(words, field.get_heart(event.actor), &"paper")
	return 0.35


func _strike(event: Dictionary) -> float:
	if event.effect != "DAMAGE":
		return 0.0
	if event.cause.kind in ["card", "action"] and field.actors.has(event.source):
		field.actors[event.source].lunge()
	if not game.get_cues(event).any(func(cue: CombatCue) -> bool: return cue.picture != null):
		game.sparks.flash("slash", locate(event))
	return 0.08


func _miss(event: Dictionary) -> float:
	if event.reason != "immune":
		return 0.0
	game.sparks.say(tr("Miss") if event.effect == "DAMAGE" else tr("Immune"), locate(event), &"muted")
	return 0.25


func _condense(event: Dictionary) -> float:
	game.sparks.flash("cold-glow" if event.target == _player else "warm-glow", locate(event), 400.0)
	game.sparks.say(tr("{count} spent").format({"count": Lore.number(event.stacks)}), locate(event), &"accent")
	return 0.35


func _overflow(event: Dictionary) -> float:
	game.sparks.arc(field.get_heart(event.from), field.get_heart(event.to))
	game.sparks.say(tr("Overflow"), field.get_heart(event.to) - Vector2(0, 44), &"guard")
	return 0.2


func _change_resource(event: Dictionary) -> float:
	var view: Actor = field.actors.get(event.actor)
	if view == null:
		return 0.0
	view.set_resource(event.resource, event.field, event.after)
	var counter: Gauges.Counter = gauges.counters.get(event.resource) if event.actor == gauges.holder else null
	if counter != null and event.field == "current":
		counter.count = event.after
	var change: float = event.after - event.before
	if change == 0 or event.reason not in ["effect", "settlement"]:
		return 0.0
	var words: String = ("+" if change > 0 else "") + Lore.number(change)
	if counter != null and not field.visible:
		game.sparks.say(words, counter.get_centre() + Vector2(130, 40), &"accent", 40)
		return 0.5
	if event.resource != game.play.roles.health:
		var icon: Texture2D = Lore.resource_icon(game.play.content.describe_resource(event.resource), self)
		game.sparks.say(words, view.get_heart(), &"guard", 26, icon)
		return 0.2
	if change < 0:
		view.flinch()
	game.sparks.say(words, view.get_heart(), &"harm" if change < 0 else &"heal", 40)
	return 0.24


func _change_stat(event: Dictionary) -> float:
	if event.actor != gauges.holder or not gauges.stats.has(event.stat):
		return 0.0
	gauges.stats[event.stat].count = event.after
	_light_up(gauges.stats[event.stat])
	return 0.14


func _change_status(event: Dictionary) -> float:
	var status: CombatStatus = game.play.content.describe_status(event.status, event.store)
	var pause: float = 0.0
	# One that has no actor is held by a side, or by everyone.
	for actor: CombatActor in game.play.session.get_actors() if event.actor == null else []:
		if field.actors.has(actor.id) and (event.side == null or event.side == actor.side):
			field.actors[actor.id].set_status(event.instance, status, event.after)
	var view: Actor = field.actors.get(str(event.actor))
	if view != null:
		view.set_status(event.instance, status, event.after)
		if event.after > event.before:
			var words: String = "+%d %s" % [event.after - event.before, status.name]
			game.sparks.say(words, view.get_heart(), &"paper", 20, CombatArt.of_status(status, self))
			pause = 0.22
	return pause


func _change_card(event: Dictionary) -> float:
	var view: CombatCardView = zones.find_view(event.card.instance)
	var card: CombatCard = game.play.session.get_card(event.card.instance)
	if view == null or card == null or event.change == "expired":
		return 0.0
	view.card = card
	game.sparks.flash("glint", view.get_global_rect().get_center())
	return 0.1


func _point_out_card(event: Dictionary) -> float:
	var view: CombatCardView = null if event.card == null else zones.find_view(event.card.instance)
	if view == null:
		return 0.0
	_light_up(view)
	return 0.12


func _point_out_cause(event: Dictionary) -> float:
	for view: CombatCardView in zones.get_views() if event.cause.kind == "card" else []:
		if view.card.id == event.cause.id:
			_light_up(view)
	return 0.0


func _light_up(control: Control) -> void:
	control.create_tween().tween_property(control, "modulate", Color.WHITE, 0.35).from(Color(1.8, 1.7, 1.3))


func _join(event: Dictionary) -> float:
	field.show()
	field.add_actor(event.actor).arrive()
	field.arrange(event.seats)
	return 0.35


func _move_actor(event: Dictionary) -> float:
	field.arrange(event.seats)
	return 0.3


func _leave(event: Dictionary) -> float:
	field.remove_actor(event.actor)
	return 0.3
