@tool
extends VBoxContainer
## Chooses what a bot plays with the open deck, starts and cancels that, and tells the owner of its progress.
##
## Every simulation has the same seed, so that two decks meet the same luck as far as they can.

## Something more has been played. The last one comes with [member simulation] done.
signal progressed(result: CombatSimulationResult)

const Encounters: GDScript = preload("encounters.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Subject: GDScript = preload("../subject.gd")

const BOTS: PackedStringArray = ["greedy", "random", "search"]
const WHOLE_RUN: String = "Whole run"
const UPDATE_SECONDS: float = 0.2

## The owner may add controls to it.
var bar: HFlowContainer = HFlowContainer.new()
var encounter: OptionButton
var bot: OptionButton
var count: SpinBox = SpinBox.new()
var button: Button
var progress: ProgressBar = ProgressBar.new()
var failure: Label
## Gives further options for [method CombatSimulation.start].
var more_options: Callable = func() -> Dictionary: return {}
## Until the user chooses, it offers the course's first fight rather than the whole run.
var prefers_fight: bool = false
## The last one that was started; it may be done.
var simulation: CombatSimulation
## What that plays.
var caption: String

var _subject: Subject
var _verb: String
var _has_course: bool = false
var _count_shown: int
var _started_with: Array
var _timer: Timer = Timer.new()


func _init(subject: Subject = null, verb: String = "", usual_count: int = 1) -> void:
	_subject = subject
	_verb = verb
	add_child(bar)
	encounter = Look.chooser(bar, "What to play: the whole run, or one encounter", 120, _name_unit)
	bot = Look.chooser(bar, "The bot that plays. Search is the strongest and the slowest", 90, _name_unit)
	Look.offer(bot, BOTS)
	count.min_value = 1
	count.max_value = 100_000_000
	count.value = usual_count
	count.custom_minimum_size.x = Look.scaled(120)
	bar.add_child(count)
	button = Look.button(bar, verb, &"", "", _start_or_cancel)
	Look.fill(bar, progress).size_flags_vertical = SIZE_SHRINK_CENTER
	progress.max_value = 1
	progress.step = 0.001
	failure = Look.paragraph(self, "", &"error")
	failure.hide()
	_timer.timeout.connect(_update)
	add_child(_timer)
	theme_changed.connect(_show_activity, CONNECT_DEFERRED)
	_show_activity()


## Brings the choices up to date, or else gives the reason why nothing can be played.
func refresh() -> String:
	if _subject.obstacle():
		return _subject.obstacle()
	_has_course = not Encounters.course(_subject).is_empty()
	var before: String = encounter.text
	Look.offer(encounter, PackedStringArray([WHOLE_RUN] if _has_course else []) + Encounters.ids(_subject))
	if encounter.text != before and _has_course and prefers_fight:
		encounter.select(mini(1, encounter.item_count - 1))
	_name_unit()
	return "" if encounter.item_count > 0 else "The package has no encounter."


func start() -> void:
	if is_running() or refresh():
		return
	var options: Dictionary = {
		encounter = "" if _is_whole_run() else encounter.text, bot = bot.text, count = int(count.value)
	}
	options.merge(_subject.options().merged(more_options.call()))
	var started: CombatSimulation = CombatSimulation.start(_subject.content, _subject.run_id, options)
	_fail("" if started else CombatSimulation.get_open_error())
	if started:
		simulation = started
		var place: String = "along the course" if _is_whole_run() else "against " + encounter.text
		caption = "%s %s, %s bot" % [_subject.title(), place, bot.text]
		_started_with = _inputs()
		_count_shown = 0
		progress.value = 0
		_timer.start(UPDATE_SECONDS)
		_show_activity()


func is_running() -> bool:
	return not _timer.is_stopped()


## Whether the content or the deck has changed since the last start.
func is_stale() -> bool:
	return simulation != null and _started_with != _inputs()


## Such as "deck.tres against cellar, greedy bot, 200 fights so far".
func describe(result: CombatSimulationResult) -> String:
	var text: String = "%s, %s" % [caption, Look.counted(result.count, "run" if result.runs else "fight")]
	return text if result.is_complete else text + (" so far" if is_running() else ", then cancelled")


func _inputs() -> Array:
	return [] if _subject.obstacle() else [_subject.content.get_revision(), _subject.run_id, _subject.options()]


func _is_whole_run() -> bool:
	return _has_course and encounter.selected == 0


func _name_unit() -> void:
	count.suffix = "runs" if _is_whole_run() else "fights"


func _start_or_cancel() -> void:
	if is_running():
		simulation.cancel()
	else:
		count.apply()
		start()


func _update() -> void:
	if simulation.is_done():
		_timer.stop()
		_show_activity()
	progress.value = simulation.get_progress()
	var result: CombatSimulationResult = simulation.get_result()
	if result == null:
		_fail(CombatSimulation.get_read_error())
	elif result.count > (_count_shown if is_running() else 0):
		_count_shown = result.count
		progressed.emit(result)


func _show_activity() -> void:
	button.text = "Cancel" if is_running() else _verb
	button.icon = Look.icon(&"Stop" if is_running() else &"Play")
	progress.visible = is_running()


func _fail(error: String) -> void:
	failure.visible = not error.is_empty()
	failure.text = Look.reason(error)
