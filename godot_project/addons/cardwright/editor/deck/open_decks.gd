@tool
extends RefCounted
## Every deck that has been open, and how it stands to its file. No edit is lost unasked, in either of them.

## A deck now matches its file, or no longer does.
signal compared
## Undo or redo has changed a deck, which may be out of sight.
signal revisited(deck: DeckLoadout)

const Moves: GDScript = preload("../project/moves.gd")
const Source: GDScript = preload("../project/source.gd")
const StoredDeck: GDScript = preload("../project/stored_deck.gd")
const Subject: GDScript = preload("../subject.gd")

var _subject: Subject
var _history: EditorUndoRedoManager
var _records: Dictionary[DeckLoadout, Record] = {}


class Record:
	var digest: String
	## The fields as the file has them; empty for a built-in deck.
	var stored: Dictionary
	## The fields when last looked at. Godot reloads a deck without warning, and then only these have its edits.
	var seen: Dictionary
	## The user has yet to say which version to keep.
	var is_in_question: bool = false


func _init(subject: Subject = null, history: EditorUndoRedoManager = null) -> void:
	_subject = subject
	_history = history
	_subject.changed.connect(_keep_open_deck)
	EditorInterface.get_resource_filesystem().resources_reload.connect(_take_back_reloads)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(compare_all)
	EditorInterface.get_file_system_dock().files_moved.connect(_follow_file)


## A built-in deck is never unsaved by itself: it belongs to its scene.
func is_unsaved(deck: DeckLoadout) -> bool:
	return deck in _records and not deck.is_built_in() and StoredDeck.fields_of(deck) != _records[deck].stored


func unsaved_decks() -> Array:
	return _records.keys().filter(is_unsaved)


## Asks first if another program has changed or deleted the file.
func save(deck: DeckLoadout) -> void:
	if deck in _records:
		_compare(deck)
		if deck not in _records or _records[deck].is_in_question:
			return
	var error: Error = ResourceSaver.save(deck)
	if error != OK:
		Source.tell("%s cannot be saved: %s." % [deck.resource_path, error_string(error).to_lower()], true)
	compare_all()


func compare_all() -> void:
	for deck: DeckLoadout in _records.keys():
		_compare(deck)
	compared.emit()


## For [signal Moves.moved], which has mended the files.
func follow_packages(follow: Callable) -> void:
	for deck: DeckLoadout in _records:
		Moves.move_deck(deck, follow)
		_records[deck].seen = StoredDeck.fields_of(deck)
		if _records[deck].stored:
			_records[deck].stored.content_path = follow.call(_records[deck].stored.content_path)


## For [signal Renames.followed], which has mended the files.
func follow_rename(follow: Callable) -> void:
	for deck: DeckLoadout in _records:
		_records[deck].seen = StoredDeck.fields_of(deck)
		if _records[deck].stored:
			_records[deck].stored = follow.call(_records[deck].stored)
	compare_all()


func _keep_open_deck() -> void:
	var deck: DeckLoadout = _subject.deck
	if deck == null or deck in _records:
		return
	var record: Record = Record.new()
	_records[deck] = record
	record.seen = StoredDeck.fields_of(deck)
	if not deck.is_built_in() and FileAccess.file_exists(deck.resource_path):
		record.digest = FileAccess.get_md5(deck.resource_path)
		record.stored = StoredDeck.fields_of(StoredDeck.load_copy(deck.resource_path))
	# Deferred, so that a reload is taken back before it is seen.
	deck.changed.connect(_look_at.bind(deck.get_instance_id()), CONNECT_DEFERRED)
	var steps: UndoRedo = _history.get_history_undo_redo(_history.get_object_history_id(deck))
	if not steps.version_changed.is_connected(_on_step):
		steps.version_changed.connect(_on_step.bind(steps))


## By its id, since a deck that held itself in a connection would never be freed.
func _look_at(id: int) -> void:
	var deck: DeckLoadout = instance_from_id(id)
	if deck in _records:
		_records[deck].seen = StoredDeck.fields_of(deck)


func _on_step(steps: UndoRedo) -> void:
	for deck: DeckLoadout in _records:
		if StoredDeck.fields_of(deck) != _records[deck].seen:
			_records[deck].seen = StoredDeck.fields_of(deck)
			if not steps.is_committing_action():
				revisited.emit(deck)


func _take_back_reloads(paths: PackedStringArray) -> void:
	for deck: DeckLoadout in _records.keys():
		if deck.resource_path in paths:
			_assign(deck, _records[deck].seen)
			_compare(deck)


## Godot does the same a moment later. Until then, the deck would seem to be deleted.
func _follow_file(old: String, new: String) -> void:
	for deck: DeckLoadout in _records:
		if deck.resource_path.get_slice("::", 0) == old:
			deck.take_over_path(new + deck.resource_path.trim_prefix(old))


func _compare(deck: DeckLoadout) -> void:
	var record: Record = _records[deck]
	var file: String = deck.resource_path.get_slice("::", 0)
	# The FileSystem dock takes away the path of what it deletes.
	if (file and not FileAccess.file_exists(file)) or (file.is_empty() and record.stored):
		_close(deck)
	elif not deck.is_built_in() and FileAccess.get_md5(file) != record.digest:
		record.digest = FileAccess.get_md5(file)
		_take_up_file(deck, StoredDeck.fields_of(StoredDeck.load_copy(file)))


func _take_up_file(deck: DeckLoadout, stored: Dictionary) -> void:
	var record: Record = _records[deck]
	var has_edits: bool = is_unsaved(deck)
	if stored.is_empty():
		Source.tell("%s was changed by another program, and cannot be loaded." % deck.resource_path, true)
		return
	var is_new: bool = stored != record.stored and stored != StoredDeck.fields_of(deck)
	record.stored = stored
	if is_new and not has_edits:
		_assign(deck, stored)
	elif is_new and not record.is_in_question:
		record.is_in_question = true
		var question: String = "%s was changed by another program, and has unsaved edits here." % deck.resource_path
		Source.ask(question, "Keep My Edits", _answer.bind(deck, false), "Load the File", _answer.bind(deck, true))


func _answer(deck: DeckLoadout, loads_file: bool) -> void:
	if deck not in _records:
		return
	_records[deck].is_in_question = false
	if loads_file:
		_history.create_action("Load " + deck.resource_path.get_file(), UndoRedo.MERGE_DISABLE, deck)
		for field: String in StoredDeck.FIELDS:
			_history.add_do_property(deck, field, _records[deck].stored[field])
			_history.add_undo_property(deck, field, deck.get(field))
		_history.commit_action()


func _close(deck: DeckLoadout) -> void:
	if is_unsaved(deck):
		var question: String = "%s was deleted by another program, and had unsaved edits." % deck.resource_path
		Source.ask(question, "Save It Again", _bring_back.bind(deck), "Discard", Callable())
	_records.erase(deck)
	deck.changed.disconnect(_look_at)
	# Or Godot would write the file again with the next scene that it saves.
	if EditorInterface.has_method(&"set_object_edited"):
		EditorInterface.call(&"set_object_edited", deck, false)
	if EditorInterface.get_inspector().get_edited_object() == deck:
		EditorInterface.inspect_object(null)
	if _subject.deck == deck:
		_subject.open_run("", &"")


func _bring_back(deck: DeckLoadout) -> void:
	DirAccess.make_dir_recursive_absolute(deck.resource_path.get_base_dir())
	save(deck)
	EditorInterface.edit_resource(deck)


func _assign(deck: DeckLoadout, fields: Dictionary) -> void:
	for field: String in fields:
		deck.set(field, fields[field])
	_records[deck].seen = StoredDeck.fields_of(deck)
