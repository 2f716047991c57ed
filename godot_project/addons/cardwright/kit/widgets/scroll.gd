extends ScrollContainer
## Follows the focus for a keyboard or controller. The mouse moves the focus too, but nothing should slide under it.

const Controls := preload("../controls.gd")
## Room for a card to grow with the focus.
const MARGIN: float = 16.0


func _ready() -> void:
	get_viewport().gui_focus_changed.connect(_follow)


## Wrapped text is tall until it has its width, and Godot can miss that it has shrunk. That leaves a needless bar.
func _process(_delta: float) -> void:
	var content: Control = get_child(0)
	if content.size.y > maxf(size.y, content.get_combined_minimum_size().y) + 1:
		queue_sort()


func _follow(focused: Control) -> void:
	if not Controls.is_pointer() and is_ancestor_of(focused):
		var wanted: Rect2 = focused.get_global_rect().grow(MARGIN)
		var shown: Rect2 = get_global_rect()
		scroll_vertical += int(minf(wanted.position.y - shown.position.y, maxf(wanted.end.y - shown.end.y, 0)))
