extends RefCounted
## Something for the player to pick from: the session's pending choice, or a part that a command still lacks.

const Lore := preload("lore.gd")

var prompt: String
## A line under the prompt.
var detail: String
## As in [member CombatChoice.kind].
var kind: StringName = &"options"
var candidates: Array = []
## As in [member CombatChoice.labels].
var labels: PackedStringArray = []
var minimum: int = 1
var maximum: int = 1
## The command that the picks complete.
var command: Dictionary = {}
## The key that they go under. If it is empty, each candidate is a Dictionary of keys.
var key: String


## The next thing that a command lacks, or null. `sight` is a [CombatSession] or a [CombatSeat].
static func about(asked: Dictionary, sight: RefCounted) -> RefCounted:
	var view: RefCounted
	if asked.type == "play_card":
		view = sight.get_card(asked.card)
	elif asked.type == "use_action" and asked.has("actor"):
		for ability: CombatAction in sight.get_actor(asked.actor).abilities:
			view = ability if ability.id == asked.action else view
	elif asked.type == "use_action":
		view = sight.get_action(asked.action)
	if view == null:
		return null
	var question: RefCounted = new()
	question.command = asked
	question.prompt = view.name
	question.detail = view.description.text
	if not asked.has("targets") and view.maximum_targets > 0:
		question.offer(&"targets", "targets", Array(view.targets), view.minimum_targets, view.maximum_targets)
		question.labels = view.targets
	elif not asked.has("cards") and not view.selection.is_empty():
		var selection: Dictionary = view.selection
		question.offer(&"cards", "cards", selection.candidates, selection.minimum, selection.maximum)
		question.prompt = view.name if selection.prompt == null else selection.prompt
	elif not asked.has("cost_option") and view.costs.size() > 1:
		question.offer_costs(view.costs, sight)
	return question if not question.key.is_empty() or not question.candidates.is_empty() else null


static func pending(choice: CombatChoice) -> RefCounted:
	var question: RefCounted = new()
	question.command = {"type": "choose"}
	question.prompt = TranslationServer.translate("Choose") if choice.prompt.is_empty() else choice.prompt
	question.offer(choice.kind, "picks", Array(choice.candidates), choice.minimum, choice.maximum)
	question.labels = choice.labels
	return question


func offer(offered_kind: StringName, offered_key: String, offered: Array, fewest: int, most: int) -> void:
	kind = offered_kind
	key = offered_key
	candidates = offered
	minimum = fewest
	maximum = most


## Lists the ways to pay, unless only the usual one will do.
func offer_costs(costs: Array[Dictionary], sight: RefCounted) -> void:
	var possible: Array = costs.filter(
		func(cost: Dictionary) -> bool: return sight.check(command.merged({"cost_option": cost.option})).ok
	)
	for cost: Dictionary in possible if possible != [costs[0]] else []:
		var parts: PackedStringArray = [] if cost.option == null else [Lore.word_id(cost.option)]
		for id: String in cost.resources:
			parts.append("%s %s" % [Lore.number(cost.resources[id]), sight.get_content().describe_resource(id).name])
		add_option(
			TranslationServer.translate("Free") if parts.is_empty() else ", ".join(parts), {"cost_option": cost.option}
		)


func add_option(label: String, keys: Dictionary) -> void:
	labels.append(label)
	candidates.append(keys)


func is_single() -> bool:
	return minimum == 1 and maximum == 1


## The command, with these candidates in it.
func fill(picks: Array) -> Dictionary:
	return command.merged(picks[0] if key.is_empty() else {key: picks}, true)
