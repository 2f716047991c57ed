@tool
extends EditorInspectorPlugin
## Shows a [TagSet] as its tags and values, and not as the text that stores them.

const Contents: GDScript = preload("contents.gd")


func _can_handle(object: Object) -> bool:
	return object is TagSet


func _parse_property(
	object: Object, _type: Variant.Type, name: String, _hint: PropertyHint, _text: String, _usage: int, _wide: bool
) -> bool:
	if name != "saved":
		return false
	# What the tag file refuses stays text, so that the user can mend it.
	if object.saved and not object.get_registry().create_set().restore(object.saved).ok:
		return false
	add_property_editor(name, Contents.new(), false, "Contents")
	return true
