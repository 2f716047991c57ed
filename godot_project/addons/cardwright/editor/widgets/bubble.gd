@tool
extends Label
## A short message beside a row of a list, such as why a move is refused.

const Look: GDScript = preload("look.gd")
const RowList: GDScript = preload("row_list.gd")


func _init() -> void:
	top_level = true
	visible = false
	autowrap_mode = TextServer.AUTOWRAP_WORD_SMART


## Shows it under the row, or over it where there is no room.
func show_at(list: RowList, index: int, message: String, tone: StringName = &"error") -> void:
	add_theme_stylebox_override(&"normal", Look.box(tone, 0.22))
	text = message
	var inset: float = Look.scaled(24)
	show()
	size = Vector2(list.size.x - inset - Look.scaled(8), 0)
	size.y = get_minimum_size().y
	var row: Rect2 = list.row_rect(maxi(index, 0))
	var top: float = row.end.y if row.end.y + size.y <= list.size.y else row.position.y - size.y
	global_position = list.global_position + Vector2(inset, clampf(top, 0, maxf(0, list.size.y - size.y)))
