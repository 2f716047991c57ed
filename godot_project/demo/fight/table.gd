extends Control
## Animates a fight, event by event. What it shows comes from the events, since the session is already further on.

const Actor := preload("actor.gd")
const Art := preload("../art/art.gd")
const Counter := preload("counter.gd")
const Field := preload("field.gd")
const Lore := preload("../lore.gd")
const Sparks := preload("sparks.gd")
## What bursts on a hit, by the tags of what made it. Any other hit is a slash.
const BURSTS: Dictionary[String, String] = {"flame": "flame", "storm": "bolt"}
const KINDS: Dictionary[String, String] = {"card": "cards", "action": "actions", "status": "status-effects"}

var session: CombatSession

@onready var field: Field = %Field
@onready var hand: CombatHandView = %Hand
@onready var oil: Counter = %Oil
@onready var piles: Dictionary[String, Counter] = {"draw": %Draw, "discard": %Discard}
@onready var _sparks: Sparks = %Sparks
@onready var _player: String = session.get_run().player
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
	"card_created": _move_card,
	"card_moved": _move_card,
	"card_destroyed": _move_card,
	"card_changed": _change_card,
	"actor_joined": _join,
	"actor_left": _leave,
	"actor_defeated": _leave,
}


func animate(event: Dictionary) -> void:
	var pause: float = _handlers[event.type].call(event) if _handlers.has(event.type) else 0.0
	if pause > 0:
		await create_tween().tween_interval(pause).finished


## Shows the session as it is, for when there are no events to go by: after a load or an undo.
func rebuild() -> void:
	field.clear()
	for actor: CombatActor in session.get_actors():
		if actor.is_alive:
			field.add_actor(actor.to_dictionary()).show_actor(actor)
	field.arrange()
	oil.count = session.get_actor(_player).resources.energy.current
	for zone: String in piles:
		piles[zone].count = session.get_zone(zone).count
	hand.clear()
	for card: Dictionary in session.get_zone(&"hand").cards:
		hand.add_card(card.instance, session.get_card(card.instance), hand.get_global_rect().get_center())


func _start(event: Dictionary) -> float:
	for actor: Dictionary in event.actors:
		field.add_actor(actor)
	field.arrange()
	oil.count = field.actors[_player].resources.energy.current
	_sparks.banner(tr(Lore.content.get_definition(&"encounters", event.encounter).displayName))
	return 0.3


func _end(event: Dictionary) -> float:
	if event.outcome == "victory":
		_sparks.banner(tr("The way is clear"))
	return 0.9


func _start_turn(event: Dictionary) -> float:
	return 0.0 if event.actor == _player else 0.15


func _play_card(event: Dictionary) -> float:
	hand.present_card(event.card.instance, global_position + size / 2 - Vector2(40, 70))
	return 0.18


## The question is asked where the played card is held.
func _make_way(_event: Dictionary) -> float:
	for instance: int in hand.views:
		if hand.views[instance].disabled:
			hand.present_card(instance, field.global_position + Vector2(100, 150))
	return 0.0


func _take_action(event: Dictionary) -> float:
	if not field.actors.has(event.actor):
		return 0.0
	field.actors[event.actor].set_intent(null)
	return _say_of_actor(event, tr(Lore.content.get_definition(&"actions", event.action).displayName))


func _deny_action(event: Dictionary) -> float:
	var cause: Variant = event.error.get("blocker", {}).get("source_name")
	return _say_of_actor(event, cause) if cause != null else 0.0


func _start_channel(event: Dictionary) -> float:
	return _say_of_actor(event, tr("Wind-up"))


func _end_channel(event: Dictionary) -> float:
	if field.actors.has(event.actor):
		field.actors[event.actor].set_intent(null)
	return _say_of_actor(event, tr("Interrupted!")) if event.rule != null else 0.0


func _say_of_actor(event: Dictionary, words: String) -> float:
	_sparks.say(words, field.get_heart(event.actor), Art.PAPER)
	return 0.35


func _strike(event: Dictionary) -> float:
	if event.effect != "DAMAGE":
		return 0.0
	if event.cause.kind in ["card", "action"] and field.actors.has(event.source):
		field.actors[event.source].lunge()
	_sparks.burst(_burst_of(event.cause), field.get_heart(event.target))
	if "critical" in event.rolls:
		_sparks.burst("star", field.get_heart(event.target), 2.0)
		_sparks.say(tr("Critical!"), field.get_heart(event.target) - Vector2(0, 44), Art.AMBER, 28)
	return 0.08


func _burst_of(cause: Dictionary) -> String:
	if KINDS.has(cause.kind):
		for tag: String in Lore.content.get_definition(KINDS[cause.kind], cause.id).get("tags", []):
			if BURSTS.has(tag):
				return BURSTS[tag]
	return "slash"


func _miss(event: Dictionary) -> float:
	if event.reason != "immune":
		return 0.0
	_sparks.say(tr("Miss") if event.effect == "DAMAGE" else tr("Immune"), field.get_heart(event.target), Art.MIST)
	return 0.25


func _condense(event: Dictionary) -> float:
	_sparks.burst("cold-glow" if event.target == _player else "warm-glow", field.get_heart(event.target), 4.0)
	_sparks.say(tr("{count} spent").format({"count": int(event.stacks)}), field.get_heart(event.target), Art.AMBER)
	return 0.35


func _overflow(event: Dictionary) -> float:
	_sparks.arc(field.get_heart(event.from), field.get_heart(event.to))
	_sparks.say(tr("Overflow"), field.get_heart(event.to) - Vector2(0, 44), Art.SKY)
	return 0.2


func _change_resource(event: Dictionary) -> float:
	var view: Actor = field.actors.get(event.actor)
	if view == null:
		return 0.0
	view.set_resource(event.resource, event.field, event.after)
	if event.actor == _player and event.resource == "energy":
		oil.count = event.after
	var change: int = event.after - event.before
	if change == 0 or event.reason not in ["effect", "settlement"]:
		return 0.0
	if event.resource != "health":
		var icon: Texture2D = Lore.icon(Lore.content.describe_resource(event.resource).metadata)
		_sparks.say("%+d" % change, view.get_heart(), Art.SKY, 26, icon)
		return 0.2
	if change < 0:
		view.flinch()
	_sparks.say("%+d" % change, view.get_heart(), Art.CORAL if change < 0 else Art.MOSS, 40)
	return 0.24


func _change_status(event: Dictionary) -> float:
	var view: Actor = field.actors.get(str(event.actor))
	if view == null:
		return 0.0
	var status: CombatStatus = Lore.content.describe_status(event.status, event.store)
	view.set_status(event.instance, status, event.after)
	if event.after <= event.before:
		return 0.0
	var words: String = "+%d %s" % [event.after - event.before, status.name]
	_sparks.say(words, view.get_heart(), Art.PAPER, 20, Lore.icon(status.metadata))
	return 0.22


func _move_card(event: Dictionary) -> float:
	var from: Counter = piles.get(str(event.from))
	var to: Counter = piles.get(str(event.to))
	var above: Vector2 = global_position + size * Vector2(0.47, 0.2)
	if from != null:
		from.count -= 1
	if to != null:
		to.count += 1
	if event.from == "hand":
		hand.remove_card(event.card.instance, to.get_centre() if to != null else above)
	elif event.to == "hand":
		var card: CombatCard = session.get_card(event.card.instance)
		card = card if card != null else Lore.content.describe_card(event.card.id)
		hand.add_card(event.card.instance, card, from.get_centre() if from != null else above)
	elif event.type == "card_created" and to != null:
		_sparks.say("+ " + event.card.name, to.get_centre() + Vector2(50, -50), Art.PAPER)
		return 0.3
	return 0.06 if "hand" in [event.from, event.to] else 0.0


func _change_card(event: Dictionary) -> float:
	var view: CombatCardView = hand.views.get(event.card.instance)
	var card: CombatCard = session.get_card(event.card.instance)
	if view == null or card == null or event.change == "expired":
		return 0.0
	view.card = card
	_sparks.burst("glint", view.get_global_rect().get_center())
	return 0.1


func _join(event: Dictionary) -> float:
	field.add_actor(event.actor).arrive()
	field.arrange(event.seats)
	return 0.35


func _leave(event: Dictionary) -> float:
	field.remove_actor(event.actor)
	return 0.3
