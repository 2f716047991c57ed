@tool
extends VBoxContainer
## One simulation's figures.

const Look: GDScript = preload("../widgets/look.gd")

## Null while it shows none.
var result: CombatSimulationResult
var win_rate: Label
var figures: Label
## Says what was simulated.
var source: Label
var warning: Label


func _init(title: String = "", tone: StringName = &"font") -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	Look.label(self, "■ " + title, tone)
	win_rate = Look.label(self)
	win_rate.add_theme_font_size_override(&"font_size", int(Look.scaled(26)))
	figures = Look.paragraph(self)
	source = Look.paragraph(self, "", &"dim")
	warning = Look.paragraph(self, "", &"warning")
	show_result(null, "")


static func percent(share: float) -> String:
	return "%.1f%%" % (share * 100)


func show_result(shown: CombatSimulationResult, what: String) -> void:
	result = shown
	win_rate.text = percent(result.win_rate) + " won" if result else "–"
	figures.text = ""
	source.text = what
	warning.hide()
	if result == null:
		return
	var interval: Dictionary = result.win_rate_interval
	figures.text = "95%% interval: %s to %s\n" % [percent(interval.low), percent(interval.high)]
	figures.text += "On average %.1f health left, %.1f turns" % [result.mean_health, result.mean_turns]
	if result.objective:
		figures.text += ", objective %.1f" % result.objective.value
	var noun: String = "run" if result.runs else "fight"
	var warnings: PackedStringArray = []
	if result.faults:
		var fault: Dictionary = result.faults[0]
		var count: String = Look.counted(result.faulty_fights, noun)
		warnings.append("A rule failed in %s, first with seed %s: %s." % [count, fault.seed, fault.error.message])
	if result.unfinished_fights > 0:
		warnings.append("Unfinished, and counted as lost: %s." % Look.counted(result.unfinished_fights, noun))
	warning.text = "\n".join(warnings)
	warning.visible = not warnings.is_empty()
