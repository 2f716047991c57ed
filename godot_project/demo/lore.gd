extends RefCounted
## The content, and the words and pictures that the game has for it.

const Art := preload("art/art.gd")
## The tags that a card shows, in this order.
const KEYWORDS: Dictionary[String, String] = {
	"hook": "Hook",
	"flame": "Flame",
	"storm": "Storm",
	"junk": "Junk",
	"keen": "Keen",
	"overflow": "Overflow",
	"retain": "Kept",
	"exhaust": "Once",
	"windup": "Wind-up",
}
## The engine's messages speak of cards and actors by id, so refusals are worded by code. The empty one serves the rest.
const REFUSALS: Dictionary[String, String] = {
	"": "You cannot do that now.",
	"cannot_afford": "You cannot afford that.",
	"action_unavailable": "That is not ready.",
	"already_revealed": "What you have seen cannot be taken back.",
	"invalid_deck": "That would leave your deck too small or too large.",
}

static var content: CombatContent = CombatContent.open("res://content/demo")


static func word_refusal(refusal: Dictionary) -> String:
	var blocker: Variant = refusal.get("blocker")
	if blocker is Dictionary and blocker.get("source_name") != null:
		return TranslationServer.translate("Not while {name}.").format({"name": blocker.source_name})
	return TranslationServer.translate(REFUSALS.get(refusal.code, REFUSALS[""]))


## A pending choice refuses everything for a moment, which is no reason to grey anything out.
static func is_lasting(refusal: Dictionary) -> bool:
	return not refusal.is_empty() and refusal.code != "choice_pending"


## The drawing that a definition's metadata names.
static func icon(metadata: Dictionary) -> Texture2D:
	return Art.icon(metadata.icon)


static func keywords(tags: PackedStringArray) -> PackedStringArray:
	var names: PackedStringArray = []
	for tag: String in KEYWORDS:
		if tag in tags:
			names.append(TranslationServer.translate(KEYWORDS[tag]))
	return names


## Tooltip entries for the keywords and statuses that a card, an action, an intent or a status mentions.
static func glossary(view: RefCounted) -> Array[Dictionary]:
	var entries: Array[Dictionary] = []
	for keyword: Dictionary in view.call(&"get_keywords"):
		entries.append(explain(keyword))
	return entries


static func explain(keyword: Dictionary) -> Dictionary:
	var entry: Dictionary = {"title": keyword.name, "text": keyword.description}
	if keyword.kind == "status":
		entry.status = keyword.id
		entry.icon = icon(content.describe_status(keyword.id).metadata)
	return entry
