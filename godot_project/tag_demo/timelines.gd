extends Control
## Draws a progress bar for each running track.

const ROW_HEIGHT: float = 30.0

var tags: TagSet


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var row: Rect2 = Rect2(0, 0, size.x, ROW_HEIGHT - 4)
	for playing: Dictionary in tags.get_playing():
		var done: float = 1.0 if playing.duration < 0 else float(playing.elapsed) / playing.duration
		draw_rect(row, Color("1c2230"))
		draw_rect(Rect2(row.position, row.size * Vector2(done, 1)), Color("2f7d57" if playing.is_action else "5b4b9a"))
		var caption: String = "%s  %s" % [playing.track, "suspended" if playing.suspended else playing.phase]
		draw_string(get_theme_default_font(), row.position + Vector2(8, 19), caption)
		row.position.y += ROW_HEIGHT
