extends Node
## The run being played. Every screen gives its commands here, and each one that goes through is saved.

## A command was refused, or a save could not be used.
signal complained(words: String)

const Lore := preload("lore.gd")
const RUN: StringName = &"crossing"

## Empty to play without saving.
var save_path: String = "user://saltwick.save"
var session: CombatSession:
	set(value):
		session = value
		events.session = value
		picks = []
var events: CombatEventPlayer = CombatEventPlayer.new()
## What is ticked in the pending choice. It is kept here while the player looks at the fight.
var picks: Array[int] = []

var _last_save: CombatSaveTask


func _init() -> void:
	add_child(events)


func start(run_seed: String) -> bool:
	session = CombatSession.start(Lore.content, RUN, run_seed)
	if session == null:
		push_error(CombatSession.get_open_error())
	return session != null


func has_save() -> bool:
	finish_saving()
	return FileAccess.file_exists(save_path)


## Saves are written in the background, so call this before looking at the file or removing it.
func finish_saving() -> void:
	if _last_save != null:
		_last_save.wait()


func resume() -> bool:
	session = CombatSession.load_file(save_path)
	if session == null and CombatSession.get_open_error().begins_with("damaged_save"):
		session = CombatSession.load_file(save_path + ".bak")
		if session != null:
			complained.emit(tr("The save was damaged, so the one before it was opened."))
	if session == null:
		complained.emit(tr("The save cannot be opened."))
	return session != null


func submit(command: Dictionary) -> bool:
	return _record(session.submit(command))


func undo() -> void:
	_record(session.undo())


func get_player() -> CombatActor:
	return session.get_actor(session.get_run().player)


func _record(result: CombatResult) -> bool:
	if not result.ok:
		complained.emit(Lore.word_refusal({"code": result.code, "message": result.message, "blocker": result.blocker}))
		return false
	picks = []
	if not save_path.is_empty():
		_save()
	return true


## A run that is won leaves nothing to continue.
func _save() -> void:
	if session.get_course().is_complete:
		finish_saving()
		DirAccess.remove_absolute(save_path)
	else:
		_last_save = session.save_file_async(save_path)
		_last_save.finished.connect(_on_saved)


func _on_saved(result: CombatResult) -> void:
	if not result.ok:
		complained.emit(tr("The game could not be saved."))
