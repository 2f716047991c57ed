extends RefCounted
## The colours and small drawings that the duel's scenes share.

const INK: Color = Color("171526")
const PANEL: Color = Color("252238")
const PAPER: Color = Color("f3ead7")
const MUTED: Color = Color("a9a2bd")
const GOLD: Color = Color("f0bd5e")
const RED: Color = Color("d1564f")
const BLUE: Color = Color("4f8fc4")
const GREEN: Color = Color("4f9e6c")
const PURPLE: Color = Color("8e62b8")


static func box(fill: Color, radius: int, border: Color = Color.TRANSPARENT, width: int = 0) -> StyleBoxFlat:
	var style: StyleBoxFlat = StyleBoxFlat.new()
	style.bg_color = fill
	style.border_color = border
	style.set_border_width_all(width)
	style.set_corner_radius_all(radius)
	return style


## `points` holds x, y, x, y and so on. The thin outline smooths the edges.
static func shape(canvas: CanvasItem, color: Color, points: Array[float]) -> void:
	var corners: PackedVector2Array = []
	for index: int in range(0, points.size(), 2):
		corners.append(Vector2(points[index], points[index + 1]))
	canvas.draw_colored_polygon(corners, color)
	corners.append(corners[0])
	canvas.draw_polyline(corners, color, 0.6, true)


static func text(canvas: CanvasItem, centre: Vector2, words: String, size: int, color: Color = PAPER) -> void:
	var start: Vector2 = centre + Vector2(-200, size * 0.36)
	canvas.draw_string(ThemeDB.fallback_font, start, words, HORIZONTAL_ALIGNMENT_CENTER, 400, size, color)


static func number(value: float) -> String:
	return String.num(value, 2).trim_suffix(".0")


## Draws `sword`, `shield`, `hammer` or else a spark, about 80 units tall before `zoom`.
static func glyph(canvas: CanvasItem, kind: StringName, centre: Vector2, zoom: float, color: Color) -> void:
	var shade: Color = color.darkened(0.22)
	canvas.draw_set_transform(centre, PI / 4 if kind in [&"sword", &"hammer"] else 0.0, Vector2.ONE * zoom)
	match kind:
		&"sword":
			shape(canvas, color, [0, -50, 8, -38, 8, 18, -8, 18, -8, -38])
			shape(canvas, shade, [0, -50, 8, -38, 8, 18, 0, 18])
			shape(canvas, GOLD, [-20, 18, 20, 18, 16, 26, 4, 26, 4, 42, -4, 42, -4, 26, -16, 26])
			canvas.draw_circle(Vector2(0, 44), 6, GOLD, true, -1, true)
		&"shield":
			shape(canvas, color, [0, -38, 31, -28, 30, 4, 20, 24, 0, 40, -20, 24, -30, 4, -31, -28])
			shape(canvas, shade, [0, -38, 31, -28, 30, 4, 20, 24, 0, 40])
		&"hammer":
			shape(canvas, GOLD, [-4, -42, 4, -42, 4, 46, -4, 46])
			shape(canvas, color, [-24, -37, 24, -37, 29, -32, 29, -11, 24, -6, -24, -6, -29, -11, -29, -32])
			shape(canvas, shade, [-29, -16, 29, -16, 29, -11, 24, -6, -24, -6, -29, -11])
		_:
			shape(canvas, color, [0, -38, 9, -9, 38, 0, 9, 9, 0, 38, -9, 9, -38, 0, -9, -9])
	canvas.draw_set_transform(Vector2.ZERO)
