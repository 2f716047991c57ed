@icon("../icons/action.svg")
class_name CombatCue
extends Resource
## A sound or an effect that a [CombatGame] plays with each event that matches.

const _KINDS: Dictionary[String, StringName] = {
	"card": &"cards", "action": &"actions", "status": &"status-effects", "modifier": &"modifiers", "relic": &"relics"
}

## The type of event, such as `card_played` or `impact`.
@export var event: String = "impact"
## What the event's keys must be or, for a list, hold. A key can be a path, as `cause.id` is.
@export var where: Dictionary[String, String] = {}
## A tag that the card, action, status or relic behind the event must have.
@export var tag: String

@export var sound: AudioStream
## The audio bus that plays it.
@export var bus: StringName = &"Master"
## Bursts where the event happens. On a hit, it takes the place of the usual slash.
@export var picture: Texture2D
## How wide the picture grows.
@export var picture_size: float = 135.0
## Rises from where the event happens. It is translated.
@export var words: String
## Is put where the event happens, as for particles.
@export var scene: PackedScene
## How many seconds the scene lasts, unless it frees itself first.
@export var lifetime: float = 2.0
## How many seconds the next event waits.
@export var pause: float = 0.0


## `sight` is a [CombatSession] or a [CombatSeat].
func matches(happened: Dictionary, sight: RefCounted) -> bool:
	if happened.type != event:
		return false
	for path: String in where:
		var value: Variant = happened
		for key: String in path.split("."):
			value = value.get(key) if value is Dictionary else null
		if where[path] not in (value if value is Array else [value]).map(_as_text):
			return false
	return tag.is_empty() or tag in _tags_behind(happened.cause, sight.get_content())


static func _as_text(value: Variant) -> String:
	return str(value).trim_suffix(".0") if value is float else str(value)


static func _tags_behind(cause: Variant, content: CombatContent) -> Array:
	if cause is not Dictionary or not _KINDS.has(cause.kind):
		return []
	return content.get_definition(_KINDS[cause.kind], cause.id).get("tags", [])
