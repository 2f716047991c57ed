extends RefCounted
## The content, and the words and pictures that the game has for it.

const Art := preload("art/art.gd")
## The tags that a card shows, in this order. Those that have a description in the content also get a tooltip.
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
## The engine's own messages are in English, so refusals are worded by their code. The empty one serves the rest.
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


## Tooltip entries for the keywords among `tags`, and for the statuses that `text` mentions.
static func glossary(text: String, tags: PackedStringArray = []) -> Array[Dictionary]:
	var entries: Array[Dictionary] = []
	for tag: String in KEYWORDS:
		var meaning: String = content.get_definition(&"tags", tag).get("description", "") if tag in tags else ""
		if not meaning.is_empty():
			var title: String = TranslationServer.translate(KEYWORDS[tag])
			entries.append({"title": title, "text": TranslationServer.translate(meaning)})
	for id: String in content.get_ids(&"status-effects"):
		var status: CombatStatus = content.describe_status(id)
		if status.name in text:
			var meaning: String = TranslationServer.translate(content.get_definition(&"status-effects", id).description)
			var title: String = status.name + (" X" if "{stacks}" in meaning else "")
			meaning = meaning.format({"stacks": "X"})
			entries.append({"status": id, "title": title, "text": meaning, "icon": icon(status.metadata)})
	return entries
