@tool
extends "../widgets/page.gd"
## Has a bot play the open deck against an encounter, and shows the result beside the one before.

const BarChart: GDScript = preload("../widgets/bar_chart.gd")
const Summary: GDScript = preload("summary.gd")

const BOTS: PackedStringArray = ["greedy", "random", "search"]
const UPDATE_SECONDS: float = 0.1

var encounter: OptionButton
var bot: OptionButton
var fights: SpinBox = SpinBox.new()
var button: Button
var progress: ProgressBar = ProgressBar.new()
var failure: Label
var latest: Summary = Summary.new("Latest", &"accent")
var previous: Summary = Summary.new("Previous", &"dim")
var histogram: BarChart = BarChart.new()

var _running: CombatSimulation
var _caption: String
var _is_shown: bool
var _timer: Timer = Timer.new()


func _init(shown: Subject = null) -> void:
	super(shown)
	var bar: HBoxContainer = Look.bar(body)
	encounter = Look.chooser(bar, "The encounter", 130, invalidate)
	bot = Look.chooser(bar, "The bot that plays. Search is the strongest and the slowest", 90, invalidate)
	Look.offer(bot, BOTS)
	fights.min_value = 1
	fights.max_value = 100_000_000
	fights.value = 2000
	fights.suffix = "fights"
	fights.custom_minimum_size.x = Look.scaled(130)
	bar.add_child(fights)
	button = Look.button(bar, "Simulate", &"Play", "", _start_or_cancel)
	Look.fill(bar, progress).size_flags_vertical = SIZE_SHRINK_CENTER
	progress.max_value = 1
	progress.step = 0.001
	progress.hide()
	failure = Look.paragraph(body, "", &"error")
	failure.hide()
	var results: HBoxContainer = Look.bar(body)
	results.add_child(latest)
	results.add_child(previous)
	Look.label(body, "Fights by health left. A loss leaves 0.", &"dim").horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	histogram.format = Summary.percent
	Look.fill(body, histogram)
	_timer.timeout.connect(_update)
	add_child(_timer)


## Every simulation has the same seed, so that two decks meet the same luck as far as they can.
func start() -> void:
	if _running or not body.visible:
		return
	var options: Dictionary = {encounter = encounter.text, bot = bot.text, count = int(fights.value)}
	_running = CombatSimulation.start(subject.content, subject.run_id, options.merged(subject.options()))
	_fail("" if _running else CombatSimulation.get_open_error())
	if _running:
		_caption = "%s against %s, %s bot" % [subject.title(), encounter.text, bot.text]
		_is_shown = false
		progress.value = 0
		_show_activity()


func _refresh() -> String:
	if subject.obstacle():
		return subject.obstacle()
	Look.offer(encounter, subject.content.get_ids(&"encounters"))
	return "" if encounter.item_count > 0 else "The package has no encounter."


func _start_or_cancel() -> void:
	if _running:
		_running.cancel()
	else:
		fights.apply()
		start()


func _update() -> void:
	var is_done: bool = _running.is_done()
	var result: CombatSimulationResult = _running.get_result()
	progress.value = _running.get_progress()
	if result == null:
		_fail(CombatSimulation.get_read_error())
	elif result.count > 0:
		if not _is_shown:
			previous.show_result(latest.result, latest.caption)
			_is_shown = true
		latest.show_result(result, _caption, not is_done)
		_show_histogram()
	if is_done:
		_running = null
		_show_activity()


func _show_activity() -> void:
	button.text = "Cancel" if _running else "Simulate"
	button.icon = Look.icon(&"Stop" if _running else &"Play")
	progress.visible = _running != null
	if _running:
		_timer.start(UPDATE_SECONDS)
	else:
		_timer.stop()


func _fail(error: String) -> void:
	failure.visible = not error.is_empty()
	failure.text = Look.reason(error)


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
