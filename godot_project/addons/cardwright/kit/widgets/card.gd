@tool
extends CombatCardView
## A card view that can be ticked, stand for several copies, and say why it cannot be played.

const Lore := preload("../lore.gd")
## How far a ticked card stands out of a hand.
const TICK_LIFT: float = 26.0

## It is among the picks.
var is_ticked: bool = false:
	set(value):
		is_ticked = value
		%Tick.visible = is_ticked
		_pose()
## How many cards it stands for.
var copies: int = 1:
	set(value):
		copies = value
		%Copies.text = "×%d" % copies
		%Copies.visible = copies > 1


func explain() -> Array[Dictionary]:
	var entries: Array[Dictionary] = super()
	if is_dimmed and not card.refusal.is_empty():
		entries.push_front({"title": Lore.word_refusal(card.refusal), "text": ""})
	for upgrade: Dictionary in card.upgrades:
		if upgrade.description != null:
			entries.append({"title": upgrade.name, "text": upgrade.description})
	return entries


func _explain_keyword(keyword: Dictionary) -> Dictionary:
	return Lore.explain(keyword)


func _get_tooltip(_position: Vector2) -> String:
	return ""


func _pose() -> void:
	super()
	if is_ticked and _posing != null and _posing.is_valid() and get_parent() is CombatHandView:
		_posing.tween_property(face, "position", Vector2(0, -TICK_LIFT), 0.1)
