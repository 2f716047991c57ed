@tool
extends RefCounted
## What the schema allows at one place of a definition.

## The ways in which a value can be written. A scalar is a number or a text.
enum Sort { SCALAR, FLAG, LIST, MAP, OBJECT }

const Schema: GDScript = preload("schema.gd")

const ANYTHING: Array[Dictionary] = [
	{"type": ["string", "number"], "x-holds": "anything"}, {"type": "boolean"}, {"type": "array"}, {"type": "object"}
]

var sorts: Array[Sort] = []
var description: String
var default: Variant

var takes_text: bool = false
var takes_numbers: bool = false
var takes_fractions: bool = false
var minimum: float = -INF
var maximum: float = INF
## What a text is: a kind, whose ids it takes, or `tags`, `formula`, `art` or `text`.
var holds: String
## The fixed words that it takes, each with its description.
var choices: Dictionary[String, String] = {}

## Of an object: the schemas of its fields.
var properties: Dictionary = {}
var required: Array = []
## The fields that most definitions give.
var common: Array = []
## Its own fields, the common ones first. For a named effect, those are its name and its arguments.
var order: Array = []

var _schema: Schema
var _list: Dictionary
var _map: Dictionary
var _objects: Array[Dictionary] = []
var _parts: Dictionary = {}


func _init(schema: Schema = null, written: Variant = true) -> void:
	_schema = schema
	for option: Dictionary in schema.alternatives(written):
		description = description if description else option.get("description", "")
		default = default if default != null else option.get("default")
		var is_open: bool = not ("type" in option or "const" in option or "enum" in option or "properties" in option)
		for each: Dictionary in ANYTHING if is_open else [option]:
			_admit(each)
	if written is Dictionary:
		description = written.get("description", description)
	if _objects.size() == 1:
		properties = _objects[0].properties
		required = _objects[0].get("required", [])
		common = _objects[0].common
		order = _objects[0].get("x-order", [])


## How a value is written; for none, the usual way. It is not among [member sorts] if the value is wrong.
func sort_of(value: Variant) -> Sort:
	match typeof(value):
		TYPE_NIL:
			return sorts[0] if sorts else Sort.SCALAR
		TYPE_BOOL:
			return Sort.FLAG
		TYPE_ARRAY:
			return Sort.LIST
		TYPE_DICTIONARY:
			return Sort.OBJECT if _objects else Sort.MAP
	return Sort.SCALAR


func is_formula() -> bool:
	return holds == "formula" or (takes_text and takes_numbers and holds != "anything")


func element() -> RefCounted:
	return _part("[]", _list.get("items"))


func map_key() -> RefCounted:
	return _part("{key}", _map.get("propertyNames", {}).merged({type = "string"}))


func map_value() -> RefCounted:
	return _part("{value}", _map.get("additionalProperties"))


## A field that the schema lacks takes anything, so that it can be seen and removed.
func field(key: String) -> RefCounted:
	return _part("." + key, properties.get(key))


## The sorts of object that it takes, such as each type of effect and each named effect.
func variant_names() -> PackedStringArray:
	return _objects.map(_name_of)


func variant(index: int) -> RefCounted:
	return self if _objects.size() == 1 else _part(index, _objects[index])


## The variant that an object is written as.
func variant_of(value: Dictionary) -> RefCounted:
	var written: Dictionary = {}
	for key: String in value:
		written[key.to_lower()] = value[key]
	var best: Vector2i = Vector2i(-1, 0)
	for index: int in _objects.size() if _objects.size() > 1 else 0:
		var score: int = _score(_objects[index], written)
		if score > best.x:
			best = Vector2i(score, index)
	return variant(best.y)


## Of a variant: the word in its `type`, if that is what tells it from the others.
func type_name() -> String:
	return _type_of(_objects[0]) if properties else ""


func _part(key: Variant, written: Variant) -> RefCounted:
	if key not in _parts:
		_parts[key] = get_script().new(_schema, written)
	return _parts[key]


func _admit(option: Dictionary) -> void:
	var words: Array = option.get("enum", [option["const"]] if "const" in option else [])
	var types: Variant = option.get("type", "object")
	if words and words[0] is bool:
		_allow(Sort.FLAG)
	elif words:
		for word: Variant in words.filter(func(own: Variant) -> bool: return own is String):
			choices[word] = option.get("description", "") if words.size() == 1 else ""
		_allow(Sort.SCALAR)
	for type: String in [] if words else types if types is Array else [types]:
		_admit_type(type, option)


func _admit_type(type: String, option: Dictionary) -> void:
	match type:
		"string":
			takes_text = true
			holds = holds if holds else option.get("x-holds", "")
			_allow(Sort.SCALAR)
		"number", "integer":
			takes_numbers = true
			takes_fractions = takes_fractions or type == "number"
			minimum = option.get("minimum", minimum)
			maximum = option.get("maximum", maximum)
			_allow(Sort.SCALAR)
		"boolean":
			_allow(Sort.FLAG)
		"array":
			_list = option
			_allow(Sort.LIST)
		"object" when "properties" in option:
			_objects.append(option)
			_allow(Sort.OBJECT)
		"object":
			_map = option
			_allow(Sort.MAP)


func _allow(sort: Sort) -> void:
	if sort not in sorts:
		sorts.append(sort)


static func _type_of(option: Dictionary) -> String:
	var tag: Variant = option.properties.get("type")
	return tag.get("const", "") if tag is Dictionary else ""


static func _name_of(option: Dictionary) -> String:
	return _type_of(option) if _type_of(option) else (option.get("required", []) + option.properties.keys())[0]


## How well an object, whose keys are in lower case, fits a variant.
static func _score(option: Dictionary, written: Dictionary) -> int:
	if _type_of(option):
		if "type" in written:
			return 1000 if str(written.type).nocasecmp_to(_type_of(option)) == 0 else 0
		return int("type" not in option.get("required", []))
	if _name_of(option).to_lower() not in written:
		return 0
	# One named effect's argument may be the name of another.
	return 2 + option.properties.keys().filter(func(key: String) -> bool: return key.to_lower() in written).size()
