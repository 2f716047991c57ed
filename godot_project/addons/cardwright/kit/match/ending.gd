extends "../dialogs/dialog.gd"
## Says how the match has ended, over its last board.

const Screen := preload("screen.gd")


func refresh() -> void:
	var encounter: CombatEncounter = play.seat.get_encounter()
	var winners: Array = play.seat.get_actors().filter(
		func(actor: CombatActor) -> bool: return actor.is_hero and actor.side == encounter.winner
	)
	var seats: Dictionary = {}
	for hero: CombatActor in winners:
		seats[Screen.name_seat(hero.seat, play.seat)] = true
	var names: String = ", ".join(seats.keys())
	%Detail.text = "" if winners.is_empty() else tr("{name} wins the match.").format({"name": names})
	%Heading.text = tr("The match is over")
	# At one screen, it is a victory for one player and a defeat for the other.
	var is_own: bool = not play.seat.get_id().is_empty() and (game as CombatMatchGame).venue.clients.size() == 1
	if encounter.outcome == &"draw":
		%Heading.text = tr("A draw")
	elif is_own and encounter.outcome in [&"victory", &"defeat"]:
		%Heading.text = tr("Victory") if encounter.outcome == &"victory" else tr("Defeat")


func _close() -> void:
	game.show_title()
