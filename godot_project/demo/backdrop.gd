extends Control
## A ruined terrace at dusk.

const Art := preload("art.gd")
const HORIZON: float = 340.0


func _draw() -> void:
	_fade(0, HORIZON, Color("1b1a38"), Color("9a5560"))
	var stars: RandomNumberGenerator = RandomNumberGenerator.new()
	stars.seed = 5
	for _star: int in 70:
		var spot: Vector2 = Vector2(stars.randf() * size.x, stars.randf() * 190)
		draw_circle(spot, stars.randf_range(0.5, 1.3), Color(Art.PAPER, 0.7 - spot.y / 300), true, -1, true)
	for ring: int in 4:
		draw_circle(Vector2(640, 262), 74 + ring * 24, Color("f7cf9a", 0.05 if ring > 0 else 0.9), true, -1, true)
	var far: Array[float] = [0, 250, 130, 196, 270, 262, 420, 222, 590, 304, 700, 286, 860, 212, 1030, 258, 1170, 190]
	far.append_array([1280, 236, 1280, HORIZON, 0, HORIZON])
	Art.shape(self, Color("58395a"), far)
	var near: Array[float] = [0, 296, 190, 272, 380, 314, 560, 322, 760, 326, 950, 288, 1120, 306, 1280, 278]
	near.append_array([1280, HORIZON, 0, HORIZON])
	Art.shape(self, Color("402f4e"), near)
	_fade(HORIZON, size.y, Color("3a304c"), Art.INK)
	for column: Vector2 in [Vector2(56, 110), Vector2(150, 226), Vector2(1130, 250), Vector2(1224, 134)]:
		var x: float = column.x
		var top: float = column.y
		Art.shape(
			self,
			Color("29233d"),
			[x - 19, top + 14, x - 4, top, x + 6, top + 12, x + 19, top + 6, x + 21, 346, x - 21, 346]
		)
		draw_rect(Rect2(x - 29, 342, 58, 14), Color("29233d"))


func _fade(top: float, bottom: float, from: Color, to: Color) -> void:
	draw_polygon(
		[Vector2(0, top), Vector2(size.x, top), Vector2(size.x, bottom), Vector2(0, bottom)], [from, from, to, to]
	)
