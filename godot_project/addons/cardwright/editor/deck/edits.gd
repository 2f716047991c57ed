@tool
extends RefCounted
## Changes the open deck in steps of the editor's undo.

const Subject: GDScript = preload("../subject.gd")

var _subject: Subject
var _history: EditorUndoRedoManager


func _init(subject: Subject = null, history: EditorUndoRedoManager = null) -> void:
	_subject = subject
	_history = history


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
		for field: StringName in [&"selection", &"owned_cards"]:
			_history.add_do_property(deck, field, changed.get(field))
			_history.add_undo_property(deck, field, deck.get(field))
		_history.commit_action()
	return result


func _copy() -> DeckLoadout:
	var copy: DeckLoadout = _subject.deck.duplicate()
	copy.use_content(_subject.content)
	return copy
