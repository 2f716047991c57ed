extends Node2D
## A knight who faces right or a golem that faces left, standing on the origin.

const Art := preload("art.gd")

@export var is_knight: bool = true

var _age: float = 0.0


func _process(delta: float) -> void:
	_age += delta
	scale.y = 1.0 + 0.012 * sin(_age * (2.2 if is_knight else 1.4))


func _draw() -> void:
	if is_knight:
		_draw_knight()
	else:
		_draw_golem()


func _draw_knight() -> void:
	var steel: Color = Color("c3cad9")
	var dark: Color = Color("7d86a3")
	Art.shape(self, Color("9c3b43"), [-18, -128, -44, -84, -68, -22, -42, -30, -20, -20, 2, -110])
	Art.shape(self, dark.darkened(0.25), [-22, -62, -2, -62, -14, -8, -8, 0, -32, 0])
	Art.shape(self, dark, [0, -62, 20, -62, 26, -10, 38, 0, 10, 0])
	Art.shape(self, steel, [-26, -126, 26, -126, 19, -78, 25, -52, -25, -52, -19, -78])
	Art.shape(self, Color("35608f"), [-12, -126, 14, -126, 13, -44, 1, -36, -11, -44])
	Art.shape(self, Art.GOLD, [-20, -82, 20, -82, 20, -75, -20, -75])
	Art.shape(self, Art.RED, [2, -170, -8, -188, -30, -186, -42, -162, -24, -172, -12, -164])
	Art.shape(self, steel, [-17, -128, -19, -158, -8, -172, 10, -172, 21, -158, 21, -136, 10, -126])
	Art.shape(self, Art.INK, [-2, -156, 21, -156, 21, -149, 13, -149, 13, -136, 8, -136, 8, -149, -2, -149])
	Art.shape(self, dark, [16, -126, 31, -120, 38, -98, 52, -94, 48, -82, 27, -88])
	Art.glyph(self, &"sword", Vector2(76, -116), 1.1, Art.PAPER)
	Art.glyph(self, &"shield", Vector2(-22, -92), 0.74, Art.BLUE)
	Art.glyph(self, &"spark", Vector2(-22, -94), 0.3, Art.GOLD)


func _draw_golem() -> void:
	var stone: Color = Color("8d8794")
	var dark: Color = Color("655f73")
	var glow: Color = Color("7ff0d8")
	Art.shape(self, dark, [-44, -66, -8, -62, -12, 0, -58, 0, -48, -18])
	Art.shape(self, dark.darkened(0.15), [10, -62, 46, -66, 56, 0, 12, 0])
	Art.shape(self, dark.darkened(0.15), [58, -166, 90, -152, 102, -92, 106, -48, 88, -34, 66, -50, 68, -100])
	Art.shape(self, stone, [-68, -156, -30, -184, 38, -188, 74, -158, 58, -96, 38, -54, -36, -54, -56, -100])
	Art.shape(self, dark, [38, -188, 74, -158, 58, -96, 38, -54, 8, -54, 34, -112])
	Art.shape(self, stone.darkened(0.1), [-58, -168, -92, -152, -102, -96, -68, -92])
	Art.shape(self, stone.lightened(0.1), [-106, -92, -66, -88, -60, -46, -82, -28, -114, -44])
	Art.shape(self, stone.lightened(0.2), [-42, -194, -24, -212, 8, -208, 16, -176, 2, -154, -36, -156])
	Art.shape(self, Color("5f8f63"), [18, -187, 38, -191, 76, -160, 58, -164, 50, -156, 38, -174])
	Art.shape(self, Art.INK, [-38, -189, 6, -189, 4, -174, -36, -174])
	Art.shape(self, glow, [-34, -186, -22, -183, -22, -178, -33, -178])
	Art.shape(self, glow, [-12, -183, 1, -186, 0, -178, -12, -178])
	draw_circle(Vector2(-10, -114), 25, Color(glow, 0.16), true, -1, true)
	Art.glyph(self, &"spark", Vector2(-10, -114), 0.5, glow)
