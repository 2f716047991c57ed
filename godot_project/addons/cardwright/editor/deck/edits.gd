@tool
extends RefCounted
## Changes decks as steps of the editor's undo, and keeps them until they are saved.

signal saved

const Source: GDScript = preload("../project/source.gd")
const Subject: GDScript = preload("../subject.gd")

var _subject: Subject
var _history: EditorUndoRedoManager
## Every deck that has been open, so that opening another loses no edit.
var _opened: Array[DeckLoadout] = []
## Those of them that were changed here since they last matched their files, by instance id.
var _touched: Dictionary[int, bool] = {}
## The fields of each when last looked at, by instance id.
var _seen: Dictionary[int, Array] = {}


func _init(subject: Subject = null, history: EditorUndoRedoManager = null) -> void:
	_subject = subject
	_history = history
	_subject.changed.connect(_keep_open_deck)


## How a change would go. It takes a DeckLoadout, and gives a CombatResult.
func attempt(change: Callable) -> CombatResult:
	return change.call(_copy())


## Makes the change as one step, unless it is refused or changes nothing.
func commit(title: String, change: Callable) -> CombatResult:
	var deck: DeckLoadout = _subject.deck
	var changed: DeckLoadout = _copy()
	var result: CombatResult = change.call(changed)
	if result.ok and changed.selection != deck.selection:
		_history.create_action(title, UndoRedo.MERGE_DISABLE, deck)
		_history.add_do_property(deck, &"selection", changed.selection)
		_history.add_undo_property(deck, &"selection", deck.selection)
		_history.commit_action()
	return result


## A built-in deck is never unsaved by itself: it belongs to its scene.
func is_unsaved(deck: DeckLoadout) -> bool:
	if deck.is_built_in() or deck.get_instance_id() not in _touched:
		return false
	if not FileAccess.file_exists(deck.resource_path):
		return true
	var stored: DeckLoadout = (
		ResourceLoader.load(deck.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE) as DeckLoadout
	)
	if stored and _fields(stored) == _fields(deck):
		_touched.erase(deck.get_instance_id())
	return deck.get_instance_id() in _touched


func unsaved_decks() -> Array[DeckLoadout]:
	return _opened.filter(is_unsaved)


func save(deck: DeckLoadout) -> void:
	var error: Error = ResourceSaver.save(deck)
	if error == OK:
		_touched.erase(deck.get_instance_id())
	else:
		Source.tell("%s cannot be saved: %s." % [deck.resource_path, error_string(error).to_lower()], true)
	saved.emit()


func _copy() -> DeckLoadout:
	var copy: DeckLoadout = _subject.deck.duplicate()
	copy.use_content(_subject.content)
	return copy


func _fields(deck: DeckLoadout) -> Array:
	return [deck.content_path, deck.run_id, deck.selection]


func _keep_open_deck() -> void:
	var deck: DeckLoadout = _subject.deck
	if deck == null:
		return
	_note_change(deck.get_instance_id())
	if deck not in _opened:
		_opened.append(deck)
		deck.changed.connect(_note_change.bind(deck.get_instance_id()))
		# It may have been edited before it was opened. If not, this clears its mark.
		is_unsaved(deck)


## A deck that was only looked at must never be saved: its file may have been changed or deleted by another program.
func _note_change(id: int) -> void:
	var fields: Array = _fields(instance_from_id(id) as DeckLoadout)
	if fields != _seen.get(id, []):
		_seen[id] = fields
		_touched[id] = true
