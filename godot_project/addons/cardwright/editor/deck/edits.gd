@tool
extends RefCounted
## Changes the open deck in steps of the editor's undo.

const ContentEdits: GDScript = preload("../content/edits.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Move: GDScript = preload("move.gd")
const Subject: GDScript = preload("../subject.gd")

var _subject: Subject
var _history: EditorUndoRedoManager
var _content: ContentEdits


func _init(subject: Subject = null, history: EditorUndoRedoManager = null, content: ContentEdits = null) -> void:
	_subject = subject
	_history = history
	_content = content


## How a change would go. It takes a DeckLoadout, and gives a CombatResult.
func attempt(change: Callable) -> CombatResult:
	return change.call(_copy())


## Makes the change as one step, unless it is refused or changes nothing. The run gains any [param new_card] too.
func commit(title: String, change: Callable, new_card: String = "") -> CombatResult:
	var deck: DeckLoadout = _subject.deck
	var changed: DeckLoadout = _copy()
	var result: CombatResult = change.call(changed)
	if not result.ok or changed.selection == deck.selection:
		return result
	var step: ContentEdits.Step = _content.apply(_subject.folder, _plan_start_with(new_card)) if new_card else null
	if new_card and step == null:
		return result
	_history.create_action(title, UndoRedo.MERGE_DISABLE, deck)
	if step:
		step.register(_history)
	for field: StringName in [&"selection", &"owned_cards"]:
		_history.add_do_property(deck, field, changed.get(field))
		_history.add_undo_property(deck, field, deck.get(field))
	_history.commit_action()
	return result


func make(title: String, move: Move) -> CombatResult:
	return commit(title, move.apply, move.card if move.is_new else "")


## A card on its way to some group: from the [param reserve] if that has a copy, and otherwise from the catalogue.
func take(card: String, reserve: Dictionary) -> Move:
	var move: Move = Move.new(card)
	move.is_new = card not in reserve and _subject.deck.owned_cards.is_empty()
	return move


## The first of the groups that takes the card now; or else the first that might.
func best_group(held: Move, groups: Array) -> String:
	var fitting: PackedStringArray = []
	for group: Dictionary in groups:
		var result: CombatResult = attempt(held.towards(group.id).apply)
		if result.ok:
			return group.id
		if result.code != &"not_in_catalog":
			fitting.append(group.id)
	return fitting[0] if fitting else groups[0].id


## Adds a card to the open deck or, if a run is open by itself, to its starting cards. Gives why not, or nothing.
func add_anywhere(card: String) -> String:
	var title: String = "Add %s to %s" % [_subject.index().get_card(card).get("name", card), _subject.title()]
	if _subject.deck == null:
		return "" if _content.commit(title, _subject.folder, _plan_start_with(card)) else "The run was not changed."
	var outline: Dictionary = _subject.deck.get_outline()
	if outline.is_empty():
		return Look.reason(DeckLoadout.get_read_error())
	var before: String = _subject.deck.selection
	var held: Move = take(card, outline.reserve)
	var result: CombatResult = make(title, held.towards(best_group(held, outline.groups)))
	if not result.ok:
		return Look.sentence(result.message)
	return "" if _subject.deck.selection != before else "The deck was not changed."


func _plan_start_with(card: String) -> Array[Callable]:
	var files: CombatFiles = _content.files(_subject.folder)
	var run: String = _subject.content.get_current_id(&"runs", _subject.run_id)
	var append: Callable = func() -> CombatEdit:
		var written: Dictionary = files.read("runs", run).get("value", {})
		for key: String in written:
			if key.nocasecmp_to("startingCards") == 0 and written[key] is Array:
				return files.insert_value("runs", run, [key, written[key].size()], card)
		var inherited: Array = _subject.content.get_definition(&"runs", run).get("startingCards", [])
		return files.set_value("runs", run, ["startingCards"], inherited + [card])
	return ContentEdits.owning(files, "runs", run, append)


func _copy() -> DeckLoadout:
	var copy: DeckLoadout = _subject.deck.duplicate()
	copy.use_content(_subject.content)
	return copy
