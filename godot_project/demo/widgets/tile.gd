extends "hinted_button.gd"
## A large button with pictures, a heading and a few words.

const PICTURE_HEIGHT: float = 92.0

var is_dimmed: bool = false:
	set(value):
		is_dimmed = value
		modulate = Color(0.55, 0.58, 0.64) if is_dimmed else Color.WHITE


## The pictures keep their proportions to one another.
func fill(heading: String, words: String, pictures: Array[Texture2D]) -> void:
	%Heading.text = heading
	%Words.text = words
	var tallest: float = pictures.map(func(texture: Texture2D) -> int: return texture.get_height()).max()
	for texture: Texture2D in pictures:
		var picture: TextureRect = TextureRect.new()
		picture.texture = texture
		picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
		picture.custom_minimum_size = texture.get_size() * PICTURE_HEIGHT / tallest
		picture.size_flags_vertical = SIZE_SHRINK_END
		picture.mouse_filter = MOUSE_FILTER_IGNORE
		%Pictures.add_child(picture)
