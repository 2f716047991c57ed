@tool
extends Control
## Labelled bars, each with an optional grey one beside it for comparison.

const Look: GDScript = preload("look.gd")

var labels: PackedStringArray = []
var values: PackedFloat64Array = []
## Empty, or as many as there are values.
var earlier_values: PackedFloat64Array = []
## Turns a value into text.
var format: Callable = Look.number


func show_bars(bar_labels: PackedStringArray, bars: PackedFloat64Array, earlier: PackedFloat64Array = []) -> void:
	labels = bar_labels
	values = bars
	earlier_values = earlier
	queue_redraw()


func _draw() -> void:
	var font: Font = get_theme_font(&"main", &"EditorFonts")
	# A size that the editor does not use already would cost several frames to load.
	var font_size: int = get_theme_font_size(&"main_size", &"EditorFonts")
	var line: float = font.get_height(font_size)
	var floor_y: float = size.y - line
	var tallest: float = maxf(1e-9, Array(values + earlier_values).max() if values else 0.0)
	var width: float = size.x / maxi(1, values.size())
	var bar_width: float = minf(width * (0.4 if earlier_values else 0.7), Look.scaled(40))
	var free_from: float = -INF
	var last_figure: Rect2 = Rect2()
	draw_line(Vector2(0, floor_y), Vector2(size.x, floor_y), Color(Look.color(&"font"), 0.25))
	for index: int in values.size():
		var centre: float = width * (index + 0.5)
		var left: float = centre if earlier_values else centre - bar_width / 2
		var height: float = values[index] / tallest * (floor_y - line)
		draw_rect(Rect2(left, floor_y - height, bar_width, height), Look.color(&"accent"))
		if earlier_values:
			var earlier: float = earlier_values[index] / tallest * (floor_y - line)
			draw_rect(Rect2(left - bar_width, floor_y - earlier, bar_width, earlier), Color(Look.color(&"font"), 0.35))
			height = maxf(height, earlier)
		var text: String = format.call(values[index])
		var span: float = font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
		var figure: Rect2 = Rect2(clampf(centre - span / 2, 0, size.x - span), floor_y - height - line, span, line)
		if values[index] > 0 and not figure.intersects(last_figure):
			last_figure = figure
			var above: Vector2 = figure.position + Vector2(0, font.get_ascent(font_size))
			draw_string(font, above, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, Look.color(&"accent"))
		span = font.get_string_size(labels[index], HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
		if centre - span / 2 > free_from and centre + span / 2 <= size.x:
			var below: Vector2 = Vector2(centre - span / 2, floor_y + font.get_ascent(font_size))
			draw_string(font, below, labels[index], HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, Look.color(&"dim"))
			free_from = centre + span / 2 + Look.scaled(4)


func _get_tooltip(at: Vector2) -> String:
	if values.is_empty():
		return ""
	var index: int = clampi(int(at.x / size.x * values.size()), 0, values.size() - 1)
	var text: String = "%s: %s" % [labels[index], format.call(values[index])]
	return text + ("\nBefore: %s" % format.call(earlier_values[index]) if earlier_values else "")
