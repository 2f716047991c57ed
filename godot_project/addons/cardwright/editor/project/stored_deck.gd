@tool
extends RefCounted
## A deck as a file holds it, whatever has been done to it in the editor since.

const Finder: GDScript = preload("finder.gd")
const Source: GDScript = preload("source.gd")

const TEXT_FORMATS: PackedStringArray = ["tres", "tscn"]
const FIELDS: PackedStringArray = ["format_version", "content_path", "run_id", "selection", "owned_cards"]
const PROPERTY: String = r'\r?\n([\w/]+) = (&?"(?:[^"\\]++|\\.)*+"|[^\r\n]*)'
const BUILT_IN: String = r'\[sub_resource type="DeckLoadout" id="?([^"\]]*)"?\]'

var file: String
## Where a built-in deck begins; 0 for one that has the file to itself.
var line: int
## A copy of its own; null if the file cannot be loaded.
var deck: DeckLoadout


## The file's own deck, or else those that are built into it. Loading a scene would take far longer than reading it.
static func read_all(path: String, type: StringName) -> Array:
	var found: Array = []
	if type == &"DeckLoadout":
		found.append(new())
		found[0].file = path
		found[0].deck = load_copy(path)
	elif path.get_extension() in TEXT_FORMATS:
		var text: String = FileAccess.get_file_as_string(path)
		for section: RegExMatch in find_sections(text, BUILT_IN):
			found.append(new())
			found[-1].file = path
			found[-1].line = text.count("\n", 0, section.get_start() + 1) + 1
			found[-1].deck = _parse(section.get_string())
	return found


static func load_copy(path: String) -> DeckLoadout:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as DeckLoadout


## Empty for null.
static func fields_of(loadout: DeckLoadout) -> Dictionary:
	var fields: Dictionary = {}
	for field: String in FIELDS if loadout else PackedStringArray():
		fields[field] = loadout.get(field)
	return fields


## Each heading that matches in the text of a scene or a resource with decks, together with its properties.
static func find_sections(text: String, heading: String) -> Array[RegExMatch]:
	if 'type="DeckLoadout"' not in text:
		return []
	return RegEx.create_from_string("%s(?:%s)*+" % [heading, PROPERTY]).search_all(text)


## Empty if it names none, or one that exists only on the player's machine.
func folder() -> String:
	return "" if deck == null or deck.content_path.begins_with("user://") else Finder.tidy(deck.content_path)


## [param content] is that of [method folder], or null if there is no package there.
func problems(content: CombatContent) -> Array[Dictionary]:
	var place: Dictionary = {file = file, line = line, column = 1, path = "selection"}
	var found: Array[Dictionary] = []
	if deck == null:
		found.append(Source.problem(place, "damaged_loadout", "Godot cannot load this deck"))
	elif deck.content_path.is_empty():
		# A game can still start a run with it.
		found.append(Source.problem(place, "invalid_content", "the deck has no Content Path to be checked by", true))
	elif content:
		deck.use_content(content)
		for problem: Dictionary in deck.get_problems():
			found.append(Source.problem(place, problem.code, problem.message))
	elif folder():
		found.append(Source.problem(place, "missing_package", "there is no package in `%s`" % folder()))
	return found


static func _parse(section: String) -> DeckLoadout:
	var parsed: DeckLoadout = DeckLoadout.new()
	for property: RegExMatch in RegEx.create_from_string(PROPERTY).search_all(section):
		if property.get_string(1) in FIELDS:
			parsed.set(property.get_string(1), str_to_var(property.get_string(2)))
	return parsed
