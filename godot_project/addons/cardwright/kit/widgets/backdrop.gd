extends Control
## Covers a window of any shape with scenery, and keeps its ground near the middle, where the actors stand.

## How far down a picture its ground begins.
const GROUND: float = 0.562

var _scenery: Texture2D
var _rise: float = 0.0:
	set(value):
		_rise = value
		queue_redraw()
var _changing: Tween


## The ground is drawn `rise` above the middle, and stretched to reach the bottom.
func show_scenery(texture: Texture2D, shade: float, rise: float) -> void:
	_scenery = texture
	queue_redraw()
	if _changing != null:
		_changing.kill()
	_changing = create_tween().set_parallel()
	_changing.tween_property(self, "_rise", rise, 0.25)
	_changing.tween_property(self, "modulate", Color.WHITE.darkened(shade), 0.25)


func _draw() -> void:
	var texture: Texture2D = _scenery
	if texture == null:
		return
	var height: float = maxf(size.y / 2 / (1 - GROUND), size.x / texture.get_size().aspect())
	var width: float = height * texture.get_size().aspect()
	var ground: Vector2 = Vector2((size.x - width) / 2, size.y / 2 - _rise)
	var sky: Rect2 = Rect2(Vector2.ZERO, texture.get_size() * Vector2(1, GROUND))
	var land: Rect2 = Rect2(0, sky.end.y, sky.size.x, texture.get_height() - sky.end.y)
	draw_texture_rect_region(texture, Rect2(ground.x, ground.y - height * GROUND, width, height * GROUND), sky)
	draw_texture_rect_region(texture, Rect2(ground, Vector2(width, height * (1 - GROUND) + _rise)), land)
