@tool
extends RefCounted
## Puts commands, actors and events into a few words.

const Look: GDScript = preload("../widgets/look.gd")


## As it reads before it is submitted.
static func command(session: CombatSession, given: Dictionary) -> String:
	var text: String = words(given.type)
	match given.type:
		"start_encounter":
			text = "Start %s" % given.encounter
		"play_card":
			text = "Play %s" % card_name(given.card, session)
		"use_action":
			var action: CombatAction = session.get_action(given.action)
			text = "Use %s" % (action.name if action else given.action)
		"pick":
			text = "Pick %s" % _candidate(session.get_pending_choice(), given.pick)
		"claim":
			for offer: CombatOffer in session.get_offers():
				if offer.id == given.offer and given.item < offer.items.size():
					text = "Claim %s" % offer.items[given.item].name
	if given.get("cards"):
		text += " with " + ", ".join(given.cards.map(card_name.bind(session)))
	if given.get("targets"):
		text += " on " + ", ".join(given.targets)
	if given.get("cost_option"):
		text += ", paying %s" % given.cost_option
	return text


static func card_name(instance: int, session: CombatSession) -> String:
	var card: CombatCard = session.get_card(instance)
	return card.name if card else "a card"


## `APPLY_STATUS` and `apply_status` become "Apply status".
static func words(identifier: String) -> String:
	return identifier.left(1).to_upper() + identifier.to_snake_case().substr(1).replace("_", " ")


## Of a [CombatActor], or of its dictionary.
static func pools(actor: Variant) -> String:
	var parts: PackedStringArray = []
	for id: String in actor.resources:
		if actor.resources[id].current != 0 or actor.is_player:
			parts.append("%s %s" % [id, Look.number(actor.resources[id].current)])
	return " · ".join(parts)


## Likewise.
static func statuses(actor: Variant) -> String:
	return ", ".join(actor.statuses.map(func(own: Variant) -> String: return "%s %d" % [own.name, own.stacks]))


## What an event changed, and by how much.
static func event(happened: Dictionary) -> PackedStringArray:
	var change: String = ""
	if "before" in happened and "after" in happened:
		change = "%s → %s" % [Look.number(happened.before), Look.number(happened.after)]
	elif happened.get("amount") != null:
		change = Look.number(happened.amount)
	for key: String in ["resource", "status", "stat"]:
		if change and key in happened:
			var owner: Variant = happened.actor if happened.actor else happened.get("side")
			var field: String = happened.get("field", "current")
			return [
				"%s: %s%s" % [owner if owner else "all", happened[key], "" if field == "current" else " " + field],
				change
			]
	var parts: PackedStringArray = []
	for key: String in ["actor", "card", "action", "tag", "zone", "from", "to", "target", "outcome", "error"]:
		var value: Variant = happened.get(key)
		if value is Dictionary:
			parts.append(value.get("name", value.get("message", "")))
		elif value:
			parts.append(("%s %s" % [key, value]) if key in ["from", "to"] else value)
	return [words(happened.type) + (": " if parts else "") + " ".join(parts), change]


static func _candidate(choice: CombatChoice, pick: int) -> String:
	var found: int = choice.candidates.find(pick) if choice else -1
	if found < 0:
		return str(pick)
	return choice.cards[found].name if found < choice.cards.size() else choice.labels[found]
