@tool
extends VBoxContainer
## The picture and the text that the game shows for a status, a modifier, a relic or an entity.

signal picture_dropped(path: String)

const Look: GDScript = preload("../widgets/look.gd")
const Pictures: GDScript = preload("../project/pictures.gd")

const STORES: Dictionary[String, StringName] = {
	"status-effects": &"status", "modifiers": &"modifier", "relics": &"relic"
}

var picture: TextureRect = TextureRect.new()
var text: Label


func _init() -> void:
	picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	picture.tooltip_text = "Drop a picture here to make it the art"
	Pictures.take_drops(picture, picture_dropped.emit)
	add_child(picture)
	text = Look.paragraph(self)
	text.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER


## [param content] is the last good revision, or null. It hides if that has nothing to show.
func show_definition(content: CombatContent, kind: String, id: String, is_hero: bool) -> void:
	var status: CombatStatus = content.describe_status(id, STORES[kind]) if content and kind in STORES else null
	var entity: CombatEntity = content.describe_entity(id) if content and kind == "entities" else null
	picture.texture = (
		CombatArt.of_status(status) if status else CombatArt.of_entity(entity, is_hero) if entity else null
	)
	picture.custom_minimum_size.y = Look.scaled(160 if entity else 72)
	text.text = status.description if status else ""
	text.visible = status != null
	visible = picture.texture != null
