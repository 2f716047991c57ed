@tool
extends RefCounted
## Makes values that fit a shape, asking the user for what cannot be guessed.

const Common: GDScript = preload("common.gd")
const Context: GDScript = preload("context.gd")
const Picker: GDScript = preload("picker.gd")
const Shape: GDScript = preload("shape.gd")


## Whether a scalar is chosen from a list, and not typed.
static func is_picked(shape: Shape) -> bool:
	return not shape.takes_numbers and (shape.choices or shape.holds == "tags" or is_id(shape))


static func is_id(shape: Shape) -> bool:
	return shape.holds != "tags" and shape.holds in CombatFiles.get_kinds()


## The least that fits. [param key] is the field that it is for.
static func blank(files: CombatFiles, shape: Shape, sort: Shape.Sort, key: String = "") -> Variant:
	match sort:
		Shape.Sort.FLAG:
			return true
		Shape.Sort.LIST:
			return []
		Shape.Sort.MAP:
			return {}
		Shape.Sort.OBJECT:
			return _blank_object(files, shape.variant(0))
	return _blank_scalar(files, shape, key)


## Calls back with a new value, unless the user cancels.
static func ask(context: Context, shape: Shape, anchor: Control, on_value: Callable) -> void:
	var sort: Shape.Sort = shape.sort_of(null)
	if sort == Shape.Sort.OBJECT:
		ask_for_object(context, shape, anchor, on_value)
	elif sort == Shape.Sort.SCALAR and is_picked(shape):
		ask_for_name(context, shape, anchor, on_value)
	else:
		on_value.call(blank(context.files, shape, sort))


static func ask_for_object(context: Context, shape: Shape, anchor: Control, on_value: Callable) -> void:
	var names: PackedStringArray = shape.variant_names()
	if names.size() == 1:
		_complete(context, shape, anchor, on_value)
		return
	var short_forms: Array = Array(names).filter(func(own: String) -> bool: return own != own.to_upper())
	var picker: Picker = Picker.new(
		Common.sorted(names, Array(Common.EFFECTS) + short_forms),
		func(own: String) -> void: _complete(context, shape.variant(names.find(own)), anchor, on_value)
	)
	picker.title_of = Common.title
	picker.describe = func(own: String) -> String: return _describe(shape.variant(names.find(own)), own)
	picker.open_under(anchor)


## For a shape that [method is_picked]. The names in [param taken] are left out.
static func ask_for_name(context: Context, shape: Shape, anchor: Control, on_name: Callable, taken: Array = []) -> void:
	var about: Dictionary = context.find_tags.call() if shape.holds == "tags" else shape.choices
	var names: PackedStringArray = about.keys()
	if is_id(shape):
		names += context.files.get_ids(shape.holds)
	for each: String in taken:
		if each in names:
			names.remove_at(names.find(each))
	var on_pick: Callable = func(picked: String) -> void:
		if is_id(shape) and picked not in names and Common.id_for(picked):
			picked = Common.id_for(picked)
		if picked not in taken:
			context.to_create = [shape.holds, picked] if is_id(shape) and picked not in names else []
			on_name.call(picked)
	var picker: Picker = Picker.new(names, on_pick)
	picker.new_label = "Create it" if is_id(shape) else "Use this name" if shape.takes_text else ""
	picker.title_of = func(own: String) -> String: return Common.title(own) if own in shape.choices else own
	picker.describe = func(own: String) -> String:
		return about[own] if own in about else context.files.read(shape.holds, own).get("name", "")
	picker.open_under(anchor)


## The same value written the other way, as a card's id with or without a count.
static func convert(files: CombatFiles, shape: Shape, value: Variant, sort: Shape.Sort) -> Variant:
	var made: Variant = blank(files, shape, sort)
	var key: String = shape.required[0] if shape.required else "max" if "max" in shape.properties else ""
	if value == null:
		return made
	if sort == Shape.Sort.LIST:
		return [value]
	if value is Array:
		return value[0] if value and shape.sort_of(value[0]) == sort else made
	if key and sort == Shape.Sort.OBJECT:
		made[key] = value
	return value.get(key, made) if key and value is Dictionary else made


static func _complete(context: Context, variant: Shape, anchor: Control, on_value: Callable) -> void:
	var made: Dictionary = _blank_object(context.files, variant)
	var ask_for: Callable = func(key: String) -> void:
		var on_name: Callable = func(picked: String) -> void: on_value.call(made.merged({key: picked}, true))
		ask_for_name(context, variant.field(key), anchor, on_name)
	for key: String in variant.required:
		if is_id(variant.field(key)) or variant.field(key).holds == "tags":
			ask_for.call(key)
			return
	# An object that requires nothing and can name one of several things, as a course's stop can, is nothing without one.
	var is_named: Callable = func(key: String) -> bool: return key.ends_with("Id") and is_id(variant.field(key))
	var keys: Array = variant.properties.keys().filter(is_named) if made.is_empty() else []
	if keys.size() < 2:
		on_value.call(made)
		return
	var on_key: Callable = func(key: String) -> void:
		(ask_for if key in keys else on_value).call(key if key in keys else made)
	var picker: Picker = Picker.new(keys + ["somethingElse"], on_key)
	picker.title_of = Common.title
	picker.describe = func(key: String) -> String: return variant.field(key).description if key in keys else ""
	picker.open_under(anchor)


static func _blank_object(files: CombatFiles, variant: Shape) -> Dictionary:
	var made: Dictionary = {"type": variant.type_name()} if variant.type_name() else {}
	for key: String in variant.required:
		made[key] = blank(files, variant.field(key), variant.field(key).sort_of(null), key)
	# A trigger needs one of two fields, which its schema does not say.
	if "boundary" in variant.properties and "on" in variant.properties:
		made["boundary"] = "StartActivation"
	# Nor does it say that a run needs a player, unless it extends another.
	if "playerId" in variant.properties:
		made["playerId"] = _blank_scalar(files, variant.field("playerId"), "playerId")
	return made


static func _blank_scalar(files: CombatFiles, shape: Shape, key: String) -> Variant:
	if shape.default not in [null, ""] and shape.sort_of(shape.default) == Shape.Sort.SCALAR:
		return shape.default
	if shape.takes_numbers:
		return int(clampf(1, shape.minimum, shape.maximum))
	if shape.choices:
		return shape.choices.keys()[0]
	# Of all formulas, only a collection of cards cannot be a number.
	if "zoneIds" in shape.properties:
		return "THIS"
	var ids: PackedStringArray = files.get_ids(shape.holds) if is_id(shape) else PackedStringArray()
	return ids[0] if ids else "1" if shape.is_formula() else key.trim_suffix("Id")


static func _describe(variant: Shape, name: String) -> String:
	if variant.type_name():
		return "Long form" if name == name.to_upper() else variant.description
	var about: String = variant.field(name).description
	if about.begins_with("The named effect"):
		return ", ".join(variant.order.slice(1))
	return about
