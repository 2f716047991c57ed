extends Control
## The reference duel. Clicks become commands and events become animation; every rule is in `res://content/duel`.
##
## User arguments: `--seed=N` fixes the first fight's seed, and `--bot` has a bot play it, print it and quit.

const Bot := preload("bot.gd")
const EventPlayer := preload("event_player.gd")
const Table := preload("table.gd")
const Tip := preload("tip.gd")
const BOT_SPEED: float = 20.0
const OUTCOMES: Dictionary[StringName, String] = {&"victory": "Victory", &"defeat": "Defeat", &"draw": "Draw"}

## Empty for a random one.
@export var first_seed: String

var session: CombatSession

var _content: CombatContent = CombatContent.open("res://content/duel")
var _bot: Bot
var _hovered: Control

@onready var table: Table = $Table
@onready var events: EventPlayer = $EventPlayer
@onready var _tip: Tip = $Tip
@onready var _end_turn: Button = $EndTurn
@onready var _ending: Control = $Ending


func _ready() -> void:
	events.handler = table.animate
	events.finished.connect(_catch_up)
	table.content = _content
	table.hand.card_pressed.connect(_play)
	_end_turn.pressed.connect(_submit.bind({"type": "end_turn"}))
	$Ending/Again.pressed.connect(func() -> void: _start(str(randi())))
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--seed="):
			first_seed = argument.trim_prefix("--seed=")
	var run_seed: String = str(randi()) if first_seed.is_empty() else first_seed
	if "--bot" in OS.get_cmdline_user_args():
		_bot = Bot.new(run_seed)
		Engine.time_scale = BOT_SPEED
	_start(run_seed)


func _process(_delta: float) -> void:
	var hovered: Control = null if events.is_playing() else get_viewport().gui_get_hovered_control()
	if hovered != _hovered:
		_hovered = hovered
		_explain()


func _start(run_seed: String) -> void:
	session = CombatSession.start(_content, &"duel", run_seed)
	if session == null:
		push_error(CombatSession.get_open_error())
		get_tree().quit(1)
		return
	session.event_emitted.connect(events.enqueue)
	if _bot != null:
		session.event_emitted.connect(_bot.narrate)
	table.player = session.get_run().player
	_ending.hide()
	_submit({"type": "start_encounter", "encounter": "duel"})


func _submit(command: Dictionary) -> void:
	var result: CombatResult = session.submit(command)
	if result.ok:
		_end_turn.disabled = true
	else:
		push_error(result.message)


## The tip already says why an unplayable card is so.
func _play(instance: int) -> void:
	if not events.is_playing() and session.get_card(instance).is_playable:
		_submit(_command_for(instance))


## The duel has one enemy, so a card needs no aiming.
func _command_for(instance: int) -> Dictionary:
	var card: CombatCard = session.get_card(instance)
	return {"type": "play_card", "card": instance, "targets": card.targets.slice(0, card.minimum_targets)}


## Once the screen shows the present, the views add what no event tells: live numbers, refusals and intents.
func _catch_up() -> void:
	if not session.is_in_encounter():
		_finish()
		return
	var enemy: StringName
	for actor: CombatActor in session.get_actors():
		table.actors[actor.id].intent = actor.intent
		if not actor.is_player:
			enemy = actor.id
	for instance: int in table.hand.views:
		table.hand.views[instance].show_card(session.get_card(instance, enemy))
	_end_turn.disabled = false
	if _bot != null:
		_submit(_bot.choose(session.legal_commands()))


func _finish() -> void:
	var encounter: CombatEncounter = session.get_encounter()
	$Ending/Outcome.text = OUTCOMES[encounter.outcome]
	$Ending/Detail.text = tr("Round %d, seed %s") % [encounter.round, session.get_run().seed]
	_ending.show()
	if _bot != null:
		get_tree().quit()


func _explain() -> void:
	_tip.hide()
	for id: String in table.actors:
		table.actors[id].forecast = NAN
		if table.actors[id] == _hovered:
			_tip.explain_actor(session.get_actor(id), _hovered.get_global_rect())
	for instance: int in table.hand.views:
		if table.hand.views[instance] == _hovered:
			_tip.explain_card(table.hand.views[instance].card)
			var outlooks: Dictionary = session.preview(_command_for(instance)).actors
			for id: String in outlooks:
				table.actors[id].forecast = outlooks[id].resources.health.mean
