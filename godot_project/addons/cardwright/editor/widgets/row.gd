@tool
extends RefCounted
## One row of a list, and how it is drawn. Its texts are never read as markup.

const Look: GDScript = preload("look.gd")

var title: String
## Follows the title, on a line of its own where rows are tall.
var detail: String
## At the right edge.
var trailing: String
## A few characters in a disc at the left edge, such as a cost.
var badge: String
var icon: StringName
## Fills a square at the left edge.
var picture: Texture2D
## Keeps the room for a picture even without one, so that the rows line up.
var has_frame: bool = false
var title_tone: StringName = &"font"
var detail_tone: StringName = &"dim"
var trailing_tone: StringName = &"dim"
var is_heading: bool = false
## The title and the detail unless given.
var tooltip: String


func _init(row_title: String = "", row_detail: String = "", row_trailing: String = "") -> void:
	title = row_title
	detail = row_detail
	trailing = row_trailing


func draw(canvas: Control, area: Rect2, is_tall: bool) -> void:
	var gap: float = Look.scaled(6)
	if is_heading:
		canvas.draw_rect(area.grow(-1), Color(Look.color(&"font"), 0.09))
	area = area.grow_individual(-gap, 0, -gap, 0)
	if picture or has_frame:
		var frame: Rect2 = Rect2(area.position, Vector2.ONE * area.size.y).grow(-Look.scaled(2))
		_draw_picture(canvas, frame)
		area = area.grow_side(SIDE_LEFT, -frame.size.x - gap)
	if badge:
		var radius: float = Look.scaled(10)
		var centre: Vector2 = Vector2(area.position.x + radius, area.get_center().y)
		canvas.draw_circle(centre, radius, Color(Look.color(&"accent"), 0.3), true, -1, true)
		var inside: Rect2 = Rect2(centre, Vector2.ZERO).grow(radius + gap / 2)
		_write(canvas, badge, inside, title_tone, HORIZONTAL_ALIGNMENT_CENTER)
		area = area.grow_side(SIDE_LEFT, -2 * radius - gap)
	if icon:
		var texture: Texture2D = Look.icon(icon)
		canvas.draw_texture(texture, Vector2(area.position.x, area.get_center().y - texture.get_height() / 2.0).round())
		area = area.grow_side(SIDE_LEFT, -texture.get_width() - gap)
	var first: Rect2 = area
	if is_tall and detail:
		first = Rect2(area.position + Vector2(0, gap / 2), Vector2(area.size.x, area.size.y / 2 - gap / 2))
	var second: Rect2 = Rect2(first.position + Vector2(0, first.size.y), first.size)
	var right: Rect2 = first.grow_side(SIDE_LEFT, -first.size.x * 0.45)
	first.size.x -= _write(canvas, trailing, right, trailing_tone, HORIZONTAL_ALIGNMENT_RIGHT) + gap
	var used: float = _write(canvas, title, first, title_tone, HORIZONTAL_ALIGNMENT_LEFT, is_heading)
	_write(canvas, detail, second if is_tall else first.grow_side(SIDE_LEFT, -used - 2 * gap), detail_tone)


func _draw_picture(canvas: Control, frame: Rect2) -> void:
	canvas.draw_rect(frame, Color(Look.color(&"font"), 0.07))
	if picture:
		var side: Vector2 = Vector2.ONE * minf(picture.get_width(), picture.get_height())
		canvas.draw_texture_rect_region(picture, frame, Rect2((picture.get_size() - side) / 2, side))
	else:
		var blank: Texture2D = Look.icon(&"Image")
		canvas.draw_texture(blank, (frame.get_center() - blank.get_size() / 2).round(), Color(1, 1, 1, 0.15))


## Writes one line, cut short if need be, and gives its width.
func _write(
	canvas: Control,
	text: String,
	area: Rect2,
	tone: StringName,
	alignment: HorizontalAlignment = HORIZONTAL_ALIGNMENT_LEFT,
	is_bold: bool = false
) -> float:
	if text.is_empty() or area.size.x < Look.scaled(16):
		return 0
	var line: TextLine = TextLine.new()
	var font: Font = canvas.get_theme_font(&"bold" if is_bold else &"main", &"EditorFonts")
	line.add_string(text.left(400).replace("\n", " "), font, canvas.get_theme_font_size(&"main_size", &"EditorFonts"))
	var size: Vector2 = line.get_size()
	line.width = area.size.x
	line.alignment = alignment
	var corner: Vector2 = Vector2(area.position.x, area.get_center().y - size.y / 2).round()
	line.draw(canvas.get_canvas_item(), corner, Look.color(tone))
	return minf(size.x, area.size.x)
