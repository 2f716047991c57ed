extends Control
## A captioned figure: a pile of cards, or an orb.

const Art := preload("art.gd")

@export var caption: String
@export var is_orb: bool = false

var count: float = 0.0:
	set(value):
		count = value
		queue_redraw()


func _draw() -> void:
	var centre: Vector2 = size / 2
	var is_lit: bool = count > 0
	if is_orb:
		draw_circle(centre, 46, Color(Art.GOLD, 0.14 if is_lit else 0.04), true, -1, true)
		draw_circle(centre, 37, Art.GOLD if is_lit else Art.PANEL, true, -1, true)
		draw_circle(centre, 31, Color(Art.INK, 0.3), false, 1.5, true)
	else:
		var back: StyleBoxFlat = Art.box(Color("3b3560") if is_lit else Art.INK, 7, Color(Art.MUTED, 0.5), 1)
		for layer: int in range(clampi(int(count), 1, 3) - 1, -1, -1):
			draw_style_box(back, Rect2(centre - Vector2(27, 37) + Vector2(3, -3) * layer, Vector2(54, 74)))
	Art.text(self, centre, Art.number(count), 34 if is_orb else 24, Art.INK if is_orb and is_lit else Art.PAPER)
	Art.text(self, centre + Vector2(0, 57 if is_orb else 51), tr(caption), 14, Art.MUTED)
