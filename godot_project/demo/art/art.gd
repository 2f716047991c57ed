extends RefCounted
## Turns the drawings in this folder's SVG sheets into textures.
##
## A sheet keeps its drawings under `<defs>`, each with an id, so that they can use one another.

const FOLDER: String = "res://demo/art/"
const INK: Color = Color("0d1b26")
const PAPER: Color = Color("f4ead2")
const MIST: Color = Color("9fb8c0")
const AMBER: Color = Color("ffc255")
const CORAL: Color = Color("ff8a75")
const SKY: Color = Color("9fd4f5")
const MOSS: Color = Color("a5e08a")
## Pixels for each unit of a drawing, so that it stays sharp in a large window.
const SHARPNESS: float = 2.5
const _PEN: String = 'fill="none" stroke="#0d1b26" stroke-width="3" stroke-linejoin="round" stroke-linecap="round"'

static var _textures: Dictionary[String, Texture2D] = {}


static func icon(id: String) -> Texture2D:
	return _texture("motifs", id)


static func card(id: String) -> Texture2D:
	return _texture("cards", id + "-card")


static func figure(entity: String) -> Texture2D:
	return _texture("figures", entity)


static func scenery(id: String) -> Texture2D:
	return _texture("scenery", id)


static func _texture(sheet: String, id: String) -> Texture2D:
	if not _textures.has(id):
		var sharpness: float = 1.6 if sheet == "scenery" else SHARPNESS
		var image: Image = Image.new()
		image.load_svg_from_string(_document(sheet, id), sharpness)
		if sheet == "figures":
			image = _crop(image)
		image.fix_alpha_edges()
		image.generate_mipmaps()
		var texture: ImageTexture = ImageTexture.create_from_image(image)
		texture.set_size_override(Vector2(image.get_size()) / sharpness)
		_textures[id] = texture
	return _textures[id]


static func _document(sheet: String, id: String) -> String:
	var source: String = _read(sheet)
	var drawings: String = _drawings(source)
	if sheet == "cards":
		drawings = _drawings(_read("figures")) + drawings
	if sheet != "motifs":
		drawings = _drawings(_read("motifs")) + drawings
	if not ('id="%s"' % id) in drawings:
		push_error("%s.svg has no drawing `%s`" % [sheet, id])
	return '%s<defs>%s</defs><g %s><use href="#%s"/></g></svg>' % [source.get_slice("\n", 0), drawings, _PEN, id]


static func _read(sheet: String) -> String:
	return FileAccess.get_file_as_string(FOLDER + sheet + ".svg")


static func _drawings(source: String) -> String:
	return source.get_slice("<defs>", 1).get_slice("</defs>", 0)


## Keeps the figure's feet in the middle of the bottom edge.
static func _crop(image: Image) -> Image:
	var used: Rect2i = image.get_used_rect()
	var margin: int = mini(used.position.x, image.get_width() - used.end.x)
	return image.get_region(
		Rect2i(margin, used.position.y, image.get_width() - 2 * margin, image.get_height() - used.position.y)
	)
