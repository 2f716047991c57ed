extends RefCounted
## A seat's legal commands, by what the player takes hold of: a card's instance, or an actor's id.

var can_end_turn: bool = false

var _commands: Dictionary[Variant, Array] = {}


## Without a seat, nothing can be done.
func _init(seat: CombatSeat = null) -> void:
	var hero: String = "" if seat == null else seat.get_run().player
	for command: Dictionary in [] if seat == null else seat.legal_commands():
		match command.type:
			"play_card":
				_commands.get_or_add(command.card, []).append(command)
			"use_action":
				_commands.get_or_add(String(command.get("actor", hero)), []).append(command)
			"end_turn":
				can_end_turn = true


func has(source: Variant) -> bool:
	return _commands.has(source)


## The ids of the actions that an actor can take.
func get_actions(source: Variant) -> Array:
	var actions: Dictionary = {}
	for command: Dictionary in _commands.get(source, []):
		if command.has("action"):
			actions[command.action] = true
	return actions.keys()


## The ids that it can be aimed at. There are none unless it does one thing, to exactly one target.
func get_targets(source: Variant) -> Array:
	var targets: Dictionary = {}
	for command: Dictionary in _commands.get(source, []) if get_actions(source).size() < 2 else []:
		if command.targets.size() != 1:
			return []
		targets[command.targets[0]] = true
	return targets.keys()


## Its command, without what the player has yet to be asked.
func get_command(source: Variant, target: String = "") -> Dictionary:
	var command: Dictionary = _commands[source][0].duplicate()
	for key: String in ["targets", "cards", "cost_option"]:
		command.erase(key)
	return command if target.is_empty() else command.merged({"targets": [target]})
