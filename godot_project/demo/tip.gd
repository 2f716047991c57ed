extends PanelContainer
## Explains what is under the mouse, in the engine's own words.

const Art := preload("art.gd")
## Between the actors, where it hides no health bar.
const CARD_TIP_TOP: float = 350.0

@onready var _text: RichTextLabel = $Text


func explain_card(card: CombatCard) -> void:
	_begin()
	_add(card.name, Art.GOLD)
	_add_accounts(card.description)
	if not card.refusal.is_empty():
		var reason: String = card.refusal.message
		_add(reason.left(1).to_upper() + reason.substr(1), Art.RED.lightened(0.35))
	position = Vector2((get_parent_area_size().x - size.x) / 2, CARD_TIP_TOP)


func explain_actor(actor: CombatActor, beside: Rect2) -> void:
	_begin()
	if actor.intent != null:
		_add(tr("Next: %s") % actor.intent.name, Art.GOLD)
		_add(actor.intent.description.text, Art.PAPER)
		_add_accounts(actor.intent.description)
	for status: CombatStatus in actor.statuses:
		_add("%s %d" % [status.name, status.stacks], Art.GOLD)
		_add(status.description, Art.PAPER)
	visible = not _text.get_parsed_text().is_empty()
	position = Vector2(beside.end.x if actor.is_player else beside.position.x - size.x, beside.position.y + 40)


func _begin() -> void:
	_text.clear()
	show()
	reset_size.call_deferred()


func _add_accounts(description: Dictionary) -> void:
	for number: Dictionary in description.numbers:
		if number.account != null:
			_add(number.account.text, Art.MUTED.lightened(0.4))


func _add(line: String, color: Color) -> void:
	if not _text.get_parsed_text().is_empty():
		_text.newline()
	_text.push_color(color)
	_text.add_text(line)
	_text.pop()
