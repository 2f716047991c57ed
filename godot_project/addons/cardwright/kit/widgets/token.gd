extends "hinted_button.gd"
## A small picture that can be pointed at for its tooltip.


func _init() -> void:
	theme_type_variation = &"Token"
	custom_minimum_size = Vector2(40, 40)
	expand_icon = true
	icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
