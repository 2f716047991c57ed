@tool
extends RefCounted
## How a fight is arranged at its start, in the form of a scenario file's `actors`.

## A card or an actor has come or gone, so earlier commands no longer mean the same.
signal rearranged
## A resource or a status has changed.
signal adjusted

## The kind of content behind each of an actor's fields that names some.
const KINDS: Dictionary[String, StringName] = {
	"statuses": &"status-effects", "modifiers": &"modifiers", "resources": &"resources"
}

## Each actor's fields by its id, the player first. It is empty while nothing is staged.
var actors: Dictionary[String, Dictionary] = {}
## The zone that the player's cards are played from.
var hand: String


func is_set() -> bool:
	return not actors.is_empty()


func clear() -> void:
	actors = {}


func player() -> String:
	return actors.keys()[0]


## Takes over the fight as it stands.
func copy(session: CombatSession, keeps_player: bool = false) -> void:
	var kept: Dictionary = {player(): actors[player()]} if keeps_player else {}
	actors = {String(session.get_run().player): {}}
	for actor: CombatActor in session.get_actors():
		if actor.is_alive or actor.is_player:
			actors[actor.id] = _fields_of(actor, session)
	var zones: Array[CombatZone] = session.inspect_zones()
	for zone: CombatZone in zones:
		var holder: String = String(zone.owner) if zone.owner else player()
		if holder in actors:
			actors[holder].zones[String(zone.id)] = zone.cards.map(_spell.bind(session))
	hand = _find_hand(zones)
	actors.merge(kept, true)


## Puts a card into the player's hand, and raises what pays for it to at least its cost.
func deal(card: CombatCard) -> void:
	var held: Dictionary = actors[player()].resources
	var price: Dictionary = card.costs[0].resources
	for resource: String in price:
		held[resource] = _plain(maxf(held.get(resource, 0), price[resource]))
	add_card(player(), hand, _with_upgrades(card))


## It goes on top.
func add_card(actor: String, zone: String, id: String) -> void:
	actors[actor].zones.get_or_add(zone, []).push_front(id)
	rearranged.emit()


## Removes the cards from [param first] up to [param end].
func remove_cards(actor: String, zone: String, first: int, end: int) -> void:
	var cards: Array = actors[actor].zones[zone]
	actors[actor].zones[zone] = cards.slice(0, first) + cards.slice(end)
	rearranged.emit()


## [param field] is `resources`, `statuses` or `modifiers`. A status with no stacks is taken away, even an innate one.
func set_amount(actor: String, field: String, id: String, amount: float) -> void:
	var amounts: Dictionary = actors[actor].get_or_add(field, {})
	if amounts.get(id) is Dictionary:
		amounts[id].stacks = _plain(amount)
	else:
		amounts[id] = _plain(amount)
	adjusted.emit()


func set_relic(actor: String, id: String, is_held: bool) -> void:
	var relics: Array = actors[actor].get("relics", [])
	actors[actor].relics = relics + [id] if is_held else relics.filter(func(own: String) -> bool: return own != id)
	adjusted.emit()


## An actor is a copy of its entity under its own id, so that id may not be another of the [param entities].
func add_enemy(entity: String, entities: PackedStringArray) -> void:
	var id: String = entity
	var number: int = 1
	while id in actors or (id != entity and id in entities):
		number += 1
		id = "%s_%d" % [entity, number]
	actors[id] = {entity = entity, side = "enemy", zones = {}}
	rearranged.emit()


func remove_actor(id: String) -> void:
	actors.erase(id)
	rearranged.emit()


## Gives each definition that has been renamed its new id.
func follow_redirects(content: CombatContent) -> void:
	var follow: Callable = func(id: String, kind: StringName) -> String: return content.get_current_id(kind, id)
	for fields: Dictionary in actors.values():
		fields.entity = follow.call(fields.entity, &"entities")
		fields.relics = fields.get("relics", []).map(follow.bind(&"relics"))
		for zone: String in fields.zones:
			fields.zones[zone] = fields.zones[zone].map(follow.bind(&"cards"))
		for field: String in KINDS:
			var renamed: Dictionary = {}
			for id: String in fields.get(field, {}):
				renamed[follow.call(id, KINDS[field])] = fields[field][id]
			fields[field] = renamed


## A copy without what is empty, as [method CombatScenario.stage] takes it.
func to_pairs() -> Array:
	var pairs: Array = []
	for id: String in actors:
		var fields: Dictionary = actors[id].duplicate(true)
		fields.zones = _without_empty(fields.zones)
		pairs.append([id, _without_empty(fields)])
	return pairs


static func _fields_of(actor: CombatActor, session: CombatSession) -> Dictionary:
	var fields: Dictionary = {entity = String(actor.entity), side = String(actor.side), zones = {}, resources = {}}
	if not actor.is_player and actor.intent == null and actor.abilities:
		fields.controller = "Player"
	for id: String in actor.resources:
		# What an enemy has in full, or lacks, is left to its entity, so that editing that still shows.
		if actor.is_player or actor.resources[id].current not in [0.0, actor.resources[id].maximum]:
			fields.resources[id] = _plain(actor.resources[id].current)
	for status: CombatStatus in actor.statuses:
		var usual: CombatStatus = session.get_content().describe_status(status.id, status.store)
		if status.store == &"relic":
			for copy_number: int in maxi(1, floori(float(status.stacks) / maxi(1, usual.stacks))):
				fields.get_or_add("relics", []).append(String(status.id))
		else:
			var held: Dictionary = fields.get_or_add("statuses" if status.store == &"status" else "modifiers", {})
			held[String(status.id)] = status.stacks
			if status.duration != usual.duration:
				held[String(status.id)] = {stacks = status.stacks, duration = status.duration}
	return fields


## A card as a scenario names it.
static func _spell(card: Dictionary, session: CombatSession) -> String:
	var view: CombatCard = session.get_card(card.instance) if card.get("name_suffix") else null
	return _with_upgrades(view) if view else card.id


static func _with_upgrades(card: CombatCard) -> String:
	var ids: Array = card.upgrades.map(func(own: Dictionary) -> String: return own.id)
	return "%s with %s" % [card.id, ", ".join(ids)] if ids else String(card.id)


## Where no zone allows play, as when abilities select the cards, it is the first that the player sees in order.
func _find_hand(zones: Array[CombatZone]) -> String:
	var own: Array = zones.filter(func(zone: CombatZone) -> bool: return String(zone.owner) in ["", player()])
	var playable: Array = own.filter(func(zone: CombatZone) -> bool: return zone.allows_card_play)
	var seen: Array = own.filter(func(zone: CombatZone) -> bool: return zone.shows_order and zone.count > 0)
	return (playable + seen + own)[0].id if own else &""


## 6 rather than 6.0, for the file.
static func _plain(amount: float) -> Variant:
	if amount == floorf(amount):
		return int(amount)
	return amount


static func _without_empty(fields: Dictionary) -> Dictionary:
	var kept: Dictionary = {}
	for key: String in fields:
		if fields[key]:
			kept[key] = fields[key]
	return kept
