@tool
extends "../field.gd"
## An object: a row for each field that is set, required or common. A picker offers the others.

const Entry: GDScript = preload("../entry.gd")
const Picker: GDScript = preload("../picker.gd")

## How many of its own fields a type shows before any is set.
const FIELDS_OF_A_TYPE: int = 3

var entries: Dictionary[String, Entry] = {}

var _variant: Shape
## The fields that the user has asked for. Nothing is written until one gets a value.
var _revealed: Array[String] = []


func is_block() -> bool:
	return true


func add(anchor: Control) -> void:
	if entries.is_empty():
		# One that is not set first unfolds its usual rows.
		_revealed.assign(_usual_keys(_variant))
		_show()
		if entries:
			return
	var is_offered: Callable = func(key: String) -> bool: return key not in entries and not key.begins_with("$")
	var picker: Picker = Picker.new(
		Common.sorted(_variant.properties.keys(), ["repeat"] + _variant.common).filter(is_offered), reveal
	)
	picker.title_of = Common.title
	picker.describe = func(key: String) -> String: return _variant.field(key).description
	picker.open_under(anchor)


func reveal(key: String) -> void:
	_revealed.append(key)
	_show()
	context.schedule(_focus.bind(key))


func _reset() -> void:
	_revealed = []


func _show() -> void:
	var written: Dictionary = value if value else {}
	var variant: Shape = shape.variant_of(written)
	if variant != _variant:
		_revealed = []
	var keys: Array = _keys(variant, written)
	for key: String in entries.keys():
		if key not in keys or variant != _variant:
			_discard(entries[key])
			entries.erase(key)
	_variant = variant
	for index: int in keys.size():
		var key: String = keys[index]
		if key not in entries:
			entries[key] = _make_entry(key)
			add_child(entries[key])
		move_child(entries[key], index)
		entries[key].show_value(written.get(key, variant.type_name() if key == "type" and value else null))


func _keys(variant: Shape, written: Dictionary) -> Array:
	var wanted: Array = written.keys() + _revealed + (_usual_keys(variant) if value != null else [])
	return Common.sorted(wanted, _leading_keys(variant) + variant.common + variant.order)


## Those that have a row even while they are not set.
func _usual_keys(variant: Shape) -> Array:
	var common: Array = Array(Common.INNER_FIELDS) if path else variant.common
	return (
		_leading_keys(variant)
		+ variant.required
		+ common.filter(func(key: String) -> bool: return key in variant.properties)
	)


## What tells it from its like: its type, a named effect's name and arguments, or an id.
func _leading_keys(variant: Shape) -> Array:
	if variant.type_name():
		return Common.sorted(["type"] + variant.common, []).slice(0, 1 + FIELDS_OF_A_TYPE)
	if variant != shape:
		return variant.required + variant.order
	return variant.required.filter(func(key: String) -> bool: return key.ends_with("Id")) if path else []


func _make_entry(key: String) -> Entry:
	var is_type: bool = key == "type" and not _variant.type_name().is_empty()
	var entry: Entry = Entry.new(context, _variant.field(key), path + [key])
	entry.is_required = is_type or key in _variant.required
	if is_type:
		entry.pick = func(anchor: Control) -> void: NewValues.ask_for_object(context, shape, anchor, _retype)
	return entry


## Keeps the fields that the new type has too.
func _retype(made: Dictionary) -> void:
	var variant: Shape = shape.variant_of(made)
	for key: String in value:
		if key != "type" and key in variant.properties:
			made[key] = value[key]
	context.put(path, made)


func _focus(key: String) -> void:
	var target: Control = entries[key].find_next_valid_focus() if key in entries else null
	if target and entries[key].is_ancestor_of(target):
		target.grab_focus()
