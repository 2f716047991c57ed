@tool
extends RefCounted
## A fight as it was played: a session after each command, so that stepping back and forward loses nothing.

const Look: GDScript = preload("../widgets/look.gd")
const Wording: GDScript = preload("wording.gd")

## Each has the `command`, its `title`, its `result`, and the `session` after it. The first starts the encounter.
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
	_start = {run = run, seed = seed_text, options = options if options else null}
	var begun: CombatSession = CombatSession.start(content, run, seed_text, options)
	if begun == null:
		return Look.reason(CombatSession.get_open_error())
	return _submit_to(begun, {type = "start_encounter", encounter = encounter}).message


## Drops the frames after the present one, unless the command is refused.
func submit(command: Dictionary) -> CombatResult:
	return _submit_to(session().branch(), command)


## Gives the commands of [param earlier] frames again, as far as they still mean the same and go through.
func replay(earlier: Array[Dictionary]) -> void:
	for frame: Dictionary in earlier.slice(1):
		if Wording.command(session(), frame.command) != frame.title or not submit(frame.command).ok:
			return


## The play up to the present frame as a scenario file's text; empty if that fails.
func to_scenario(title: String, package: String) -> String:
	var commands: Array = frames.slice(0, position + 1).map(func(frame: Dictionary) -> Dictionary: return frame.command)
	return CombatIndex.write_scenario(_content, _start.merged({name = title, package = package, commands = commands}))


func _submit_to(next: CombatSession, command: Dictionary) -> CombatResult:
	var title: String = Wording.command(next, command)
	next.set_tracing(true)
	var result: CombatResult = next.submit(command)
	if result.ok:
		position += 1
		frames.resize(position)
		frames.append({command = command, title = title, result = result, session = next})
	return result
