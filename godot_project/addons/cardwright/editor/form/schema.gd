@tool
extends RefCounted
## A JSON Schema, with its references and alternatives written out as they are needed.

const COMBINERS: Array[String] = ["$ref", "$defs", "allOf", "anyOf", "oneOf"]

var _definitions: Dictionary
var _expanded: Dictionary[String, Array] = {}


func _init(root: Dictionary = {}) -> void:
	_definitions = root.get("$defs", {})


## The plain schemas of which a value must fit one. An empty one takes anything.
## Each lists its `common` fields.
func alternatives(schema: Variant) -> Array:
	if schema is not Dictionary:
		return [{}]
	var plain: Dictionary = schema.duplicate()
	for keyword: String in COMBINERS:
		plain.erase(keyword)
	plain["common"] = plain.get("x-order", []).slice(0, plain.get("x-common", 0))
	var found: Array = [plain]
	if "$ref" in schema:
		found = _combine(found, _named(schema["$ref"].get_file()))
	for part: Variant in schema.get("allOf", []):
		found = _combine(found, alternatives(part))
	var options: Array = []
	for option: Variant in schema.get("anyOf", []) + schema.get("oneOf", []):
		options += alternatives(option)
	return _combine(options, found) if options else found


func _named(name: String) -> Array:
	if name not in _expanded:
		_expanded[name] = alternatives(_definitions.get(name))
	return _expanded[name]


## Each pair as one schema. The first of a pair is the more specific, and so prevails.
static func _combine(firsts: Array, seconds: Array) -> Array:
	var pairs: Array = []
	for first: Dictionary in firsts:
		for second: Dictionary in seconds:
			var both: Dictionary = first.merged(second)
			if "properties" in first and "properties" in second:
				both.properties = first.properties.merged(second.properties)
			for keyword: String in ["required", "common"]:
				if keyword in first and keyword in second:
					both[keyword] = first[keyword] + second[keyword]
			pairs.append(both)
	return pairs
