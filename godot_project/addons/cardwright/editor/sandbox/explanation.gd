@tool
extends Tree
## Opens up the numbers of a command, a card or an actor. It only lays out what the engine recorded.

## The user asked for the definition behind a step. Its place is like `cards.smash.effects[0]`.
signal definition_requested(kind: String, id: String)

const Look: GDScript = preload("../widgets/look.gd")
const Wording: GDScript = preload("wording.gd")

const SIGNS: Dictionary[String, String] = {
	"Add": "+", "Multiply": "×", "Set": "= ", "ConsumeCapacity": "−", "Minimum": "at most ", "Maximum": "at least "
}
const TERM_SIGNS: Dictionary[String, String] = {"add": "+", "multiply": "×", "absorb": "−", "share": "÷"}
const SKIP_REASONS: Dictionary[String, String] = {
	"tags": "its tags did not match",
	"chance": "its roll failed",
	"condition": "its condition did not hold",
	"target_defeated": "its target was defeated",
	"repeat_stopped": "the repeats stopped",
	"zero_contribution": "there was nothing to apply",
	"scope_already_attempted": "its one attempt was used",
	"cancelled": "it was intercepted",
	"immune": "the target is immune",
}
const NOTABLE_EVENTS: Array[String] = ["rule_fault", "action_denied", "actor_defeated", "encounter_ended"]
const MAX_STEPS: int = 500

## Says whose numbers these are. The owner places it.
var heading: Label = Label.new()


func _init() -> void:
	Look.sink(self)
	heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	columns = 2
	hide_root = true
	select_mode = SELECT_ROW
	scroll_horizontal_enabled = false
	set_column_expand(1, false)
	set_column_clip_content(0, true)
	set_column_custom_minimum_width(1, int(Look.scaled(84)))
	item_collapsed.connect(_fill)
	item_activated.connect(_on_activated)


func show_command(title: String, trace: Dictionary, events: Array) -> void:
	var root: TreeItem = _begin("What happened: " + title)
	_add_steps(root, trace, 0)
	for hop: Dictionary in trace.get("continuations", []):
		var fate: String = "goes on to %s" % hop.to if hop.to else "stops: " + Wording.words(hop.stopReason).to_lower()
		_add(root, "Overflow from %s %s" % [hop.from, fate], hop.overflow)
	for event: Dictionary in events:
		if event.type in NOTABLE_EVENTS:
			_add(root, Wording.event(event)[0], null, &"error" if "error" in event else &"accent")
	_defer(_add(root, "All events", events.size(), &"dim"), _add_events.bind(events))


func show_refusal(title: String, reason: String) -> void:
	_add(_begin("No longer goes through: " + title), reason, null, &"warning")


## For a card, an ability or an intent.
func show_description(title: String, description: Dictionary) -> void:
	_add_description(_begin("The numbers of " + title), title, description)


func show_actor(actor: CombatActor, zones: Array[CombatZone]) -> void:
	var root: TreeItem = _begin(actor.name)
	for id: String in actor.resources:
		_add(root, id, actor.resources[id].current).set_tooltip_text(
			1, "At most %s" % Look.number(actor.resources[id].maximum)
		)
	for id: String in actor.stats:
		_add(root, id, actor.stats[id])
	for status: CombatStatus in actor.statuses:
		_add(root, status.name + (": " + status.description if status.description else ""), status.stacks)
	if actor.tags:
		_add(root, "Tags: " + ", ".join(actor.tags), null, &"dim")
	for intent: CombatIntent in actor.channels + ([actor.intent] if actor.intent else []):
		_add_description(root, "Intends " + intent.name, intent.description)
	for zone: CombatZone in zones:
		if zone.owner == actor.id or (actor.is_player and zone.owner.is_empty()):
			_defer(
				_add(root, "Zone %s" % zone.id, zone.count, &"dim"), _add_cards.bind(zone.cards), zone.cards.is_empty()
			)


func _begin(title: String) -> TreeItem:
	heading.text = title
	clear()
	return create_item()


func _add(parent: TreeItem, text: String, value: Variant = null, tone: StringName = &"font") -> TreeItem:
	var item: TreeItem = parent.create_child()
	item.set_text(0, text)
	item.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
	item.set_text(1, "" if value == null else value if value is String else Look.number(value))
	item.set_text_alignment(1, HORIZONTAL_ALIGNMENT_RIGHT)
	for column: int in columns:
		item.set_custom_color(column, Look.color(tone))
	return item


## Has [param add_children] called with the item when it is first opened.
func _defer(item: TreeItem, add_children: Callable, is_empty: bool = false) -> void:
	if not is_empty:
		item.create_child()
		item.collapsed = true
		item.set_metadata(0, add_children)


func _fill(item: TreeItem) -> void:
	var add_children: Variant = item.get_metadata(0)
	if add_children is Callable and not item.collapsed:
		item.set_metadata(0, null)
		# A tree cannot be changed while it handles a click.
		(func() -> void: _replace_children(item, add_children)).call_deferred()


func _replace_children(item: Variant, add_children: Callable) -> void:
	if is_instance_valid(item):
		item.get_first_child().free()
		add_children.call(item)


func _on_activated() -> void:
	var cause: Variant = get_selected().get_metadata(1)
	if cause is Dictionary:
		definition_requested.emit(cause.kind, cause.id)
	else:
		get_selected().collapsed = not get_selected().collapsed


func _add_steps(parent: TreeItem, trace: Dictionary, first: int) -> void:
	var steps: Array = trace.get("steps", [])
	for step: Dictionary in steps.slice(first, first + MAX_STEPS):
		var text: String = (
			"%s%s: %s" % ["↳ " if step.depth > 0 else "", step.cause.id, Wording.words(step.effect).to_lower()]
		)
		text += " on %s" % step.target if step.target else ""
		var amounts: Array = step.calculations.map(func(own: int) -> Dictionary: return trace.calculations[own])
		amounts = amounts.filter(func(own: Dictionary) -> bool: return own.parameter not in ["Probability", "Capture"])
		var item: TreeItem
		if step.skipReason:
			var reason: String = SKIP_REASONS.get(step.skipReason, Wording.words(step.skipReason).to_lower())
			item = _add(parent, "%s, as %s" % [text, reason], "skipped", &"warning")
		else:
			item = _add(parent, text, amounts[-1].value if amounts else null)
		_defer(item, _add_step.bind(step, trace))
	if steps.size() > first + MAX_STEPS:
		_defer(_add(parent, "More steps", steps.size() - first - MAX_STEPS), _add_steps.bind(trace, first + MAX_STEPS))


func _add_step(item: TreeItem, step: Dictionary, trace: Dictionary) -> void:
	for roll: Dictionary in ([step.chance] if step.chance else []) + step.randomInputs:
		var text: String = (
			"%s: %s%%" % ["Roll " + roll.inputId if roll.inputId else "Chance", Look.number(roll.probability * 100)]
		)
		text += ", certain" if roll.draw == null else ", rolled %.1f" % (roll.draw * 100)
		var line: TreeItem = _add(item, text, "success" if roll.success else "failure")
		for values: Dictionary in [roll["values"], roll.checkpoints]:
			for id: String in values:
				_add(line, id, values[id], &"dim")
	var shown: Array = []
	for budget: Dictionary in step.sequenceBudgets:
		var text: String = "Budget, in shares of " + ", ".join(budget.shares.map(Look.number))
		_add_calculation(_add(item, text, budget.total), trace.calculations[budget.calculation])
		shown.append(budget.calculation)
	for share: Dictionary in step.impactShares:
		_add(item, "Share %d of the budget" % (share.slot + 1), share.value)
	for position_in_trace: int in step.calculations:
		if position_in_trace not in shown:
			_add_calculation(item, trace.calculations[position_in_trace])
	_add_events(item, step.records.filter(func(record: Dictionary) -> bool: return record.type != "impact"))
	var place: TreeItem = _add(item, step.place, null, &"dim")
	place.set_metadata(1, {kind = step.place.get_slice(".", 0), id = step.cause.id})
	place.set_tooltip_text(0, "Double-click to open the definition")


func _add_calculation(parent: TreeItem, calculation: Dictionary) -> void:
	var item: TreeItem = _add(parent, "%s: %s" % [calculation.parameter, calculation.account.text], calculation.value)
	item.set_tooltip_text(0, "Pipeline %s, with the tags %s" % [calculation.pipelineId, ", ".join(calculation.tags)])
	_add(item, "Base", calculation.base)
	var stages: Dictionary[String, TreeItem] = {}
	for bucket: Dictionary in calculation.buckets:
		if bucket.stageId and bucket.stageId not in stages:
			stages[bucket.stageId] = _add(item, "Stage " + bucket.stageId, calculation.checkpoints.get(bucket.stageId))
		var tone: StringName = &"font" if bucket.input != bucket.output else &"dim"
		var line: TreeItem = _add(
			stages[bucket.stageId] if bucket.stageId else item, bucket.bucketId, bucket.output, tone
		)
		for part: Dictionary in bucket.contributions:
			var amount: String = _contribution(bucket.operation, part.effectiveValue)
			_add(line, part.sourceId, amount, &"accent" if bucket.input != bucket.output else &"dim")
	if calculation.unconvertedValue != calculation.value:
		_add(item, "Rounded or limited from %s" % Look.number(calculation.unconvertedValue), calculation.value)


func _contribution(operation: String, value: float) -> String:
	if operation == "AddPercent":
		return ("+%s%%" % Look.number(value * 100)).replace("+-", "−")
	return (SIGNS.get(operation, "") + Look.number(value)).replace("+-", "−")


func _add_description(parent: TreeItem, title: String, description: Dictionary) -> void:
	var item: TreeItem = _add(parent, "%s: %s" % [title, description.text])
	for number: Dictionary in description.numbers:
		var times: String = ", %d times" % number.repeat if number.repeat != 1 else ""
		var line: TreeItem = _add(item, Wording.words(number.effect) + times, number.value)
		if number.account and number.account.terms:
			_add(line, "Base", number.account.base)
			for term: Dictionary in number.account.terms:
				var amount: String = TERM_SIGNS.get(term.kind, Wording.words(term.kind) + " ") + Look.number(term.value)
				_add(
					line,
					"Rounded" if term.kind == "round" else amount.replace("+-", "−") + " " + term.label,
					term.after
				)


func _add_events(parent: TreeItem, events: Array) -> void:
	for event: Dictionary in events:
		var parts: PackedStringArray = Wording.event(event)
		_add(parent, parts[0], parts[1])


func _add_cards(parent: TreeItem, cards: Array) -> void:
	for card: Dictionary in cards:
		_add(parent, card.name)
