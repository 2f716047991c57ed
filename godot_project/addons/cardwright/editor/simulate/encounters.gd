@tool
extends RefCounted
## The encounters that the open deck can be played against.

const Subject: GDScript = preload("../subject.gd")


static func course(subject: Subject) -> Array:
	var run: String = subject.content.get_current_id(&"runs", subject.run_id)
	var stops: Variant = subject.content.get_definition(&"runs", run).get("course")
	return stops if stops is Array else []


## Those of the run's course come first, in its order, since a starting deck is meant for the early ones.
static func ids(subject: Subject) -> PackedStringArray:
	var all: PackedStringArray = subject.content.get_ids(&"encounters")
	var ordered: Dictionary[String, bool] = {}
	for id: String in _named_in(course(subject)).filter(all.has) + Array(all):
		ordered[id] = true
	return ordered.keys()


static func _named_in(part: Variant) -> Array:
	var found: Array = [part.encounterId] if part is Dictionary and part.get("encounterId") else []
	for inner: Variant in part.values() if part is Dictionary else part if part is Array else []:
		found += _named_in(inner)
	return found
