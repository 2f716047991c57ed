@tool
@icon("../icons/card.svg")
class_name CombatArt
extends RefCounted
## Loads the pictures that content names, and draws a stand-in where it names none.
##
## A stand-in is chosen by name where one of the drawings has that name, and otherwise by a hash of the id, so that it
## is the same every time.

const _DRAWINGS: Resource = preload("drawings.tres")
const _CREATURES: PackedStringArray = ["slime", "bat", "ghost", "ogre", "golem", "mushroom"]
const _IMAGE_FILES: PackedStringArray = ["png", "jpg", "jpeg", "webp", "svg", "bmp", "tga"]
const _PEN: String = "fill='none' stroke='#0d1b26' stroke-width='3' stroke-linejoin='round' stroke-linecap='round'"
const _ICON_BOX: Rect2 = Rect2(-52, -52, 104, 104)
const _FIGURE_BOX: Rect2 = Rect2(-110, -215, 220, 219)
const _SCENERY_BOX: Rect2 = Rect2(0, 0, 1600, 900)
## The saturation and lightness of the colours that the drawings leave open.
const _TONES: Dictionary[String, Vector2] = {
	"MAIN": Vector2(0.5, 0.58),
	"LIGHT": Vector2(0.4, 0.82),
	"SHADE": Vector2(0.55, 0.44),
	"DARK": Vector2(0.5, 0.22),
	"VIVID": Vector2(0.92, 0.72),
}
## Few enough that every stand-in can be kept.
const _HUES: int = 12
## Pixels for each unit of a drawing, so that it stays sharp in a large window.
const _SHARPNESS: float = 2.0

static var _drawn: Dictionary[String, Texture2D] = {}
## Each lasts while anything shows it, as a loaded resource does.
static var _from_mods: Dictionary[String, WeakRef] = {}


## Null if there is no picture at the path. It also reads a mod's picture, and an image that Godot has not imported.
static func load_texture(path: String) -> Texture2D:
	if path.begins_with("mod://"):
		return _load_from_mod(path)
	if path.is_empty() or (path.begins_with("uid://") and not ResourceUID.has_id(ResourceUID.text_to_id(path))):
		return null
	if ResourceLoader.exists(path):
		return load(path) as Texture2D
	if path.get_extension().to_lower() in _IMAGE_FILES and FileAccess.file_exists(path):
		var image: Image = Image.load_from_file(path)
		return ImageTexture.create_from_image(image) if image != null else null
	return null


## The card's `art`, or else an emblem of what it does. That is drawn to go with the colour `frame`, and `is_tall` if it
## fills the whole card.
static func of_card(card: CombatCard, frame: Color = Color.TEAL, is_tall: bool = false) -> Texture2D:
	var texture: Texture2D = load_texture(card.art)
	if texture != null:
		return texture
	var box: Rect2 = Rect2(-80, -98, 160, 196) if is_tall else Rect2(-80, -48, 160, 96)
	if card.is_unit:
		var stance: Array = [box.end.y * 0.8, 0.72 if is_tall else 0.42, _figure(card.id)]
		var figure: String = "<g transform='translate(0 %s) scale(%s)'><use href='#%s'/></g>" % stance
		return _draw("<use href='#card-sky'/>" + figure, box, _hue(card.id))
	var numbers: Array = card.description.numbers
	var emblem: String = _first_drawing(Array(card.tags) + [card.id] + _subjects(numbers) + ["gem"])
	var copies: int = 1 if numbers.is_empty() else clampi(numbers[0].repeat, 1, 3)
	var markup: String = "<use href='#card-sky'/>"
	for copy: int in copies:
		var place: Array = [(copy - (copies - 1) / 2.0) * 36, 0.78 if copies == 1 else 0.62, emblem]
		markup += "<g transform='translate(%s) scale(%s)'><use href='#%s'/></g>" % place
	# The cards of a plain deck match by suit. Others differ a little, and more where the emblem tells nothing.
	var shift: int = 0 if is_tall else _hash(card.id) % (_HUES if emblem == "gem" else 2)
	return _draw(markup, box, posmod(roundi(frame.ok_hsl_h * _HUES) + shift, _HUES))


## The entity's `art`, or else a creature. It takes a [CombatEntity] or a [CombatActor].
static func of_entity(entity: RefCounted, is_hero: bool = false) -> Texture2D:
	var texture: Texture2D = load_texture(entity.get(&"art"))
	if texture != null:
		return texture
	var id: String = entity.get(&"entity" if entity is CombatActor else &"id")
	return _draw("<use href='#%s'/>" % ("figure-hero" if is_hero else _figure(id)), _FIGURE_BOX, _hue(id))


## The `art` of a status, a modifier or a relic, or else an icon.
static func of_status(status: CombatStatus, themed: Control = null) -> Texture2D:
	return icon(status.art, [status.id] + Array(status.tags) + ["gem"], themed)


## The `art` of a [CombatAction] or a [CombatIntent], or else an icon of what it does.
static func of_action(action: RefCounted, themed: Control = null) -> Texture2D:
	var id: String = action.get(&"action" if action is CombatIntent else &"id")
	var subjects: Array = _subjects(action.get(&"description").numbers)
	return icon(action.get(&"art"), [id] + Array(action.get(&"tags")) + subjects + ["glint"], themed)


## The picture at `path`, or else a landscape in the colours of `id`.
static func scenery(path: String, id: String) -> Texture2D:
	var texture: Texture2D = load_texture(path)
	# From teal to plum, which suit the night.
	return texture if texture != null else _draw("<use href='#scenery'/>", _SCENERY_BOX, 6 + _hash(id) % 5)


## The picture at `path`, or else a ball to write a number on. The first is amber, and the next ones differ.
static func orb(path: String, position: int) -> Texture2D:
	var texture: Texture2D = load_texture(path)
	return texture if texture != null else _draw("<use href='#orb'/>", _ICON_BOX, (2 + position * 5) % _HUES)


## The picture at `path`, or else the first of `names` that is one of the theme's `Icons` or one of the drawings.
static func icon(path: String, names: Array, themed: Control = null) -> Texture2D:
	var texture: Texture2D = load_texture(path)
	for name: String in names if texture == null else []:
		if themed != null and themed.has_theme_icon(name, &"Icons"):
			return themed.get_theme_icon(name, &"Icons")
		if _has_drawing(name):
			return _draw("<use href='#%s'/>" % name, _ICON_BOX, _hue(names[0]))
	return texture


static func _load_from_mod(path: String) -> Texture2D:
	var texture: Texture2D = _from_mods[path].get_ref() if _from_mods.has(path) else null
	var image: Image = CombatContent.load_mod_image(path) if texture == null else null
	if image != null:
		image.generate_mipmaps()
		texture = ImageTexture.create_from_image(image)
		_from_mods[path] = weakref(texture)
	return texture


## What a description's numbers are about. Damage comes first, and is not about the health that it takes.
static func _subjects(numbers: Array) -> Array:
	var names: Array = []
	for number: Dictionary in numbers:
		if number.effect == "DAMAGE":
			return [number.effect]
		names += [number.effect] if number.subject == null else [number.subject, number.effect]
	return names


static func _figure(id: String) -> String:
	var names: Array = Array(id.split("_")) + [_CREATURES[_hash(id) % _CREATURES.size()]]
	return _first_drawing(names.map(func(word: String) -> String: return "figure-" + word))


static func _has_drawing(name: String) -> bool:
	return not name.contains("'") and ("<g id='%s'>" % name) in _DRAWINGS.get_meta(&"svg")


static func _first_drawing(names: Array) -> String:
	return names[names.find_custom(_has_drawing)]


## Unlike `hash()`, this sets ids that differ in one letter far apart.
static func _hash(id: String) -> int:
	return id.md5_buffer().decode_u16(0)


static func _hue(id: String) -> int:
	return _hash(id) % _HUES


static func _draw(markup: String, box: Rect2, hue: int) -> Texture2D:
	var key: String = "%s %s %d" % [markup, box, hue]
	if not _drawn.has(key):
		var sharpness: float = 1.0 if box == _SCENERY_BOX else _SHARPNESS
		var image: Image = Image.new()
		image.load_svg_from_string(_document(markup, box, float(hue) / _HUES), sharpness)
		if box == _FIGURE_BOX:
			image = _crop(image)
		if box != _SCENERY_BOX:
			image.fix_alpha_edges()
			image.generate_mipmaps()
		var texture: ImageTexture = ImageTexture.create_from_image(image)
		texture.set_size_override(Vector2(image.get_size()) / sharpness)
		_drawn[key] = texture
	return _drawn[key]


static func _document(markup: String, box: Rect2, hue: float) -> String:
	var drawings: String = _DRAWINGS.get_meta(&"svg")
	for tone: String in _TONES:
		var colour: Color = Color.from_ok_hsl(hue, _TONES[tone].x, _TONES[tone].y)
		drawings = drawings.replace("'%s'" % tone, "'#%s'" % colour.to_html(false))
	var view: String = "%d %d %d %d" % [box.position.x, box.position.y, box.size.x, box.size.y]
	var frame: String = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='%s'><defs>%s</defs><g %s>%s</g></svg>"
	return frame % [view, drawings, _PEN, markup]


## Keeps the figure's feet in the middle of the bottom edge.
static func _crop(image: Image) -> Image:
	var used: Rect2i = image.get_used_rect()
	var margin: int = mini(used.position.x, image.get_width() - used.end.x)
	return image.get_region(
		Rect2i(margin, used.position.y, image.get_width() - 2 * margin, image.get_height() - used.position.y)
	)
