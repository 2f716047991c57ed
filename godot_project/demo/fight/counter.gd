extends "../widgets/hinted_button.gd"
## A picture with a number on it: a pile of cards, or the oil.

const Art := preload("../art/art.gd")

@export var motif: String

var count: int = 0:
	set(value):
		count = value
		$Count.text = str(count)
		self_modulate.a = 1.0 if count > 0 else 0.5


func _ready() -> void:
	super()
	icon = Art.icon(motif)
	count = 0


func get_centre() -> Vector2:
	return get_global_rect().get_center()
