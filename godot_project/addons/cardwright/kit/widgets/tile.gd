extends "hinted_button.gd"
## A large button with pictures, a heading and a few words.

const HEIGHT: float = 220.0
const PICTURE_HEIGHT: float = 92.0
## Of the tallest picture's height.
const SMALLEST_SHARE: float = 0.5

var is_dimmed: bool = false:
	set(value):
		is_dimmed = value
		modulate = Color(0.55, 0.58, 0.64) if is_dimmed else Color.WHITE


## The pictures share the width, and keep their proportions to one another. Long words make the tile taller.
func fill(heading: String, words: String, pictures: Array, width: float) -> void:
	custom_minimum_size.x = width
	%Heading.text = heading
	%Words.text = words
	%Column.minimum_size_changed.connect(_fit)
	var tallest: float = pictures.map(func(texture: Texture2D) -> int: return texture.get_height()).max()
	var sizes: Array[Vector2] = []
	for texture: Texture2D in pictures:
		sizes.append(Vector2(texture.get_size().aspect(), 1) * maxf(texture.get_height() / tallest, SMALLEST_SHARE))
	var breadth: float = sizes.reduce(func(sum: float, own: Vector2) -> float: return sum + own.x, 0.0)
	for index: int in pictures.size():
		var picture: TextureRect = TextureRect.new()
		picture.texture = pictures[index]
		picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
		picture.custom_minimum_size = sizes[index] * minf(PICTURE_HEIGHT, (width - 30) / breadth)
		picture.size_flags_vertical = SIZE_SHRINK_END
		picture.mouse_filter = MOUSE_FILTER_IGNORE
		%Pictures.add_child(picture)


func _fit() -> void:
	custom_minimum_size.y = maxf(HEIGHT, %Column.get_combined_minimum_size().y + 18)
