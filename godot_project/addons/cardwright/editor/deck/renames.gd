@tool
extends RefCounted
## Writes a definition's new id into the decks that have a file of their own. Any other deck follows the redirect.

## The files have been mended. [param follow] takes the fields of a deck, and gives them with the new id.
signal followed(follow: Callable)

const Finder: GDScript = preload("../project/finder.gd")
const Packages: GDScript = preload("../project/packages.gd")
const Source: GDScript = preload("../project/source.gd")
const StoredDeck: GDScript = preload("../project/stored_deck.gd")

## Where a selection names a definition of each kind. The id may be in quotes.
const PATTERNS: Dictionary[String, String] = {
	"cards": r"(?m)^[ \t]*\K(?:%s)(?=[ \t]*$)",
	"deck-modules": r"(?m)^[ \t]*\[.*:[ \t]*\K(?:%s)(?=[ \t]*\][ \t]*$)",
}

var _packages: Packages


func _init(packages: Packages = null) -> void:
	_packages = packages


func rename(folder: String, kind: String, old_id: String, new_id: String) -> void:
	if kind != "runs" and kind not in PATTERNS:
		return
	var follow: Callable = _follow.bind(folder, kind, old_id, new_id)
	for file: String in _packages.project.decks:
		var stored: DeckLoadout = StoredDeck.load_copy(file) if FileAccess.file_exists(file) else null
		if stored and _mend(stored, follow) and ResourceSaver.save(stored, file) != OK:
			Source.tell("%s cannot be written, so it keeps the id `%s`." % [file, old_id], true)
		var loaded: DeckLoadout = ResourceLoader.get_cached_ref(file) as DeckLoadout
		if loaded:
			_mend(loaded, follow)
	followed.emit(follow)


## Gives whether it changed.
func _mend(deck: DeckLoadout, follow: Callable) -> bool:
	var before: Dictionary = StoredDeck.fields_of(deck)
	var after: Dictionary = follow.call(before)
	for field: String in after:
		if after[field] != before[field]:
			deck.set(field, after[field])
	return after != before


func _follow(fields: Dictionary, folder: String, kind: String, old_id: String, new_id: String) -> Dictionary:
	var watcher: CombatWatcher = _packages.watcher(fields.content_path)
	# A session's deck is a record of its run, like a save.
	if watcher == null or fields.owned_cards or folder.path_join(Finder.MANIFEST) not in watcher.get_files():
		return fields
	if kind == "runs":
		return fields.merged({"run_id": StringName(new_id)}, true) if fields.run_id == old_id else fields
	var spellings: String = "%s|%s" % [_literal(old_id), _literal(JSON.stringify(old_id))]
	var is_plain: bool = new_id.replace("-", "_").is_valid_ascii_identifier()
	var selection: String = fields.selection
	var found: Array[RegExMatch] = RegEx.create_from_string(PATTERNS[kind] % spellings).search_all(selection)
	found.reverse()
	for each: RegExMatch in found:
		selection = (
			selection.left(each.get_start())
			+ (new_id if is_plain else JSON.stringify(new_id))
			+ selection.substr(each.get_end())
		)
	return fields.merged({"selection": selection}, true)


static func _literal(text: String) -> String:
	return r"\Q%s\E" % text.replace(r"\E", r"\E\\E\Q")
