@tool
extends "../widgets/page.gd"
## Runs the package's scenario files in the background, and leads from each failure to its line.

const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Source: GDScript = preload("../project/source.gd")

const NO_TESTS: String = "This package has no rule tests yet. Play a fight in the Sandbox, and press Save as Test."

var button: Button
var summary: Label
var progress: ProgressBar = ProgressBar.new()
var list: RowList = RowList.new(_make_row)
## The whole of the selected row, which may not fit into the list.
var message: Label

var _running: CombatScenario
## Each test that has problems, followed by them. These rows come first.
var _troubled: Array[Dictionary] = []
var _clean: Array[Dictionary] = []
var _passed: int = 0
var _failed: int = 0
## The folder that was tested, and the revision that it had.
var _tested: Array = ["", ""]


func _init(shown: Subject = null) -> void:
	super(shown)
	var bar: HBoxContainer = Look.bar(body)
	button = Look.button(bar, "Run Tests", &"", "Run the scenario files in the package's tests folder", _run_or_cancel)
	summary = Look.paragraph(bar)
	Look.fill(bar, progress).size_flags_vertical = SIZE_SHRINK_CENTER
	progress.max_value = 1
	Look.fill(body, list)
	message = Look.paragraph(body, "", &"dim")
	list.activated.connect(open)
	list.selection_changed.connect(_show_selected)
	_clear()


func _ready() -> void:
	_show_activity()


func _process(_delta: float) -> void:
	var is_done: bool = _running.is_done()
	for report: Dictionary in _running.take_reports():
		_add(report)
	progress.value = _running.get_progress()
	list.show_rows(_troubled.size() + _clean.size())
	if is_done:
		_running = null
		if _troubled:
			list.select(1)
	_show_activity()


func run() -> void:
	if _running == null:
		_clear()
		_tested = [subject.folder, _revision()]
		_running = CombatScenario.start(subject.folder)
		message.text = "" if _running else Look.reason(CombatScenario.get_open_error())
		list.placeholder = ""
		_show_activity()


func is_running() -> bool:
	return _running != null


## Opens the file of a test or a problem at its line.
func open(index: int) -> void:
	Source.open(_at(index).merged({column = 1}))


func _refresh() -> String:
	if subject.watcher() == null:
		return subject.obstacle()
	if subject.folder != _tested[0] and _running == null:
		_clear()
	_show_activity()
	return ""


func _revision() -> String:
	return subject.content.get_revision() if subject.content else ""


func _clear() -> void:
	_troubled = []
	_clean = []
	_passed = 0
	_failed = 0
	progress.value = 0
	message.text = ""
	list.placeholder = "Run Tests plays each scenario file in the package's tests folder."
	list.show_rows(0)


func _run_or_cancel() -> void:
	if _running:
		_running.cancel()
	else:
		run()


func _add(report: Dictionary) -> void:
	if report.problems and report.problems[0].code == "no_scenarios":
		list.placeholder = NO_TESTS
		return
	_passed += int(report.passed)
	_failed += int(not report.passed)
	(_troubled if report.problems else _clean).append(report)
	_troubled.append_array(report.problems)


func _show_activity() -> void:
	set_process(_running != null)
	button.text = "Cancel" if _running else "Run Tests"
	button.icon = Look.icon(&"Stop" if _running else &"Play")
	progress.visible = _running != null
	var is_stale: bool = _tested[1] != _revision()
	summary.text = "%d passed, %d failed" % [_passed, _failed] if list.count > 0 else ""
	if summary.text and not _running:
		summary.text += ", then cancelled" if progress.value < 1 else ""
		summary.text += ". The content has changed since." if is_stale else ""
	Look.tint(summary, &"dim" if is_stale else &"error" if _failed > 0 else &"success")


func _show_selected() -> void:
	var row: Row = _make_row(list.selected)
	message.text = "%s\nDouble-click to open %s." % [row.title.strip_edges(), Source.describe(_at(list.selected))]


## A report or a problem.
func _at(index: int) -> Dictionary:
	return _troubled[index] if index < _troubled.size() else _clean[index - _troubled.size()]


func _make_row(index: int) -> Row:
	var found: Dictionary = _at(index)
	var row: Row = Row.new("", "", Source.describe(found).get_file())
	if "passed" in found:
		row.title = found.name
		row.icon = &"StatusError" if not found.passed else &"StatusWarning" if found.problems else &"StatusSuccess"
		row.is_heading = not found.problems.is_empty()
	else:
		row.title = "        " + Look.sentence(found.message)
		row.title += " Did you mean `%s`?" % found.suggestion if found.suggestion else ""
		row.title_tone = found.severity
	return row
