extends TextureRect
## Shows one of the drawings in `motifs.svg`.

const Art := preload("../art/art.gd")

@export var motif: String
## The drawing is in `figures.svg` instead.
@export var is_figure: bool = false


func _ready() -> void:
	texture = Art.figure(motif) if is_figure else Art.icon(motif)
