extends Node
## The run being played. Every screen gives its commands here, and each one that goes through is saved.

## A command was refused, or a save could not be used.
signal complained(words: String)
## The screen has shown all that the last command did.
signal caught_up

const Lore := preload("lore.gd")
const Roles := preload("roles.gd")
## The key of the session's data that lists the encounters won, in a run that has no course.
const WON: String = "cardwright.won"

## Empty to play without saving.
var save_path: String
var session: CombatSession:
	set(value):
		session = value
		events.session = value
		_look_through(value)
## In a match, it takes the place of the session. Whichever is set last is the [member sight].
var seat: CombatSeat:
	set(value):
		if seat != null:
			seat.changed.disconnect(_catch_up_unless_playing)
		seat = value
		events.seat = value
		_look_through(value)
		if seat != null:
			seat.changed.connect(_catch_up_unless_playing)
## The session or the seat, for what serves both.
var sight: RefCounted
## What the session plays, which for a saved run may be older than the files.
var content: CombatContent
var roles: Roles
var events: CombatEventPlayer = CombatEventPlayer.new()
## What is ticked in the pending choice. It is kept here while the player looks at the fight.
var picks: Array = []

var _last_save: CombatSaveTask


func _init() -> void:
	add_child(events)
	events.finished.connect(caught_up.emit)


func start(package: CombatContent, run: StringName, run_seed: String, options: Dictionary) -> bool:
	var started: CombatSession = CombatSession.start(package, run, run_seed, options)
	if started == null:
		var reason: String = CombatSession.get_open_error()
		push_error(reason)
		complained.emit(reason)
		return false
	session = started
	return true


func has_save() -> bool:
	finish_saving()
	return not save_path.is_empty() and FileAccess.file_exists(save_path)


## Saves are written in the background, so call this before looking at the file or removing it.
func finish_saving() -> void:
	if _last_save != null:
		_last_save.wait()


## Opens the save, and moves it to `package` if that loses nothing.
func resume(package: CombatContent) -> bool:
	var saved: CombatSession = CombatSession.load_file(save_path)
	if saved == null and CombatSession.get_open_error().begins_with("damaged_save"):
		saved = CombatSession.load_file(save_path + ".bak")
		if saved != null:
			complained.emit(tr("The save was damaged, so the one before it was opened."))
	if saved == null:
		complained.emit(tr("The save cannot be opened."))
		return false
	if saved.get_content().get_revision() != package.get_revision() and not saved.migrate(package).ok:
		var loaded: Array = package.get_mods().map(
			func(own: Dictionary) -> String: return own.id if own.is_loaded else ""
		)
		var ids: Array = saved.get_mods().map(func(own: Dictionary) -> String: return own.id)
		var gone: Array = ids.filter(func(id: String) -> bool: return id not in loaded)
		var with_mods: String = tr("This run keeps the mods that it began with: {names}.").format(
			{"names": ", ".join(gone)}
		)
		complained.emit(tr("This run keeps the rules that it began with.") if gone.is_empty() else with_mods)
	session = saved
	return true


func submit(command: Dictionary) -> bool:
	return _record(sight.submit(command))


func undo() -> void:
	_record(session.undo())


func get_player() -> CombatActor:
	return session.get_actor(session.get_run().player)


func is_lost() -> bool:
	return session.get_run().is_over


## A run with no course is won once each of the package's encounters is.
func is_won() -> bool:
	if session.is_in_encounter() or session.get_pending_choice() != null or not session.get_offers().is_empty():
		return false
	return _encounters_left().is_empty() if session.get_course() == null else session.get_course().is_complete


## The page that the player is reading, or null.
func get_story() -> CombatStory:
	var course: CombatCourse = session.get_course()
	return null if course == null else course.story


## What can come next. Each has the properties of a [CombatCourseOption], and its `command`.
func get_ways() -> Array[Dictionary]:
	var ways: Array[Dictionary] = []
	var course: CombatCourse = session.get_course()
	for option: CombatCourseOption in [] if course == null else course.options:
		ways.append(option.to_dictionary().merged({"command": {"type": "advance", "option": ways.size()}}))
		ways[-1].refusal = option.refusal
	for id: String in _encounters_left() if course == null else []:
		var way: Dictionary = {
			"kind": "encounter", "id": id, "name": content.describe_encounter(id).name, "refusal": {}
		}
		ways.append(way.merged({"command": {"type": "start_encounter", "encounter": id}}))
	return ways


## Takes the next step if it leaves nothing to choose, as with a fight's reward, and gives whether it did.
func move_on() -> bool:
	var course: CombatCourse = session.get_course()
	if course == null:
		var fought: CombatEncounter = session.get_encounter()
		var won: Array = session.get_data().get(WON, [])
		if fought == null or fought.outcome != &"victory" or String(fought.id) in won:
			return false
		return submit({"type": "set_data", "key": WON, "value": won + [String(fought.id)]})
	if course.options.size() != 1 or course.options[0].kind != &"action" or course.stops[course.stop].taken < 0:
		return false
	if course.story != null:
		return false
	return submit({"type": "advance"})


## The first group of the deck that has modules to choose from now, or null.
func get_module_group() -> DeckGroup:
	for group: DeckGroup in session.get_loadout().get_groups() if session.check_deck_window().ok else []:
		if group.modules.size() > 1:
			return group
	return null


func _encounters_left() -> Array:
	var won: Array = session.get_data().get(WON, [])
	return Array(content.get_ids(&"encounters")).filter(func(id: String) -> bool: return id not in won)


func _record(result: CombatResult) -> bool:
	if not result.ok:
		complained.emit(Lore.word_refusal(result))
		return false
	picks = []
	# A seat says for itself when its host has answered.
	if session != null:
		if not save_path.is_empty():
			_save()
		_catch_up_unless_playing()
	return true


func _catch_up_unless_playing() -> void:
	if not events.is_playing():
		caught_up.emit.call_deferred()


func _look_through(source: RefCounted) -> void:
	sight = source
	picks = []
	content = null if source == null else source.get_content()
	roles = null if source == null else Roles.new(source)


## A run that is won leaves nothing to continue.
func _save() -> void:
	if is_won():
		finish_saving()
		DirAccess.remove_absolute(save_path)
	else:
		_last_save = session.save_file_async(save_path)
		_last_save.finished.connect(_on_saved)


func _on_saved(result: CombatResult) -> void:
	if not result.ok:
		complained.emit(tr("The game could not be saved."))
