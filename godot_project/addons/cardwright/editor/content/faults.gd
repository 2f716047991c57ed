@tool
extends RefCounted
## Tells which definition a problem is about, and where in it.

const Common: GDScript = preload("../form/common.gd")
const Look: GDScript = preload("../widgets/look.gd")

## How many of a package's problems are looked at. The Content panel lists them all.
const MOST: int = 200

const _PATH: String = r'^\$(?:\.([^.\[]+)|\[("(?:[^"\\]|\\.)*")\])(.*)$'


## The `kind`, the `id` and the path `within` the definition; empty if the problem is not about one.
static func locate(problem: Dictionary, folder: String) -> Dictionary:
	var found: RegExMatch = RegEx.create_from_string(_PATH).search(problem.get("path", ""))
	var kind: String = problem.file.trim_prefix(folder + "/").get_slice("/", 0).get_slice(".", 0)
	if found == null or kind not in CombatFiles.get_kinds():
		return {}
	var id: String = found.get_string(1) if found.get_string(1) else JSON.parse_string(found.get_string(2))
	return {kind = kind, id = id, within = found.get_string(3)}


## For each id of a kind that has problems, their `message` and `severity` by the paths within it.
static func of_kind(watcher: CombatWatcher, folder: String, kind: String) -> Dictionary:
	var found: Dictionary = {}
	for position: int in mini(watcher.get_problem_count(), MOST):
		var problem: Dictionary = watcher.get_problem(position)
		var place: Dictionary = locate(problem, folder)
		if place.get("kind") == kind:
			var message: String = Look.sentence(problem.message)
			if problem.get("suggestion"):
				message += " Did you mean `%s`?" % problem.suggestion
			found.get_or_add(place.id, {})[place.within] = {message = message, severity = problem.severity}
	return found


## Of one id's problems: `error` if any is one, and otherwise `warning`.
static func severity(problems: Dictionary) -> StringName:
	return (
		&"error" if problems.values().any(func(own: Dictionary) -> bool: return own.severity == "error") else &"warning"
	)


## `Effects 1, Apply` for `.effects[0].apply`.
static func describe(within: String) -> String:
	var parts: PackedStringArray = []
	for step: String in within.split(".", false):
		var number: String = " %d" % (step.get_slice("[", 1).to_int() + 1) if "[" in step else ""
		parts.append(Common.title(step.get_slice("[", 0)) + number)
	return ", ".join(parts)
