extends RefCounted
## Plays at random while it has a card to play, and prints the fight.

const Art := preload("art.gd")

var _random: RandomNumberGenerator = RandomNumberGenerator.new()


func _init(run_seed: String) -> void:
	_random.seed = run_seed.hash()
	print("Seed ", run_seed)


## Ending the turn is always the last legal command.
func choose(commands: Array[Dictionary]) -> Dictionary:
	return commands[_random.randi_range(0, maxi(commands.size() - 2, 0))]


func narrate(event: Dictionary) -> void:
	match event.type:
		"round_started":
			print("Round %d" % event.round)
		"card_played":
			print("  %s plays %s" % [event.actor, event.card.name])
		"action_taken":
			print("  %s uses %s" % [event.actor, event.action])
		"impact":
			if event.effect == "DAMAGE":
				print("    damage: ", event.account.text)
		"resource_changed":
			if event.reason == "effect":
				print("    %s has %s %s" % [event.actor, Art.number(event.after), event.resource])
		"status_applied":
			print("    %s has %d %s" % [event.actor, event.after, event.status])
		"encounter_ended":
			print("The duel ends in ", event.outcome)
