@tool
extends "../widgets/page.gd"
## Has a bot play the open deck against an encounter or through a whole run, and shows the result beside the one before.

const BarChart: GDScript = preload("../widgets/bar_chart.gd")
const Launcher: GDScript = preload("launcher.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Summary: GDScript = preload("summary.gd")

var launcher: Launcher
var latest: Summary = Summary.new("Latest", &"accent")
var previous: Summary = Summary.new("Previous", &"dim")
var histogram: BarChart = BarChart.new()
## Of whole runs, in the order in which they usually come.
var encounters: RowList = RowList.new(_make_encounter_row, true)

## The simulation whose figures are the latest.
var _shown: CombatSimulation


func _init(shown: Subject = null) -> void:
	super(shown)
	launcher = Launcher.new(subject, "Simulate", 2000)
	launcher.progressed.connect(_show_result)
	body.add_child(launcher)
	var results: HBoxContainer = Look.bar(body)
	results.add_child(latest)
	results.add_child(previous)
	var lower: Control = Look.fill(body, HSplitContainer.new())
	var chart: Control = Look.fill(lower, VBoxContainer.new())
	Look.label(chart, "Health left. A loss leaves 0.", &"dim").horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	histogram.format = Summary.percent
	Look.fill(chart, histogram)
	Look.fill(lower, encounters).hide()


func start() -> void:
	launcher.start()


func _refresh() -> String:
	return launcher.refresh()


func _show_result(result: CombatSimulationResult) -> void:
	if _shown != launcher.simulation:
		_shown = launcher.simulation
		previous.show_result(latest.result, latest.source.text)
	latest.show_result(result, launcher.describe(result))
	encounters.visible = not result.encounters.is_empty()
	encounters.show_rows(result.encounters.size())
	_show_histogram()


func _make_encounter_row(index: int) -> Row:
	var met: Dictionary = latest.result.encounters[index]
	var figures: Array = [Look.counted(met.win_rate.of, "fight"), met.mean_health_lost, met.mean_turns]
	var row: Row = Row.new(met.name, "%s, %.1f health lost, %.1f turns" % figures)
	row.trailing = Summary.percent(met.win_rate.value) + " won"
	row.trailing_tone = &"font" if met.win_rate.value >= 0.5 else &"warning"
	return row


## Over the bins of whichever result reaches higher, since the hero's health may have changed in between.
func _show_histogram() -> void:
	var bins: Array[Dictionary] = latest.result.health_histogram
	if previous.result and previous.result.health_histogram[-1].up_to > bins[-1].up_to:
		bins = previous.result.health_histogram
	var labels: PackedStringArray = []
	for bin: Dictionary in bins:
		labels.append(str(bin.up_to) if bin.up_to - bin.above <= 1 else "%d–%d" % [bin.above + 1, bin.up_to])
	histogram.show_bars(labels, _shares(latest.result, bins), _shares(previous.result, bins))


## A bin that straddles two of [param bins] is split in proportion.
static func _shares(result: CombatSimulationResult, bins: Array[Dictionary]) -> PackedFloat64Array:
	if result == null:
		return []
	var shares: PackedFloat64Array = [float(result.health_histogram[0].count) / result.count]
	for bin: Dictionary in bins.slice(1):
		var count: float = 0
		for own: Dictionary in result.health_histogram.slice(1):
			var overlap: float = maxi(0, mini(own.up_to, bin.up_to) - maxi(own.above, bin.above))
			count += own.count * overlap / (own.up_to - own.above)
		shares.append(count / result.count)
	return shares
