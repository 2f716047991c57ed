extends CombatCardView
## The addon's card view, with Saltwick's pictures, colours and keywords.

const Art := preload("../art/art.gd")
const Lore := preload("../lore.gd")
## The first of these tags that a card has gives its colour.
const SCHOOLS: Dictionary[String, Color] = {
	"flame": Color("7a2f2a"), "storm": Color("3d3883"), "hook": Color("3b5166"), "junk": Color("55504a")
}
const RARITIES: Dictionary[StringName, Color] = {&"Uncommon": Color("bfe0ea"), &"Rare": Art.AMBER}

## It is among the picks of a choice.
var is_ticked: bool = false:
	set(value):
		is_ticked = value
		$Tick.visible = is_ticked
## How many cards it stands for.
var copies: int = 1:
	set(value):
		copies = value
		$Copies.text = "×%d" % copies
		$Copies.visible = copies > 1


func explain() -> Array[Dictionary]:
	var entries: Array[Dictionary] = super()
	if is_dimmed and not card.refusal.is_empty():
		entries.push_front({"title": Lore.word_refusal(card.refusal), "text": ""})
	for upgrade: Dictionary in card.upgrades:
		if upgrade.category == "Affinity":
			entries.append({"title": upgrade.name, "text": upgrade.description})
	return entries


func _explain_keyword(keyword: Dictionary) -> Dictionary:
	return Lore.explain(keyword)


func _get_tooltip(_position: Vector2) -> String:
	return ""


func _get_art() -> Texture2D:
	return Art.card(card.id)


func _get_caption() -> String:
	var keywords: PackedStringArray = Lore.keywords(card.tags)
	if not SCHOOLS.keys().any(func(school: String) -> bool: return school in card.tags):
		keywords.insert(0, tr("Seamanship"))
	return " · ".join(keywords)


func _show_card() -> void:
	super()
	if card == null:
		return
	var frame: StyleBoxFlat = get_theme_stylebox(&"panel", &"CombatCardFrame").duplicate()
	for school: String in SCHOOLS:
		if school in card.tags:
			frame.bg_color = SCHOOLS[school]
			break
	frame.border_color = RARITIES.get(card.rarity, frame.bg_color.lightened(0.22))
	%Frame.add_theme_stylebox_override(&"panel", frame)
