extends RefCounted
## The words that the screens have in common.

## The engine's messages for these codes speak of cards and actors by id.
const REFUSALS: Dictionary[String, String] = {
	"": "You cannot do that now.",
	"cannot_afford": "You cannot afford that.",
	"action_unavailable": "That is not ready.",
	"already_revealed": "What you have seen cannot be taken back.",
	"invalid_deck": "That would leave your deck too small or too large.",
}


## `refusal` is a view's, or a [CombatResult].
static func word_refusal(refusal: Variant) -> String:
	var blocker: Variant = refusal.get("blocker")
	if blocker is Dictionary and blocker.get("source_name") != null:
		return TranslationServer.translate("Not while {name}.").format({"name": blocker.source_name})
	var message: String = "" if refusal.get("message") == null else refusal.message
	if REFUSALS.has(refusal.code) or message.is_empty() or "`" in message:
		return TranslationServer.translate(REFUSALS.get(refusal.code, REFUSALS[""]))
	return as_sentence(message)


static func as_sentence(message: String) -> String:
	return message.left(1).to_upper() + message.substr(1)


## A pending choice refuses everything for a moment, which is no reason to grey anything out.
static func is_lasting(refusal: Dictionary) -> bool:
	return not refusal.is_empty() and refusal.code != "choice_pending"


## For what has an id but no name.
static func word_id(id: String) -> String:
	return TranslationServer.translate(id.capitalize())


static func number(value: float) -> String:
	return String.num(value, 4).trim_suffix(".0")


## Tooltip entries for the keywords and statuses that a card, an action, an intent or a status mentions.
static func glossary(view: RefCounted) -> Array[Dictionary]:
	var entries: Array[Dictionary] = []
	for keyword: Dictionary in view.call(&"get_keywords"):
		entries.append(explain(keyword))
	return entries


## The tooltip finds the icon of an entry that names a `status`.
static func explain(keyword: Dictionary) -> Dictionary:
	var entry: Dictionary = {"title": keyword.name, "text": keyword.description}
	if keyword.kind == "status":
		entry.status = keyword.id
	return entry


## The tooltip entries of an action or a status.
static func notes(view: RefCounted) -> Array[Dictionary]:
	var text: String = view.description if view is CombatStatus else view.description.text
	var entries: Array[Dictionary] = [{"title": view.name, "text": text}]
	return entries + glossary(view)


## As in "20 Pearls, 1 Oil".
static func word_amounts(amounts: Dictionary, content: CombatContent) -> String:
	var word: Callable = func(id: String) -> String:
		return "%s %s" % [number(amounts[id]), content.describe_resource(id).name]
	return ", ".join(amounts.keys().map(word))


static func resource_icon(resource: CombatResource, themed: Control, stand_in: String = "gem") -> Texture2D:
	return CombatArt.icon(resource.art, [resource.id, stand_in], themed)
