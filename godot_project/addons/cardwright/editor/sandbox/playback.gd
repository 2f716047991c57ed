@tool
extends RefCounted
## A fight as it was played: a session after each command, so that stepping back and forward loses nothing.

const Look: GDScript = preload("../widgets/look.gd")
const Wording: GDScript = preload("wording.gd")

## Each has the `command`, its `title`, the id of its `object`, its `events`, and the `session` after it. The first
## starts or stages the encounter. One that no longer goes through has a `refusal`, and the session of the frame before.
var frames: Array[Dictionary] = []
## The frame that is shown, and that the next command follows; -1 if the fight could not start.
var position: int = -1

var _content: CombatContent
var _start: Dictionary


func session() -> CombatSession:
	return frames[position].session


## Begins afresh. Gives the reason if it cannot, and otherwise nothing.
func start(
	content: CombatContent, run: StringName, seed_text: String, options: Dictionary, encounter: String
) -> String:
	frames = []
	position = -1
	_content = content
	var begun: CombatSession = CombatSession.start(content, run, seed_text, options)
	if begun == null:
		return Look.reason(CombatSession.get_open_error())
	_start = {run = begun.get_run().id, seed = begun.get_run().seed, options = options if options else null}
	return _submit_to(begun, {type = "start_encounter", encounter = encounter}).message


## Begins afresh with the fight that [param staging] has arranged for [param recording]. Gives the reason if it failed.
func start_staged(staging: CombatScenario, recording: Dictionary) -> String:
	frames = []
	position = -1
	var staged: CombatSession = staging.get_session()
	if staged == null:
		return Look.reason(CombatScenario.get_open_error())
	_content = staged.get_content()
	_start = recording
	var command: Dictionary = {encounter = recording.stage.encounter}
	frames = [{command = command, title = "As staged", events = [], session = staged, refusal = ""}]
	position = 0
	return ""


## Drops the frames after the present one, unless the command is refused.
func submit(command: Dictionary) -> CombatResult:
	return _submit_to(session().branch(), command)


## Gives the commands of [param earlier] frames again. One that is refused, or would now be about something else, is
## passed over but kept, since the file behind that may be mended in a moment.
func replay(earlier: Array[Dictionary]) -> void:
	for frame: Dictionary in earlier.slice(1):
		var refusal: String = session().check(frame.command).message
		if refusal.is_empty() and not _means_the_same(frame):
			refusal = "it would now be `%s`" % Wording.command(session(), frame.command)
		if refusal.is_empty():
			refusal = submit(frame.command).message
		if refusal:
			frames.append(frame.merged({refusal = refusal, session = session()}, true))
			position += 1


## The play up to the present frame as a scenario file's text; empty if that fails.
func to_scenario(title: String, package: String) -> String:
	var played: Array = frames.slice(int("stage" in _start), position + 1)
	played = played.filter(func(frame: Dictionary) -> bool: return not frame.refusal)
	var commands: Array = played.map(func(frame: Dictionary) -> Dictionary: return frame.command)
	return CombatIndex.write_scenario(_content, _start.merged({name = title, package = package, commands = commands}))


## A new name alone changes nothing, and nor does a new id alone.
func _means_the_same(frame: Dictionary) -> bool:
	var object: String = _object(session(), frame.command)
	var ids: Array[String] = [frame.object, _content.get_current_id(&"cards", frame.object)]
	return object in ids or Wording.command(session(), frame.command) == frame.title


## What a command names only by a number.
static func _object(given_to: CombatSession, command: Dictionary) -> String:
	if command.get("cards"):
		return Wording.command(given_to, command)
	match command.type:
		"play_card":
			var card: CombatCard = given_to.get_card(command.card)
			return card.id if card else &""
		"pick":
			var choice: CombatChoice = given_to.get_pending_choice()
			return choice.labels[choice.candidates.find(command.pick)] if choice and choice.labels else ""
	return Wording.command(given_to, command) if command.type == "claim" else ""


func _submit_to(next: CombatSession, command: Dictionary) -> CombatResult:
	var frame: Dictionary = {command = command, title = Wording.command(next, command), object = _object(next, command)}
	next.set_tracing(true)
	var result: CombatResult = next.submit(command)
	if result.ok:
		position += 1
		frames.resize(position)
		frames.append(frame.merged({events = result.events, session = next, refusal = ""}))
	return result
