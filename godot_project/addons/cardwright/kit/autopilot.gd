extends Node
## Has the simulator's greedy bot play a run through the scenes. It prints the run and quits.

const Play := preload("play.gd")
const SPEED: float = 100.0

var _play: Play


func _init(play: Play) -> void:
	_play = play


func watch() -> void:
	Engine.time_scale = SPEED
	print("Seed ", _play.session.get_run().seed)
	_play.session.event_emitted.connect(_narrate)


func act() -> void:
	if _play.is_lost() or _play.is_won():
		print("The run ends in ", "defeat" if _play.is_lost() else "victory")
		get_tree().quit()
		return
	var command: Dictionary = _play.session.suggest_command({"bot": "greedy"})
	if not _play.submit(_play.get_ways()[0].command if command.is_empty() else command):
		push_error("the bot's command was refused")
		get_tree().quit(1)


func _narrate(event: Dictionary) -> void:
	match event.type:
		"encounter_started":
			print("Fight: ", event.encounter)
		"card_played":
			print("  %s plays %s" % [event.actor, event.card.name])
		"action_taken":
			print("  %s uses %s" % [event.actor, event.action])
		"impact":
			if event.effect == "DAMAGE":
				print("    %s takes %s" % [event.target, event.account.text])
		"offer_claimed":
			print("  Takes ", event.id)
		"rule_fault":
			push_error(event.error.message)
