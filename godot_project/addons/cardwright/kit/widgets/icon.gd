@tool
extends TextureRect
## Shows one of the theme's `Icons`, or the stand-in of that name, unless it has a texture of its own.

@export var motif: String


func _ready() -> void:
	if texture == null and not is_part_of_edited_scene():
		texture = CombatArt.icon("", [motif], self)
