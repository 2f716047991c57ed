extends Control
## Covers a window of any shape with scenery, and keeps its ground at the middle, where the actors stand.

const Art := preload("../art/art.gd")
## How far down a drawing its ground begins.
const GROUND: float = 0.562

var _scenery: String = "shore"
var _dimming: Tween


func show_scenery(id: String, shade: float) -> void:
	_scenery = id
	queue_redraw()
	if _dimming != null:
		_dimming.kill()
	_dimming = create_tween()
	_dimming.tween_property(self, "modulate", Color.WHITE.darkened(shade), 0.25)


func _draw() -> void:
	var texture: Texture2D = Art.scenery(_scenery)
	var ground: float = size.y / 2
	var height: float = maxf((size.y - ground) / (1 - GROUND), size.x / texture.get_size().aspect())
	var drawn: Vector2 = Vector2(height * texture.get_size().aspect(), height)
	draw_texture_rect(texture, Rect2(Vector2((size.x - drawn.x) / 2, ground - height * GROUND), drawn), false)
