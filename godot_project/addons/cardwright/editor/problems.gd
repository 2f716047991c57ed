@tool
extends VBoxContainer
## The bottom panel: every problem in the project's content and decks. A click opens the file at its line.

## The panel's title, which counts the problems, should change.
signal summary_changed(title: String, icon_name: StringName)

const DeckChecks: GDScript = preload("project/deck_checks.gd")
const Look: GDScript = preload("widgets/look.gd")
const NamedFiles: GDScript = preload("project/named_files.gd")
const Packages: GDScript = preload("project/packages.gd")
const Row: GDScript = preload("widgets/row.gd")
const RowList: GDScript = preload("widgets/row_list.gd")
const Source: GDScript = preload("project/source.gd")

const LAST_GOOD: String = "The last good revision stays in use"

var list: RowList = RowList.new(_make_row)
## Takes a problem, and gives whether it has shown it in a form.
var show_in_form: Callable

var _packages: Packages
var _deck_checks: DeckChecks
## Each has its `heading` row, its `count` of problems and of `errors`, and `problem`, which gives one by position.
var _sections: Array[Dictionary] = []


func _init(packages: Packages = null, deck_checks: DeckChecks = null) -> void:
	_packages = packages
	_deck_checks = deck_checks
	custom_minimum_size.y = Look.scaled(130)
	Look.fill(self, list)
	list.clicked.connect(open)
	list.activated.connect(open)


func _ready() -> void:
	for news: Signal in [_packages.changed, _packages.files_found, _deck_checks.changed]:
		news.connect(_refresh)
	_refresh()


func open(index: int) -> void:
	var found: Variant = _at(index)
	if found is Dictionary and not (show_in_form and show_in_form.call(found)):
		Source.open(found)


func _refresh() -> void:
	_sections.clear()
	var folders: PackedStringArray = _packages.outermost_folders()
	_add_listed(_packages.tag_file.path, _packages.tag_file.problems, LAST_GOOD if _packages.tag_file.registry else "")
	for folder: String in folders:
		_add_package(folder, _packages.watcher(folder))
	var decks: Array = _deck_checks.problems.keys()
	decks.sort()
	for file: String in decks:
		_add_listed(file, _deck_checks.problems[file], "As it was last saved")
	var total: int = 0
	var errors: int = 0
	for section: Dictionary in _sections:
		total += section.count
		errors += section.errors
	list.placeholder = "No problems in %s." % Look.counted(folders.size(), "package")
	if folders.is_empty():
		list.placeholder = "The project has no package yet. Project > Tools > Cardwright > New Game writes one."
	list.show_rows(total + _sections.size())
	var icon_name: StringName = &"StatusError" if errors > 0 else &"StatusWarning" if total > 0 else &""
	summary_changed.emit("Content (%d)" % total if total > 0 else "Content", icon_name)


func _add_package(folder: String, watcher: CombatWatcher) -> void:
	var index: CombatIndex = watcher.get_index()
	var compiled: int = watcher.get_problem_count()
	var errors: int = watcher.get_problem_count(true)
	var missing: Array = []
	if watcher.is_valid() and _packages.has_found_all:
		missing = Array(index.get_named_files()).filter(NamedFiles.is_faulty.bind(_packages.project))
		errors += missing.size() - missing.filter(NamedFiles.is_partial).size()
	var problem: Callable = func(at: int) -> Dictionary:
		return watcher.get_problem(at) if at < compiled else NamedFiles.problem(missing[at - compiled], index)
	_add_section(
		folder, compiled + missing.size(), errors, problem, LAST_GOOD if index and not watcher.is_valid() else ""
	)


func _add_listed(path: String, problems: Array, note: String) -> void:
	var errors: Array = problems.filter(func(own: Dictionary) -> bool: return own.get("severity") != "warning")
	_add_section(path, problems.size(), errors.size(), func(at: int) -> Dictionary: return problems[at], note)


func _add_section(path: String, count: int, errors: int, problem: Callable, note: String) -> void:
	if count == 0:
		return
	var heading: Row = Row.new(
		path, "%s, %s" % [Look.counted(errors, "error"), Look.counted(count - errors, "warning")]
	)
	heading.is_heading = true
	heading.trailing = note
	_sections.append({heading = heading, count = count, errors = errors, problem = problem})


## A heading's Row, or a problem.
func _at(index: int) -> Variant:
	for section: Dictionary in _sections:
		if index <= section.count:
			return section.heading if index == 0 else section.problem.call(index - 1)
		index -= section.count + 1
	return Row.new()


func _make_row(index: int) -> Row:
	var problem: Variant = _at(index)
	if problem is Row:
		return problem
	var row: Row = Row.new(Look.sentence(problem.message), "", Source.describe(problem))
	if problem.get("suggestion"):
		row.title += " Did you mean `%s`?" % problem.suggestion
	row.icon = &"StatusWarning" if problem.get("severity") == "warning" else &"StatusError"
	row.tooltip = "%s\n%s, at %s\n%s" % [row.title, row.trailing, problem.path, problem.code]
	return row
