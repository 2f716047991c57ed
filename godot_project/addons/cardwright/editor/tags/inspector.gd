@tool
extends EditorInspectorPlugin
## Gives a tag picker to each property that is exported with `@export_custom(PROPERTY_HINT_NONE, "tag")`.

const Sources: GDScript = preload("sources.gd")
const TagProperty: GDScript = preload("property.gd")

const LISTS: Array[Variant.Type] = [TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY]

var _sources: Sources


func _init(sources: Sources = null) -> void:
	_sources = sources


func _can_handle(_object: Object) -> bool:
	return true


func _parse_property(
	_object: Object, type: Variant.Type, name: String, hint: PropertyHint, hint_text: String, _usage: int, _wide: bool
) -> bool:
	if hint != PROPERTY_HINT_NONE or hint_text != "tag" or type not in LISTS + [TYPE_STRING, TYPE_STRING_NAME]:
		return false
	add_property_editor(name, TagProperty.new(_sources, type in LISTS))
	return true
