extends Node
## What a card play costs in an exported game, which has this as its autoload.
##
##     cargo xtask bench web
##
## A browser's clock is coarse, so the plays are prepared first, each in a branch of its own, and timed together.

const Workload := preload("workload.gd")

const PLAYS: int = 1000
const ROUNDS: int = 5

var _sink: Variant


func _ready() -> void:
	for game: Workload.Game in [
		Workload.Game.new("three enemies", "res://benchmarks/fights", [&"warden"], &"three"),
		Workload.Game.new("the demo", "res://content/demo", [&"crossing"]),
		Workload.Game.new("the large package", "res://benchmarks/large", Workload.LARGE_RUNS, &"coven"),
	]:
		var times: Array[float] = []
		for _round: int in ROUNDS:
			times.append(_time_plays(game))
			# A browser takes up the code that it has optimised meanwhile.
			await get_tree().process_frame
		times.sort()
		print("@@time ", times[ROUNDS >> 1], " ", game.title)
	print("@@done")
	get_tree().quit()


## Microseconds for each play, with a listener.
func _time_plays(game: Workload.Game) -> float:
	var sessions: Array[CombatSession] = []
	var plays: Array[Dictionary] = []
	while plays.size() < PLAYS:
		var command: Dictionary = game.next_command()
		if command.type == "play_card":
			sessions.append(game.session.branch())
			sessions[-1].event_emitted.connect(_read)
			plays.append(command)
		game.session.submit(command)
	var start: int = Time.get_ticks_usec()
	for index: int in PLAYS:
		if not sessions[index].submit(plays[index]).ok:
			push_error("a play was refused")
	return float(Time.get_ticks_usec() - start) / PLAYS


func _read(event: Dictionary) -> void:
	_sink = [event.type, event.cause.id, event.cause.actor]
