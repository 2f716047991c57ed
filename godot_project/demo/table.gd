extends Control
## Animates the fight from its events alone. It has no session to ask.

const Art := preload("art.gd")
const ActorView := preload("actor_view.gd")
const Counter := preload("counter.gd")
const Hand := preload("hand.gd")
const ACTOR_SCENE: PackedScene = preload("actor_view.tscn")

## For the faces of cards and the names of statuses.
var content: CombatContent
var player: String
var actors: Dictionary[String, ActorView] = {}

@onready var hand: Hand = $Hand
@onready var energy: Counter = $Energy
@onready var piles: Dictionary[String, Counter] = {"draw": $Draw, "discard": $Discard}
@onready var _round: Label = $Round


func animate(event: Dictionary) -> void:
	var pause: float = 0.0
	match event.type:
		"encounter_started":
			_seat(event.actors)
		"round_started":
			_round.text = tr("Round %d") % event.round
		"card_played":
			hand.present(event.card.instance)
			pause = 0.18
		"action_taken":
			var actor: ActorView = actors[event.actor]
			if actor.intent != null:
				actor.announce(actor.intent.name, Art.PAPER, 24)
			actor.intent = null
			pause = 0.5
		"impact":
			if event.effect == "DAMAGE":
				actors[event.source].lunge()
				pause = 0.1
		"resource_changed":
			pause = _change_resource(event)
		"status_applied", "status_changed", "status_removed":
			pause = _change_status(event)
		"card_created", "card_moved", "card_destroyed":
			pause = _move_card(event)
		"actor_defeated":
			actors[event.actor].fall()
			pause = 0.6
	if pause > 0:
		await create_tween().tween_interval(pause).finished


func _seat(entrants: Array) -> void:
	for view: ActorView in actors.values():
		view.queue_free()
	actors.clear()
	for pile: Counter in piles.values():
		pile.count = 0
	for entrant: Dictionary in entrants:
		var view: ActorView = ACTOR_SCENE.instantiate()
		$Actors.add_child(view)
		view.position = Vector2(220 if entrant.id == player else 800, 78)
		view.enter(entrant, entrant.id == player)
		actors[entrant.id] = view
	energy.count = actors[player].get_resource("energy").current


func _change_resource(event: Dictionary) -> float:
	var view: ActorView = actors[event.actor]
	view.set_resource(event.resource, event.field, event.after)
	energy.count = actors[player].get_resource("energy").current
	if event.reason not in ["effect", "settlement"]:
		return 0.0
	var change: float = event.after - event.before
	var words: String = ("+" if change > 0 else "") + Art.number(change)
	if event.resource == "health":
		view.announce(words, Art.RED.lightened(0.3) if change < 0 else Art.GREEN, 44)
		view.flinch()
	else:
		view.announce("%s %s" % [words, content.describe_resource(event.resource).name], Art.BLUE.lightened(0.4), 26)
	return 0.25


func _change_status(event: Dictionary) -> float:
	if event.actor == null:
		return 0.0
	var status: CombatStatus = content.describe_status(event.status, event.store)
	actors[event.actor].set_status(event.instance, status, event.after)
	if event.after <= event.before:
		return 0.0
	actors[event.actor].announce("+%d %s" % [event.after - event.before, status.name], Art.GOLD, 24)
	return 0.25


func _move_card(event: Dictionary) -> float:
	var from: Counter = piles.get(str(event.from))
	var to: Counter = piles.get(str(event.to))
	if from != null:
		from.count -= 1
	if to != null:
		to.count += 1
	if event.from == "hand":
		hand.release(event.card.instance, piles["discard"].get_global_rect().get_center())
	if event.to == "hand":
		var face: CombatCard = content.describe_card(event.card.id)
		hand.take(event.card.instance, face, piles["draw"].get_global_rect().get_center())
	return 0.07 if "hand" in [event.from, event.to] else 0.0
